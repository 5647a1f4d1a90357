#include "cli/model/capture/pipeline_work.h"

#include "cli/model/capture/streams.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "core/base/spelling.h"

#include <inttypes.h>

/* A GPU's vertex cache and early depth test do not save the same invocations in every run. */
#define INVOCATION_SLACK 0.01

size_t pipeline_index(const struct capture *capture, uint64_t id)
{
    const struct pipeline *pipeline = capture_pipeline(capture, id);
    return pipeline ? (size_t)(pipeline - capture->pipelines.items) : NO_PIPELINE;
}

size_t pipeline_at_place(const struct capture *capture, const struct timer *timer)
{
    return timer_is(timer, TIMER_PIPELINE) && timer->count != 0
               ? pipeline_index(capture, timer->pipeline_id)
               : NO_PIPELINE;
}

static void add_place(struct pipeline_work *work, const struct timer *timer)
{
    bool is_timed = !(timer->notes & notes_costing(COSTS_TIME));
    work->places++;
    work->calls = whole_sum(work->calls, timer->count);
    work->draws = whole_sum(work->draws, timer->draws);
    work->dispatches = whole_sum(work->dispatches, timer->dispatches);
    work->gpu_ns = whole_sum(work->gpu_ns, number_if(is_timed, timer->gpu.total_ns));
    work->least_gpu_ns = known_sum(work->least_gpu_ns, timer->gpu.total_ns);
    for (enum statistic i = 0; i < STATISTIC_COUNT; i++)
        work->statistics[i] = whole_sum(
            work->statistics[i], number_if(timer_is_counted_in_full(timer), timer->statistics[i]));
}

struct pipeline_work *pipeline_work_gather(const struct capture *capture)
{
    struct pipeline_work *work = must_calloc(capture->pipelines.count, sizeof *work);
    for (size_t i = 0; i < capture->pipelines.count; i++)
        work[i].launched = BLANK;
    for (size_t i = 0; i < capture->timers.count; i++) {
        size_t index = pipeline_at_place(capture, &capture->timers.items[i]);
        if (index != NO_PIPELINE)
            add_place(&work[index], &capture->timers.items[i]);
    }
    return work;
}

/* The place whose launches are this timer's rows of the trace, or NULL. At `detail = draw` a
 * place's commands have timers of their own, and otherwise its own rows stand for them. */
static const struct timer *place_launching(const struct capture *capture, size_t index)
{
    const struct timer *timers = capture->timers.items, *timer = &timers[index];
    if (timer->parent != NO_PARENT && timer_is(&timers[timer->parent], TIMER_PIPELINE))
        return &timers[timer->parent];
    bool has_children = index + 1 < capture->timers.count && timers[index + 1].parent == index;
    return has_children ? NULL : timer;
}

/* A draw's launch has only two numbers. */
static uint64_t launch_total(const uint64_t launch[3])
{
    return size_product((uint64_t[]){launch[0], known(launch[1]) ? launch[1] : 1,
                                     known(launch[2]) ? launch[2] : 1});
}

void pipeline_work_add_launches(struct pipeline_work *work, const struct capture *capture)
{
    /* A partner is loaded without its trace. */
    const struct capture *reloaded =
        capture->coverage.trace.path ? NULL : capture_load(capture->folder, NULL);
    const struct capture *traced = reloaded ? reloaded : capture;
    if (traced->coverage.trace.is_whole) {
        uint64_t *launched = must_calloc(capture->pipelines.count, sizeof *launched);
        struct trace_row row;
        struct stream *stream = stream_trace(&traced->coverage.trace, &row);
        while (stream_next(stream)) {
            size_t timer = stream_timer_index(stream, row.timer_id);
            const struct timer *place = timer == SIZE_MAX ? NULL : place_launching(traced, timer);
            size_t index = place ? pipeline_at_place(capture, place) : NO_PIPELINE;
            if (index != NO_PIPELINE)
                launched[index] = whole_sum(launched[index], launch_total(row.launch));
        }
        bool was_read = stream_close(stream);
        for (size_t i = 0; i < capture->pipelines.count; i++)
            work[i].launched = number_if(was_read, launched[i]);
        free(launched);
    }
    capture_free(reloaded);
}

bool pipeline_timers_are_whole(const struct capture *capture)
{
    const char *detail = capture_keyed_text(capture, "setting_detail");
    const struct coverage *coverage = &capture->coverage;
    if (spelling_equal(detail, "submit") || spelling_equal(detail, "pass") ||
        !coverage->is_complete || coverage->timers_are_stale || coverage->timers_are_cut ||
        coverage->shed_submits || or_zero(capture_number(capture, FACT_BATCHES_UNSEEN)))
        return false;

    /* With these, work is charged to a timer further up, and its own may not exist. */
    note_set hiding = notes_costing(COSTS_NAMES) | note_bit(NOTE_SIMULTANEOUS_USE) |
                      note_bit(NOTE_TILER) | note_bit(NOTE_PERFORMANCE_QUERY) |
                      note_bit(NOTE_RECORDED_EARLY) | note_bit(NOTE_OUT_OF_RESOURCES) |
                      note_bit(NOTE_PROTECTED) | note_bit(NOTE_DEVICE_GROUP) |
                      note_bit(NOTE_GENERATED_COMMANDS) | note_bit(NOTE_NEWER_VULKAN);
    /* Labels that are too deep cost the pipelines in them nothing. */
    hiding &= ~note_bit(NOTE_TOO_DEEP);
    for (size_t i = 0; i < capture->timers.count; i++)
        if (capture->timers.items[i].notes & hiding)
            return false;
    return true;
}

