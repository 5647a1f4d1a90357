#include "cli/commands.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#include <errno.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        commands_print_help(stderr);
        return EXIT_BAD_USAGE;
    }
    int status = commands_run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        log_line("cannot write to standard output: %s", strerror(errno));
        return EXIT_BAD_USAGE;
    }
    return status;
}
