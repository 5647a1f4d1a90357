#include "cli/commands/verify/attempts.h"

#include "cli/jobs/job_capture.h"
#include "cli/model/capture/scan.h"
#include "cli/support/units.h"

#include <stdlib.h>

#define FIRST_UNIT_NS 3e6
#define LAST_UNIT_NS 16e6 /* a batch of about 0.1 s, where the strictest watchdogs allow 0.5 s */

#define ATTEMPTS_IN_TIME 4
#define ATTEMPTS_IF_NEEDED 6 /* more, at any time, for a line that decides the exit status */

#define RIGHT_RATIO_FROM 3.0
#define RIGHT_RATIO_TO 5.0

/* A busy machine interrupts the long item more often than the short ones, so a high ratio proves
 * less than a low one. */
#define WRONG_RATIO_BELOW 2.0
#define WRONG_RATIO_ABOVE 40.0

const char *lap_work_name(enum lap_work work)
{
    return (const char *const[]){"dispatches", "draws", "passes", "copies"}[work];
}

bool lap_work_suits(enum lap_work work, const struct job *device, uint32_t family)
{
    /* Queues for video and the like are seldom given copies, so this is no place to try one. */
    const VkQueueFlags plain = JOB_QUEUES | VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
    if (work == WORK_COPIES && device->families[family].queueFlags & ~plain)
        return false;
    VkQueueFlags needed = work == WORK_COPIES       ? JOB_QUEUES
                          : work == WORK_DISPATCHES ? VK_QUEUE_COMPUTE_BIT
                                                    : VK_QUEUE_GRAPHICS_BIT;
    return device->families[family].queueFlags & needed;
}

struct reading {
    struct attempt *attempt;
    const struct capture *capture;
    size_t laps_seen[LAPS_MAX_SERIES][LAPS_ROUNDS];
};

static void take_row(struct reading *reading, const struct trace_row *row,
                     const struct timer *timer, size_t series, size_t round)
{
    enum lap_work work = reading->attempt->laps.work;
    struct layer_round *layer = &reading->attempt->layer[series][round];
    size_t *seen = &reading->laps_seen[series][round];
    if (timer->depth == 0)
        layer->batch_ns = known_real(row->duration_ns);
    else if (timer_is(timer, work == WORK_PASSES ? TIMER_PASS : TIMER_PIPELINE) &&
             (*seen)++ < LAP_COUNT)
        layer->lap_ns[*seen - 1] = known_real(row->duration_ns);
}

static void take_timer_call(void *context, const struct trace_row *row, size_t timer)
{
    struct reading *reading = context;
    const struct laps *laps = &reading->attempt->laps;
    for (size_t series = 0; series < laps->series_count; series++)
        for (size_t round = 0; round < LAPS_ROUNDS; round++)
            if (laps->series[series].rounds[round].submit == row->submit)
                take_row(reading, row, &reading->capture->timers.items[timer], series, round);
}

/* The clock needs only batches' times, and the other checks only those of items. */
static bool has_all_times(const struct attempt *attempt, enum check check)
{
    double sum = 0;
    for (size_t series = 0; series < attempt->laps.series_count; series++)
        for (size_t round = 0; round < LAPS_ROUNDS; round++) {
            const struct layer_round *layer = &attempt->layer[series][round];
            for (enum lap_item item = 0; item < LAP_COUNT; item++)
                sum += check == CHECK_CLOCK ? layer->batch_ns : layer->lap_ns[item];
        }
    return !isnan(sum);
}

static void explain_blanks(const struct capture *capture, struct line *line)
{
    note_set notes = 0;
    for (size_t i = 0; i < capture->timers.count; i++)
        notes |= capture->timers.items[i].notes & notes_costing(COSTS_TIME);
    note_set by_design = notes & (note_bit(NOTE_TILER) | note_bit(NOTE_NO_TIMESTAMPS));
    if (notes & note_bit(NOTE_BAD_TIMESTAMP))
        line_conclude(line, VERDICT_WRONG, "Times are blank, as %s",
                      note_explanation(NOTE_BAD_TIMESTAMP));
    else if (by_design)
        line_conclude(line, VERDICT_SKIPPED, "Not timed, as %s",
                      job_capture_reason(by_design, COSTS_TIME));
    else
        line_conclude(line, VERDICT_OPEN, "Times are missing, and %s",
                      job_capture_reason(notes, COSTS_TIME));
}

