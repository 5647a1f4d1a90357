#include "cli/model/compare/statistics.h"

#include <math.h>

#define MAX_TERMS 500
#define PRECISION 1e-12
/* With fewer, a slope would take too much of the little that they say about the noise. */
#define LEAST_RUNS_FOR_DRIFT 6

void sample_add_at(struct sample *sample, double value, double place)
{
    if (isnan(value))
        return;
    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    double distance = value - sample->mean, step = place - sample->mean_place;
    sample->mean += distance / (double)++sample->count;
    sample->mean_place += step / (double)sample->count;
    sample->squares += distance * (value - sample->mean);
    sample->place_squares += step * (place - sample->mean_place);
    sample->products += step * (value - sample->mean);
}

void sample_add(struct sample *sample, double value)
{
    sample_add_at(sample, value, 0);
}

double sample_mean(const struct sample *sample)
{
    return sample->count ? sample->mean : NAN;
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

static void fit_apart(struct change *change, const struct sample *base, const struct sample *new)
{
    double a = log_mean_variance(base), b = log_mean_variance(new);
    change->error = sqrt(a + b);
    change->freedom = 1;
    if (change->error > 0)
        change->freedom = (a + b) * (a + b) /
                          (a * a / (double)(base->count - 1) + b * b / (double)(new->count - 1));
}

/* Fits one slope to both sides, each as a fraction of its mean. Returns the part of the logarithm
 * that is due to the new runs' being later. */
static double fit_drift(struct change *change, const struct sample *base, const struct sample *new)
{
    double place_squares = base->place_squares + new->place_squares;
    double slope = (base->products / base->mean + new->products / new->mean) / place_squares;
    double squares =
        base->squares / (base->mean * base->mean) + new->squares / (new->mean *new->mean);
    double lag = new->mean_place - base->mean_place;
    change->freedom = (double)(base->count + new->count - 3);
    double variance = fmax(0, squares - slope * slope * place_squares) / change->freedom;
    change->error = sqrt(
        variance * (1 / (double)base->count + 1 / (double)new->count + lag *lag / place_squares));
    return slope * lag;
}

struct change change_between(const struct sample *base, const struct sample *new, double bias)
{
    struct change change = {NAN, NAN, NAN, NAN, NAN, NAN, bias};
    if (!base->count || !new->count || !(base->mean > 0))
        return change;
    change.estimate = new->mean / base->mean - 1;
    if (base->count < 2 || new->count < 2 || !(new->mean > 0))
        return change;

    double middle = log(new->mean / base->mean);
    if (base->place_squares > 0 && new->place_squares > 0 &&
        base->count + new->count >= LEAST_RUNS_FOR_DRIFT) {
        middle -= fit_drift(&change, base, new);
        change.estimate = expm1(middle);
    } else {
        fit_apart(&change, base, new);
    }
    double margin = student_critical(1 - CONFIDENCE, change.freedom) * change.error + bias;
    change.low = expm1(middle - margin);
    change.high = expm1(middle + margin);
    change.chance = change.error > 0 ? student_tails(middle / change.error, change.freedom) : 0;
    return change;
}

struct change change_in_count(const struct sample *base, const struct sample *new, double bias)
{
    bool is_steady = base->min == base->max && new->min == new->max;
    bool is_from_or_to_zero = base->max == 0 ? new->min > 0 : new->max == 0;
    if (!base->count || !new->count || !(is_steady || is_from_or_to_zero))
        return change_between(base, new, bias);
    double ratio = new->mean == base->mean ? 1 : new->mean / base->mean;
    return (struct change){ratio - 1, ratio * exp(-bias) - 1, ratio * exp(bias) - 1, .freedom = 1,
                           .bias = bias};
}

bool change_is_real(const struct change *change, double level)
{
    return (change->low > 0 || change->high < 0) && change->chance <= level;
}

size_t runs_to_settle(const struct change *change, size_t runs, double threshold, double level,
                      size_t most)
{
    double middle = log1p(change->estimate), room = middle - change->bias - log1p(threshold);
    for (size_t wanted = runs + 1; room > 0 && wanted <= most; wanted++) {
        double error = change->error * sqrt((double)runs / (double)wanted);
        double freedom = change->freedom * (double)(wanted - 1) / (double)(runs - 1);
        if (student_tails(room / error, freedom) < 1 - CONFIDENCE &&
            student_tails(middle / error, freedom) <= level)
            return wanted;
    }
    return 0;
}

double level_among(size_t tests, double share)
{
    return (1 - CONFIDENCE) * (1 / (double)tests + share) / 2;
}
