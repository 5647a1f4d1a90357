/* One GPU's sensors, whatever its driver. Any call may block for as long as the driver likes, so
 * only the sampler's own process makes them. For one thread. */
#ifndef VKLAP_CLI_SENSORS_SOURCE_H
#define VKLAP_CLI_SENSORS_SOURCE_H

#include "cli/model/capture/throttles.h"
#include "cli/sensors/sysfs.h"
#include "cli/support/blank.h"

/* Any number may be BLANK. */
struct sensor_reading {
    uint64_t clock_mhz, memory_clock_mhz, temperature_c, power_mw, power_limit_mw, busy_pct;
    uint64_t throttles; /* a set of enum throttle */
};

/* The last value of a count that only grows. */
struct running_total {
    uint64_t value, read_ns; /* `read_ns` is 0 if there is none */
};

struct sensor_source {
    const struct sensor_driver *driver;
    const char *pci_address;
    struct sysfs_device device;
    bool has_failed; /* in this reading, a sensor that exists gave no value */

    struct running_total energy_uj, idle_ms; /* Intel's */
    struct nvml *nvml;
};

/* Each fills in what it can of a reading that starts blank. */
typedef void sensor_reader(struct sensor_source *source, struct sensor_reading *reading);
sensor_reader amdgpu_read, i915_read, xe_read, nvidia_read;

/* Loads NVML, unless that is done. It can take seconds. */
void nvidia_prepare(struct sensor_source *source);
void nvidia_release(struct sensor_source *source);

/* False if the device has no driver whose sensors we know. It borrows the address. */
bool sensor_source_open(struct sensor_source *source, const char *pci_address, uint64_t vendor_id);

/* Gives a row of sensors.csv, whose time is on the monotonic clock. Its texts last until the next
 * call. A GPU that is asleep is left so. False if the row has no value. */
bool sensor_source_read(struct sensor_source *source, struct sensor_row *row);

/* Lets go of the driver, until the next reading. */
void sensor_source_rest(struct sensor_source *source);

#endif
