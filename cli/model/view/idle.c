#include "cli/model/view/idle.h"

#include "cli/model/capture/streams.h"
#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#include <string.h>

#define MAX_STALLS 65536
#define MOSTLY_BUSY_SHARE 0.5

/* IDLE_CAUSE_COUNT if there is none of that name. */
static enum idle_cause find_cause(const char *name)
{
    enum idle_cause cause = 0;
    while (cause < IDLE_CAUSE_COUNT && !spelling_equal(name, idle_cause_name(cause)))
        cause++;
    return cause;
}

const char *idle_explain(const char *cause)
{
    static const char *const explanations[] = {
#define X(id, name, text) text,
        IDLE_CAUSES(X)
#undef X
    };
    return find_cause(cause) < IDLE_CAUSE_COUNT ? explanations[find_cause(cause)] : cause;
}

static const char *busiest_queue(const struct capture *capture)
{
    const struct timer *busiest = NULL;
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        if (timer->parent == NO_PARENT &&
            (!busiest || or_zero(timer->gpu.total_ns) > or_zero(busiest->gpu.total_ns)))
            busiest = timer;
    }
    return busiest ? busiest->name : "";
}

static int compare_stalls(const void *first, const void *second, void *main_queue)
{
    const struct stall *a = first, *b = second;
    int order = (strcmp(b->queue, main_queue) == 0) - (strcmp(a->queue, main_queue) == 0);
    order = order ? order : strcmp(a->queue, b->queue);
    return order ? order : (a->idle_ns < b->idle_ns) - (a->idle_ns > b->idle_ns);
}

/* The stalls are in order of their queues. */
static void find_shares(struct idle *idle)
{
    struct stall *stalls = idle->stalls.items;
    for (size_t first = 0, end = 0; first < idle->stalls.count; first = end) {
        uint64_t queue_ns = 0;
        for (; end < idle->stalls.count && strcmp(stalls[end].queue, stalls[first].queue) == 0;
             end++)
            queue_ns = known_sum(queue_ns, stalls[end].idle_ns);
        for (size_t i = first; i < end; i++)
            stalls[i].share = known_ratio(stalls[i].idle_ns, queue_ns);
    }
}

static void judge_frames(struct idle *idle, const struct capture *capture)
{
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
        char *key = must_format("frames_bound_%s", bound_name(bound));
        idle->frames[bound] = or_zero(capture_keyed_number(capture, key));
        idle->judged_frames = known_sum(idle->judged_frames, idle->frames[bound]);
        free(key);
    }
    for (enum bound bound = BOUND_UNCLEAR; bound-- > 0;)
        if (idle->frames[bound] > idle->frames[idle->bound])
            idle->bound = bound;
}

static void judge_run(struct idle *idle, const struct capture *capture)
{
    struct idle_blame blame = {0};
    for (size_t i = 0; i < idle->main_count; i++) {
        enum idle_cause cause = find_cause(idle->stalls.items[i].cause);
        idle_blame_add(&blame, cause < IDLE_CAUSE_COUNT ? cause : IDLE_UNKNOWN,
                       idle->stalls.items[i].idle_ns);
    }
    uint64_t busy_ns = capture_number(capture, FACT_GPU_BUSY_NS);
    uint64_t span_ns = capture_number(capture, FACT_GPU_SPAN_NS);
    /* With one batch there is no gap, which says nothing of what the run waits for. */
    if (known(busy_ns) && known(span_ns) && or_zero(capture_number(capture, FACT_SUBMITS)) > 1)
        idle->bound = bound_judge(busy_ns, span_ns, &blame);
}

/* The verdict alone would send the reader to the smaller cost, or leave no next step. */
static char *advise(const struct idle *idle, const struct capture *capture)
{
    bool by_frame = idle->judged_frames > 0;
    double busy_share =
        known_ratio(by_frame ? capture_number(capture, FACT_FRAMES_GPU_ACTIVE_NS)
                             : capture_number(capture, FACT_GPU_BUSY_NS),
                    capture_number(capture, by_frame ? FACT_FRAMES_DURATION_NS : FACT_GPU_SPAN_NS));
    if (idle->bound == BOUND_CPU && busy_share > MOSTLY_BUSY_SHARE)
        return must_format("but the GPU is idle for only %s of the time, which is all that faster "
                           "CPU code can save",
                           show_percent(1 - busy_share).text);
    if (idle->bound == BOUND_DISPLAY &&
        spelling_after(capture_text(capture, FACT_PRESENT_MODE), "fifo") &&
        spelling_equal(capture_keyed_text(capture, "setting_vsync"), "app"))
        return must_strdup("vsync is on; 'vklap run --vsync off' lifts its cap");
    return NULL;
}

bool idle_load(struct idle *idle, const struct capture *capture)
{
    *idle = (struct idle){.bound = BOUND_UNCLEAR};
    struct stall_row row;
    struct stream *stream = stream_summary(capture, &stalls_schema, &row, false);
    while (stream_next(stream)) {
        if (!*row.cause)
            continue; /* a spreadsheet's row of totals */
        if (idle->stalls.count == MAX_STALLS)
            stream_fail(stream, "there are more rows than the limit of 65536");
        MUST_PUSH(idle->stalls, (struct stall){must_strdup(row.queue), must_strdup(row.cause),
                                               row.idle_ns, row.gaps, row.longest_ns, NAN});
    }

    const char *main_queue = busiest_queue(capture);
    struct stall *stalls = idle->stalls.items;
    if (stalls)
        qsort_r(stalls, idle->stalls.count, sizeof *stalls, compare_stalls, (void *)main_queue);
    for (size_t i = 0; stalls && i < idle->stalls.count && strcmp(stalls[i].queue, main_queue) == 0;
         i++) {
        idle->main_count++;
        idle->main_idle_ns = known_sum(idle->main_idle_ns, stalls[i].idle_ns);
    }
    find_shares(idle);
    judge_frames(idle, capture);
    if (idle->judged_frames == 0 && !capture_is_imported(capture))
        judge_run(idle, capture);
    idle->advice = advise(idle, capture);
    return stream_close(stream);
}

void idle_free(struct idle *idle)
{
    for (size_t i = 0; i < idle->stalls.count; i++) {
        free(idle->stalls.items[i].queue);
        free(idle->stalls.items[i].cause);
    }
    ARRAY_FREE(idle->stalls);
    free(idle->advice);
}
