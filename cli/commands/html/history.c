/* A program's work changes from scene to scene, so the timers that get a line are chosen by their
 * times in the very frames that the chart shows. Until then, every timer's times are kept. */
#include "cli/commands/html/history.h"

#include "cli/model/capture/streams.h"
#include "cli/model/view/frame_times.h"

#define LINES_PER_QUEUE 7 /* the page's colours */
#define MAX_LINES 256
#define LEADING_CELLS 2 /* the frame and its duration */

struct chart {
    frame_samples frames;
    uint64_t *times_ns;    /* for each frame, a time for each of the page's timers */
    uint64_t latest_frame; /* that a time was added to, plus 1 */
    const struct frame_sample *latest_sample; /* its sample, or NULL */
};

struct history {
    const struct page_timers *timers;
    const struct overview *overview;
    struct chart recent, run;
};

/* How much a timer matters in a chart's frames. */
struct standing {
    uint64_t sum_ns;
    bool has_children, leads_a_frame, has_line;
};

struct lines {
    uint64_t places[MAX_LINES];
    size_t count;
};

static uint64_t *times_in(const struct history *history, const struct chart *chart, size_t frame_at)
{
    return &chart->times_ns[frame_at * history->timers->list.count];
}

static void make_room(const struct history *history, struct chart *chart)
{
    chart->times_ns =
        must_calloc(chart->frames.count * history->timers->list.count, sizeof *chart->times_ns);
}

static void add_time(const struct history *history, struct chart *chart, uint64_t frame,
                     uint64_t place, uint64_t ns)
{
    if (chart->latest_frame != frame + 1) {
        chart->latest_frame = frame + 1;
        chart->latest_sample = frame_samples_find(&chart->frames, frame);
    }
    const struct frame_sample *sample = chart->latest_sample;
    if (!sample || !known(place))
        return;
    uint64_t *times_ns = times_in(history, chart, (size_t)(sample - chart->frames.items));
    times_ns[place] = whole_sum(times_ns[place], ns);
}

struct history *history_new(const struct page_timers *timers, const struct overview *overview)
{
    struct history *history = must_calloc(1, sizeof *history);
    history->timers = timers;
    history->overview = overview;
    const struct trace_folder *trace = timers->view->scope.trace;
    for (size_t i = 0; trace->has_file[STREAM_TRACE] && i < overview->slowest.count; i++)
        if (overview->slowest.items[i].frame < trace->end_frame)
            MUST_PUSH(history->run.frames, overview->slowest.items[i]);
    make_room(history, &history->run);
    return history;
}

bool history_read_recent(struct history *history)
{
    const struct view *view = history->timers->view;
    struct frame_times times = {0};
    struct recent_row row;
    struct stream *recent = stream_summary(view->capture, &recent_schema, &row, false);
    while (!scope_is_range(&view->scope) && stream_next(recent)) {
        const struct timer *timer = capture_timer(view->capture, row.timer_id);
        if (!timer)
            continue;
        size_t index = (size_t)(timer - view->capture->timers.items);
        frame_times_add(&times, row.frame, page_timers_place(history->timers, index), row.gpu_ns);
    }
    frame_times_finish(&times);

    struct chart *chart = &history->recent;
    const struct frame_time *sums = times.sums.items;
    for (size_t i = 0; i < times.sums.count && chart->frames.count < RECENT_FRAMES; i++) {
        if (i > 0 && sums[i - 1].frame == sums[i].frame)
            continue;
        const struct frame_sample *sample =
            frame_samples_find(&history->overview->last, sums[i].frame);
        MUST_PUSH(chart->frames,
                  (struct frame_sample){.frame = sums[i].frame,
                                        .duration_ns = sample ? sample->duration_ns : BLANK});
    }
    make_room(history, chart);
    for (size_t i = 0; i < times.sums.count; i++)
        add_time(history, chart, sums[i].frame, sums[i].column, sums[i].ns);
    ARRAY_FREE(times.sums);
    return stream_close(recent);
}

static void take_timer_call(void *context, const struct trace_row *row, size_t timer)
{
    struct history *history = context;
    add_time(history, &history->run, row->frame, page_timers_place(history->timers, timer),
             row->duration_ns);
}

