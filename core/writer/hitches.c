/* A frame's rows are held in memory until it is known whether that frame or the next is one to
 * keep. Neighbouring hitches share rows, so rows count their holders. The writer borrows a copy
 * of the list, writes the folders, and gives it back; only then are the rows let go. */
#include "core/writer/hitches.h"

#include <string.h>

#define HITCHES_A_MINUTE 4
#define MAX_HITCHES 4096
#define MAX_FRAME_BYTES ((size_t)4 << 20)
#define MAX_MEMORY_BYTES ((size_t)16 << 20)

static void free_rows(struct frame_rows *rows)
{
    for (size_t i = 0; rows && i < STREAM_COUNT; i++)
        ARRAY_FREE(rows->text[i]);
    free(rows);
}

void hitches_release(struct hitches *hitches, struct frame_rows **held)
{
    struct frame_rows *rows = *held;
    *held = NULL;
    if (!rows || --rows->holders > 0)
        return;
    hitches->memory_bytes -= rows->bytes;
    free_rows(hitches->spare);
    hitches->spare = rows;
}

static struct frame_rows *open_rows(struct hitches *hitches, uint64_t frame)
{
    struct frame_rows **slot = &hitches->open[frame % HITCHES_OPEN_FRAMES];
    if (*slot && (*slot)->frame < hitches->next_frame)
        hitches_release(hitches, slot);
    if (*slot)
        return (*slot)->frame == frame ? *slot : NULL;

    struct frame_rows *rows = hitches->spare ? hitches->spare : calloc(1, sizeof *rows);
    hitches->spare = NULL;
    if (!rows)
        return NULL;
    for (size_t i = 0; i < STREAM_COUNT; i++)
        rows->text[i].count = 0;
    rows->frame = frame;
    rows->bytes = 0;
    rows->partial = frame < hitches->partial_through;
    return *slot = frame_rows_hold(rows);
}

/* NULL if the frame's rows are not wanted, or cannot be kept. */
static struct frame_rows *find_rows(struct hitches *hitches, uint64_t frame)
{
    if (!hitches->keeps_rows || frame < hitches->next_frame)
        return NULL;
    struct frame_rows *rows = open_rows(hitches, frame);
    if (!rows && frame >= hitches->partial_through)
        hitches->partial_through = frame + 1;
    return rows;
}

/* A frame that is well on its way to the size of the one before is given that much at once. That
 * saves copying, and the slack that doubling would leave. */
static bool reserve_text(const struct hitches *hitches, struct frame_rows *rows,
                         enum stream_id stream, size_t bytes)
{
    size_t needed = rows->text[stream].count + bytes;
    size_t likely = hitches->previous ? hitches->previous->text[stream].count : 0;
    bool is_like = needed > likely / 16 && needed <= likely;
    return needed <= rows->text[stream].capacity ||
           ARRAY_FIT(rows->text[stream], is_like ? likely + likely / 16 : needed + needed / 2);
}

void hitches_add_row(struct hitches *hitches, uint64_t frame, enum stream_id stream,
                     const char *row, size_t bytes)
{
    struct frame_rows *rows = find_rows(hitches, frame);
    if (!rows)
        return;
    /* The trace gives way first, as the other three say why a frame was slow. */
    size_t spare_bytes = stream == STREAM_TRACE ? MAX_FRAME_BYTES / 8 : 0;
    bool fits = rows->bytes + spare_bytes < MAX_FRAME_BYTES &&
                hitches->memory_bytes + spare_bytes < MAX_MEMORY_BYTES + hitches->marks_bytes;
    if ((!fits && stream != STREAM_FRAMES) || !reserve_text(hitches, rows, stream, bytes)) {
        rows->partial = true;
        return;
    }
    memcpy(rows->text[stream].items + rows->text[stream].count, row, bytes);
    rows->text[stream].count += bytes;
    rows->bytes += bytes;
    hitches->memory_bytes += bytes;
}

void hitches_miss_rows(struct hitches *hitches, uint64_t frame)
{
    struct frame_rows *rows = find_rows(hitches, frame);
    if (rows)
        rows->partial = true;
}

static void release_all(struct hitches *hitches, struct kept_hitch *hitch)
{
    for (size_t i = 0; i < HITCH_FRAMES; i++)
        hitches_release(hitches, &hitch->rows[i]);
    hitch->unwritten = false;
}

static void drop(struct hitches *hitches, struct kept_hitch *hitch)
{
    release_all(hitches, hitch);
    struct kept_hitch *end = hitches->kept.all.items + --hitches->kept.all.count;
    memmove(hitch, hitch + 1, (size_t)(end - hitch) * sizeof *hitch);
}

