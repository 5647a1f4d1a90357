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

/* What a figure is divided by. */
enum basis {
    PER_FRAME,
    PER_CALL,
    PER_RUN,
    BASIS_COUNT,
};

/* As --per takes them, by enum basis. NULL ends them. */
extern const char *const basis_names[];

/* It borrows from argv. Free `view`. */
struct diff_options {
    const char *inputs[SIDE_COUNT];
    const char *marks[SIDE_COUNT]; /* both, or neither */
    struct view_options view;
    struct metric metric; /* --figure */
    enum basis per;       /* BASIS_COUNT without --per */
    enum format format;
    double threshold; /* --fail-above, as a fraction; NaN without it */
    /* --min-change is one of these, and the other is 0. */
    double min_share, min_ns;
};

static inline bool diff_is_of_count(const struct diff_options *options)
{
    return !options->metric.is_duration;
}

static inline bool diff_is_of_cpu(const struct diff_options *options)
{
    return options->metric.is_duration && options->metric.ingredient == FROM_CALLS;
}

static inline bool diff_is_of_percentile(const struct diff_options *options)
{
    return options->metric.is_duration && options->metric.name[0] == 'p';
}

/* What --figure takes, for an option's `word_at`. */
struct term diff_figure_at(size_t index);

/* The defaults, which need only the inputs. */
struct diff_options diff_options_default(void);

#endif
