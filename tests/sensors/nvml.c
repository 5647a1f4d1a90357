/* A stand-in for NVIDIA's library, with the signatures of nvml.h. Each answer is the number in a
 * file of VKLAP_SYSFS/nvml, so scripted_files.c logs each call and can make it fail or hang. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum result {
    SUCCESS = 0,
    UNINITIALIZED = 1,
    INVALID_ARGUMENT = 2,
    NOT_SUPPORTED = 3,
    LOST = 15
};

#ifdef OLD_NAMES
#define GET_REASONS nvmlDeviceGetCurrentClocksThrottleReasons
#else
#define GET_REASONS nvmlDeviceGetCurrentClocksEventReasons
#endif

enum result nvmlInit_v2(void);
enum result nvmlShutdown(void);
enum result nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device);
enum result nvmlDeviceGetClockInfo(void *device, int type, unsigned *mhz);
enum result nvmlDeviceGetTemperature(void *device, int sensor, unsigned *degrees);
enum result nvmlDeviceGetPowerUsage(void *device, unsigned *mw);
enum result nvmlDeviceGetEnforcedPowerLimit(void *device, unsigned *mw);
enum result nvmlDeviceGetUtilizationRates(void *device, unsigned rates[2]);
enum result GET_REASONS(void *device, unsigned long long *reasons);

static int starts;

static enum result answer(const void *device, const char *name, unsigned *value)
{
    if (starts == 0 || device != &starts)
        return starts ? INVALID_ARGUMENT : UNINITIALIZED;
    char path[PATH_MAX], text[32] = "";
    snprintf(path, sizeof path, "%s/nvml/%s", getenv("VKLAP_SYSFS"), name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? NOT_SUPPORTED : LOST;
    ssize_t bytes = read(fd, text, sizeof text - 1);
    close(fd);
    *value = (unsigned)strtoul(text, NULL, 10);
    return bytes > 0 ? SUCCESS : LOST;
}

enum result nvmlInit_v2(void)
{
    starts++;
    enum result result = answer(&starts, "init", &(unsigned){0});
    starts -= result != SUCCESS;
    return result;
}

enum result nvmlShutdown(void)
{
    starts--;
    return SUCCESS;
}

enum result nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device)
{
    *device = &starts;
    return answer(*device, address, &(unsigned){0});
}

enum result nvmlDeviceGetClockInfo(void *device, int type, unsigned *mhz)
{
    static const char *const names[] = {"graphics", "sm", "memory", "video"};
    return type >= 0 && type < 4 ? answer(device, names[type], mhz) : INVALID_ARGUMENT;
}

enum result nvmlDeviceGetTemperature(void *device, int sensor, unsigned *degrees)
{
    return sensor == 0 ? answer(device, "temperature", degrees) : INVALID_ARGUMENT;
}

enum result nvmlDeviceGetPowerUsage(void *device, unsigned *mw)
{
    return answer(device, "power", mw);
}

enum result nvmlDeviceGetEnforcedPowerLimit(void *device, unsigned *mw)
{
    return answer(device, "limit", mw);
}

enum result nvmlDeviceGetUtilizationRates(void *device, unsigned rates[2])
{
    rates[1] = 1;
    return answer(device, "load", &rates[0]);
}

enum result GET_REASONS(void *device, unsigned long long *reasons)
{
    unsigned bits = 0;
    enum result result = answer(device, "reasons", &bits);
    *reasons = bits;
    return result;
}
