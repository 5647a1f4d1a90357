/* The kernel's amdgpu_pm.c defines the files, kgd_pp_interface.h the layouts of gpu_metrics, and
 * amdgpu_smu.h its bits. */
#include "cli/sensors/source.h"

#include <string.h>

#define BIT(number) (UINT64_C(1) << (number))
#define BITS(first, last) (BIT((last) + 1) - BIT(first))

#define CPU_BITS (BIT(21) | BIT(33) | BIT(46)) /* of an APU */
#define POWER_BITS BITS(0, 7)
#define CURRENT_BITS BITS(16, 23)
#define HEAT_BITS BITS(32, 47)
#define HOTSPOT_BIT BIT(36)
#define HOTSPOT_MARGIN_MILLIDEGREES 5000

#define METRICS_BYTES 4096
#define FORMAT_OFFSET 2
#define CONTENT_OFFSET 3

static uint64_t hwmon_number(struct sensor_source *source, const char *name)
{
    return sysfs_number(&source->device, source->device.hwmon, name, &source->has_failed);
}

/* `indep_throttle_status`, which only some versions have. Where the firmware gives none, it has
 * every bit set, which is BLANK. */
static uint64_t read_throttle_bits(struct sensor_source *source)
{
    char table[METRICS_BYTES];
    size_t bytes =
        sysfs_bytes(&source->device, ".", "gpu_metrics", table, sizeof table, &source->has_failed);
    if (bytes <= CONTENT_OFFSET)
        return BLANK;
    char format = table[FORMAT_OFFSET], content = table[CONTENT_OFFSET];
    size_t offset = format == 1 && content == 3                   ? 112
                    : format == 2 && content >= 2 && content <= 4 ? 120
                                                                  : 0;
    uint64_t bits = BLANK;
    if (offset && offset + sizeof bits <= bytes)
        memcpy(&bits, table + offset, sizeof bits);
    return bits;
}

/* RDNA 3 sets the hotspot's bit nearly always, so its temperature has to bear that out. */
static bool hotspot_is_at_limit(struct sensor_source *source)
{
    uint64_t hotspot = hwmon_number(source, "temp2_input");
    uint64_t limit = hwmon_number(source, "temp2_crit");
    return known(hotspot) && or_zero(limit) > 0 && hotspot + HOTSPOT_MARGIN_MILLIDEGREES >= limit;
}

static uint64_t read_throttles(struct sensor_source *source)
{
    uint64_t bits = read_throttle_bits(source);
    if (!known(bits))
        return BLANK;
    bits &= ~CPU_BITS;
    if (bits & HOTSPOT_BIT && !hotspot_is_at_limit(source))
        bits &= ~HOTSPOT_BIT;
    return (bits & POWER_BITS ? THROTTLE_POWER : 0) | (bits & CURRENT_BITS ? THROTTLE_CURRENT : 0) |
           (bits & HEAT_BITS ? THROTTLE_HEAT : 0);
}

void amdgpu_read(struct sensor_source *source, struct sensor_reading *reading)
{
    reading->clock_mhz = known_quotient(hwmon_number(source, "freq1_input"), 1000000);
    reading->memory_clock_mhz = known_quotient(hwmon_number(source, "freq2_input"), 1000000);
    uint64_t busy_pct = sysfs_number(&source->device, ".", "gpu_busy_percent", &source->has_failed);
    reading->busy_pct = number_if(busy_pct <= 100, busy_pct);
    reading->temperature_c = known_quotient(hwmon_number(source, "temp1_input"), 1000);
    uint64_t power_uw = hwmon_number(source, "power1_average");
    reading->power_mw =
        known_quotient(known(power_uw) ? power_uw : hwmon_number(source, "power1_input"), 1000);
    uint64_t limit_uw = hwmon_number(source, "power1_cap");
    reading->power_limit_mw = known_quotient(number_if(limit_uw > 0, limit_uw), 1000);
    reading->throttles = read_throttles(source);
}
