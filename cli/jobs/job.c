#include "cli/jobs/job.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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
