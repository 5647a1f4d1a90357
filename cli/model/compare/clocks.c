/* Warns when the two sides ran at different clocks, which moves times as a change of code does. */
#include "cli/model/compare/comparison.h"

#include "cli/model/view/sensors.h"
#include "cli/support/units.h"

#define DIFFERENT_SHARE 0.03
#define LEAST_SAMPLES 3 /* of a side, since one sample may be far off */

bool comparison_add_clocks(struct comparison *comparison, enum side side, const struct view *view)
{
    struct side_clocks *clocks = &comparison->sides[side].clocks;
    struct sensors sensors;
    bool succeeded = sensors_find(&sensors, view->capture, &view->scope, view->options);
    if (sensors.clock_samples > 0) {
        clocks->samples += sensors.clock_samples;
        sample_add(&clocks->clock_mhz, known_real(sensors.clock_mhz));
        sample_add(&clocks->memory_clock_mhz, known_real(sensors.memory_clock_mhz));
        sample_add(&clocks->throttled_share, sensors.throttled_share);
    }
    sensors_free(&sensors);
    return succeeded;
}

static bool warn_if_different(struct comparison *comparison, const char *what,
                              const struct sample *base, const struct sample *new)
{
    double change = sample_mean(new) / sample_mean(base) - 1;
    if (!isfinite(change) || fabs(change) <= DIFFERENT_SHARE)
        return false;
    char *throttled = NULL;
    for (enum side side = BASE; side < SIDE_COUNT && !comparison->clocks_differ; side++) {
        double share = sample_mean(&comparison->sides[side].clocks.throttled_share);
        if (share > 0)
            must_append(&throttled, "", "; %s was throttled in %s of its samples", side_names[side],
                        show_percent(share).text);
    }
    comparison_warn(comparison, what, "%s differs: %s MHz in base, %s MHz in new (%+.1f%%)%s", what,
                    show_count(known_round(sample_mean(base))).text,
                    show_count(known_round(sample_mean(new))).text, 100 * change,
                    throttled ? throttled : "");
    free(throttled);
    return true;
}

void comparison_compare_clocks(struct comparison *comparison)
{
    const struct side_clocks *base = &comparison->sides[BASE].clocks;
    const struct side_clocks *new = &comparison->sides[NEW].clocks;
    if (lesser(base->samples, new->samples) < LEAST_SAMPLES ||
        diff_is_of_count(comparison->options))
        return;
    comparison->clocks_differ =
        warn_if_different(comparison, "the GPU's clock", &base->clock_mhz, &new->clock_mhz);
    comparison->clocks_differ |= warn_if_different(comparison, "the GPU's memory clock",
                                                   &base->memory_clock_mhz, &new->memory_clock_mhz);
}