static struct kept_hitch *least_prominent(struct hitches *hitches)
{
    struct kept_hitch *least = hitches->kept.all.items;
    for (size_t i = 1; i < hitches->kept.all.count; i++)
        if (hitch_prominence(&hitches->kept.all.items[i]) < hitch_prominence(least))
            least = &hitches->kept.all.items[i];
    return least;
}

/* Where this minute's begin. */
static size_t first_of_minute(const struct hitches *hitches)
{
    size_t first = hitches->kept.all.count;
    while (first > 0 && hitches->kept.all.items[first - 1].minute == hitches->minute)
        first--;
    return first;
}

static void update_typical(struct hitches *hitches)
{
    uint64_t typical_ns = distribution_percentile_ns(&hitches->minute_durations, 50);
    for (size_t i = first_of_minute(hitches); i < hitches->kept.all.count; i++) {
        hitches->kept.version += hitches->kept.all.items[i].typical_ns != typical_ns;
        hitches->kept.all.items[i].typical_ns = typical_ns;
    }
}

/* False if this minute has enough that are slower. */
static bool make_room(struct hitches *hitches, uint64_t slowness_ns)
{
    size_t first = first_of_minute(hitches);
    if (hitches->kept.all.count - first < HITCHES_A_MINUTE) {
        if (hitches->kept.all.count == MAX_HITCHES) {
            update_typical(hitches);
            drop(hitches, least_prominent(hitches));
        }
        return ARRAY_RESERVE(hitches->kept.all, 1);
    }
    struct kept_hitch *fastest = &hitches->kept.all.items[first];
    for (struct kept_hitch *hitch = fastest;
         hitch < hitches->kept.all.items + hitches->kept.all.count; hitch++)
        if (hitch->slowness_ns < fastest->slowness_ns)
            fastest = hitch;
    if (slowness_ns <= fastest->slowness_ns)
        return false;
    drop(hitches, fastest);
    return true;
}

static double prominence_of(const struct paced_frame *hitch)
{
    return (double)paced_frame_ns(hitch) / (double)(hitch->typical_ns + 1);
}

/* A full list drops many at once, so that it is seldom searched: every fourth, unless that is worse
 * than is usual in it. */
static void thin_out(struct hitch_list *list)
{
    double inverse_sum = 0;
    for (size_t i = 0; i < list->listed.count; i++)
        inverse_sum += 1 / prominence_of(&list->listed.items[i]);
    double usual = (double)list->listed.count / inverse_sum;
    size_t kept = 0;
    for (size_t i = 0; i < list->listed.count; i++)
        if (prominence_of(&list->listed.items[i]) > usual || i % 4 != 0)
            list->listed.items[kept++] = list->listed.items[i];
    list->listed.count = kept;
}

static void list_hitch(struct hitch_list *list, const struct paced_frame *hitch)
{
    if (list->listed.count >= MAX_HITCHES)
        thin_out(list);
    if (list->listed.count < MAX_HITCHES)
        ARRAY_PUSH(list->listed, *hitch);
    list->found++;
    list->version++;
}

static void consider(struct hitches *hitches, const struct frame *frame, struct frame_rows *rows)
{
    if (frame->end_ns / MINUTE_NS != hitches->minute) {
        update_typical(hitches);
        distribution_free(&hitches->minute_durations);
        hitches->minute_durations = (struct distribution){0};
        hitches->minute = frame->end_ns / MINUTE_NS;
    }
    struct kept_hitch hitch = {
        .frame = frame->number,
        .minute = hitches->minute,
        .start_ns = frame->start_ns,
        .duration_ns = frame->end_ns - frame->start_ns,
        .busy_ns = frame->busy.notes ? TIME_UNKNOWN : frame->busy.busy_ns,
        .unwritten = rows != NULL,
    };
    distribution_add(&hitches->minute_durations, hitch.duration_ns);

    /* With frames in flight, slow GPU work lengthens a later frame than its own. */
    hitch.slowness_ns =
        frame->busy.busy_ns > hitch.duration_ns ? frame->busy.busy_ns : hitch.duration_ns;
    if (frame->number == 0 || !make_room(hitches, hitch.slowness_ns)) /* the first is start-up */
        return;
    hitch.rows[HITCH_BEFORE] = rows ? frame_rows_hold(hitches->previous) : NULL;
    hitch.rows[HITCH_ITSELF] = frame_rows_hold(rows);
    hitches->kept.all.items[hitches->kept.all.count++] = hitch;
    hitches->kept.version++;
}

