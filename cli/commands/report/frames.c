#include "cli/commands/report/print.h"
#include "cli/model/capture/scan.h"
#include "cli/model/view/frame_columns.h"
#include "cli/model/view/frame_times.h"
#include "cli/support/memory.h"
#include "cli/support/progress.h"
#include "cli/support/table.h"
#include "cli/support/units.h"
#include "core/base/log.h"
#include "core/base/spelling.h"
#include "core/format/bound.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define ROWS_AT_A_TIME 1024

static const struct table_column titles[] = {
    {.title = "frame", .min_width = 7},
    {.title = "start", .drop = 2, .min_width = 10},
    {.title = "duration"},
    {.title = "GPU busy"},
    {.title = "active", .drop = 1, .min_width = 6},
    {.title = "matching", .optional = true},
    {.title = "bound", .left = true, .drop = 2, .min_width = 7},
    {.title = "submits", .drop = 3},
    {.title = "draws", .drop = 4, .min_width = 7},
    {.title = "dispatches", .drop = 5},
    {.title = "note", .left = true, .drop = 6},
    {.title = "hitch", .left = true, .shrinks = true, .drop = 2, .min_width = 24},
    {0},
};

struct order {
    const struct number_column *column;
    bool reverse;
};

static int compare_frames(const void *a, const void *b, void *context)
{
    const struct order *order = context;
    uint64_t left = column_get(order->column, a);
    uint64_t right = column_get(order->column, b);
    if (left == right) {
        left = ((const struct listed_frame *)a)->row.frame;
        right = ((const struct listed_frame *)b)->row.frame;
        return compare_numbers(left, right);
    }
    bool is_rising =
        (order->column < &frame_columns[2]) != order->reverse || !known(left) || !known(right);
    return (left > right) == is_rising ? 1 : -1;
}

struct output {
    struct sheet *sheet;                 /* NULL for CSV and JSON */
    ARRAY(const struct hitch *) hitches; /* by frame */
    bool has_filter;
    bool has_begun;
    size_t heap_count;
    struct table table;
    struct records records;
};

static int compare_hitches(const void *a, const void *b)
{
    return compare_numbers((*(const struct hitch *const *)a)->frame,
                           (*(const struct hitch *const *)b)->frame);
}

static void index_hitches(struct output *output, const hitch_list *hitches)
{
    for (size_t i = 0; i < hitches->count; i++)
        MUST_PUSH(output->hitches, &hitches->items[i]);
    if (hitches->count > 0)
        qsort(output->hitches.items, hitches->count, sizeof(struct hitch *), compare_hitches);
}

/* NULL if the frame is none. */
static const struct hitch *hitch_of(const struct output *output, const struct listed_frame *frame)
{
    const struct hitch *key = &(struct hitch){.frame = frame->row.frame};
    const struct hitch *const *found =
        output->hitches.count == 0 ? NULL
                                   : bsearch(&key, output->hitches.items, output->hitches.count,
                                             sizeof key, compare_hitches);
    return found ? *found : NULL;
}

static void write_frame(struct output *output, const struct listed_frame *frame)
{
    for (size_t i = 0; i < FRAME_COLUMN_COUNT - !output->has_filter; i++)
        records_number(&output->records, frame_columns[i].name,
                       column_get(&frame_columns[i], frame));
    records_text(&output->records, "bound", frame->row.bound);
    records_notes(&output->records, "note", frame->row.notes);
    for (size_t i = 0; i < output->heap_count; i++) {
        char name[48];
        snprintf(name, sizeof name, "heap%zu_used_bytes", i);
        records_number(&output->records, name, frame->row.heap_used_bytes[i]);
        snprintf(name, sizeof name, "heap%zu_budget_bytes", i);
        records_number(&output->records, name, frame->row.heap_budget_bytes[i]);
    }
    const struct hitch *hitch = hitch_of(output, frame);
    bool has_cause = hitch && hitch->cause_count > 0;
    records_number(&output->records, "hitch", hitch != NULL);
    records_text(&output->records, "cause", has_cause ? hitch->causes[0].name : "");
    records_number(&output->records, "cause_ns",
                   has_cause ? hitch->causes[0].culprit.extra_ns : BLANK);
    records_end_row(&output->records);
}

