/* What repeated runs can say about a change. Arithmetic only; docs/diff.md gives the method. */
#ifndef VKLAP_CLI_MODEL_COMPARE_STATISTICS_H
#define VKLAP_CLI_MODEL_COMPARE_STATISTICS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define CONFIDENCE 0.95

/* One value from each run. All zeros is empty. */
struct sample {
    size_t count;
    double mean, min, max;
    double squares; /* the sum of squared distances from the mean */
};

void sample_add(struct sample *sample, double value);

/* NaN for an empty sample. */
double sample_mean(const struct sample *sample);

/* The least and the most of some values. */
struct span {
    double least, most;
};

#define SPAN_EMPTY ((struct span){NAN, NAN})

/* These two ignore NaN. */
struct span span_between(double a, double b);
void span_cover(struct span *span, double value);

double span_nearest(struct span span, double value);

/* From one mean to another, as fractions: 0.05 is 5% more. NaN is unknown. */
struct change {
    double estimate;
    double low, high;
};

/* Welch's interval for the logarithm of the ratio of means; it needs two runs a side. The interval
 * is stretched to hold zero unless the change is also significant at `level`, which is at most
 * 1 - CONFIDENCE. `bias` is added to each end: it bounds an error in that logarithm that all runs
 * share, such as rounding. */
struct change change_between(const struct sample *base, const struct sample *new, double level,
                             double bias);

/* Whether there is an interval, and zero is outside it. */
bool change_is_real(const struct change *change);

/* Shares out 1 - CONFIDENCE among `tests`, so that the chance of any false change stays below it
 * (weighted Bonferroni). Half goes evenly, and half by `share`, whose sum over the tests is 1. */
double level_among(size_t tests, double share);

/* The chance that Student's t lies further from zero than `t`, and the inverse of that. */
double student_tails(double t, double freedom);
double student_critical(double tails, double freedom);

#endif
