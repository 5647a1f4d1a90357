/* The layer's times on each queue family, against the host's clock, the known proportions of the
 * work, and the job's own timestamps. */
#include "cli/commands/verify/attempts.h"
#include "cli/support/units.h"

#define TOLERANCE 0.05
#define CLOCK_UNIT_NS 6e6

/* The layer's timestamps and the job's are side by side, so a lap of one may hold a few of the
 * other's. */
#define STAMPS_ALLOWED 4

enum {
    SERIES_FULL,
    SERIES_EMPTY
};

static char *name_line(const struct examiner *examiner, const char *subject, const char *work,
                       uint32_t family)
{
    const struct job *device = &examiner->result->device;
    char *name = must_format("%s%s", subject, work);
    if (device->family_count > 1)
        must_append(&name, ", ", "%s %u", job_family_role(device->families[family].queueFlags),
                    family);
    return name;
}

/* A batch runs between its submit and the end of the wait for it. A disturbance can lengthen only
 * the host's time, so the round that comes nearest shows the clock's rate. A slow clock is told
 * from a slow wake-up by taking away the times of an empty batch. */
static void judge_clock(const struct attempt *attempt, const void *context, struct line *line)
{
    (void)context;
    struct samples changes = {0}, net_changes = {0};
    for (size_t i = 0; i < LAPS_ROUNDS; i++) {
        double gpu_ns = attempt->layer[SERIES_FULL][i].batch_ns;
        double host_ns = attempt->laps.series[SERIES_FULL].rounds[i].host_ns;
        samples_add(&changes, gpu_ns / host_ns - 1);
        gpu_ns -= attempt->layer[SERIES_EMPTY][i].batch_ns;
        host_ns -= attempt->laps.series[SERIES_EMPTY].rounds[i].host_ns;
        samples_add(&net_changes, host_ns > 0 ? gpu_ns / host_ns - 1 : INFINITY);
    }
    line->form = FORM_CHANGE;
    line->figure = samples_summary(&changes);
    double highest = samples_quantile(&changes, 1);
    if (highest > TOLERANCE)
        line_conclude(line, VERDICT_WRONG,
                      "A batch reads %.3g times as long as the host waited for it. The driver's "
                      "timestamp period is too long, or its counter jumps",
                      1 + highest);
    else if (highest >= -TOLERANCE)
        line->verdict = VERDICT_OK;
    else if (attempt->laps.is_sized && samples_are_below(&net_changes, -2 * TOLERANCE, NEARLY_ALL))
        line_conclude(line, VERDICT_WRONG,
                      "Batches read only %.3g of the time that the host waited for them. The "
                      "driver's timestamp period is too short, or its counter stops or wraps",
                      1 + samples_quantile(&net_changes, 0.5));
    else
        line_conclude(line, VERDICT_OPEN, NOISE_ADVICE);
}

void examine_clock(struct examiner *examiner)
{
    const struct job *device = &examiner->result->device;
    for (uint32_t family = 0; family < device->family_count; family++) {
        enum lap_work work = 0;
        while (work < WORK_COPIES && !lap_work_suits(work, device, family))
            work++;
        struct question question = {
            .laps = {family, work, CLOCK_UNIT_NS, .series_count = 2,
                     .series[SERIES_EMPTY].is_empty = true},
            .with_layer = true,
            .judge = judge_clock,
        };
        char *name = name_line(examiner, "clock", "", family);
        if (lap_work_suits(work, device, family)) {
            attempts_settle(examiner, &question, CHECK_CLOCK, name);
            continue;
        }
        struct line line = {CHECK_CLOCK, .name = name};
        line_conclude(&line, VERDICT_SKIPPED,
                      "The family is for work that no job has, such as video");
        examiner_add(examiner, line);
    }
}

