#include "cli/sensors/source.h"

#include "core/base/array.h"
#include "core/base/os/clock.h"

#include <string.h>

#define VENDOR_AMD 0x1002
#define VENDOR_INTEL 0x8086
#define VENDOR_NVIDIA 0x10de

/* The values of a longer reading belong to no one time. */
#define SLOW_READING_NS SECOND_NS

struct sensor_driver {
    const char *name;
    uint64_t vendor_id;
    sensor_reader *read;
};

static const struct sensor_driver drivers[] = {
    {"amdgpu", VENDOR_AMD, amdgpu_read},
    {"i915", VENDOR_INTEL, i915_read},
    {"xe", VENDOR_INTEL, xe_read},
    {"nvidia", VENDOR_NVIDIA, nvidia_read},
};

static const struct sensor_reading blank_reading = {BLANK, BLANK, BLANK, BLANK,
                                                    BLANK, BLANK, BLANK};

bool sensor_source_open(struct sensor_source *source, const char *pci_address, uint64_t vendor_id)
{
    *source = (struct sensor_source){.pci_address = pci_address};
    sysfs_device_open(&source->device, pci_address);
    const char *name = source->device.driver;
    /* A container may have NVML, and no PCI devices in its sysfs. */
    if (!*name)
        name = "nvidia";
    /* In a virtual machine the address may be the host's, and name some other device here. */
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        if (drivers[i].vendor_id == vendor_id && strcmp(drivers[i].name, name) == 0)
            source->driver = &drivers[i];
    return source->driver != NULL;
}

bool sensor_source_read(struct sensor_source *source, struct sensor_row *row)
{
    struct sensor_reading reading = blank_reading;
    source->has_failed = false;
    bool is_asleep = sysfs_device_is_asleep(&source->device);
    if (!is_asleep && source->driver->read == nvidia_read)
        nvidia_prepare(source);

    uint64_t start_ns = monotonic_ns();
    if (!is_asleep)
        source->driver->read(source, &reading);
    uint64_t read_ns = monotonic_ns() - start_ns;
    bool is_slow = !is_asleep && read_ns > SLOW_READING_NS;
    if (is_slow)
        reading = blank_reading;

    static char throttle[THROTTLES_TEXT_BYTES];
    *row = (struct sensor_row){
        .time_ns = start_ns,
        .clock_mhz = reading.clock_mhz,
        .memory_clock_mhz = reading.memory_clock_mhz,
        .temperature_c = reading.temperature_c,
        .power_mw = reading.power_mw,
        .power_limit_mw = reading.power_limit_mw,
        .busy_pct = reading.busy_pct,
        .throttle = throttles_format(throttle, reading.throttles),
        .read_ns = read_ns,
        .note = is_asleep            ? "asleep"
                : is_slow            ? "slow"
                : source->has_failed ? "unreadable"
                                     : "",
    };
    return memcmp(&reading, &blank_reading, sizeof reading) != 0;
}

void sensor_source_rest(struct sensor_source *source)
{
    nvidia_release(source);
    source->energy_uj = source->idle_ms = (struct running_total){0};
}
