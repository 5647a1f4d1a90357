/* A complete capture is taken at its word, so its long files are read here only if the trace
 * stopped early, to find where. Those of a running or killed capture are read once, to see how
 * far each goes. */
#include "cli/model/capture/building.h"
#include "cli/model/capture/streams.h"
#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/spelling.h"
#include "core/format/mark_link.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_SLOW_FRAMES 65536

bool coverage_is_stale(const struct capture *capture, const char *file_name)
{
    return strcasestr(capture_text(capture, FACT_STALE_FILES), file_name) != NULL;
}

static uint64_t count_unmeasured(const struct capture *capture, enum note note)
{
    char key[64];
    snprintf(key, sizeof key, "unmeasured_%s", note_name(note));
    return or_zero(capture_keyed_number(capture, key));
}

void coverage_read_facts(struct capture *capture)
{
    struct coverage *coverage = &capture->coverage;
    *coverage = (struct coverage){
        .is_complete = !spelling_equal(capture_text(capture, FACT_STATE), "running"),
        .timers_are_stale = coverage_is_stale(capture, timers_schema.name),
        .stale_frames = or_zero(known_less(capture_number(capture, FACT_FRAMES),
                                           capture_number(capture, FACT_TIMERS_FRAMES))),
        .shed_frames = or_zero(capture_number(capture, FACT_TIMERS_SHED_FRAMES)),
        .shed_submits = count_unmeasured(capture, NOTE_TIMERS_SHED),
        .trace = {.capture = capture},
    };
    coverage->totals_are_whole = coverage->is_complete && !coverage->timers_are_stale;
    for (enum note note = 0; note < NOTE_COUNT; note++)
        coverage->totals_are_whole &=
            note_cost(note) != COSTS_TIME || !count_unmeasured(capture, note);
}

/* While the program runs, the two files are replaced one after the other and may differ. */
void coverage_read_timers(struct capture *capture)
{
    struct coverage *coverage = &capture->coverage;
    uint64_t expected = or_zero(capture_number(capture, FACT_TIMERS));
    coverage->timers_are_cut = coverage->is_complete && capture->timers.count < expected;
    if (coverage->timers_are_cut)
        log_line("%s/timers.csv: warning: it has %zu of the capture's %" PRIu64 " timers",
                 capture->folder, capture->timers.count, expected);

    uint64_t frames = capture_number(capture, FACT_TIMERS_FRAMES);
    for (size_t i = 0; !coverage->is_complete && i < capture->timers.count; i++)
        coverage->timers_are_newer |= or_zero(capture->timers.items[i].frames) > frames;
    if (coverage->timers_are_newer)
        coverage->stale_frames = 0;
}

/* How many batches or frames an unfinished capture's timers.csv covers, or BLANK. */
static uint64_t covered_by_timers(const struct capture *capture, enum number_fact fact)
{
    return number_if(!capture->coverage.is_complete && !capture->coverage.timers_are_newer,
                     capture_number(capture, fact));
}

/* Takes over the path. Returns whether the folder has all four files. */
static bool find_files(struct trace_folder *trace, const struct capture *capture, char *path)
{
    *trace = (struct trace_folder){capture, path, .end_frame = BLANK, .end_submit = BLANK};
    trace->timers_end_frame = trace->timers_end_submit = BLANK;
    bool has_all = true;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        char *file = existing_file(path, stream_file_name(id));
        trace->has_file[id] = file != NULL;
        has_all &= trace->has_file[id];
        free(file);
    }
    return has_all;
}

static bool says_whole(const struct capture *capture, enum text_fact fact)
{
    const char *state = capture_text(capture, fact);
    return !*state || spelling_equal(state, stream_state_name(STREAM_WHOLE));
}

/* What one reading of a file shows. */
struct extent {
    uint64_t first_frame, last_submit; /* BLANK if it has no rows */
    bool is_short;
};

/* A hard reset, or a copy made while the program ran, can leave a file with fewer rows than
 * capture.csv counts. */
static bool is_short(const struct trace_folder *trace, enum stream_id id, uint64_t rows)
{
    uint64_t least_rows = or_zero(capture_number(trace->capture, stream_rows_fact(id)));
    if (trace->capture->coverage.is_complete || !trace->has_file[id] || rows >= least_rows)
        return false;
    stream_warn_of_short(trace, id, rows, least_rows);
    return true;
}

