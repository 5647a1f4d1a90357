/* What the layer adds to the frame time. That takes separate processes, so each round runs the job
 * once without the layer and once with each of the settings, and every other round runs backward.
 */
#include "cli/commands/verify/examiner.h"
#include "cli/jobs/verify/frames.h"
#include "cli/jobs/verify/scene.h"
#include "cli/support/units.h"

#include <stdlib.h>
#include <string.h>

#define HIGH_COST 0.03
#define CHANCE 0.05 /* which takes five rounds that all agree */
#define FEW_ROUNDS 3
#define MOST_ROUNDS 15
#define MAX_SETUPS 8

/* How the layer begins to say that it cannot draw on a swapchain. */
#define NO_OVERLAY "no overlay: "

struct setup {
    const char *name;
    const char *as_written; /* in a vklap.ini; NULL if it is never the way to cost less */
    const char *settings[3];
    const char *cure; /* what to try if no other setup is seen to cost less */
};

#define CURE_WINDOW "Setting skip_frames and frames keeps the cost to a part of the run"
#define CURE_DETAIL "With detail = pass, or statistics = off, there are fewer queries"
#define CURE_STATISTICS "With statistics = off there are fewer queries"

/* In rising order of detail. */
/* clang-format off */
static const struct setup details[] = {
    {"submit", "detail = submit", {"VKLAP_DETAIL=submit"}, CURE_WINDOW},
    {"pass", "detail = pass", {"VKLAP_DETAIL=pass"}, CURE_WINDOW},
    {"pass+statistics", NULL, {"VKLAP_DETAIL=pass", "VKLAP_STATISTICS=on"}, CURE_STATISTICS},
    {"default", "detail = pipeline", {NULL}, CURE_DETAIL},
    {"default+statistics", NULL, {"VKLAP_STATISTICS=on"}, CURE_STATISTICS},
    {"draw", "detail = draw", {"VKLAP_DETAIL=draw"}, CURE_DETAIL},
    {"draw+statistics", NULL, {"VKLAP_DETAIL=draw", "VKLAP_STATISTICS=on"}, CURE_STATISTICS},
};
static const struct setup overlay[] = {
    {"overlay", NULL, {"VKLAP_OVERLAY=on", "VKLAP_LOG=info"},
     "With overlay = off it is that of default settings"},
};
/* clang-format on */

static const char *const workload_names[WORKLOAD_COUNT] = {"game", "dispatches", "submits"};

struct comparison {
    struct examiner *examiner;
    enum check check;
    const struct setup *setups;
    size_t setup_count;
    struct frame_work frames;         /* with the amounts that the first job found */
    struct line failures[MAX_SETUPS]; /* a setup whose verdict is not OK is run no more */
    struct samples costs[MAX_SETUPS][WORKLOAD_COUNT];
    struct samples plain_ns[WORKLOAD_COUNT];
};

/* `setup` is NULL for no layer. */
static bool run_frames(const struct comparison *comparison, const struct setup *setup,
                       struct frame_work *frames, struct line *line)
{
    *frames = comparison->frames;
    struct errand errand = {frames_run, frames, sizeof *frames,
                            .settings = setup ? setup->settings : NULL,
                            .presents = comparison->check == CHECK_OVERLAY};
    if (!examiner_run(comparison->examiner, &errand, line, NULL))
        return false;
    const char *refusal = strstr(comparison->examiner->said, NO_OVERLAY);
    if (refusal)
        line_conclude(line, VERDICT_SKIPPED, "Not measured, as the layer drew %.*s",
                      (int)strcspn(refusal, ";\n"), refusal);
    return !refusal;
}

/* A few rounds are enough if all are further from the limit than runs without the layer are from
 * each other. */
static enum line_verdict judge(const struct comparison *comparison, size_t setup,
                               enum workload workload)
{
    const struct samples *costs = &comparison->costs[setup][workload];
    const struct samples *plain_ns = &comparison->plain_ns[workload];
    double noise = samples_quantile(plain_ns, 1) / samples_quantile(plain_ns, 0);
    bool has_a_few = costs->count >= FEW_ROUNDS;
    if (samples_are_below(costs, HIGH_COST, CHANCE) ||
        (has_a_few && (1 + samples_quantile(costs, 1)) * noise < 1 + HIGH_COST))
        return VERDICT_OK;
    if (samples_are_above(costs, HIGH_COST, CHANCE) ||
        (has_a_few && (1 + samples_quantile(costs, 0)) / noise > 1 + HIGH_COST))
        return VERDICT_HIGH;
    return VERDICT_OPEN;
}

static bool is_open(const struct comparison *comparison, size_t setup)
{
    bool found = false;
    for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++)
        found |= comparison->frames.is_wanted[workload] &&
                 judge(comparison, setup, workload) == VERDICT_OPEN;
    return found && comparison->failures[setup].verdict == VERDICT_OK;
}

/* The job without the layer runs in the middle, so that it is near in time to all. False if it
 * failed, and then `line` says how. */
