/* What --fail-above makes of a comparison that has been judged. It borrows the comparison. */
#ifndef VKLAP_CLI_MODEL_COMPARE_GATE_H
#define VKLAP_CLI_MODEL_COMPARE_GATE_H

#include "cli/model/compare/comparison.h"

struct gate {
    enum outcome outcome;                /* the worst */
    char *summary;                       /* one sentence, without its full stop */
    ARRAY(const struct diff_row *) rows; /* those with that outcome, frame time first */
    size_t more_runs;                    /* a side, which would settle them; 0 if none would */
    /* Of a pass: the rows in which the noise could hide most. */
    ARRAY(const struct diff_row *) hiding;
};

struct gate gate_of(const struct comparison *comparison);
void gate_free(struct gate *gate);

static inline bool gate_passes(const struct gate *gate)
{
    return gate->outcome <= OUTCOME_UNPROVEN;
}

#endif
