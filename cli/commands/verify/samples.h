/* A figure's value in each round. */
#ifndef VKLAP_CLI_COMMANDS_VERIFY_SAMPLES_H
#define VKLAP_CLI_COMMANDS_VERIFY_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>

#define MAX_SAMPLES 64

/* All zeros is empty. */
struct samples {
    size_t count;
    double sorted[MAX_SAMPLES];
};

struct sample_summary {
    size_t count;
    double median, low, high; /* the last two bound the middle half */
};

/* Ignores NaN, and any past the limit. */
void samples_add(struct samples *samples, double value);

/* NaN if there are none. */
double samples_quantile(const struct samples *samples, double share);
struct sample_summary samples_summary(const struct samples *samples);

/* Whether so many are below, or above, the limit that their true median must be. The argument is
 * the chance of being misled if the median is in fact at the limit. */
bool samples_are_below(const struct samples *samples, double limit, double chance);
bool samples_are_above(const struct samples *samples, double limit, double chance);

#endif
