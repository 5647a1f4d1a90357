#include "cli/commands/verify/samples.h"

#include <math.h>

void samples_add(struct samples *samples, double value)
{
    if (isnan(value) || samples->count == MAX_SAMPLES)
        return;
    size_t place = samples->count++;
    for (; place > 0 && samples->sorted[place - 1] > value; place--)
        samples->sorted[place] = samples->sorted[place - 1];
    samples->sorted[place] = value;
}

double samples_quantile(const struct samples *samples, double share)
{
    if (samples->count == 0)
        return NAN;
    double place = share * (double)(samples->count - 1);
    double below = samples->sorted[(size_t)place], above = samples->sorted[(size_t)ceil(place)];
    return below == above ? below : below + (above - below) * (place - floor(place));
}

struct sample_summary samples_summary(const struct samples *samples)
{
    return (struct sample_summary){.count = samples->count,
                                   .median = samples_quantile(samples, 0.5),
                                   .low = samples_quantile(samples, 0.25),
                                   .high = samples_quantile(samples, 0.75)};
}

/* The sign test: the chance that a fair coin gives at most that many tails. */
static double chance_of_so_few(size_t tails, size_t tosses)
{
    double sum = 0, term = pow(0.5, (double)tosses);
    for (size_t i = 0; i <= tails; i++) {
        sum += term;
        term *= (double)(tosses - i) / (double)(i + 1);
    }
    return sum;
}

bool samples_are_below(const struct samples *samples, double limit, double chance)
{
    size_t others = 0;
    for (size_t i = 0; i < samples->count; i++)
        others += samples->sorted[i] >= limit;
    return chance_of_so_few(others, samples->count) <= chance;
}

bool samples_are_above(const struct samples *samples, double limit, double chance)
{
    size_t others = 0;
    for (size_t i = 0; i < samples->count; i++)
        others += samples->sorted[i] <= limit;
    return chance_of_so_few(others, samples->count) <= chance;
}
