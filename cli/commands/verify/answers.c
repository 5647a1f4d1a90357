/* The checks that have exact answers, on the scene of cli/jobs/verify/scene.h. */
#include "cli/commands/verify/examiner.h"
#include "cli/jobs/job_capture.h"
#include "cli/jobs/verify/scene.h"
#include "cli/model/capture/count_note_words.h"
#include "cli/model/capture/shader_counts.h"
#include "cli/support/units.h"

#include <string.h>

#define DISPATCHES ((uint64_t)SCENE_BATCHES * SCENE_DISPATCHES)
#define ROW_INVOCATIONS ((uint64_t)SCENE_ROW_GROUPS * CHURN_GROUP_SIZE)
#define INVOCATIONS_PER_DISPATCH (ROW_INVOCATIONS * SCENE_ROWS)
#define DRAWS ((uint64_t)SCENE_BATCHES * SCENE_DRAWS)
#define TRIANGLES (DRAWS * SCENE_INSTANCES)
#define FRAGMENTS (TRIANGLES * SCENE_SIDE_PIXELS * SCENE_SIDE_PIXELS)

/* A driver may count helper invocations, or whole tiles, along the edges of a clipped triangle. */
#define FRAGMENT_SLACK 0.75

/* False, with the line's verdict, unless the scene ran and gave the right results. */
static bool run_scene(struct examiner *examiner, const char *const *settings, struct line *line,
                      const struct capture **capture)
{
    examiner_announce(examiner, "%s", line->name);
    struct scene_outcome outcome = {0};
    struct errand errand = {scene_run, &outcome, sizeof outcome, .settings = settings};
    if (!examiner_run(examiner, &errand, line, capture))
        return false;
    if (line->check != CHECK_RESULTS && line->check != CHECK_SHADERS)
        return true;
    if (outcome.wrong_values > 0)
        line_conclude(line, VERDICT_WRONG, "%s of %s numbers and pixels are not the known ones",
                      show_count(outcome.wrong_values).text, show_count(outcome.values).text);
    return outcome.wrong_values == 0;
}

void examine_results(struct examiner *examiner)
{
    const struct {
        const char *name;
        const char *const *settings;
    } cases[] = {
        {"without vklap", NULL},
        {"default settings", LAYER_WITH(NULL)},
        {"detail = submit", LAYER_WITH("VKLAP_DETAIL=submit", NULL)},
        {"detail = pass", LAYER_WITH("VKLAP_DETAIL=pass", NULL)},
        {"detail = draw, all on", LAYER_WITH("VKLAP_DETAIL=draw", "VKLAP_STATISTICS=on",
                                             "VKLAP_OCCUPANCY=on", "VKLAP_ISOLATE=on", NULL)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct line line = {CHECK_RESULTS, .name = must_format("results, %s", cases[i].name)};
        run_scene(examiner, cases[i].settings, &line, NULL);
        examiner_add(examiner, line);
    }
}

/* Adds to the line's note unless the count is from `least` to `most`. */
static void expect_between(struct line *line, const char *name, uint64_t count, uint64_t least,
                           uint64_t most)
{
    if (known(count) && count >= least && count <= most)
        return;
    line->verdict = VERDICT_WRONG;
    must_append(&line->note, "; ", "%s is %s, and should be %s%s", name,
                known(count) ? show_count(count).text : "blank", least < most ? "about " : "",
                show_count(least).text);
}

static void expect(struct line *line, const char *name, uint64_t count, uint64_t expected)
{
    expect_between(line, name, count, expected, expected);
}

/* The sum of the pipelines' timers that have dispatches, or else draws. */
static struct timer sum_pipelines(const struct capture *capture, bool of_dispatches)
{
    struct timer sum = {0};
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        if (!timer_is(timer, TIMER_PIPELINE) || (or_zero(timer->dispatches) > 0) != of_dispatches)
            continue;
        sum.count = whole_sum(sum.count, timer->count);
        sum.draws = whole_sum(sum.draws, timer->draws);
        sum.dispatches = whole_sum(sum.dispatches, timer->dispatches);
        for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
            sum.statistics[statistic] =
                whole_sum(sum.statistics[statistic], timer->statistics[statistic]);
        sum.notes |= timer->notes;
    }
    return sum;
}

static void check_commands(const struct examiner *examiner, const struct capture *capture,
                           struct line *line)
{
    struct timer compute = sum_pipelines(capture, true), graphics = sum_pipelines(capture, false);
    uint64_t draws = scene_has_draws(&examiner->result->device) ? DRAWS : 0;
    expect(line, "submits", capture_number(capture, FACT_SUBMITS), SCENE_BATCHES);
    expect(line, "dispatches", compute.dispatches, DISPATCHES);
    expect(line, "draws", graphics.draws, draws);
    expect(line, "the pipelines' count", whole_sum(compute.count, graphics.count),
           DISPATCHES + draws);
}

/* A blank with a reason is no fault. */
static bool is_excused(const struct timer *sum, enum statistic statistic, struct line *line)
{
    enum note_cost cost =
        sum->notes & notes_costing(COSTS_STATISTICS) ? COSTS_STATISTICS : COSTS_TIME;
    if (known(sum->statistics[statistic]) || !(sum->notes & notes_costing(cost)))
        return false;
    line_conclude(line, VERDICT_SKIPPED, "Not counted, as %s",
                  job_capture_reason(sum->notes, cost));
    return true;
}

static void expect_statistic(struct line *line, const struct timer *sum, enum statistic statistic,
                             uint64_t expected)
{
    expect(line, statistic_name(statistic), sum->statistics[statistic], expected);
}

