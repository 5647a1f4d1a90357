#include "cli/support/usage.h"

#include "core/base/log.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

int usage_error(const char *command, const char *format, ...)
{
    char mistake[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): wrong when several files are checked */
    vsnprintf(mistake, sizeof mistake, format, arguments);
    va_end(arguments);

    log_line("%s", mistake);
    fprintf(stderr, "See 'vklap %s%s--help'.\n", command ? command : "", command ? " " : "");
    return EXIT_BAD_USAGE;
}
