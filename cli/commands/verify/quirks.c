/* Whether the driver has the faults of timing that the layer can allow for. The job runs without
 * the layer, and takes its own timestamps with and without the precaution that cures each. */
#include "cli/commands/verify/attempts.h"
#include "cli/jobs/verify/scene.h"

#include <stdlib.h>
#include <string.h>

enum {
    SERIES_CAREFUL,
    SERIES_CARELESS
};

struct probe {
    const char *quirk;
    enum lap_work work;
    unsigned cure;        /* of enum stamp_care, or 0 if there is none */
    enum lap_item before; /* the short item that it would spoil */
};

static const struct probe probes[] = {
    {"tiler", WORK_DRAWS, 0, LAP_BEFORE},
    {"late_stamps", WORK_DRAWS, STAMP_TWICE, LAP_BEFORE},
    {"early_stamps", WORK_DISPATCHES, STAMP_AFTER_BARRIER, LAP_BEFORE},
    {"eager_work", WORK_DISPATCHES, STAMP_BEFORE_BARRIER, LAP_OPENING},
};

struct probing {
    const struct probe *probe;
    bool is_in_force;
};

static void judge_series(const struct attempt *attempt, const struct probe *probe, size_t series,
                         struct line *line)
{
    struct ratio_round rounds[LAPS_ROUNDS];
    for (size_t i = 0; i < LAPS_ROUNDS; i++) {
        const double *lap_ns = attempt->laps.series[series].rounds[i].hand_ns;
        rounds[i] =
            (struct ratio_round){lap_ns[probe->before], lap_ns[LAP_LONG], lap_ns[LAP_AFTER]};
    }
    judge_ratios(&attempt->laps, rounds, line);
}

static void judge_probe(const struct attempt *attempt, const void *context, struct line *line)
{
    const struct probing *probing = context;
    const struct probe *probe = probing->probe;
    struct line careful = {0}, careless = {0};
    judge_series(attempt, probe, SERIES_CAREFUL, &careful);
    judge_series(attempt, probe, probe->cure ? SERIES_CARELESS : SERIES_CAREFUL, &careless);
    line->form = careless.form;
    line->figure = careless.figure;
    bool is_cured = !probe->cure || careful.verdict == VERDICT_OK;

    if (careless.verdict == VERDICT_OK && probing->is_in_force)
        line_conclude(line, VERDICT_SPARE,
                      "The quirk is in force, but this job did not need it. That does not make any "
                      "time wrong");
    else if (careless.verdict == VERDICT_OK)
        line->found = must_strdup("not needed");
    else if (careless.verdict == VERDICT_WRONG && is_cured && probing->is_in_force)
        line->found = must_strdup("needed");
    else if (careless.verdict == VERDICT_WRONG && is_cured)
        line_conclude(line, VERDICT_WRONG,
                      "The driver needs this quirk, and the layer lacks it. %s", careless.note);
    else if (careless.verdict == VERDICT_WRONG && careful.verdict == VERDICT_WRONG)
        line_conclude(line, VERDICT_SKIPPED, "The job's times are wrong even with this cure");
    else
        line_conclude(line, VERDICT_OPEN, NOISE_ADVICE);
    line_free(&careful);
    line_free(&careless);
}

static void run_probe(struct examiner *examiner, const struct probe *probe)
{
    const struct job *device = &examiner->result->device;
    struct probing probing = {probe, examiner_has_quirk(examiner, probe->quirk)};
    struct question question = {
        .laps = {workshop_main_family(device), probe->work, .series_count = probe->cure ? 2 : 1,
                 .series =
                     {
                         [SERIES_CAREFUL] = {.is_by_hand = true, .care = STAMP_WITH_ALL_CARE},
                         [SERIES_CARELESS] = {.is_by_hand = true,
                                              .care = STAMP_WITH_ALL_CARE & ~probe->cure},
                     }},
        .judge = judge_probe,
        .context = &probing,
    };
    /* No timestamp inside a pass means anything on a tiling GPU. */
    if (probe->cure && (examiner_has_quirk(examiner, "tiler") || !scene_has_draws(device)))
        question.laps.work = WORK_DISPATCHES;

    struct line line = {CHECK_QUIRKS, .name = must_format("quirk %s", probe->quirk)};
    if (!job_stopwatch_works(device, question.laps.family)) {
        line_conclude(&line, VERDICT_SKIPPED, "The family gives no timestamps");
    } else if (!lap_work_suits(question.laps.work, device, question.laps.family)) {
        line_conclude(&line, VERDICT_SKIPPED, "The device cannot draw");
    } else {
        attempts_settle(examiner, &question, CHECK_QUIRKS, line.name);
        return;
    }
    examiner_add(examiner, line);
}

static void list_unprobed(struct examiner *examiner)
{
    char *names = must_strdup(examiner->result->quirks), *rest;
    for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        bool is_probed = false;
        for (size_t i = 0; i < COUNT_OF(probes); i++)
            is_probed |= strcmp(name, probes[i].quirk) == 0;
        if (is_probed)
            continue;
        struct line line = {CHECK_QUIRKS, .name = must_format("quirk %s", name),
                            .found = must_strdup("in force")};
        line_conclude(&line, VERDICT_SKIPPED, "%s",
                      strstr(name, "stalling_")
                          ? "It only saves time. The lines with statistics on show how much"
                          : "It guards against a crash, a hang or harm to the program, so it is "
                            "never probed");
        examiner_add(examiner, line);
    }
    free(names);
}

/* The layer names them in any capture. */
static bool learn_quirks(struct examiner *examiner)
{
    struct line line = {CHECK_QUIRKS, .name = must_strdup("quirks in force")};
    struct scene_outcome outcome = {0};
    struct errand errand = {scene_run, &outcome, sizeof outcome, .settings = LAYER_WITH(NULL)};
    const struct capture *capture = NULL;
    bool is_known = examiner->result->quirks || examiner_run(examiner, &errand, &line, &capture);
    capture_free(capture);
    if (is_known)
        line_free(&line);
    else
        examiner_add(examiner, line);
    return is_known;
}

void examine_quirks(struct examiner *examiner)
{
    if (!learn_quirks(examiner))
        return;
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        run_probe(examiner, &probes[i]);
    list_unprobed(examiner);
}
