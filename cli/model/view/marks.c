#include "cli/model/view/marks.h"

#include "cli/model/capture/streams.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/log.h"

#include <inttypes.h>
#include <string.h>

#define MARKS_LISTED 8

const struct kept_mark *mark_named(const struct capture *capture, const char *name)
{
    const struct kept_mark *found = NULL;
    uint64_t number = BLANK;
    if (name)
        quantity_parse_whole(name, &number);
    for (size_t i = 0; name && i < capture->coverage.marks.count; i++) {
        const struct kept_mark *mark = &capture->coverage.marks.items[i];
        if (strcmp(mark->name, name) == 0 || (!found && mark->number == number))
            found = mark;
    }
    return found;
}

char *mark_title(const struct kept_mark *mark)
{
    char *title = must_format("%" PRIu64, mark->number);
    if (*mark->name && strcmp(title, mark->name) != 0)
        must_append(&title, " ", "(%s)", mark->name);
    return title;
}

char *marks_list(const struct capture *capture)
{
    size_t count = capture->coverage.marks.count, first = known_less(count, MARKS_LISTED);
    char *list = first > 0 ? must_format("%zu earlier ones", first) : NULL;
    for (size_t i = first; i < count; i++) {
        char *title = mark_title(&capture->coverage.marks.items[i]);
        must_append(&list, ", ", "%s", title);
        free(title);
    }
    return list;
}

const char *mark_shortfall(const struct view_options *options, const struct capture *capture)
{
    const struct kept_mark *mark = mark_named(capture, options->mark);
    if (!mark || strcmp(mark->short_by, "start") == 0)
        return NULL;
    bool starts_inside = (options->last_ns && options->last_ns <= mark->duration_ns) ||
                         (options->frames.is_set && options->frames.first >= mark->frames.first) ||
                         (options->time_ns.is_set && options->time_ns.first >= mark->start_ns);
    return !starts_inside && (*mark->short_by || options->last_ns)
               ? "the mark holds less than was asked for; choose a part of it with --last"
               : NULL;
}

/* False if nothing is left of it. */
static bool narrow(struct range *range, struct range bounds)
{
    if (range->is_set)
        bounds = (struct range){true, greater(range->first, bounds.first),
                                lesser(range->last, bounds.last)};
    *range = bounds;
    return range->first <= range->last;
}

static bool place_mark(struct view_options *options, const struct capture *capture,
                       const struct kept_mark *mark)
{
    const char *place = capture_is_imported(capture) ? "--mark" : capture->folder;
    if (!mark) {
        char *list = marks_list(capture);
        log_line("%s: no mark is called '%.100s'; %s%s", place, options->mark,
                 list ? "there are " : "there are none, and 'vklap mark' makes one",
                 list ? list : "");
        free(list);
        return false;
    }
    if (!mark->trace.is_whole && !capture->coverage.trace.is_whole) {
        log_line("%s: some of the mark's files are missing", mark->trace.path);
        return false;
    }
    for (const struct kept_mark *other = capture->coverage.marks.items; other < mark; other++) {
        if (strcmp(other->name, options->mark) == 0) {
            log_line("%s: several marks are called '%s'; taking the latest, which is %" PRIu64,
                     place, other->name, mark->number);
            break;
        }
    }
    if (narrow(&options->frames, mark->frames))
        return true;
    log_line("%s: none of those frames is in the mark, which holds %" PRIu64 " to %" PRIu64, place,
             mark->frames.first, mark->frames.last);
    return false;
}

/* When the last frame ended or, with no frames, the last batch was submitted. A program may go on
 * for long after that, so the capture's own duration serves only if the files do not say. */
static bool find_end(const struct capture *capture, uint64_t *end_ns)
{
    const struct trace_folder *trace = &capture->coverage.trace;
    bool has_frames = or_zero(capture_number(capture, FACT_FRAMES)) > 0;
    struct recent_frame_row recent = {.start_ns = BLANK, .duration_ns = BLANK};
    struct frame_row frame = {.start_ns = BLANK, .duration_ns = BLANK};
    struct submit_row batch = {.submit_ns = BLANK};
    struct stream *stream = has_frames && trace->frames_are_whole ? stream_frames(trace, &frame)
                            : !has_frames && trace->is_whole
                                ? stream_submits(trace, &batch)
                                : stream_summary(capture, &recent_frames_schema, &recent, false);
    *end_ns = BLANK;
    while (stream_next(stream)) {
        uint64_t frame_end_ns = known_max(whole_sum(frame.start_ns, frame.duration_ns),
                                          whole_sum(recent.start_ns, recent.duration_ns));
        *end_ns = known_max(*end_ns, known_max(frame_end_ns, batch.submit_ns));
    }
    if (!known(*end_ns))
        *end_ns = capture_number(capture, FACT_DURATION_NS);
    return stream_close(stream);
}

static bool place_last(struct view_options *options, const struct capture *capture,
                       const struct kept_mark *mark)
{
    if (capture_is_imported(capture)) {
        log_line("ranges and frames need a vklap capture");
        return false;
    }
    if (capture_is_counted(capture)) {
        log_line("%s: " TIMES_ARE_WITHHELD, capture->folder);
        return false;
    }
    uint64_t end_ns = mark ? whole_sum(mark->start_ns, mark->duration_ns) : BLANK;
    if (!mark && !find_end(capture, &end_ns))
        return false;
    if (!known(end_ns)) {
        log_line("%s: --last needs to know when it ended, which it does not say", capture->folder);
        return false;
    }
    if (mark && options->last_ns > mark->duration_ns)
        log_line("%s: warning: the mark holds only %s", capture->folder,
                 show_duration(mark->duration_ns).text);
    if (narrow(&options->time_ns,
               (struct range){true, known_less(end_ns, options->last_ns), end_ns}))
        return true;
    log_line("%s: --time and --last have no time in common", capture->folder);
    return false;
}

bool view_options_place(struct view_options *options, const struct capture *capture)
{
    const struct kept_mark *mark = mark_named(capture, options->mark);
    return (!options->mark || place_mark(options, capture, mark)) &&
           (!options->last_ns || place_last(options, capture, mark));
}
