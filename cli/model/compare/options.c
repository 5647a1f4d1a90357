#include "cli/model/compare/options.h"

#include <stdlib.h>

#define DEFAULT_MIN_SHARE 0.001

const char *const side_names[SIDE_COUNT] = {"base", "new"};

const char *const cost_names[] = {"mean", "p50", "p95", "p99", "cpu", NULL};

struct diff_options diff_options_default(void)
{
    struct diff_options options = {.threshold = NAN, .min_share = DEFAULT_MIN_SHARE};
    free(metric_find(cost_names[COST_MEAN], &options.metric));
    return options;
}