/* Asks the question of dispatches, draws and passes, on each family that can run them. */
static void examine_each_work(struct examiner *examiner, struct question question, enum check check,
                              const char *subject)
{
    const struct job *device = &examiner->result->device;
    for (uint32_t family = 0; family < device->family_count; family++)
        for (enum lap_work work = 0; work < WORK_COPIES; work++) {
            if (!lap_work_suits(work, device, family))
                continue;
            question.laps.family = family;
            question.laps.work = work;
            char *name = name_line(examiner, subject, lap_work_name(work), family);
            if (job_stopwatch_works(device, family)) {
                attempts_settle(examiner, &question, check, name);
                continue;
            }
            struct line line = {check, .name = name};
            line_conclude(&line, VERDICT_SKIPPED, "The family gives no timestamps");
            examiner_add(examiner, line);
        }
}

static void judge_layer_ratios(const struct attempt *attempt, const void *context,
                               struct line *line)
{
    (void)context;
    struct ratio_round rounds[LAPS_ROUNDS];
    for (size_t i = 0; i < LAPS_ROUNDS; i++) {
        const double *lap_ns = attempt->layer[0][i].lap_ns;
        rounds[i] = (struct ratio_round){lap_ns[LAP_BEFORE], lap_ns[LAP_LONG], lap_ns[LAP_AFTER]};
    }
    judge_ratios(&attempt->laps, rounds, line);
}

/* The job writes no timestamps here, as those could make up for one that the layer lacks. */
void examine_ratios(struct examiner *examiner)
{
    struct question question = {
        .laps.series_count = 1, .with_layer = true, .judge = judge_layer_ratios};
    examine_each_work(examiner, question, CHECK_RATIOS, "1:4:1 ");
}

static void judge_against_hand(const struct attempt *attempt, const void *context,
                               struct line *line)
{
    (void)context;
    const struct lap_round *rounds = attempt->laps.series[0].rounds;
    struct samples stamps_ns = {0}, all_changes = {0};
    for (size_t i = 0; i < LAPS_ROUNDS; i++)
        samples_add(&stamps_ns, rounds[i].stamp_ns);
    double allowed_ns = STAMPS_ALLOWED * samples_quantile(&stamps_ns, 0.75);

    bool is_near = true;
    for (enum lap_item item = LAP_BEFORE; item < LAP_COUNT; item++) {
        struct samples changes = {0}, lowest_changes = {0}, highest_changes = {0};
        for (size_t i = 0; i < LAPS_ROUNDS; i++) {
            double hand_ns = fmax(rounds[i].hand_ns[item], 1);
            double change = attempt->layer[0][i].lap_ns[item] / hand_ns - 1;
            samples_add(&all_changes, change);
            samples_add(&changes, change);
            samples_add(&lowest_changes, change - allowed_ns / hand_ns);
            samples_add(&highest_changes, change + allowed_ns / hand_ns);
        }
        double median = samples_quantile(&changes, 0.5);
        is_near &= fabs(median) <= TOLERANCE;
        if (attempt->laps.is_sized &&
            (samples_are_above(&lowest_changes, 2 * TOLERANCE, NEARLY_ALL) ||
             samples_are_below(&highest_changes, -2 * TOLERANCE, NEARLY_ALL)))
            line_conclude(line, VERDICT_WRONG,
                          "A timer reads %.3g times what the job's own timestamps around the same "
                          "work do",
                          1 + median);
    }
    line->form = FORM_CHANGE;
    line->figure = samples_summary(&all_changes);
    if (!is_near && line->verdict != VERDICT_WRONG)
        line_conclude(line, VERDICT_OPEN, NOISE_ADVICE);
}

/* Both sets of timestamps are in one command buffer, so they time the very same work. */
void examine_timers(struct examiner *examiner)
{
    struct question question = {
        .laps = {.series_count = 1, .series = {{.is_by_hand = true, .care = STAMP_WITH_ALL_CARE}}},
        .with_layer = true,
        .judge = judge_against_hand,
    };
    examine_each_work(examiner, question, CHECK_TIMERS, "by hand, ");
}
