#include "cli/model/compare/options.h"

#include <stdlib.h>

#define DEFAULT_MIN_SHARE 0.001

const char *const side_names[SIDE_COUNT] = {"base", "new"};

const char *const basis_names[] = {"frame", "call", "run", NULL};

struct term diff_figure_at(size_t index)
{
    static const char *const names[] = {"mean", "p50",   "p95",   "p99",
                                        "cpu",  "calls", "draws", "dispatches"};
    size_t statistic = index - COUNT_OF(names);
    return (struct term){.name = index < COUNT_OF(names) ? names[index]
                                 : statistic < STATISTIC_COUNT
                                     ? statistic_name((enum statistic)statistic)
                                     : NULL};
}

struct diff_options diff_options_default(void)
{
    struct diff_options options = {
        .per = BASIS_COUNT, .threshold = NAN, .min_share = DEFAULT_MIN_SHARE};
    free(metric_find("mean", &options.metric));
    return options;
}
