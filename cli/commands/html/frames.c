#include "cli/commands/html/frames.h"

#include "cli/model/capture/streams.h"
#include "cli/model/view/frame_times.h"

#define MAX_SAMPLES 500
#define LINES_PER_QUEUE 7 /* the page's colours */
#define MAX_LINES 256
#define LEADING_CELLS 2 /* the frame and its duration */

static int compare_samples(const void *a, const void *b)
{
    return compare_numbers(((const struct frame_sample *)a)->frame,
                           ((const struct frame_sample *)b)->frame);
}

static const struct frame_sample *find_sample(const frame_samples *samples, uint64_t frame)
{
    return samples->count ? bsearch(&(struct frame_sample){.frame = frame}, samples->items,
                                    samples->count, sizeof *samples->items, compare_samples)
                          : NULL;
}

/* `all` is in order, and not empty. */
static void thin_out(struct overview *overview, const frame_samples *all)
{
    uint64_t first = all->items[0].frame, last = all->items[all->count - 1].frame;
    overview->stride = (last - first) / MAX_SAMPLES + 1;
    for (size_t i = 0; i < all->count; i++) {
        struct frame_sample sample = all->items[i];
        struct frame_sample *slowest =
            i > 0 ? &overview->slowest.items[overview->slowest.count - 1] : NULL;
        if (!slowest || (slowest->frame - first) / overview->stride !=
                            (sample.frame - first) / overview->stride)
            MUST_PUSH(overview->slowest, sample);
        else if (sample.duration_ns > slowest->duration_ns)
            *slowest = sample;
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

struct history {
    const struct page_timers *timers;
    const struct overview *overview;
    frame_samples traced; /* of the overview's slowest, those that the trace holds */
    frame_samples recent_frames;
    struct frame_times recent, run; /* a column is a line */

    /* The timers that have a line: each queue, and the costliest children of its charted timer. */
    uint64_t places[MAX_LINES];
    size_t line_count;
    uint64_t *line_of; /* for each place; or BLANK */
};

static void choose_lines(struct history *history)
{
    const struct page_timer *list = history->timers->list.items;
    history->line_of = must_calloc(history->timers->list.count, sizeof *history->line_of);
    for (size_t i = 0, children = 0; i < history->timers->list.count; i++) {
        bool is_queue = !known(list[i].parent);
        children = is_queue ? 0 : children;
        bool has_line = history->line_count < MAX_LINES &&
                        (is_queue || (list[list[i].parent].is_charted && list[i].row->per_frame &&
                                      children++ < LINES_PER_QUEUE));
        history->line_of[i] = number_if(has_line, history->line_count);
        if (has_line)
            history->places[history->line_count++] = i;
    }
}

struct history *history_new(const struct page_timers *timers, const struct overview *overview)
{
    struct history *history = must_calloc(1, sizeof *history);
    history->timers = timers;
    history->overview = overview;
    choose_lines(history);
    const struct trace_folder *trace = timers->view->scope.trace;
    for (size_t i = 0; trace->has_file[STREAM_TRACE] && i < overview->slowest.count; i++)
        if (overview->slowest.items[i].frame < trace->end_frame)
            MUST_PUSH(history->traced, overview->slowest.items[i]);
    return history;
}

static void add_time(const struct history *history, struct frame_times *times, uint64_t frame,
                     size_t timer, uint64_t ns)
{
    uint64_t place = page_timers_place(history->timers, timer);
    if (known(place) && known(history->line_of[place]))
        frame_times_add(times, frame, history->line_of[place], ns);
}

bool history_read_recent(struct history *history)
{
    const struct view *view = history->timers->view;
    struct recent_row row;
    struct stream *recent = stream_summary(view->capture, &recent_schema, &row, false);
    while (!scope_is_range(&view->scope) && stream_next(recent)) {
        const struct timer *timer = capture_timer(view->capture, row.timer_id);
        if (timer)
            add_time(history, &history->recent, row.frame,
                     (size_t)(timer - view->capture->timers.items), row.gpu_ns);
    }
    frame_times_finish(&history->recent);
    const struct frame_time *sums = history->recent.sums.items;
    for (size_t i = 0;
         i < history->recent.sums.count && history->recent_frames.count < RECENT_FRAMES; i++) {
        const struct frame_sample *sample = find_sample(&history->overview->last, sums[i].frame);
        if (i == 0 || sums[i - 1].frame != sums[i].frame)
            MUST_PUSH(history->recent_frames,
                      (struct frame_sample){.frame = sums[i].frame,
                                            .duration_ns = sample ? sample->duration_ns : BLANK});
    }
    return stream_close(recent);
}

static void take_timer_call(void *context, const struct trace_row *row, size_t timer)
{
    struct history *history = context;
    uint64_t place = page_timers_place(history->timers, timer);
    if (known(place) && known(history->line_of[place]) && find_sample(&history->traced, row->frame))
        add_time(history, &history->run, row->frame, timer, row->duration_ns);
}

struct consumer history_consumer(struct history *history)
{
    return (struct consumer){history, .take_timer_call = take_timer_call};
}

static void write_rows(struct records *object, const char *name, const frame_samples *frames,
                       const struct frame_times *times, size_t line_count)
{
    struct records list = records_begin_list(object, name);
    for (size_t i = 0; i < frames->count; i++) {
        uint64_t cells[LEADING_CELLS + MAX_LINES] = {frames->items[i].frame,
                                                     frames->items[i].duration_ns};
        for (size_t line = 0; line < line_count; line++)
            cells[LEADING_CELLS + line] = frame_times_at(times, cells[0], line);
        records_number_row(&list, cells, LEADING_CELLS + line_count);
    }
    records_end(&list);
}

void history_write(struct history *history, struct records *object)
{
    frame_times_finish(&history->run);
    struct records fields = records_begin_member(object, "history");
    records_numbers(&fields, "timers", history->places, history->line_count);
    write_rows(&fields, "recent", &history->recent_frames, &history->recent, history->line_count);
    write_rows(&fields, "run", &history->traced, &history->run, history->line_count);
    records_end(&fields);
}

void history_free(struct history *history)
{
    if (!history)
        return;
    ARRAY_FREE(history->traced);
    ARRAY_FREE(history->recent_frames);
    ARRAY_FREE(history->recent.sums);
    ARRAY_FREE(history->run.sums);
    free(history->line_of);
    free(history);
}