static bool run_round(struct comparison *comparison, bool is_backward, struct line *line)
{
    size_t count = comparison->setup_count;
    struct frame_work plain = {0}, layered[MAX_SETUPS];
    bool has_run[MAX_SETUPS] = {0};
    for (size_t step = 0; step <= count; step++) {
        size_t place = is_backward ? count - step : step, setup = place - (place > count / 2);
        if (place == count / 2 && !run_frames(comparison, NULL, &plain, line))
            return false;
        if (place != count / 2 && is_open(comparison, setup))
            has_run[setup] = run_frames(comparison, &comparison->setups[setup], &layered[setup],
                                        &comparison->failures[setup]);
    }
    for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++)
        samples_add(&comparison->plain_ns[workload], plain.frame_ns[workload]);
    for (size_t setup = 0; setup < count; setup++)
        for (enum workload workload = 0; has_run[setup] && workload < WORKLOAD_COUNT; workload++)
            samples_add(&comparison->costs[setup][workload],
                        layered[setup].frame_ns[workload] / plain.frame_ns[workload] - 1);
    return true;
}

/* False, with the verdict in `line`, if the job fails without the layer. */
static bool measure(struct comparison *comparison, struct line *line)
{
    struct frame_work sized;
    examiner_announce(comparison->examiner, "%s, sizing the frames", line->name);
    if (!run_frames(comparison, NULL, &sized, line))
        return false;
    comparison->frames = sized;
    bool any_is_open = true;
    for (int round = 0; any_is_open && round < MOST_ROUNDS; round++) {
        if (round > 0 && !examiner_has_time(comparison->examiner))
            break;
        examiner_announce(comparison->examiner, "%s, round %d", line->name, round + 1);
        if (!run_round(comparison, round % 2, line))
            return false;
        any_is_open = false;
        for (size_t setup = 0; setup < comparison->setup_count; setup++)
            any_is_open |= is_open(comparison, setup);
    }
    return true;
}

/* Names the setup with the most detail that costs under half as much. */
static void advise(const struct comparison *comparison, size_t setup, enum workload workload,
                   struct line *line)
{
    for (size_t other = setup; other-- > 0;)
        if (comparison->setups[other].as_written &&
            samples_quantile(&comparison->costs[other][workload], 0.75) < line->figure.low / 2) {
            line_conclude(line, VERDICT_HIGH,
                          "It is under half as much with %s and statistics = auto",
                          comparison->setups[other].as_written);
            return;
        }
    line_conclude(line, VERDICT_HIGH, "%s", comparison->setups[setup].cure);
}

static void add_line(const struct comparison *comparison, size_t setup, enum workload workload)
{
    const struct samples *costs = &comparison->costs[setup][workload];
    const struct line *failure = &comparison->failures[setup];
    struct line line = {
        comparison->check,
        .name =
            must_format("cost, %s, %s", workload_names[workload], comparison->setups[setup].name),
        .form = costs->count > 0 ? FORM_CHANGE : FORM_NONE,
        .figure = samples_summary(costs),
    };
    if (failure->verdict != VERDICT_OK)
        line_conclude(&line, failure->verdict, "%s", failure->note);
    else if (judge(comparison, setup, workload) == VERDICT_HIGH)
        advise(comparison, setup, workload, &line);
    else if (judge(comparison, setup, workload) == VERDICT_OPEN)
        line_conclude(&line, VERDICT_OPEN,
                      "The rounds are too few or too unsteady to say whether it is over %.0f%%. "
                      "Close other programs, or raise --time",
                      100 * HIGH_COST);
    examiner_add(comparison->examiner, line);
}

/* `whole` is the one line to add if nothing can be measured, and is taken over. */
static void compare(struct comparison *comparison, struct line whole)
{
    if (measure(comparison, &whole)) {
        line_free(&whole);
        for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++)
            for (size_t setup = 0; setup < comparison->setup_count; setup++)
                if (comparison->frames.is_wanted[workload])
                    add_line(comparison, setup, workload);
    } else {
        /* Many a driver has no swapchain without a display. */
        if (comparison->check == CHECK_OVERLAY && !comparison->examiner->is_halted)
            line_conclude(&whole, VERDICT_SKIPPED, "Not measured. %s", whole.note);
        examiner_add(comparison->examiner, whole);
    }
    for (size_t setup = 0; setup < comparison->setup_count; setup++)
        line_free(&comparison->failures[setup]);
}

void examine_cost(struct examiner *examiner)
{
    struct comparison comparison = {
        examiner,
        CHECK_COST,
        details,
        COUNT_OF(details),
        .frames.is_wanted = {scene_has_draws(&examiner->result->device), true, true},
    };
    compare(&comparison, (struct line){CHECK_COST, .name = must_strdup("cost")});
}

void examine_overlay(struct examiner *examiner)
{
    struct comparison comparison = {examiner, CHECK_OVERLAY, overlay, COUNT_OF(overlay),
                                    .frames.is_wanted[WORKLOAD_GAME] = true};
    struct line whole = {CHECK_OVERLAY, .name = must_strdup("cost, game, overlay")};
    if (scene_has_draws(&examiner->result->device)) {
        compare(&comparison, whole);
        return;
    }
    line_conclude(&whole, VERDICT_SKIPPED, "The device cannot draw");
    examiner_add(examiner, whole);
}
