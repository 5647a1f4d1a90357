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
    size_t of_shaders = statistic - STATISTIC_COUNT;
    if (index < COUNT_OF(names))
        return (struct term){.name = names[index]};
    if (statistic < STATISTIC_COUNT)
        return (struct term){.name = statistic_name((enum statistic)statistic)};
    return (struct term){
        .name = of_shaders < SHADER_FIGURE_COUNT ? metric_of_shaders(of_shaders).name : NULL};
}

struct diff_options diff_options_default(void)
{
    struct diff_options options = {
        .per = BASIS_COUNT, .threshold = NAN, .min_share = DEFAULT_MIN_SHARE};
    free(metric_find("mean", &options.metric));
    return options;
}
