#include "cli/jobs/devices.h"

#include "cli/jobs/trial.h"
#include "cli/support/memory.h"
#include "core/base/log.h"

#include <stdlib.h>
#include <string.h>

static bool list_devices(struct device_choice *choice, uint64_t timeout_s)
{
    struct job job = {.data = &choice->names, .data_bytes = sizeof choice->names};
    char *failure = trial_run(timeout_s, probe_devices, &job);
    choice->count = failure ? 0 : job.device_count;
    if (choice->count == 0)
        log_line("there is no Vulkan %s%s%s; 'vklap doctor' gives the cure",
                 job.error[0] ? "loader" : "device", failure ? ": " : "", failure ? failure : "");
    free(failure);
    return choice->count > 0;
}

/* A large number, such as 4090, is part of a name. */
static bool is_wanted(const struct device_choice *choice, uint32_t index, const char *wanted)
{
    char *end;
    unsigned long number = strtoul(wanted, &end, 10);
    if (end > wanted && !*end && number < JOB_MAX_DEVICES)
        return number == index;
    return strcasestr(choice->names.of[index], wanted) != NULL;
}

bool devices_choose(struct device_choice *choice, const char *wanted, uint64_t timeout_s)
{
    *choice = (struct device_choice){0};
    if (!list_devices(choice, timeout_s))
        return false;
    bool any_is_chosen = false;
    char *list = NULL;
    for (uint32_t i = 0; i < choice->count; i++) {
        choice->is_chosen[i] = !wanted || is_wanted(choice, i, wanted);
        any_is_chosen |= choice->is_chosen[i];
        must_append(&list, "; ", "%u is %s", i, choice->names.of[i]);
    }
    if (!any_is_chosen)
        log_line("no device matches '%s': %s", wanted, list);
    free(list);
    return any_is_chosen;
}