static struct extent find_extent(struct trace_folder *trace, enum stream_id id)
{
    struct extent extent = {BLANK, BLANK, false};
    struct row_keys row;
    struct stream *stream = stream_keys(trace, id, &row, true);
    uint64_t rows = 0;
    for (; stream_next(stream); rows++) {
        extent.first_frame = known_min(extent.first_frame, row.frame);
        extent.last_submit = row.submit;
    }
    if (stream_close(stream))
        extent.is_short = is_short(trace, id, rows);
    else
        trace->end_is_unknown |= id != STREAM_HOST;
    return extent;
}

static void keep_earliest(struct row_keys *earliest, struct row_keys row)
{
    *earliest = (struct row_keys){known_min(earliest->frame, row.frame),
                                  known_min(earliest->submit, row.submit)};
}

/* submits.csv has the trace's batches in the same order. If `last_traced` is the batch of the
 * trace's last row, then that batch may be cut, and the later ones are missing. With `are_in_step`,
 * the two files are known to end together, and only the last frame may be cut. */
static void find_end(struct trace_folder *trace, bool are_in_step, uint64_t last_traced)
{
    uint64_t counted_submits = or_zero(capture_number(trace->capture, FACT_SUBMITS));
    struct row_keys row, end = {BLANK, BLANK}, end_past_counted = {BLANK, BLANK};
    bool is_past_end = !are_in_step && !known(last_traced);
    uint64_t rows = 0, last_frame = 0, last_submit = 0;
    uint64_t timers_submits = covered_by_timers(trace->capture, FACT_TIMERS_SUBMITS);
    struct stream *stream = stream_keys(trace, STREAM_SUBMITS, &row, true);
    for (; stream_next(stream); rows++) {
        last_frame = known_max(last_frame, row.frame);
        last_submit = known_max(last_submit, row.submit);
        if (rows + 1 == timers_submits)
            trace->timers_end_submit = last_submit + 1;
        is_past_end |= !are_in_step && row.submit == last_traced;
        if (is_past_end)
            keep_earliest(&end, row);
        if (is_past_end && rows >= counted_submits)
            keep_earliest(&end_past_counted, row);
    }
    if (!stream_close(stream))
        trace->end_is_unknown = true;
    else if (is_short(trace, STREAM_SUBMITS, rows))
        trace->is_whole = false;

    /* A whole trace has at least the batches that capture.csv counts. */
    end = trace->is_whole ? end_past_counted : end;
    trace->end_frame = known_min(end.frame, last_frame);
    trace->end_submit = end.submit;
}

static void survey_complete(struct trace_folder *trace)
{
    const struct capture *capture = trace->capture;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        trace->least_rows[id] = or_zero(capture_number(capture, stream_rows_fact(id)));
    if (trace->is_whole)
        return;
    const char *state = capture_text(capture, FACT_TRACE_STATE);
    bool are_in_step = spelling_equal(capture_text(capture, FACT_SUBMITS_STATE), state) &&
                       !spelling_equal(state, stream_state_name(STREAM_SHED));
    find_end(trace, are_in_step,
             are_in_step ? BLANK : find_extent(trace, STREAM_TRACE).last_submit);
}

static void survey_unfinished(struct trace_folder *trace)
{
    struct extent calls = find_extent(trace, STREAM_TRACE);
    struct extent host = find_extent(trace, STREAM_HOST);
    struct extent frames = find_extent(trace, STREAM_FRAMES);
    trace->is_whole &= !calls.is_short && !host.is_short && !frames.is_short;
    trace->frames_are_whole &= !frames.is_short;
    find_end(trace, false, calls.last_submit);
    trace->timers_end_frame =
        whole_sum(frames.first_frame, covered_by_timers(trace->capture, FACT_TIMERS_FRAMES));
    /* A whole trace also has the frames that capture.csv counts. */
    if (trace->is_whole && known(frames.first_frame))
        trace->end_frame =
            known_max(trace->end_frame,
                      known_sum(frames.first_frame, capture_number(trace->capture, FACT_FRAMES)));
}

static struct slow_frame slow_frame_of(const struct capture *capture, const struct hitch_row *row)
{
    struct slow_frame slow = {row->frame,
                              row->start_ns,
                              row->duration_ns,
                              row->gpu_busy_ns,
                              row->typical_ns,
                              row->hitch,
                              .detail = spelling_equal(row->detail, "whole")     ? DETAIL_WHOLE
                                        : spelling_equal(row->detail, "partial") ? DETAIL_PARTIAL
                                                                                 : DETAIL_NONE};
    slow.trace.capture = capture;
    /* Most hitches have no folder, and looking for thousands would take long. */
    if (row->hitch == 1 && slow.detail == DETAIL_NONE)
        return slow;
    slow.has_folder = find_files(&slow.trace, capture,
                                 must_format("%s/hitches/%" PRIu64, capture->folder, row->frame));
    slow.trace.is_whole = slow.trace.frames_are_whole =
        slow.has_folder && slow.detail == DETAIL_WHOLE;
    return slow;
}

