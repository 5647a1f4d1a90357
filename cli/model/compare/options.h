/* What a comparison is asked. */
#ifndef VKLAP_CLI_MODEL_COMPARE_OPTIONS_H
#define VKLAP_CLI_MODEL_COMPARE_OPTIONS_H

#include "cli/model/view/metric.h"
#include "cli/support/records.h"

enum side {
    BASE,
    NEW,
    SIDE_COUNT,
};

/* "base" and "new". */
extern const char *const side_names[SIDE_COUNT];

/* What is compared. */
enum cost {
    COST_MEAN,
    COST_P50,
    COST_P95,
    COST_P99,
    COST_CPU,
};

/* As --figure takes them, by enum cost. NULL ends them. */
extern const char *const cost_names[];

/* It borrows from argv. Free `view`. */
struct diff_options {
    const char *inputs[SIDE_COUNT];
    struct view_options view;
    enum cost cost;
    struct metric metric; /* of that cost */
    enum format format;
    bool markdown;    /* a kind of FORMAT_TABLE */
    double threshold; /* --fail-above, as a fraction; NaN without it */

    /* --min-change is one of these, and the other is 0. */
    double min_share, min_ns;
};

static inline bool cost_is_percentile(enum cost cost)
{
    return cost != COST_MEAN && cost != COST_CPU;
}

/* The defaults, which need only the inputs. */
struct diff_options diff_options_default(void);

#endif