static void check_dispatches(const struct examiner *examiner, const struct capture *capture,
                             struct line *line)
{
    (void)examiner;
    struct timer sum = sum_pipelines(capture, true);
    if (!is_excused(&sum, STATISTIC_CS_INVOCATIONS, line))
        expect_statistic(line, &sum, STATISTIC_CS_INVOCATIONS,
                         DISPATCHES * INVOCATIONS_PER_DISPATCH);
}

static void check_draws(const struct examiner *examiner, const struct capture *capture,
                        struct line *line)
{
    struct timer sum = sum_pipelines(capture, false);
    if (!scene_has_draws(&examiner->result->device)) {
        line_conclude(line, VERDICT_SKIPPED, "The device cannot draw");
    } else if (!is_excused(&sum, STATISTIC_FS_INVOCATIONS, line)) {
        expect_between(line, statistic_name(STATISTIC_FS_INVOCATIONS),
                       sum.statistics[STATISTIC_FS_INVOCATIONS], FRAGMENTS,
                       (uint64_t)(FRAGMENTS * (1 + FRAGMENT_SLACK)));
        /* A tiling GPU may count these again for each tile. */
        if (!examiner_has_quirk(examiner, "tiler")) {
            expect_statistic(line, &sum, STATISTIC_IA_PRIMITIVES, TRIANGLES);
            expect_statistic(line, &sum, STATISTIC_IA_VERTICES, TRIANGLES * CANVAS_VERTICES);
        }
    }
}

typedef void capture_check(const struct examiner *examiner, const struct capture *capture,
                           struct line *line);

static void examine_scene(struct examiner *examiner, const char *name, const char *const *settings,
                          capture_check *judge)
{
    struct line line = {CHECK_COUNTS, .name = must_strdup(name)};
    const struct capture *capture;
    if (run_scene(examiner, settings, &line, &capture))
        judge(examiner, capture, &line);
    capture_free(capture);
    examiner_add(examiner, line);
}

void examine_counts(struct examiner *examiner)
{
    const char *const *all = LAYER_WITH("VKLAP_STATISTICS=on", NULL);
    examine_scene(examiner, "counts of commands", LAYER_WITH(NULL), check_commands);
    examine_scene(examiner, "statistics of dispatches", all, check_dispatches);
    examine_scene(examiner, "statistics of draws", all, check_draws);
}

/* Each stage's invocations, and the executions of its busiest block, which is the loop's test. */
struct stage_sum {
    struct count_totals totals;
    uint64_t busiest_executions;
    const char *count_note; /* of a shader that was not counted, or NULL */
};

static struct stage_sum sum_stage(const struct shader_counts *counts, const char *stage)
{
    struct stage_sum sum = {0};
    for (size_t i = 0; i < counts->shaders.count; i++) {
        const struct counted_shader *shader = &counts->shaders.items[i];
        if (strcmp(shader->stage, stage) != 0)
            continue;
        if (!shader->is_counted)
            sum.count_note = shader->count_note;
        count_totals_add(&sum.totals, &shader->totals);
        uint64_t most = 0;
        for (size_t j = 0; j < shader->rows.count; j++)
            most = greater(most, shader->rows.items[j].executions);
        sum.busiest_executions += most;
    }
    return sum;
}

static void check_counted(const struct capture *capture, bool of_fragments, struct line *line)
{
    struct shader_counts counts;
    bool is_loaded = shader_counts_load(&counts, capture, COUNTS_WITH_ROWS);
    struct stage_sum sum = sum_stage(&counts, of_fragments ? "frag" : "comp");
    uint64_t invocations = of_fragments ? FRAGMENTS : DISPATCHES * INVOCATIONS_PER_DISPATCH;
    if (!is_loaded || !counts.counted) {
        line_conclude(line, VERDICT_WRONG, "The capture has no readable shader counts");
    } else if (sum.count_note) {
        line_conclude(line, VERDICT_SKIPPED, "Not counted, as %s",
                      count_note_explanation(sum.count_note));
    } else if (counts.why_not_whole) {
        line_conclude(line, VERDICT_OPEN, "The counts are not whole: %s", counts.why_not_whole);
    } else {
        expect(line, "the number of invocations", sum.totals.executions, invocations);
        expect(line, "the loop's count", sum.busiest_executions, invocations * (SCENE_STEPS + 1));
        expect(line, "integer_ops", sum.totals.costs[COST_INTEGER_OPS],
               invocations * (SCENE_STEPS * CHURN_OPS_PER_STEP +
                              (of_fragments ? CHURN_OTHER_FRAGMENT_OPS : CHURN_OTHER_COMPUTE_OPS)));
        expect(line, "buffer_write_bytes", sum.totals.costs[COST_BUFFER_WRITE_BYTES],
               of_fragments ? 0 : DISPATCHES * ROW_INVOCATIONS * sizeof(uint32_t));
    }
    shader_counts_free(&counts);
}

void examine_shaders(struct examiner *examiner)
{
    struct line run = {CHECK_SHADERS, .name = must_strdup("results, shaders = count")};
    const struct capture *capture;
    bool has_run = run_scene(examiner, LAYER_WITH("VKLAP_SHADERS=count", NULL), &run, &capture);
    examiner_add(examiner, run);
    int stages = !has_run ? 0 : scene_has_draws(&examiner->result->device) ? 2 : 1;
    for (int i = 0; i < stages; i++) {
        struct line line = {CHECK_SHADERS,
                            .name = must_format("counted %s shaders", i ? "fragment" : "compute")};
        check_counted(capture, i > 0, &line);
        examiner_add(examiner, line);
    }
    capture_free(capture);
}