static bool read_slow_frames(struct capture *capture)
{
    struct hitch_row row;
    struct stream *stream = stream_summary(capture, &hitches_schema, &row, false);
    while (stream_next(stream)) {
        if (capture->coverage.slow_frames.count == MAX_SLOW_FRAMES)
            stream_fail(stream, "there are more rows than the limit of 65536");
        MUST_PUSH(capture->coverage.slow_frames, slow_frame_of(capture, &row));
    }
    return stream_close(stream);
}

static bool read_marks(struct capture *capture)
{
    struct mark_row row;
    struct stream *stream = stream_summary(capture, &marks_schema, &row, false);
    while (stream_next(stream)) {
        if (capture->coverage.marks.count == MAX_MARKS)
            stream_fail(stream, "there are more rows than the limit of 1000");
        if (row.first_frame > row.last_frame)
            stream_fail(stream, "first_frame is after last_frame");
        struct kept_mark mark = {row.mark,
                                 must_copy_as_utf8(row.name),
                                 must_copy_as_utf8(row.short_by),
                                 {true, row.first_frame, row.last_frame},
                                 row.start_ns,
                                 .duration_ns = row.duration_ns};
        bool has_all =
            find_files(&mark.trace, capture,
                       must_format("%s/" MARKS_FOLDER "/%" PRIu64, capture->folder, row.mark));
        mark.trace.is_whole = mark.trace.frames_are_whole = has_all;
        mark.trace.least_rows[STREAM_TRACE] = or_zero(row.trace_rows);
        mark.trace.least_rows[STREAM_FRAMES] = row.last_frame - row.first_frame + 1;
        MUST_PUSH(capture->coverage.marks, mark);
    }
    return stream_close(stream);
}

bool coverage_read_files(struct capture *capture)
{
    struct trace_folder *trace = &capture->coverage.trace;
    find_files(trace, capture, must_strdup(capture->folder));
    trace->is_whole = trace->has_file[STREAM_TRACE] && says_whole(capture, FACT_TRACE_STATE);
    trace->frames_are_whole =
        trace->has_file[STREAM_FRAMES] && says_whole(capture, FACT_FRAMES_STATE);
    (capture->coverage.is_complete ? survey_complete : survey_unfinished)(trace);
    return read_slow_frames(capture) && read_marks(capture);
}

void coverage_free(struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->slow_frames.count; i++)
        free(coverage->slow_frames.items[i].trace.path);
    ARRAY_FREE(coverage->slow_frames);
    for (size_t i = 0; i < coverage->marks.count; i++) {
        free(coverage->marks.items[i].name);
        free(coverage->marks.items[i].short_by);
        free(coverage->marks.items[i].trace.path);
    }
    ARRAY_FREE(coverage->marks);
    free(coverage->trace.path);
}

const struct kept_mark *coverage_mark_with(const struct coverage *coverage, struct range frames)
{
    for (size_t i = coverage->marks.count; frames.is_set && i-- > 0;) {
        const struct kept_mark *mark = &coverage->marks.items[i];
        if (mark->trace.is_whole && frames.first >= mark->frames.first &&
            frames.last <= mark->frames.last)
            return mark;
    }
    return NULL;
}

const struct trace_folder *coverage_trace_for(const struct coverage *coverage, struct range frames)
{
    bool has_stopped = !coverage->trace.is_whole || !coverage->trace.frames_are_whole;
    const struct kept_mark *mark = coverage_mark_with(coverage, frames);
    if (mark && (has_stopped || !coverage->is_complete))
        return &mark->trace;
    for (size_t i = 0; frames.is_set && has_stopped && i < coverage->slow_frames.count; i++) {
        const struct slow_frame *slow = &coverage->slow_frames.items[i];
        struct range kept = range_around(slow->frame, 1);
        if (slow->trace.is_whole && frames.first >= kept.first && frames.last <= kept.last)
            return &slow->trace;
    }
    return &coverage->trace;
}

/* The survey is silent, so that a damaged trace costs only the commands that need it. */
bool trace_check_end(const struct trace_folder *trace)
{
    for (enum stream_id id = 0; trace->end_is_unknown && id < STREAM_COUNT; id++) {
        struct row_keys row;
        struct stream *stream = stream_keys(trace, id, &row, false);
        while (stream_next(stream))
            continue;
        if (!stream_close(stream))
            break;
    }
    return !trace->end_is_unknown;
}
