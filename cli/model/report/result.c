#include "cli/model/report/result.h"

#include "cli/model/capture/caveats.h"
#include "cli/model/capture/window.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/model/view/metric.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#define OWN_TIME_LEAST_SHARE 0.01 /* of the program's GPU time */
#define LEADER_MAX_RATIO 100      /* of the first to the last */
#define AT_HITCH_REACH_NS UINT64_C(30000000000)
#define AT_FRAME_REACH_NS UINT64_C(250000000)

typedef uint64_t row_measure(const struct view *view, const struct view_row *row);

static struct leaders find_leaders(const struct view *view, row_measure *measure, uint64_t whole_ns)
{
    struct leaders leaders = {.whole_ns = whole_ns};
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

static uint64_t self_cost(const struct view *view, const struct view_row *row)
{
    if (!known(view->frame_ns))
        return row->timer.gpu_self_ns;
    return row->per_frame ? row->self_cost_ns : 0;
}

static uint64_t self_warm_up(const struct view *view, const struct view_row *row)
{
    (void)view;
    return row->self_warm_up_ns;
}

/* A newer layer may have reasons that we lack. */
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

static void find_gaps(struct report *report)
{
    const struct capture *capture = report->capture;
    report->missed_window = describe_waiting(capture);
    for (size_t i = 0; i < capture->facts.count; i++) {
        struct gap gap;
        if (find_gap(&capture->facts.items[i], &gap))
            MUST_PUSH(report->gaps, gap);
    }
    /* A mark is whole, however the rest of the run ends. */
    bool is_mark = report->options.mark != NULL;
    char *caveats[] = {capture_is_counted(capture) ? must_strdup(TIMES_ARE_WITHHELD) : NULL,
                       caveat_stale(capture), is_mark ? NULL : caveat_unfinished(capture),
                       is_mark ? NULL : caveat_stopped(capture)};
    for (size_t i = 0; i < COUNT_OF(caveats); i++)
        if (caveats[i])
            MUST_PUSH(report->caveats, caveats[i]);
}

/* What every report has, once its scope is known. */
static bool sum_up(struct report *report)
{
    const struct capture *capture = report->capture;
    const struct scope *scope = &report->scope;
    report->busy_share = scope->frame_count > 0
                             ? known_ratio(scope->frames_gpu_active_ns, scope->frames_duration_ns)
                             : known_ratio(scope->gpu_busy_ns, scope->gpu_span_ns);
    uint64_t layer_ns = capture_number(capture, FACT_LAYER_GPU_NS);
    report->layer_gpu_ns = number_if(
        known_ratio(layer_ns, capture_number(capture, FACT_GPU_BUSY_NS)) >= OWN_TIME_LEAST_SHARE,
        layer_ns);
    report->slowest_is_start_up = scope->start_up_frame_ns == scope->frame_max_ns &&
                                  scope->frame_max_ns / 2 > scope->frame_p50_ns;
    find_gaps(report);
    return idle_load(&report->idle, capture) &&
           sensors_find(&report->sensors, capture, scope, &report->options);
}

static bool find_hitches(struct report *report)
{
    const struct trace_folder *trace = &report->capture->coverage.trace;
    uint64_t unlisted;
    if (!hitches_find(&report->hitches, &unlisted, report->capture, report->options.frames,
                      report->options.time_ns))
        return false;
    bool is_range = report->options.frames.is_set || report->options.time_ns.is_set;
    report->hitch_count = report->hitches.count + (is_range ? 0 : unlisted);
    uint64_t end_frame = trace->has_file[STREAM_TRACE] ? trace->end_frame : 0;
    size_t bare = 0;
    for (size_t i = 0; i < report->hitches.count; i++)
        bare += report->hitches.items[i].frame >= end_frame && !report->hitches.items[i].trace &&
                !coverage_mark_with(&report->capture->coverage,
                                    range_around(report->hitches.items[i].frame, 0));
    if (capture_is_counted(report->capture))
        report->hitch_caveat = must_strdup("with no times, no hitch can be found");
    if (bare > 0)
        must_append(&report->hitch_caveat, "",
                    "%s came after the trace stopped, from where only marks and each minute's "
                    "slowest frames "
                    "keep their detail",
                    show_count(bare).text);
    if (unlisted > 0)
        must_append(&report->hitch_caveat, "; ", "%s in the whole run were only counted",
                    show_count(unlisted).text);
    else if (report->hitches.count > 0 && !trace->frames_are_whole &&
             !known(capture_number(report->capture, FACT_HITCHES)))
        must_append(&report->hitch_caveat, "; ", "there may be more after frames.csv stopped");
    return true;
}

static int compare_totals(const void *a, const void *b)
{
    const struct timer *left = *(const struct timer *const *)a;
    const struct timer *right = *(const struct timer *const *)b;
    int order = compare_numbers(or_zero(right->gpu.total_ns), or_zero(left->gpu.total_ns));
    return order ? order : compare_numbers(left->id, right->id);
}

char *counted_timer_title(const struct capture *capture, const struct timer *timer)
{
    if (timer->depth < 2)
        return must_strdup(timer->name);
    return must_format("%s > %s", capture->timers.items[timer->parent].name, timer->name);
}

static void list_counters(struct report *report)
{
    const struct capture *capture = report->capture;
    ARRAY(const struct timer *) timers = {0};
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        char *title = timer->counters.count > 0 ? counted_timer_title(capture, timer) : NULL;
        if (title && view_filter_accepts(&report->options, title))
            MUST_PUSH(timers, timer);
        free(title);
    }
    if (timers.count > 0)
        qsort(timers.items, timers.count, sizeof *timers.items, compare_totals);
    for (size_t i = 0; i < timers.count && (report->options.top == 0 || i < report->options.top);
         i++)
        for (size_t j = 0; j < timers.items[i]->counters.count; j++)
            MUST_PUSH(report->counters, (struct listed_counter){
                                            timers.items[i], &timers.items[i]->counters.items[j]});
    ARRAY_FREE(timers);
}

