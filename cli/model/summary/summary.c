#include "cli/model/summary/summary.h"

#include "cli/model/capture/caveats.h"
#include "cli/model/capture/window.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>

#define OWN_TIME_LEAST_SHARE 0.01 /* of the program's GPU time */
#define LEADER_MAX_RATIO 100      /* of the first to the last */
#define LEADER_MAX_LEVELS 4
#define LEADER_MAX_WIDTH 160
#define LEADER_MIN_NAME_WIDTH 12

/* Takes over the text, and prints nothing for NULL. */
static void print_line(enum style style, const char *heading, char *text)
{
    if (text)
        print_paragraph(stdout, style, heading, SUMMARY_INDENT, "%s", text);
    free(text);
}

static char *describe_program(const struct capture *capture)
{
    const char *program = capture_text(capture, FACT_PROGRAM);
    char *text = must_strdup(*program ? program : "(unknown)");
    if (*capture_text(capture, FACT_DEVICE))
        must_append(&text, " on ", "%s", capture_text(capture, FACT_DEVICE));
    char *tags = capture_tags(capture);
    if (*tags)
        must_append(&text, "; ", "%s", tags);
    free(tags);
    return text;
}

static char *describe_scope(const struct capture *capture, const struct scope *scope)
{
    char *text = NULL;
    if (scope->frame_count > 0)
        must_append(&text, "", "%s frame%s", show_count(scope->frame_count).text,
                    plural(scope->frame_count));
    if (known(scope->submit_count))
        must_append(&text, " and ", "%s submit%s", show_count(scope->submit_count).text,
                    plural(scope->submit_count));

    uint64_t duration_ns = capture_number(capture, FACT_DURATION_NS);
    struct range range = scope->frames.is_set ? scope->frames : scope->submits;
    if (range.is_set)
        must_append(&text, " ", "(%s %" PRIu64 " to %" PRIu64 ")",
                    scope->frames.is_set ? "frames" : "submits", range.first, range.last);
    else if (known(duration_ns))
        must_append(&text, " of ", "a run of %s", show_duration(duration_ns).text);

    const char *detail = capture_keyed_text(capture, "setting_detail");
    if (*detail && !spelling_equal(detail, "pipeline"))
        must_append(&text, ", ", "at detail = %s", detail);
    if (spelling_equal(capture_keyed_text(capture, "setting_isolate"), "on"))
        must_append(&text, ", ", "with isolate = on");
    if (!capture_is_complete(capture))
        must_append(&text, "; ", "the program is still running, or was killed");
    return text;
}

static char *describe_frame_time(const struct scope *scope)
{
    if (scope->frame_count == 0 || !known(scope->frame_mean_ns))
        return NULL;
    bool is_start_up = scope->start_up_frame_ns == scope->frame_max_ns &&
                       scope->frame_max_ns / 2 > scope->frame_p50_ns;
    return must_format(
        "p50 %s, p99 %s, max %s%s; mean %s (%s fps)", show_duration(scope->frame_p50_ns).text,
        show_duration(scope->frame_p99_ns).text, show_duration(scope->frame_max_ns).text,
        is_start_up ? " (the first)" : "", show_duration(scope->frame_mean_ns).text,
        show_amount(known_ratio(SECOND_NS, scope->frame_mean_ns)).text);
}

static double busy_share(const struct scope *scope)
{
    if (scope->frame_count > 0)
        return known_ratio(scope->frames_gpu_active_ns, scope->frames_duration_ns);
    return known_ratio(scope->gpu_busy_ns, scope->gpu_span_ns);
}

static char *describe_busy(const struct scope *scope, const struct view *view)
{
    double share = busy_share(scope);
    char *text = NULL;
    if (!isnan(share) && scope->frame_count > 0)
        must_append(&text, "", "%s of frame time", show_percent(share).text);
    else if (!isnan(share))
        must_append(&text, "", "%s of the %s from its first work to its last",
                    show_percent(share).text, show_duration(scope->gpu_span_ns).text);
    if (view && known(view->frame_ns))
        must_append(&text, "; ", "%s of work per frame", show_duration(view->frame_ns).text);
    if (view && known(view->total_ns))
        must_append(&text, known(view->frame_ns) ? ", " : "; ", "%s in all",
                    show_duration(view->total_ns).text);
    return text ? text : must_strdup("unknown");
}

static char *describe_own_time(const struct capture *capture, const struct scope *scope)
{
    uint64_t ns = capture_number(capture, FACT_LAYER_GPU_NS);
    if (!(known_ratio(ns, capture_number(capture, FACT_GPU_BUSY_NS)) >= OWN_TIME_LEAST_SHARE))
        return NULL;
    return must_format("%s more%s went on vklap's own resets and copies, which are in no timer",
                       show_duration(ns).text, scope_is_range(scope) ? " of the whole run" : "");
}

typedef uint64_t row_measure(const struct view *view, const struct view_row *row);

