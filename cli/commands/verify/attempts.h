/* Settles a line that rests on times. Each attempt is one job of cli/jobs/verify/laps.h.
 *
 * Noise must never make a line wrong. So a judge says "wrong" only when nearly every round is far
 * out on one side, and that must happen in two attempts running. Each attempt has longer work than
 * the last, which disturbances and fixed costs affect less. */
#ifndef VKLAP_CLI_COMMANDS_VERIFY_ATTEMPTS_H
#define VKLAP_CLI_COMMANDS_VERIFY_ATTEMPTS_H

#include "cli/commands/verify/examiner.h"
#include "cli/jobs/verify/laps.h"

/* For samples_are_below and samples_are_above: 15 of 16 rounds. */
#define NEARLY_ALL 1e-3

#define NOISE_ADVICE "The rounds differ too much. Close other programs, or raise --time"

/* What the layer read of one batch. A time that it left blank is NaN. */
struct layer_round {
    double batch_ns, lap_ns[LAP_COUNT];
};

struct attempt {
    struct laps laps;
    struct layer_round layer[LAPS_MAX_SERIES][LAPS_ROUNDS]; /* if the job ran under it */
};

struct question {
    struct laps laps; /* the first attempt's; one with no `unit_ns` gets a default */
    bool with_layer;

    /* Fills in a line that has only its check and name. It is not called if the layer left the
     * times blank. */
    void (*judge)(const struct attempt *attempt, const void *context, struct line *line);
    const void *context;
};

/* Adds the line, and takes over its name. */
void attempts_settle(struct examiner *examiner, const struct question *question, enum check check,
                     char *name);

/* "dispatches", "draws", "passes" or "copies". */
const char *lap_work_name(enum lap_work work);

/* Whether the family can run that work. */
bool lap_work_suits(enum lap_work work, const struct job *device, uint32_t family);

struct ratio_round {
    double before_ns, long_ns, after_ns;
};

/* Whether the rounds read 1:4:1. Sets the line's figure and verdict. */
void judge_ratios(const struct laps *laps, const struct ratio_round rounds[LAPS_ROUNDS],
                  struct line *line);

#endif
