#include "cli/commands/html/frames.h"

#include "cli/model/capture/streams.h"

#define MAX_SAMPLES 500
#define LINES_PER_QUEUE 7 /* the page's colours */
#define MAX_LINES 256
#define LEADING_CELLS 2 /* the frame and its duration */

static void keep_if_slowest(struct frame_sample *slot, struct frame_sample sample)
{
    if (!known(slot->frame) || sample.duration_ns > slot->duration_ns)
        *slot = sample;
}

bool overview_read(struct overview *overview, const struct view *view)
{
    *overview = (struct overview){.stride = 1, .stops_at = BLANK};
    struct range range = view->scope.frames;
    if (!range.is_set && !scope_recorded_frames(view->capture, &range, false))
        return false;
    if (!range.is_set)
        return true;
    if (!scope_is_range(&view->scope) && !frames_are_whole(view->capture))
        overview->stops_at = range.last;
    overview->stride = (range.last - range.first) / MAX_SAMPLES + 1;
    struct frame_sample slots[MAX_SAMPLES];
    for (size_t i = 0; i < MAX_SAMPLES; i++)
        slots[i].frame = BLANK;

    struct frame_row row;
    struct stream *frames = stream_frames(view->capture, &row);
    while (stream_next(frames)) {
        if (!range_holds(range, row.frame) || !known(row.start_ns) || !known(row.duration_ns))
            continue;
        struct frame_sample sample = {row.frame, row.start_ns, row.duration_ns, row.gpu_busy_ns};
        keep_if_slowest(&slots[(row.frame - range.first) / overview->stride], sample);
        if (range.last - row.frame < RECENT_FRAMES && overview->last.count < RECENT_FRAMES)
            MUST_PUSH(overview->last, sample);
    }
    for (size_t i = 0; i < MAX_SAMPLES; i++)
        if (known(slots[i].frame))
            MUST_PUSH(overview->slowest, slots[i]);
    return stream_close(frames);
}

void overview_free(struct overview *overview)
{
    ARRAY_FREE(overview->slowest);
    ARRAY_FREE(overview->last);
}

/* The timers that have a line: each queue, and the costliest children of its charted timer. */
struct lines {
    const struct page_timers *timers;
    uint64_t places[MAX_LINES];
    size_t count;
    size_t *cell_of; /* for each place; 0 if it has no line */
};

static void choose_lines(struct lines *lines)
{
    const struct page_timer *list = lines->timers->list.items;
    lines->cell_of = must_calloc(lines->timers->list.count, sizeof *lines->cell_of);
    for (size_t i = 0, children = 0; i < lines->timers->list.count && lines->count < MAX_LINES;
         i++) {
        bool is_queue = !known(list[i].parent);
        children = is_queue ? 0 : children;
        if (is_queue || (list[list[i].parent].is_charted && list[i].row->per_frame &&
                         children++ < LINES_PER_QUEUE)) {
            lines->cell_of[i] = LEADING_CELLS + lines->count;
            lines->places[lines->count++] = i;
        }
    }
}

struct history_row {
    uint64_t cells[LEADING_CELLS + MAX_LINES];
};

typedef ARRAY(struct history_row) history;

static int compare_frames(const void *a, const void *b)
{
    uint64_t left = ((const struct history_row *)a)->cells[0];
    uint64_t right = ((const struct history_row *)b)->cells[0];
    return compare_numbers(left, right);
}

/* One run that was not timed makes the frame's time unknown. */
static void add_time(const struct lines *lines, struct history_row *row, uint64_t timer_id,
                     uint64_t ns)
{
    uint64_t place = page_timers_place_of_id(lines->timers, timer_id);
    if (!known(place) || lines->cell_of[place] == 0)
        return;
    uint64_t *cell = &row->cells[lines->cell_of[place]];
    *cell = whole_sum(*cell, ns);
}

static bool read_recent(const struct lines *lines, const struct overview *overview, history *rows)
{
    const struct view *view = lines->timers->view;
    struct recent_row row;
    struct stream *recent = stream_recent(view->capture, &row);
    while (!scope_is_range(&view->scope) && stream_next(recent)) {
        size_t at = rows->count;
        while (at > 0 && rows->items[at - 1].cells[0] != row.frame)
            at--;
        if (at == 0 && rows->count < RECENT_FRAMES) {
            MUST_PUSH(*rows, (struct history_row){{row.frame, BLANK}});
            at = rows->count;
        }
        if (at > 0)
            add_time(lines, &rows->items[at - 1], row.timer_id, row.gpu_ns);
    }
    for (size_t at = 0; at < rows->count; at++)
        for (size_t i = 0; i < overview->last.count; i++)
            if (overview->last.items[i].frame == rows->items[at].cells[0])
                rows->items[at].cells[1] = overview->last.items[i].duration_ns;
    if (rows->count > 0)
        qsort(rows->items, rows->count, sizeof *rows->items, compare_frames);
    return stream_close(recent);
}

/* The overview's frames, as far as the trace reaches. */
static bool read_run(const struct lines *lines, const struct overview *overview, history *rows)
{
    const struct capture *capture = lines->timers->view->capture;
    struct trace_end end = {0};
    if (capture_has_file(capture, "trace.csv") && !trace_find_end(capture, &end))
        return false;
    for (size_t i = 0; i < overview->slowest.count; i++) {
        const struct frame_sample *sample = &overview->slowest.items[i];
        if (sample->frame < end.frame)
            MUST_PUSH(*rows, (struct history_row){{sample->frame, sample->duration_ns}});
    }
    struct history_row key = {{0}};
    struct trace_row row;
    struct stream *trace = stream_trace(capture, &row);
    while (rows->count > 0 && stream_next(trace)) {
        key.cells[0] = row.frame;
        struct history_row *found =
            bsearch(&key, rows->items, rows->count, sizeof *rows->items, compare_frames);
        if (found)
            add_time(lines, found, row.timer_id, row.duration_ns);
    }
    return stream_close(trace);
}

static void write_history(struct records *object, const char *name, history *rows, size_t lines)
{
    struct number_rows list = number_rows_begin(object, name);
    for (size_t i = 0; i < rows->count; i++)
        number_rows_add(&list, rows->items[i].cells, LEADING_CELLS + lines);
    number_rows_end(&list);
    ARRAY_FREE(*rows);
}

bool overview_write(const struct overview *overview, const struct page_timers *timers,
                    struct records *object)
{
    records_key(object, "overview");
    struct records fields = records_begin_object(object->out);
    records_number(&fields, "stride", overview->stride);
    records_number(&fields, "stops_at", overview->stops_at);
    struct number_rows list = number_rows_begin(&fields, "rows");
    for (size_t i = 0; i < overview->slowest.count; i++) {
        const struct frame_sample *at = &overview->slowest.items[i];
        const uint64_t cells[] = {at->frame, at->start_ns, at->duration_ns, at->gpu_busy_ns};
        number_rows_add(&list, cells, COUNT_OF(cells));
    }
    number_rows_end(&list);
    records_end(&fields);

    struct lines lines = {.timers = timers};
    history recent = {0}, run = {0};
    choose_lines(&lines);
    bool succeeded = read_recent(&lines, overview, &recent) && read_run(&lines, overview, &run);
    records_key(object, "history");
    fields = records_begin_object(object->out);
    write_numbers(&fields, "timers", lines.places, lines.count);
    write_history(&fields, "recent", &recent, lines.count);
    write_history(&fields, "run", &run, lines.count);
    records_end(&fields);
    free(lines.cell_of);
    return succeeded;
}
