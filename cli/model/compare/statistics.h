/* What repeated runs can say about a change. Arithmetic only; docs/diff.md gives the method. */
#ifndef VKLAP_CLI_MODEL_COMPARE_STATISTICS_H
#define VKLAP_CLI_MODEL_COMPARE_STATISTICS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define CONFIDENCE 0.95

/* One value from each run, and that run's place in the order of all runs. All zeros is empty. */
struct sample {
    size_t count;
    double mean, min, max;
    double squares;                             /* the sum of squared distances from the mean */
    double mean_place, place_squares, products; /* the same for the places, and for both */
};

/* These ignore NaN. A sample whose runs all have the same place can show no drift. */
void sample_add(struct sample *sample, double value);
void sample_add_at(struct sample *sample, double value, double place);

/* NaN for an empty sample. */
double sample_mean(const struct sample *sample);

/* From one mean to another, as fractions: 0.05 is 5% more. NaN is unknown. */
struct change {
    double estimate;
    double low, high;
    double chance; /* of an estimate this far from zero, if nothing had changed */

    double error, freedom, bias; /* of the logarithm */
};

/* The interval is for the logarithm of the ratio of means, and needs two runs a side. Where the
 * runs have places, a drift over them is taken out (analysis of covariance); otherwise it is
 * Welch's. `bias` is added to each end: it bounds an error in that logarithm that all runs share,
 * such as rounding. */
struct change change_between(const struct sample *base, const struct sample *new, double bias);

/* The same for counts. If no side varies, the change is exact, even from one run or from zero. */
struct change change_in_count(const struct sample *base, const struct sample *new, double bias);

/* Whether zero is outside the interval, and the change is significant at that level. */
bool change_is_real(const struct change *change, double level);

/* How many runs a side would put the interval above the threshold, if the estimate and the noise
 * stayed as they are with `runs`. 0 if no number up to `most` would. */
size_t runs_to_settle(const struct change *change, size_t runs, double threshold, double level,
                      size_t most);

/* Shares out 1 - CONFIDENCE among `tests`, so that the chance of any false change stays below it
 * (weighted Bonferroni). Half goes evenly, and half by `share`, whose sum over the tests is 1. */
double level_among(size_t tests, double share);

/* The chance that Student's t lies further from zero than `t`, and the inverse of that. */
double student_tails(double t, double freedom);
double student_critical(double tails, double freedom);

#endif
