#include "cli/jobs/job.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *job_family_role(VkQueueFlags flags)
{
    if (flags & VK_QUEUE_GRAPHICS_BIT)
        return "graphics";
    if (flags & VK_QUEUE_COMPUTE_BIT)
        return "compute";
    return flags & VK_QUEUE_TRANSFER_BIT ? "transfer" : "other";
}

void job_fail(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->error, sizeof job->error, format, arguments);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

void job_require(struct job *job, VkResult result)
{
    if (result >= VK_SUCCESS)
        return;
    job->result = result;
    _exit(EXIT_FAILURE);
}

void *job_load_function(struct job *job, const char *file, const char *name)
{
    job->step = "dlopen";
    void *library = dlopen(file, RTLD_NOW), *function = library ? dlsym(library, name) : NULL;
    if (!function)
        job_fail(job, "%s", dlerror());
    return function;
}
