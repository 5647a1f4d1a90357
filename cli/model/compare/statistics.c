#include "cli/model/compare/statistics.h"

#include <math.h>

#define MAX_TERMS 500
#define PRECISION 1e-12

void sample_add(struct sample *sample, double value)
{
    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    double distance = value - sample->mean;
    sample->mean += distance / (double)++sample->count;
    sample->squares += distance * (value - sample->mean);
}

double sample_mean(const struct sample *sample)
{
    return sample->count ? sample->mean : NAN;
}

struct span span_between(double a, double b)
{
    return (struct span){fmin(a, b), fmax(a, b)};
}

void span_cover(struct span *span, double value)
{
    *span = (struct span){fmin(span->least, value), fmax(span->most, value)};
}

double span_nearest(struct span span, double value)
{
    return fmin(fmax(value, span.least), span.most);
}

/* The regularised incomplete beta function, by its hypergeometric series (DLMF 8.17.8). Every term
 * is positive, and they fall from the first while x is below (a + 1) / (a + b + 2). */
static double beta_series(double x, double a, double b)
{
    double sum = 1, term = 1;
    for (int n = 0; n < MAX_TERMS * (1 + a) && term > PRECISION * sum; n++) {
        term *= x * (a + b + n) / (a + 1 + n);
        sum += term;
    }
    return sum / a * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b));
}

double student_tails(double t, double freedom)
{
    double x = freedom / (freedom + t * t), a = freedom / 2, b = 0.5;
    return x < (a + 1) / (a + b + 2) ? beta_series(x, a, b) : 1 - beta_series(1 - x, b, a);
}

double student_critical(double tails, double freedom)
{
    double low = 0, high = 1;
    while (student_tails(high, freedom) > tails) {
        low = high;
        high *= 2;
    }
    while (high - low > 1e-7 * high) {
        double middle = (low + high) / 2;
        *(student_tails(middle, freedom) > tails ? &low : &high) = middle;
    }
    return high;
}

/* The variance of the logarithm of the mean, to first order. */
static double log_mean_variance(const struct sample *sample)
{
    double count = (double)sample->count;
    return sample->squares / (count - 1) / count / (sample->mean * sample->mean);
}

struct change change_between(const struct sample *base, const struct sample *new, double level,
                             double bias)
{
    struct change change = {NAN, NAN, NAN};
    if (!base->count || !new->count || !(base->mean > 0))
        return change;
    change.estimate = new->mean / base->mean - 1;
    if (base->count < 2 || new->count < 2 || !(new->mean > 0))
        return change;

    double a = log_mean_variance(base), b = log_mean_variance(new);
    double error = sqrt(a + b), freedom = 1;
    if (error > 0)
        freedom = (a + b) * (a + b) /
                  (a * a / (double)(base->count - 1) + b * b / (double)(new->count - 1));

    double middle = log(new->mean / base->mean);
    double margin = student_critical(1 - CONFIDENCE, freedom) * error + bias;
    change.low = expm1(middle - margin);
    change.high = expm1(middle + margin);
    if (change_is_real(&change) && error > 0 && student_tails(middle / error, freedom) > level) {
        change.low = fmin(change.low, 0);
        change.high = fmax(change.high, 0);
    }
    return change;
}

bool change_is_real(const struct change *change)
{
    return change->low > 0 || change->high < 0;
}

double level_among(size_t tests, double share)
{
    return (1 - CONFIDENCE) * (1 / (double)tests + share) / 2;
}
