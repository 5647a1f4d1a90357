/* i915 and xe have the same sensors under different names. The kernel defines them in
 * intel_gt_sysfs_pm.c and i915_hwmon.c, and in xe_gt_{freq,idle,throttle}.c and xe_hwmon.c. */
#include "cli/sensors/source.h"

#include "core/base/array.h"
#include "core/base/os/clock.h"

#include <stdio.h>

/* All but the last are from the folder of the GT that renders. */
struct intel_files {
    const char *clock, *idle_ms, *throttle_status, *reason_prefix, *temperature;
};

static uint64_t number_in(struct sensor_source *source, const char *inner, const char *name)
{
    return sysfs_number(&source->device, inner, name, &source->has_failed);
}

/* The whole card's, or else the package's. Only discrete cards have either. */
static uint64_t card_or_package(struct sensor_source *source, const char *card, const char *package)
{
    uint64_t value = number_in(source, source->device.hwmon, card);
    return or_zero(value) > 0 ? value : number_in(source, source->device.hwmon, package);
}

/* How much it grew in a second, since its last reading. */
static double growth(struct running_total *total, uint64_t value)
{
    struct running_total before = *total;
    *total = (struct running_total){value, known(value) ? monotonic_ns() : 0};
    if (!before.read_ns || !total->read_ns || value < before.value)
        return NAN;
    return known_ratio(value - before.value, total->read_ns - before.read_ns) * (double)SECOND_NS;
}

static uint64_t read_throttles(struct sensor_source *source, const char *gt,
                               const struct intel_files *files)
{
    static const struct {
        const char *name;
        enum throttle throttle;
    } reasons[] = {
        {"pl1", THROTTLE_POWER},          {"pl2", THROTTLE_POWER},      {"pl4", THROTTLE_POWER},
        {"thermal", THROTTLE_HEAT},       {"prochot", THROTTLE_HEAT},   {"ratl", THROTTLE_HEAT},
        {"vr_thermalert", THROTTLE_HEAT}, {"vr_tdc", THROTTLE_CURRENT},
    };
    uint64_t status = number_in(source, gt, files->throttle_status), throttles = 0;
    if (or_zero(status) == 0)
        return status;
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, "%s%s", files->reason_prefix, reasons[i].name);
        throttles |= or_zero(number_in(source, gt, name)) ? reasons[i].throttle : 0;
    }
    return throttles ? throttles : THROTTLE_OTHER;
}

static void read_files(struct sensor_source *source, const char *gt,
                       const struct intel_files *files, struct sensor_reading *reading)
{
    reading->clock_mhz = number_in(source, gt, files->clock);
    double idle_pct = growth(&source->idle_ms, number_in(source, gt, files->idle_ms)) / 10;
    reading->busy_pct = isnan(idle_pct) ? BLANK : known_round(fmax(0, 100 - idle_pct));
    reading->temperature_c =
        known_quotient(number_in(source, source->device.hwmon, files->temperature), 1000);
    uint64_t energy_uj = card_or_package(source, "energy1_input", "energy2_input");
    reading->power_mw = known_round(growth(&source->energy_uj, energy_uj) / 1000);
    /* A limit that is turned off reads 0. */
    uint64_t limit_uw = card_or_package(source, "power1_max", "power2_max");
    reading->power_limit_mw = known_quotient(number_if(limit_uw > 0, limit_uw), 1000);
    reading->throttles = read_throttles(source, gt, files);
}

void i915_read(struct sensor_source *source, struct sensor_reading *reading)
{
    static const struct intel_files files = {"rps_act_freq_mhz", "rc6_residency_ms",
                                             "throttle_reason_status", "throttle_reason_",
                                             "temp1_input"};
    char gt[NAME_MAX + 1];
    sysfs_find(&source->device, "drm/card*/gt/gt0", NULL, NULL, gt);
    read_files(source, gt, &files, reading);
}

void xe_read(struct sensor_source *source, struct sensor_reading *reading)
{
    static const struct intel_files files = {"freq0/act_freq", "gtidle/idle_residency_ms",
                                             "freq0/throttle/status", "freq0/throttle/reason_",
                                             "temp2_input"};
    read_files(source, "tile0/gt0", &files, reading);
}
