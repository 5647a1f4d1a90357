/* report --by draw: the single commands of one frame or, with no frames, of the range. */
#include "cli/model/capture/scan.h"
#include "cli/model/report/result.h"
#include "cli/model/view/frame_times.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <stdlib.h>

#define AT(member) offsetof(struct listed_command, member)
#define LEAST_TO_CUT 4096

struct order {
    struct number_column column;
    bool is_rising;
};

/* The column has no name if there is no such key. */
static struct order order_for(const char *key)
{
    static const struct number_column words[] = {
        {"cost", AT(row.duration_ns)},
        {"order", AT(number)},
        {"vertices", AT(row.statistics[STATISTIC_IA_VERTICES])},
        {"primitives", AT(row.statistics[STATISTIC_CLIP_INVOCATIONS])},
        {"fragments", AT(row.statistics[STATISTIC_FS_INVOCATIONS])},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (spelling_equal(key ? key : "cost", words[i].name))
            return (struct order){words[i], words[i].offset == AT(number)};
    for (enum statistic i = 0; key && i < STATISTIC_COUNT; i++)
        if (spelling_equal(key, statistic_name(i)))
            return (struct order){{statistic_name(i), AT(row.statistics) + i * sizeof(uint64_t)},
                                  false};
    return (struct order){0};
}

char *commands_sort_problem(const char *key)
{
    if (order_for(key).column.name)
        return NULL;
    return must_format("commands have no figure '%s'; use cost, order, vertices, primitives, "
                       "fragments or a statistic",
                       key);
}

/* Blanks go last. */
static int compare_commands(const void *a, const void *b, void *context)
{
    const struct order *order = context;
    uint64_t left = column_get(&order->column, a), right = column_get(&order->column, b);
    if (left == right)
        return compare_numbers(((const struct listed_command *)a)->number,
                               ((const struct listed_command *)b)->number);
    bool is_rising = order->is_rising || !known(left) || !known(right);
    return (left > right) == is_rising ? 1 : -1;
}

struct listing {
    struct report *report;
    struct order order;
    bool *is_wanted; /* for each timer */
    uint64_t seen;
};

static void sort_and_cut(struct listing *listing)
{
    struct report *report = listing->report;
    if (report->commands.count > 0)
        qsort_r(report->commands.items, report->commands.count, sizeof(struct listed_command),
                compare_commands, &listing->order);
    size_t cut = report->options.top ? known_less(report->commands.count, report->options.top) : 0;
    report->commands.count -= cut;
    report->commands_cut += cut;
}

static void take_command(void *context, const struct trace_row *row, size_t index)
{
    struct listing *listing = context;
    struct report *report = listing->report;
    const struct timer *timer = &report->capture->timers.items[index];
    bool has_children = index + 1 < report->capture->timers.count && timer[1].parent == index;
    if (has_children || timer_is(timer, TIMER_QUEUE) || timer_is(timer, TIMER_LABEL) ||
        timer_is(timer, TIMER_PASS) || !scope_holds(&report->scope, row->frame, row->submit))
        return;
    listing->seen++;
    report->commands_ns = known_sum(report->commands_ns, row->duration_ns);
    if (listing->is_wanted[index])
        MUST_PUSH(report->commands, (struct listed_command){listing->seen, timer, *row});
    if (report->options.top && report->commands.count > 2 * report->options.top + LEAST_TO_CUT)
        sort_and_cut(listing);
}

struct candidates {
    struct range frames;
    ARRAY(struct frame_time) all;
};

static void take_frame(void *context, const struct frame_row *row)
{
    struct candidates *candidates = context;
    if (range_holds(candidates->frames, row->frame))
        MUST_PUSH(candidates->all, (struct frame_time){row->frame, 0, row->gpu_busy_ns});
}

static int compare_gpu_times(const void *first, const void *second)
{
    const struct frame_time *a = first, *b = second;
    int order = compare_numbers(a->ns, b->ns);
    return order ? order : compare_numbers(a->frame, b->frame);
}

/* Narrows the scope to the frame whose GPU time is the median. */
static bool choose_typical_frame(struct report *report)
{
    struct candidates candidates = {.frames = report->scope.frames};
    struct consumer consumer = {&candidates, .take_frame = take_frame};
    bool succeeded =
        scan_trace(report->scope.trace, &consumer, 1, NULL) && candidates.all.count > 0;
    if (succeeded) {
        qsort(candidates.all.items, candidates.all.count, sizeof(struct frame_time),
              compare_gpu_times);
        report->options.frames =
            range_around(candidates.all.items[(candidates.all.count - 1) / 2].frame, 0);
        report->options.time_ns.is_set = false;
        report->frame_was_chosen = true;
    }
    ARRAY_FREE(candidates.all);
    return succeeded && scope_find(&report->scope, report->capture, &report->options);
}

static bool find_scope(struct report *report)
{
    struct view_options *options = &report->options;
    const struct trace_folder *trace = &report->capture->coverage.trace;
    /* The whole run is then what the trace has of it. */
    if (!options->frames.is_set && !options->time_ns.is_set) {
        bool has_frames = or_zero(capture_number(report->capture, FACT_FRAMES)) > 0;
        struct range *range = has_frames ? &options->frames : &options->time_ns;
        *range = (struct range){true, 0,
                                has_frames && trace->end_frame > 0
                                    ? lesser(trace->end_frame - 1, NUMBER_MAX)
                                    : NUMBER_MAX};
    }
    return scope_find(&report->scope, report->capture, options) &&
           (report->scope.frame_count < 2 || choose_typical_frame(report));
}

bool report_list_commands(struct report *report)
{
    if (!find_scope(report))
        return false;
    const struct capture *capture = report->capture;
    struct listing listing = {report, order_for(report->options.sort),
                              must_calloc(capture->timers.count, sizeof(bool)), 0};
    listing.order.is_rising ^= report->options.reverse;
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        listing.is_wanted[i] = (timer->parent != NO_PARENT && listing.is_wanted[timer->parent]) ||
                               view_filter_accepts_group(&report->options, timer);
    }
    struct consumer consumer = {&listing, .take_timer_call = take_command};
    bool succeeded = scan_trace(report->scope.trace, &consumer, 1, NULL);
    sort_and_cut(&listing);
    free(listing.is_wanted);
    if (succeeded && listing.seen == 0)
        log_line("%s: no single command was timed there; 'vklap run --detail draw' times each",
                 capture->folder);
    return succeeded && listing.seen > 0;
}
