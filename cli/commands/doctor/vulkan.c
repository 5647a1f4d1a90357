#include "cli/commands/doctor/checks.h"
#include "cli/jobs/probes.h"
#include "cli/jobs/trial.h"
#include "cli/support/units.h"
#include "core/base/os/user_paths.h"

static void report_no_loader(struct doctor *doctor, const char *failure)
{
    finding_problem(doctor, "No Vulkan loader: %s", failure);
    finding_cure("Install libvulkan1 (Debian, Ubuntu), vulkan-loader (Fedora) or vulkan-icd-loader "
                 "(Arch).%s",
                 user_variable("LD_LIBRARY_PATH") ? " LD_LIBRARY_PATH may hold a broken one." : "");
}

/* Names the first of these that is set as the cure. */
static bool blame_variable(const char *const *names)
{
    while (*names && !user_variable(*names))
        names++;
    if (*names)
        finding_cure("Correct or unset %s, which is '%s'.", *names, user_variable(*names));
    return *names != NULL;
}

static void report_no_device(struct doctor *doctor, const struct job *job, const char *failure)
{
    static const char *const drivers[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES",
                                          "VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE",
                                          NULL};
    static const char *const layers[] = {"VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_ENABLE", NULL};
    bool lacks_driver = !failure || job->result == VK_ERROR_INCOMPATIBLE_DRIVER ||
                        job->result == VK_ERROR_INITIALIZATION_FAILED;
    finding_problem(doctor, "%s%s%s",
                    lacks_driver ? "No Vulkan driver offers a device"
                                 : "Vulkan fails even without vklap",
                    failure ? ": " : "", failure ? failure : "");
    if (blame_variable(lacks_driver ? drivers : layers))
        return;
    if (lacks_driver)
        finding_cure("Install your GPU's Vulkan driver, such as mesa-vulkan-drivers or NVIDIA's. "
                     "You must be able to open /dev/dri/renderD* or /dev/nvidia*, in a container "
                     "too. XDG_DATA_DIRS, if set, must include /usr/share.");
    else
        finding_cure("Update or remove the driver, layer or damaged manifest at fault. "
                     "'VK_LOADER_DEBUG=all vulkaninfo' shows which.");
}

uint32_t check_vulkan(struct doctor *doctor)
{
    struct job job = {0};
    char *failure = trial_run(doctor->timeout_s, probe_devices, &job);
    uint32_t version = job.loader_version, count = failure ? 0 : job.device_count;
    if (version)
        finding_good("Loader %u.%u.%u: %s", VK_API_VERSION_MAJOR(version),
                     VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version), job.loader);
    if (job.error[0])
        report_no_loader(doctor, failure);
    else if (count == 0)
        report_no_device(doctor, &job, failure);
    else
        finding_good("%u device%s", count, plural(count));
    free(failure);
    return count;
}