static void add_to_table(struct output *output, const struct listed_frame *frame)
{
    const struct frame_row *row = &frame->row;
    struct table *table = &output->table;
    struct shown number;
    snprintf(number.text, sizeof number.text, "%" PRIu64, row->frame);
    table_add(table, number.text);
    snprintf(number.text, sizeof number.text, "%.3f s", known_real(row->start_ns) / 1e9);
    table_add(table, known(row->start_ns) ? number.text : SHOWN_BLANK);
    table_add(table, show_duration(row->duration_ns).text);
    table_add(table, show_duration(row->gpu_busy_ns).text);
    table_add(table, show_percent(known_ratio(row->gpu_active_ns, row->duration_ns)).text);
    table_add(table, !output->has_filter    ? ""
                     : known(frame->gpu_ns) ? show_duration(frame->gpu_ns).text
                                            : "unknown");
    table_add(table, *row->bound ? row->bound : SHOWN_BLANK);
    table_add(table, show_count(row->submits).text);
    table_add(table, show_count(row->draws).text);
    table_add(table, show_count(row->dispatches).text);
    char *notes = notes_text(row->notes);
    table_add_styled(table, STYLE_WARNING, notes);
    free(notes);
    const struct hitch *hitch = hitch_of(output, frame);
    char *cause = NULL;
    if (hitch && hitch->cause_count > 0)
        cause = must_format("+%s %s", show_duration(hitch->causes[0].culprit.extra_ns).text,
                            hitch->causes[0].title);
    table_add_styled(table, STYLE_WARNING, cause ? cause : hitch ? "cause unknown" : "");
    free(cause);
}

static void print_rows(struct output *output)
{
    sheet_table_part(output->sheet, &output->table, !output->has_begun);
    output->has_begun = true;
}

static void emit(struct output *output, const struct listed_frame *frame)
{
    if (!output->sheet) {
        write_frame(output, frame);
        return;
    }
    add_to_table(output, frame);
    if (table_row_count(&output->table) == ROWS_AT_A_TIME)
        print_rows(output);
}

/* The time of the outermost timers that match the filter, frame by frame. */
struct matches {
    enum match_place {
        OUTSIDE,
        OUTERMOST,
        INSIDE
    } * places; /* for each timer */
    struct range frames;
    struct frame_times times;
};

static void take_match(void *context, const struct trace_row *row, size_t timer)
{
    struct matches *matches = context;
    if (matches->places[timer] == OUTERMOST && range_holds(matches->frames, row->frame))
        frame_times_add(&matches->times, row->frame, 0, row->duration_ns);
}

static bool sum_matches(const struct report *report, struct frame_times *times)
{
    const struct capture *capture = report->capture;
    enum match_place *places = must_calloc(capture->timers.count, sizeof *places);
    bool any = false;
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        if (timer->parent != NO_PARENT && places[timer->parent] != OUTSIDE)
            places[i] = INSIDE;
        else if (view_filter_accepts_group(&report->options, timer))
            places[i] = OUTERMOST;
        any |= places[i] != OUTSIDE;
    }
    if (!any)
        log_line("warning: no name matches the filter");

    struct matches matches = {places, .frames = report->scope.frames};
    struct consumer consumer = {&matches, .take_timer_call = take_match};
    bool succeeded = scan_trace(report->scope.trace, &consumer, 1, NULL);
    frame_times_finish(&matches.times);
    *times = matches.times;
    free(places);
    return succeeded;
}

typedef ARRAY(struct listed_frame) frame_list;

static void sort_and_cut(frame_list *frames, struct order *order, uint64_t top)
{
    if (frames->count > 0)
        qsort_r(frames->items, frames->count, sizeof *frames->items, compare_frames, order);
    if (top > 0 && frames->count > top)
        frames->count = (size_t)top;
}

/* The same word in storage that outlasts the row, or "". */
static const char *lasting_bound(const char *text)
{
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        if (spelling_equal(text, bound_name(bound)))
            return bound_name(bound);
    return "";
}

/* Where frames.csv has stopped, or was never written, hitches.csv still has some of the frames. */
static void add_slowest(frame_list *frames, const struct capture *capture,
                        const struct view_options *options, uint64_t first_missing)
{
    struct listed_frame frame = {.row = {.submits = BLANK,
                                         .draws = BLANK,
                                         .dispatches = BLANK,
                                         .gpu_active_ns = BLANK,
                                         .bound = ""},
                                 .gpu_ns = BLANK};
    for (size_t i = 0; i < MAX_HEAPS; i++)
        frame.row.heap_used_bytes[i] = frame.row.heap_budget_bytes[i] = BLANK;
    for (size_t i = 0; i < capture->coverage.slow_frames.count; i++) {
        const struct slow_frame *slow = &capture->coverage.slow_frames.items[i];
        frame.row.frame = slow->frame;
        frame.row.start_ns = slow->start_ns;
        frame.row.duration_ns = slow->duration_ns;
        frame.row.gpu_busy_ns = slow->gpu_busy_ns;
        if (slow->frame >= first_missing &&
            view_options_choose(options, slow->frame, slow->start_ns))
            MUST_PUSH(*frames, frame);
    }
}