/* False, with the line's verdict, if a time is missing. */
static bool read_layer(struct attempt *attempt, const struct capture *capture, struct line *line)
{
    for (size_t series = 0; series < LAPS_MAX_SERIES; series++)
        for (size_t round = 0; round < LAPS_ROUNDS; round++)
            attempt->layer[series][round] = (struct layer_round){NAN, {NAN, NAN, NAN, NAN}};
    struct reading reading = {.attempt = attempt, .capture = capture};
    struct consumer consumer = {&reading, .take_timer_call = take_timer_call};
    if (scan_trace(&capture->coverage.trace, &consumer, 1, NULL) &&
        has_all_times(attempt, line->check))
        return true;
    explain_blanks(capture, line);
    return false;
}

/* False if the job failed, which another attempt would not mend. */
static bool make_attempt(struct examiner *examiner, const struct question *question, double unit_ns,
                         struct line *line)
{
    struct attempt attempt = {.laps = question->laps};
    attempt.laps.unit_ns = unit_ns;
    struct errand errand = {laps_run, &attempt.laps, sizeof attempt.laps,
                            .settings = question->with_layer ? LAYER_WITH(NULL) : NULL};
    const struct capture *capture = NULL;
    bool has_run = examiner_run(examiner, &errand, line, question->with_layer ? &capture : NULL);
    if (has_run && (!capture || read_layer(&attempt, capture, line)))
        question->judge(&attempt, question->context, line);
    capture_free(capture);
    return has_run;
}

void attempts_settle(struct examiner *examiner, const struct question *question, enum check check,
                     char *name)
{
    examiner_announce(examiner, "%s", name);
    bool is_needed = check_facts[check].must_settle;
    double unit_ns = question->laps.unit_ns > 0 ? question->laps.unit_ns : FIRST_UNIT_NS;
    struct line line = {0};
    char *alarm = NULL; /* the note of an attempt that read wrong */
    for (int count = 1, wrong_in_a_row = 0;; count++) {
        line_free(&line);
        line = (struct line){check, .name = must_strdup(name)};
        if (!make_attempt(examiner, question, unit_ns, &line))
            break;
        wrong_in_a_row = line.verdict == VERDICT_WRONG ? wrong_in_a_row + 1 : 0;
        if (wrong_in_a_row > 0 && !alarm)
            alarm = must_strdup(line.note);
        int allowed =
            ATTEMPTS_IN_TIME * examiner_has_time(examiner) + ATTEMPTS_IF_NEEDED * is_needed;
        if (wrong_in_a_row != 1 && (line.verdict != VERDICT_OPEN || count >= allowed))
            break;
        unit_ns = fmin(2 * unit_ns, LAST_UNIT_NS);
    }
    if (alarm && line.verdict != VERDICT_WRONG)
        must_append(&line.note, ". ", "One attempt read wrong, and the next did not: %s", alarm);
    examiner_add(examiner, line);
    free(alarm);
    free(name);
}

void judge_ratios(const struct laps *laps, const struct ratio_round rounds[LAPS_ROUNDS],
                  struct line *line)
{
    struct samples to_before = {0}, to_after = {0}, to_both = {0};
    for (const struct ratio_round *round = rounds; round < rounds + LAPS_ROUNDS; round++) {
        double before = round->long_ns / fmax(round->before_ns, 1);
        double after = round->long_ns / fmax(round->after_ns, 1);
        samples_add(&to_before, before);
        samples_add(&to_after, after);
        samples_add(&to_both, 2 * round->long_ns / fmax(round->before_ns + round->after_ns, 1));
    }
    line->form = FORM_RATIO;
    line->figure = samples_summary(&to_both);

    bool is_near = true, is_far = false;
    for (int side = 0; side < 2; side++) {
        const struct samples *ratios = side ? &to_after : &to_before;
        double median = samples_quantile(ratios, 0.5);
        is_near &= median >= RIGHT_RATIO_FROM && median <= RIGHT_RATIO_TO;
        is_far |= samples_are_below(ratios, WRONG_RATIO_BELOW, NEARLY_ALL) ||
                  samples_are_above(ratios, WRONG_RATIO_ABOVE, NEARLY_ALL);
    }
    if (is_near)
        line->verdict = VERDICT_OK;
    else if (is_far && laps->is_sized)
        line_conclude(line, VERDICT_WRONG,
                      "The long item reads %.3g times the one before it, and %.3g times the one "
                      "after. Both should be %d",
                      samples_quantile(&to_before, 0.5), samples_quantile(&to_after, 0.5),
                      LAP_LONG_UNITS);
    else
        line_conclude(line, VERDICT_OPEN, NOISE_ADVICE);
}