/* With as many of its parents as there is room for. */
static char *fitted_title(const struct view *view, const struct view_row *row, size_t width)
{
    for (size_t levels = LEADER_MAX_LEVELS;; levels--) {
        char *title = view_row_title(view, row, levels);
        if (row->timer.gpu_self_ns != row->timer.gpu.total_ns)
            must_append(&title, " ", "(self)");
        char *printable = text_printable(title);
        char *fitted =
            levels == 1 || text_width(printable) <= width ? text_shortened(printable, width) : NULL;
        free(printable);
        free(title);
        if (fitted)
            return fitted;
    }
}

static void print_leader(const char *heading, const struct view *view, const struct view_row *row,
                         uint64_t ns, uint64_t whole_ns)
{
    char *text = must_format("%-7s", show_duration(ns).text);
    if (known(whole_ns))
        must_append(&text, "  ", "%6s", show_percent(known_ratio(ns, whole_ns)).text);
    size_t width = known_less(known_min(terminal_width(stdout), LEADER_MAX_WIDTH),
                              SUMMARY_INDENT + strlen(text) + 2);
    char *title = fitted_title(view, row, known_max(width, LEADER_MIN_NAME_WIDTH));
    must_append(&text, "  ", "%s", title);
    free(title);
    print_line(STYLE_BOLD, heading, text);
}

static struct leaders find_leaders(const struct view *view, row_measure *measure)
{
    struct leaders leaders = {0};
    for (size_t i = 0; i < view->all->count; i++) {
        const struct view_row *row = &view->all->items[i];
        uint64_t ns = or_zero(measure(view, row));
        size_t place = LEADERS;
        for (; place > 0 && ns > leaders.ns[place - 1]; place--) {
            leaders.rows[place] = leaders.rows[place - 1];
            leaders.ns[place] = leaders.ns[place - 1];
        }
        leaders.rows[place] = row;
        leaders.ns[place] = ns;
    }
    while (leaders.count < LEADERS && leaders.rows[leaders.count] &&
           leaders.ns[leaders.count] >= leaders.ns[0] / LEADER_MAX_RATIO)
        leaders.count++;
    return leaders;
}

/* The rows with the most of something, each with its share if the whole is known. */
static void print_leaders(const char *heading, const struct view *view, row_measure *measure,
                          uint64_t whole_ns)
{
    struct leaders leaders = find_leaders(view, measure);
    for (size_t i = 0; i < leaders.count; i++)
        print_leader(i == 0 ? heading : "", view, leaders.rows[i], leaders.ns[i], whole_ns);
}

static uint64_t self_cost(const struct view *view, const struct view_row *row)
{
    if (!known(view->frame_ns))
        return row->timer.gpu_self_ns;
    return row->per_frame ? row->self_cost_ns : 0;
}

struct leaders summary_costliest(const struct view *view)
{
    return find_leaders(view, self_cost);
}

static uint64_t self_warm_up(const struct view *view, const struct view_row *row)
{
    (void)view;
    return row->self_warm_up_ns;
}

static uint64_t total_warm_up(const struct view *view)
{
    uint64_t ns = 0;
    for (size_t i = 0; i < view->all->count; i++)
        ns = known_sum(ns, view->all->items[i].self_warm_up_ns);
    return ns;
}

static void print_warm_up(const struct view *view)
{
    uint64_t ns = total_warm_up(view);
    if (ns == 0)
        return;
    print_line(STYLE_BOLD, "Warm-up",
               must_format("%s extra in first runs, left out of the cost per %s",
                           show_duration(ns).text, known(view->frame_ns) ? "frame" : "call"));
    print_leaders("", view, self_warm_up, BLANK);
}

/* What a row of capture.csv says went unmeasured. A newer layer may have reasons that we lack. */
struct gap {
    const char *reason, *cost, *explanation;
    uint64_t count;
};

static bool find_gap(const struct fact *fact, struct gap *gap)
{
    static const char *const costs[] = {
        [COSTS_TIME] = "GPU times",      [COSTS_STATISTICS] = "statistics", [COSTS_NAMES] = "names",
        [COSTS_LAUNCH] = "launch sizes", [COSTS_ROWS] = "details",
    };
    *gap = (struct gap){spelling_after(fact->key, "unmeasured_"), "something",
                        "this vklap does not know the reason", fact->number};
    if (!gap->reason || or_zero(gap->count) == 0)
        return false;
    for (enum note note = 0; note < NOTE_COUNT; note++) {
        if (spelling_equal(gap->reason, note_name(note))) {
            gap->cost = costs[note_cost(note)];
            gap->explanation = note_explanation(note);
        }
    }
    return true;
}

static char *(*const caveats[])(const struct capture *) = {caveat_stale, caveat_unfinished,
                                                           caveat_stopped};

static char *join_caveats(const struct capture *capture)
{
    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(caveats); i++) {
        char *caveat = caveats[i](capture);
        if (caveat)
            must_append(&text, "; ", "%s", caveat);
        free(caveat);
    }
    return text;
}