struct consumer history_consumer(struct history *history)
{
    return (struct consumer){history, .take_timer_call = take_timer_call};
}

/* A standing for each timer, which the caller frees. */
static struct standing *weigh(const struct history *history, const struct chart *chart)
{
    const struct page_timer *list = history->timers->list.items;
    size_t count = history->timers->list.count;
    struct standing *standings = must_calloc(count, sizeof *standings);
    for (size_t frame = 0; frame < chart->frames.count; frame++) {
        const uint64_t *times_ns = times_in(history, chart, frame);
        /* For each timer, its costliest child in this frame. The first timer is nobody's child. */
        size_t *leaders = must_calloc(count, sizeof *leaders);
        for (size_t i = 0; i < count; i++) {
            standings[i].sum_ns = known_sum(standings[i].sum_ns, times_ns[i]);
            if (!known(list[i].parent) || or_zero(times_ns[i]) == 0)
                continue;
            size_t *leader = &leaders[list[i].parent];
            *leader = *leader && times_ns[*leader] >= times_ns[i] ? *leader : i;
        }
        for (size_t i = 0; i < count; i++) {
            standings[i].has_children |= leaders[i] != 0;
            standings[leaders[i]].leads_a_frame = true;
        }
        free(leaders);
    }
    return standings;
}

/* Of the children that ran and have no line yet, or 0. Those that lead a frame come first, so that
 * a short scene has a line too. */
static size_t best_child(const struct page_timers *timers, const struct standing *standings,
                         size_t parent)
{
    size_t best = 0;
    for (size_t i = parent + 1; i < timers->list.count; i++) {
        const struct standing *next = &standings[i];
        if (timers->list.items[i].parent != parent || next->has_line || next->sum_ns == 0)
            continue;
        if (!best || (next->leads_a_frame == standings[best].leads_a_frame
                          ? next->sum_ns > standings[best].sum_ns
                          : next->leads_a_frame))
            best = i;
    }
    return best;
}

static void add_queue(struct lines *lines, const struct page_timers *timers,
                      struct standing *standings, size_t queue)
{
    size_t charted = queue, child;
    while ((child = best_child(timers, standings, charted)) && standings[child].has_children &&
           known_ratio(standings[child].sum_ns, standings[charted].sum_ns) >= WRAPPER_SHARE)
        charted = child;
    lines->places[lines->count++] = queue;
    for (size_t i = 0; child && i < LINES_PER_QUEUE && lines->count < MAX_LINES; i++) {
        lines->places[lines->count++] = child;
        standings[child].has_line = true;
        child = best_child(timers, standings, charted);
    }
}

static void write_chart(struct records *object, const char *name, const struct history *history,
                        const struct chart *chart)
{
    const struct page_timers *timers = history->timers;
    struct standing *standings = weigh(history, chart);
    struct lines lines = {0};
    for (size_t i = 0; i < timers->list.count && lines.count < MAX_LINES; i++)
        if (!known(timers->list.items[i].parent))
            add_queue(&lines, timers, standings, i);
    free(standings);

    struct records fields = records_begin_member(object, name);
    records_numbers(&fields, "timers", lines.places, lines.count);
    struct records list = records_begin_list(&fields, "rows");
    for (size_t i = 0; i < chart->frames.count; i++) {
        uint64_t cells[LEADING_CELLS + MAX_LINES] = {chart->frames.items[i].frame,
                                                     chart->frames.items[i].duration_ns};
        for (size_t line = 0; line < lines.count; line++)
            cells[LEADING_CELLS + line] = times_in(history, chart, i)[lines.places[line]];
        records_number_row(&list, cells, LEADING_CELLS + lines.count);
    }
    records_end(&list);
    records_end(&fields);
}

void history_write(const struct history *history, struct records *object)
{
    struct records fields = records_begin_member(object, "history");
    write_chart(&fields, "recent", history, &history->recent);
    write_chart(&fields, "run", history, &history->run);
    records_end(&fields);
}

void history_free(struct history *history)
{
    if (!history)
        return;
    ARRAY_FREE(history->recent.frames);
    ARRAY_FREE(history->run.frames);
    free(history->recent.times_ns);
    free(history->run.times_ns);
    free(history);
}