static bool sorts_by_shader_count(const struct view_options *options)
{
    struct metric metric = {0};
    if (options->sort)
        free(metric_find(options->sort, &metric));
    return metric_is_of_shaders(&metric);
}

bool report_by_timer(struct report *report, const struct capture *capture,
                     const struct view_options *options)
{
    *report = (struct report){.capture = capture, .options = *options, .has_timers = true};
    struct view *view = &report->view;
    report->options.with_shader_counts =
        capture_is_counted(capture) || sorts_by_shader_count(options);
    if (!view_build(view, capture, &report->options) ||
        !shader_rows_from_capture(&report->shaders, capture))
        return false;
    view_select(view, &report->options);
    report->scope = view->scope;
    report->costliest =
        find_leaders(view, self_cost, known(view->frame_ns) ? view->frame_ns : view->total_ns);
    report->warmed_up = find_leaders(view, self_warm_up, BLANK);
    for (size_t i = 0; i < view->all->count; i++)
        report->warm_up_ns = known_sum(report->warm_up_ns, view->all->items[i].self_warm_up_ns);
    list_counters(report);
    report->hints = hints_find(view, &report->shaders);
    return find_hitches(report) && sum_up(report);
}

bool report_explain_hitches(struct report *report, size_t count)
{
    report->hitches_explained = lesser(report->hitches.count, count);
    return hitches_explain(report->hitches.items, report->hitches_explained, report->capture,
                           &report->options);
}

static uint64_t distance_ns(const struct hitch *hitch, uint64_t ns)
{
    return known_less(hitch->start_ns, ns) + known_less(ns, hitch->start_ns + hitch->duration_ns);
}

/* --at takes the nearest hitch. But people recall the time of a stutter roughly, so unless the time
 * is exact, one that is twice as slow and hardly further off comes first. The list is not empty. */