bool hitches_add_frame(struct hitches *hitches, const struct frame *frame,
                       struct paced_frame *found)
{
    struct frame_rows **slot = &hitches->open[frame->number % HITCHES_OPEN_FRAMES];
    struct frame_rows *rows = *slot && (*slot)->frame == frame->number ? *slot : NULL;
    if (rows)
        *slot = NULL;
    hitches->next_frame = frame->number + 1;

    struct kept_hitch *last =
        hitches->kept.all.count ? &hitches->kept.all.items[hitches->kept.all.count - 1] : NULL;
    if (last && last->frame + 1 == frame->number && last->rows[HITCH_ITSELF] && rows) {
        last->rows[HITCH_AFTER] = frame_rows_hold(rows);
        last->unwritten = true;
        hitches->kept.version++;
    }
    bool has_found = false;
    if (frame->start_ns != TIME_UNKNOWN && frame->end_ns != TIME_UNKNOWN) {
        struct paced_frame paced = paced_frame_of(frame);
        has_found = hitch_finder_add(&hitches->finder, &paced, found);
        if (has_found)
            list_hitch(&hitches->kept, found);
        consider(hitches, frame, rows);
    }
    hitches_release(hitches, &hitches->previous);
    hitches->previous = rows;
    return has_found;
}

/* The run may end here, so the copy also has the latest frames, judged as if it did. */
static void lend_listed(struct hitches *hitches, struct hitch_list *list)
{
    list->found = hitches->kept.found;
    for (size_t i = 0; !list->failed && i < hitches->kept.listed.count; i++)
        list->listed.items[list->listed.count++] = hitches->kept.listed.items[i];
    struct hitch_finder ending = hitches->finder;
    for (struct paced_frame hitch; hitch_finder_drain(&ending, &hitch); list->found++)
        list->failed |= !ARRAY_PUSH(list->listed, hitch);
    bool has_unsettled = list->found > hitches->kept.found;
    hitches->kept.version += has_unsettled || hitches->lent_unsettled;
    hitches->lent_unsettled = has_unsettled;
}

void hitches_lend(struct hitches *hitches, struct hitch_list *list)
{
    update_typical(hitches);
    list->failed = !ARRAY_RESERVE(list->all, hitches->kept.all.count) ||
                   !ARRAY_RESERVE(list->listed, hitches->kept.listed.count);
    lend_listed(hitches, list);
    list->version = hitches->kept.version;
    for (size_t i = 0; !list->failed && i < hitches->kept.all.count; i++) {
        struct kept_hitch *copy = &list->all.items[list->all.count++];
        *copy = hitches->kept.all.items[i];
        for (size_t frame = 0; frame < HITCH_FRAMES; frame++)
            frame_rows_hold(copy->rows[frame]);
    }
}

void hitches_take_back(struct hitches *hitches, struct hitch_list *list)
{
    size_t next = 0;
    for (size_t i = 0; i < hitches->kept.all.count; i++) {
        struct kept_hitch *hitch = &hitches->kept.all.items[i];
        while (next < list->all.count && list->all.items[next].frame < hitch->frame)
            next++;
        const struct kept_hitch *copy = next < list->all.count ? &list->all.items[next] : NULL;
        /* If the frame after the hitch arrived while the writer had the list, the folder must be
         * written again. */
        if (copy && copy->frame == hitch->frame && !copy->unwritten &&
            copy->rows[HITCH_AFTER] == hitch->rows[HITCH_AFTER])
            hitch->unwritten = false;
        if (!hitch->unwritten && hitch->frame + 1 < hitches->next_frame)
            release_all(hitches, hitch);
    }
    for (size_t i = 0; i < list->all.count; i++)
        release_all(hitches, &list->all.items[i]);
    ARRAY_FREE(list->all);
    ARRAY_FREE(list->listed);
}

void hitches_close(struct hitches *hitches)
{
    for (size_t i = 0; i < hitches->kept.all.count; i++)
        release_all(hitches, &hitches->kept.all.items[i]);
    for (size_t i = 0; i < HITCHES_OPEN_FRAMES; i++)
        hitches_release(hitches, &hitches->open[i]);
    hitches_release(hitches, &hitches->previous);
    free_rows(hitches->spare);
    ARRAY_FREE(hitches->kept.all);
    ARRAY_FREE(hitches->kept.listed);
    distribution_free(&hitches->minute_durations);
}
