/* The smallest jobs, which show whether Vulkan works at all. */
#ifndef VKLAP_CLI_JOBS_PROBES_H
#define VKLAP_CLI_JOBS_PROBES_H

#include "cli/jobs/job.h"

/* Loads the job's `library` as a layer. */
job_task probe_library;

struct device_names {
    char of[JOB_MAX_DEVICES][VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
};

/* Counts the devices. The job's data, if it has any, is a `struct device_names` to fill. */
job_task probe_devices;

/* Opens the device, and so fills in what a job finds of it. */
job_task probe_device;

/* Submits one command buffer on each family, with an empty dispatch where it can take one. */
job_task probe_each_family;

#endif
