#include "tests/sim/driver/report.h"

#include "tests/sim/driver/config.h"
#include "tests/sim/driver/public.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int log_file = -1;
static atomic_bool program_announces;
static _Thread_local const char *announced = "";

__attribute__((constructor)) static void open_log(void)
{
    const char *path = getenv("SIM_LOG");
    if (path)
        log_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

void sim_log(const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments); /* NOLINT(clang-analyzer-valist.*) */
    va_end(arguments);
    if (log_file >= 0)
        dprintf(log_file, "%s\n", line);
}

void sim_fault(const char *rule, const char *detail)
{
    sim_log("fault %s %s", rule, detail);
    fprintf(stderr, "simulated GPU: fault: %s (%s)\n", rule, detail);
}

void sim_announce(const char *name)
{
    program_announces = true;
    announced = name;
}

bool sim_is_added(const char *function)
{
    return program_announces && strncmp(announced, function, strlen(function)) != 0;
}

static _Thread_local struct {
    const char *function;
    uint64_t duration_ns;
} blocked;

void sim_block_next(const char *function, uint64_t duration_ns)
{
    blocked.function = function;
    blocked.duration_ns = duration_ns;
}

void sim_block(const char *function)
{
    if (!blocked.function || strcmp(blocked.function, function) != 0 || sim_is_added(function))
        return;
    blocked.function = NULL;
    sim_spend_host_ns(blocked.duration_ns);
}

bool sim_in_program_call(void)
{
    return *announced && strcmp(announced, "vkDestroyDevice") != 0;
}

bool sim_fails(bool added, const char *function)
{
    static atomic_uint_fast64_t calls;
    bool own_thread = !*announced;
    if (!added || !sim_config.fail_added || own_thread != (sim_config.fail_own_thread != 0))
        return false;
    uint64_t number = ++calls;
    bool fails =
        sim_config.keep_failing ? number >= sim_config.fail_added : number == sim_config.fail_added;
    if (fails)
        sim_log("failed %s", function);
    return fails;
}