static char *key_of(const struct pipeline *pipeline, bool with_name)
{
    return must_format("%s %s", pipeline->hash, with_name ? pipeline->name : "");
}

/* Gives each key its pipeline, and marks in `is_repeated` those whose key another has too. */
static struct names *index_by_key(const struct capture *capture, bool with_name, bool *is_repeated)
{
    struct names *index = NULL;
    for (size_t i = 0; i < capture->pipelines.count; i++) {
        char *key = key_of(&capture->pipelines.items[i], with_name);
        size_t first = names_add(&index, key, i);
        is_repeated[first] = is_repeated[i] = first != i;
        free(key);
    }
    return index;
}

static void match_by_key(const struct capture *from, const struct capture *to, bool with_name,
                         size_t *matches)
{
    bool *from_repeats = must_calloc(from->pipelines.count, sizeof *from_repeats);
    bool *to_repeats = must_calloc(to->pipelines.count, sizeof *to_repeats);
    struct names *own = index_by_key(from, with_name, from_repeats);
    struct names *others = index_by_key(to, with_name, to_repeats);
    for (size_t i = 0; i < from->pipelines.count; i++) {
        char *key = key_of(&from->pipelines.items[i], with_name);
        size_t other = names_find(others, key);
        if (other != NOT_NAMED && !from_repeats[i] && !to_repeats[other])
            matches[i] = other;
        free(key);
    }
    names_free(&own);
    names_free(&others);
    free(from_repeats);
    free(to_repeats);
}

size_t *pipelines_match(const struct capture *from, const struct capture *to)
{
    size_t *matches = must_calloc(from->pipelines.count, sizeof *matches);
    for (size_t i = 0; i < from->pipelines.count; i++)
        matches[i] = from == to ? i : NO_PIPELINE;
    if (from != to) {
        match_by_key(from, to, false, matches);
        match_by_key(from, to, true, matches);
    }
    return matches;
}

static bool differ(uint64_t timed, uint64_t counted, double slack)
{
    uint64_t larger = known_max(timed, counted);
    return known(timed) && known(counted) &&
           (double)(larger - known_min(timed, counted)) > slack * (double)larger;
}

/* Zeros on both sides say nothing, as the figure may not apply to that kind of pipeline. */
static bool shows_work(uint64_t timed, uint64_t counted)
{
    return known(timed) && known(counted) && (timed > 0 || counted > 0);
}

bool pipeline_work_is_comparable(const struct pipeline_work *timed,
                                 const struct pipeline_work *counted)
{
    bool is_comparable = shows_work(timed->launched, counted->launched);
    for (enum statistic i = 0; i < STATISTIC_COUNT; i++)
        is_comparable |= shows_work(timed->statistics[i], counted->statistics[i]);
    return is_comparable;
}

bool pipeline_work_has_same_fragments(const struct pipeline_work *timed,
                                      const struct pipeline_work *counted)
{
    uint64_t when_timed = timed->statistics[STATISTIC_FS_INVOCATIONS];
    uint64_t when_counted = counted->statistics[STATISTIC_FS_INVOCATIONS];
    return known(when_timed) && known(when_counted) &&
           !differ(when_timed, when_counted, INVOCATION_SLACK);
}

static void compare(char **difference, const char *what, uint64_t timed, uint64_t counted,
                    double slack)
{
    if (!*difference && differ(timed, counted, slack))
        *difference = must_format("the two runs did different work: %" PRIu64
                                  " %s when timed, and %" PRIu64 " when counted",
                                  timed, what, counted);
}

char *pipeline_work_difference(const struct pipeline_work *timed,
                               const struct pipeline_work *counted)
{
    char *difference = NULL;
    compare(&difference, "dispatches", timed->dispatches, counted->dispatches, 0);
    compare(&difference, "draws", timed->draws, counted->draws, 0);
    compare(&difference, "calls", timed->calls, counted->calls, 0);
    for (enum statistic i = 0; i < STATISTIC_COUNT; i++) {
        bool may_vary = i == STATISTIC_VS_INVOCATIONS || i == STATISTIC_TES_INVOCATIONS ||
                        i == STATISTIC_FS_INVOCATIONS;
        compare(&difference, statistic_name(i), timed->statistics[i], counted->statistics[i],
                may_vary ? INVOCATION_SLACK : 0);
    }
    compare(&difference, "workgroups, rays or vertices", timed->launched, counted->launched, 0);
    return difference;
}
