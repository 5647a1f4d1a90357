#include "cli/commands/html/frames.h"

#include "cli/model/capture/streams.h"

#define MAX_SAMPLES 500

static int compare_samples(const void *a, const void *b)
{
    return compare_numbers(((const struct frame_sample *)a)->frame,
                           ((const struct frame_sample *)b)->frame);
}

const struct frame_sample *frame_samples_find(const frame_samples *samples, uint64_t frame)
{
    return samples->count ? bsearch(&(struct frame_sample){.frame = frame}, samples->items,
                                    samples->count, sizeof *samples->items, compare_samples)
                          : NULL;
}

static bool is_in_order(const frame_samples *samples)
{
    for (size_t i = 1; i < samples->count; i++)
        if (samples->items[i - 1].frame > samples->items[i].frame)
            return false;
    return true;
}

/* `all` is in order, and not empty. */
static void thin_out(struct overview *overview, const frame_samples *all)
{
    uint64_t first = all->items[0].frame, last = all->items[all->count - 1].frame;
    overview->stride = (last - first) / MAX_SAMPLES + 1;
    frame_samples *slowest = &overview->slowest;
    for (size_t i = 0; i < all->count; i++) {
        struct frame_sample sample = all->items[i];
        if (i == 0 || (all->items[i - 1].frame - first) / overview->stride !=
                          (sample.frame - first) / overview->stride)
            MUST_PUSH(*slowest, sample);
        else if (sample.duration_ns > slowest->items[slowest->count - 1].duration_ns)
            slowest->items[slowest->count - 1] = sample;
        if (all->count - i <= RECENT_FRAMES)
            MUST_PUSH(overview->last, sample);
    }
}

bool overview_read(struct overview *overview, const struct scope *scope)
{
    *overview = (struct overview){.stride = 1, .stops_at = BLANK};
    frame_samples all = {0};
    struct frame_row row;
    struct stream *frames = stream_frames(scope->trace, &row);
    while (stream_next(frames))
        if (range_holds(scope->frames, row.frame) && known(row.start_ns) && known(row.duration_ns))
            MUST_PUSH(all, (struct frame_sample){row.frame, row.start_ns, row.duration_ns,
                                                 row.gpu_busy_ns});
    if (all.count > 0) {
        if (!is_in_order(&all))
            qsort(all.items, all.count, sizeof *all.items, compare_samples);
        thin_out(overview, &all);
        if (!scope_is_range(scope) && !scope->trace->frames_are_whole)
            overview->stops_at = all.items[all.count - 1].frame;
    }
    ARRAY_FREE(all);
    return stream_close(frames);
}

void overview_free(struct overview *overview)
{
    ARRAY_FREE(overview->slowest);
    ARRAY_FREE(overview->last);
}

void overview_write(const struct overview *overview, struct records *object)
{
    struct records fields = records_begin_member(object, "overview");
    records_number(&fields, "stride", overview->stride);
    records_number(&fields, "stops_at", overview->stops_at);
    struct records list = records_begin_list(&fields, "rows");
    for (size_t i = 0; i < overview->slowest.count; i++) {
        const struct frame_sample *at = &overview->slowest.items[i];
        const uint64_t cells[] = {at->frame, at->start_ns, at->duration_ns, at->gpu_busy_ns};
        records_number_row(&list, cells, COUNT_OF(cells));
    }
    records_end(&list);
    records_end(&fields);
}
