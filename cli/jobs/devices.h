/* Which of the machine's devices a command is to run its jobs on. */
#ifndef VKLAP_CLI_JOBS_DEVICES_H
#define VKLAP_CLI_JOBS_DEVICES_H

#include "cli/jobs/probes.h"
#include "cli/support/values.h"

/* --device, for a const char * at that offset. */
#define DEVICE_OPTION(at)                                                                          \
    {                                                                                              \
        "device", "DEVICE",                                                                        \
            "Only the device with this number, or those with this text in their names",            \
            option_set_text, .offset = (at)                                                        \
    }

struct device_choice {
    uint32_t count; /* of all devices */
    struct device_names names;
    bool is_chosen[JOB_MAX_DEVICES];
};

/* `wanted` is --device's value, or NULL for all. False, after printing why, if none is chosen. */
bool devices_choose(struct device_choice *choice, const char *wanted, uint64_t timeout_s);

#endif