static size_t choose_hitch(const hitch_list *hitches, struct moment at)
{
    size_t nearest = 0;
    for (size_t i = 1; i < hitches->count; i++)
        if (distance_ns(&hitches->items[i], at.ns) < distance_ns(&hitches->items[nearest], at.ns))
            nearest = i;
    uint64_t reach_ns = known_sum(2 * distance_ns(&hitches->items[nearest], at.ns), SECOND_NS / 2);
    size_t worst = 0;
    while (worst < nearest && distance_ns(&hitches->items[worst], at.ns) > reach_ns)
        worst++;
    bool is_clearly_worse = hitches->items[worst].slow_ns / 2 > hitches->items[nearest].slow_ns;
    return is_clearly_worse && !at.is_exact ? worst : nearest;
}

/* The hitch that is meant goes first, and the range becomes its frame and those on either side. */
static void go_to_moment(struct report *report, struct moment at)
{
    struct view_options *options = &report->options;
    struct hitch *hitches = report->hitches.items;
    options->time_ns = range_around(at.ns, AT_FRAME_REACH_NS);
    if (report->hitches.count == 0)
        return;
    size_t index = choose_hitch(&report->hitches, at);
    struct hitch chosen = hitches[index];
    memmove(hitches + 1, hitches, index * sizeof chosen);
    hitches[0] = chosen;
    options->time_ns.is_set = false;
    options->frames = range_around(chosen.frame, options->by == BY_DRAW ? 0 : 1);
}

/* Finds whether the options choose no row of frames.csv, as it has stopped or is absent, but some
 * of hitches.csv. */
static bool chooses_only_slowest(const struct capture *capture, const struct view_options *options,
                                 bool *only_slowest)
{
    const struct trace_folder *trace = coverage_trace_for(&capture->coverage, options->frames);
    *only_slowest = false;
    if (trace->frames_are_whole || options->filters.count > 0)
        return true;
    for (size_t i = 0; i < capture->coverage.slow_frames.count; i++) {
        const struct slow_frame *slow = &capture->coverage.slow_frames.items[i];
        *only_slowest |= view_options_choose(options, slow->frame, slow->start_ns);
    }
    struct frame_row row;
    struct stream *stream = stream_frames(trace, &row);
    while (*only_slowest && stream_next(stream))
        *only_slowest = !view_options_choose(options, row.frame, row.start_ns);
    return stream_close(stream);
}

bool report_by_frame(struct report *report, const struct capture *capture,
                     const struct view_options *asked, struct moment at)
{
    *report = (struct report){.capture = capture, .options = *asked, .warm_up_ns = BLANK};
    struct view_options *options = &report->options;
    if (known(at.ns))
        options->time_ns = range_around(at.ns, AT_HITCH_REACH_NS);
    if (!find_hitches(report))
        return false;
    if (known(at.ns))
        go_to_moment(report, at);
    if (options->by == BY_DRAW)
        return report_list_commands(report) && sum_up(report);

    /* A few slow frames say nothing of their range, so the summary is then of the whole run. */
    bool only_slowest;
    return report_explain_hitches(report, SIZE_MAX) &&
           chooses_only_slowest(capture, options, &only_slowest) &&
           scope_find(&report->scope, capture,
                      only_slowest ? &(struct view_options){.by = BY_TREE} : options) &&
           sum_up(report);
}

void report_free(struct report *report)
{
    idle_free(&report->idle);
    sensors_free(&report->sensors);
    hitches_free(&report->hitches);
    free(report->hitch_caveat);
    free(report->missed_window);
    ARRAY_FREE(report->commands);
    ARRAY_FREE(report->gaps);
    text_list_free(&report->caveats);
    view_free(&report->view);
    shader_rows_free(&report->shaders);
    ARRAY_FREE(report->counters);
    text_list_free(&report->hints);
}
