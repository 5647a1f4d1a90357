/* NVML comes with NVIDIA's driver, so it is loaded at run time. The types and numbers are those of
 * nvml.h. Only calls that are quick are made, since each takes a lock that submits need too. */
#include "cli/sensors/source.h"

#include "cli/support/memory.h"

#include <dlfcn.h>

#define NVML_SUCCESS 0
#define NVML_ERROR_NOT_SUPPORTED 3
#define NVML_CLOCK_GRAPHICS 0
#define NVML_CLOCK_MEM 2
#define NVML_TEMPERATURE_GPU 0

#define REASONS_OF_POWER 0x84 /* the cap, and the supply's brake */
#define REASONS_OF_HEAT 0x60
#define REASON_HARDWARE 0x8 /* set alone, or with one of these: */
#define REASONS_OF_HARDWARE 0xc0

struct nvml_utilization {
    unsigned gpu, memory;
};

struct nvml {
    void *library;
    void *device; /* NULL if NVML cannot be had, which is not tried again */
    bool is_started;
};

typedef int nvml_plain_call(void);
typedef int nvml_find_call(const char *pci_address, void **device);
typedef int nvml_number_call(void *device, unsigned *value);
typedef int nvml_kind_call(void *device, int kind, unsigned *value);
typedef int nvml_load_call(void *device, struct nvml_utilization *utilization);
typedef int nvml_reasons_call(void *device, unsigned long long *reasons);

typedef void any_call(void);

/* NULL if this version lacks it. */
static any_call *find(const struct nvml *nvml, const char *name)
{
    union {
        void *object;
        any_call *function;
    } symbol = {dlsym(nvml->library, name)};
    return symbol.function;
}

void nvidia_prepare(struct sensor_source *source)
{
    if (source->nvml)
        return;
    struct nvml *nvml = source->nvml = must_calloc(1, sizeof *nvml);
    nvml->library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_NODELETE);
    if (!nvml->library)
        return;
    /* Unlike the first version of it, this starts no GPU. */
    nvml_plain_call *start = (nvml_plain_call *)find(nvml, "nvmlInit_v2");
    nvml_find_call *get = (nvml_find_call *)find(nvml, "nvmlDeviceGetHandleByPciBusId_v2");
    nvml->is_started = start && get && start() == NVML_SUCCESS;
    if (nvml->is_started && get(source->pci_address, &nvml->device) != NVML_SUCCESS)
        nvml->device = NULL;
}

void nvidia_release(struct sensor_source *source)
{
    struct nvml *nvml = source->nvml;
    if (!nvml)
        return;
    nvml_plain_call *stop = nvml->is_started ? (nvml_plain_call *)find(nvml, "nvmlShutdown") : NULL;
    if (stop)
        stop();
    if (nvml->library)
        dlclose(nvml->library);
    free(nvml);
    source->nvml = NULL;
}

static bool succeeded(struct sensor_source *source, int result)
{
    source->has_failed |= result != NVML_SUCCESS && result != NVML_ERROR_NOT_SUPPORTED;
    return result == NVML_SUCCESS;
}

static uint64_t ask(struct sensor_source *source, const char *name)
{
    nvml_number_call *call = (nvml_number_call *)find(source->nvml, name);
    unsigned value = 0;
    return call && succeeded(source, call(source->nvml->device, &value)) ? value : BLANK;
}

static uint64_t ask_of_kind(struct sensor_source *source, const char *name, int kind)
{
    nvml_kind_call *call = (nvml_kind_call *)find(source->nvml, name);
    unsigned value = 0;
    return call && succeeded(source, call(source->nvml->device, kind, &value)) ? value : BLANK;
}

static uint64_t ask_load(struct sensor_source *source)
{
    nvml_load_call *call = (nvml_load_call *)find(source->nvml, "nvmlDeviceGetUtilizationRates");
    struct nvml_utilization load = {0};
    return call && succeeded(source, call(source->nvml->device, &load)) ? load.gpu : BLANK;
}

static uint64_t ask_throttles(struct sensor_source *source)
{
    any_call *call = find(source->nvml, "nvmlDeviceGetCurrentClocksEventReasons");
    if (!call)
        call = find(source->nvml, "nvmlDeviceGetCurrentClocksThrottleReasons");
    unsigned long long bits = 0;
    if (!call || !succeeded(source, ((nvml_reasons_call *)call)(source->nvml->device, &bits)))
        return BLANK;
    return (bits & REASONS_OF_POWER ? THROTTLE_POWER : 0) |
           (bits & REASONS_OF_HEAT ? THROTTLE_HEAT : 0) |
           (bits & REASON_HARDWARE && !(bits & REASONS_OF_HARDWARE) ? THROTTLE_OTHER : 0);
}

void nvidia_read(struct sensor_source *source, struct sensor_reading *reading)
{
    if (!source->nvml->device)
        return;
    reading->clock_mhz = ask_of_kind(source, "nvmlDeviceGetClockInfo", NVML_CLOCK_GRAPHICS);
    reading->memory_clock_mhz = ask_of_kind(source, "nvmlDeviceGetClockInfo", NVML_CLOCK_MEM);
    reading->busy_pct = ask_load(source);
    reading->temperature_c = ask_of_kind(source, "nvmlDeviceGetTemperature", NVML_TEMPERATURE_GPU);
    reading->power_mw = ask(source, "nvmlDeviceGetPowerUsage");
    reading->power_limit_mw = ask(source, "nvmlDeviceGetEnforcedPowerLimit");
    reading->throttles = ask_throttles(source);
}