static bool emit_frames(struct output *output, const struct report *report,
                        const struct frame_times *matches)
{
    const struct capture *capture = report->capture;
    const struct scope *scope = &report->scope;
    const struct view_options *options = &report->options;

    /* The top frames are the slowest, unless another order is asked for. */
    const char *key = options->sort ? options->sort : options->top ? "cost" : "order";
    struct order order = {frame_column_find(key, output->has_filter), options->reverse};
    bool is_streamed = order.column == &frame_columns[0] && !order.reverse && options->top == 0;
    if (is_streamed && isatty(STDOUT_FILENO))
        progress_disable();

    frame_list held = {0};
    struct listed_frame frame = {.gpu_ns = BLANK};
    struct stream *stream = stream_frames(scope->trace, &frame.row);
    uint64_t first_missing = 0;
    while (stream_next(stream)) {
        first_missing = known_max(first_missing, frame.row.frame + 1);
        if (!range_holds(scope->frames, frame.row.frame) ||
            !view_options_choose(options, frame.row.frame, frame.row.start_ns))
            continue;
        frame.row.bound = lasting_bound(frame.row.bound);
        if (output->has_filter)
            frame.gpu_ns = frame_times_at(matches, frame.row.frame, 0);
        if (is_streamed)
            emit(output, &frame);
        else
            MUST_PUSH(held, frame);
        if (options->top > 0 && held.count > 2 * options->top + ROWS_AT_A_TIME)
            sort_and_cut(&held, &order, options->top);
    }
    bool succeeded = stream_close(stream);
    size_t recorded = held.count;
    if (succeeded && !output->has_filter && !scope->trace->frames_are_whole)
        add_slowest(&held, capture, options, first_missing);
    if (held.count > recorded)
        log_line("%s: warning: from frame %" PRIu64
                 " on, only hitches and each minute's slowest frames were kept",
                 capture->folder, first_missing);
    sort_and_cut(&held, &order, options->top);
    for (size_t i = 0; succeeded && i < held.count; i++)
        emit(output, &held.items[i]);
    ARRAY_FREE(held);
    return succeeded;
}

static size_t count_heaps(const struct capture *capture)
{
    size_t count = 0;
    for (; count < MAX_HEAPS; count++) {
        char key[48];
        snprintf(key, sizeof key, "heap%zu_size_bytes", count);
        if (!*capture_keyed_text(capture, key))
            break;
    }
    return count;
}

bool frames_print(struct sheet *sheet, const struct report *report, enum format format)
{
    const struct scope *scope = &report->scope;
    struct output output = {.sheet = sheet,
                            .has_filter = report->options.filters.count > 0,
                            .heap_count = count_heaps(report->capture)};
    if (output.has_filter && scope->frames.last - scope->frames.first >= scope->frame_count) {
        log_line("%s/frames.csv: rows are missing between frames %" PRIu64 " and %" PRIu64,
                 scope->trace->path, scope->frames.first, scope->frames.last);
        return false;
    }
    struct frame_times matches = {0};
    if (output.has_filter && !sum_matches(report, &matches)) {
        ARRAY_FREE(matches.sums);
        return false;
    }

    index_hitches(&output, &report->hitches);
    struct table_column columns[COUNT_OF(titles)];
    memcpy(columns, titles, sizeof titles);
    columns[COUNT_OF(titles) - 2].optional = report->hitches.count == 0;
    output.table = table_new(columns);
    output.records = records_begin(stdout, sheet ? FORMAT_TABLE : format);
    if (!sheet)
        write_frame(&output, &(struct listed_frame){.row.bound = ""});
    bool succeeded = emit_frames(&output, report, &matches);
    if (sheet)
        print_rows(&output);
    records_end(&output.records);
    table_free(&output.table);
    ARRAY_FREE(output.hitches);
    ARRAY_FREE(matches.sums);
    return succeeded;
}
