#include "cli/jobs/environment.h"

#include "cli/support/memory.h"

#include <stdlib.h>

void environment_set(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = must_format_list(format, arguments);
    va_end(arguments);
    if (setenv(name, value, 1) != 0)
        out_of_memory();
    free(value);
}