static char *describe_waiting(const struct capture *capture)
{
    if (!spelling_equal(capture_text(capture, FACT_WINDOW), "waiting"))
        return NULL;
    char *missed = window_explain_missed(capture);
    char *text = missed ? must_format("everything: %s", missed)
                        : must_strdup("everything so far: skip_frames or delay has not passed");
    free(missed);
    return text;
}

static void print_gap_line(const char **heading, char *text)
{
    if (text) {
        print_line(STYLE_WARNING, *heading, text);
        *heading = "";
    }
}

static void print_unmeasured(const struct capture *capture, const struct scope *scope)
{
    const char *heading = "Unmeasured";
    print_gap_line(&heading, describe_waiting(capture));
    for (size_t i = 0; i < capture->facts.count; i++) {
        struct gap gap;
        if (find_gap(&capture->facts.items[i], &gap))
            print_gap_line(&heading, must_format("%s (%s case%s%s): %s [%s]", gap.cost,
                                                 show_count(gap.count).text, plural(gap.count),
                                                 scope_is_range(scope) ? " in the whole run" : "",
                                                 gap.explanation, gap.reason));
    }
    for (size_t i = 0; i < COUNT_OF(caveats); i++)
        print_gap_line(&heading, caveats[i](capture));
    if (*heading && capture->folder)
        print_line(STYLE_BOLD, heading, must_strdup("nothing"));
}

void summary_print(const struct capture *capture, const struct scope *scope,
                   const struct view *view, const struct stalls_report *stalls)
{
    print_line(STYLE_BOLD, "Program", describe_program(capture));
    if (capture->imported)
        print_line(STYLE_BOLD, "Read from",
                   must_strdup(capture_keyed_text(capture, "imported_from")));
    print_line(STYLE_BOLD, "Measured", describe_scope(capture, scope));
    print_line(STYLE_BOLD, "Frame time", describe_frame_time(scope));
    print_line(STYLE_BOLD, "GPU busy", describe_busy(scope, view));
    print_line(STYLE_PLAIN, "", describe_own_time(capture, scope));
    if (view) {
        uint64_t whole = known(view->frame_ns) ? view->frame_ns : view->total_ns;
        print_leaders("Costliest", view, self_cost, whole);
        print_warm_up(view);
    }
    stalls_print(stalls, scope_is_range(scope));
    print_unmeasured(capture, scope);
}

void summary_write_words(struct records *object, const struct view *view)
{
    records_own_text(object, "program", describe_program(view->capture));
    records_own_text(object, "measured", describe_scope(view->capture, &view->scope));
    records_own_text(object, "gpu_busy", describe_busy(&view->scope, view));
    records_own_text(object, "stopped", join_caveats(view->capture));
}

static void write_facts(const struct capture *capture, FILE *out)
{
    struct records facts = records_begin_object(out);
    for (size_t i = 0; i < capture->facts.count; i++) {
        const struct fact *fact = &capture->facts.items[i];
        if (fact->type == FACT_TYPE_NUMBER || !*fact->value)
            records_number(&facts, fact->key, fact->number);
        else
            records_text(&facts, fact->key, fact->value);
    }
    records_end(&facts);
}

static void write_figures(const struct scope *scope, const struct view *view, FILE *out)
{
    struct records figures = records_begin_object(out);
    records_number(&figures, "frames", scope->frame_count);
    records_number(&figures, "submits", scope->submit_count);
    records_number(&figures, "frame_mean_ns", scope->frame_mean_ns);
    records_number(&figures, "frame_p50_ns", scope->frame_p50_ns);
    records_number(&figures, "frame_p95_ns", scope->frame_p95_ns);
    records_number(&figures, "frame_p99_ns", scope->frame_p99_ns);
    records_number(&figures, "frame_max_ns", scope->frame_max_ns);
    records_real(&figures, "gpu_busy_pct", 100 * busy_share(scope));
    records_number(&figures, "gpu_total_ns", view ? view->total_ns : BLANK);
    records_number(&figures, "cost_per_frame_ns", view ? view->frame_ns : BLANK);
    records_number(&figures, "warm_up_ns", view ? total_warm_up(view) : BLANK);
    records_end(&figures);
}

static void write_gap(struct records *records, const struct gap *gap)
{
    records_text(records, "reason", gap->reason);
    records_number(records, "count", gap->count);
    records_text(records, "explanation", gap->explanation);
    records_end_row(records);
}

void summary_write_json(struct records *object, const struct capture *capture,
                        const struct scope *scope, const struct view *view)
{
    records_key(object, "capture");
    write_facts(capture, object->out);
    records_key(object, "summary");
    write_figures(scope, view, object->out);

    struct records gaps = records_begin_list(object, "unmeasured");
    struct gap gap = {0};
    for (size_t i = 0; i < capture->facts.count; i++)
        if (find_gap(&capture->facts.items[i], &gap))
            write_gap(&gaps, &gap);
    records_end(&gaps);
}
