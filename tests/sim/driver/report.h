/* The driver's log, the rules that it checks, and who made a call. Any thread may call these. */
#ifndef VKLAP_TESTS_SIM_DRIVER_REPORT_H
#define VKLAP_TESTS_SIM_DRIVER_REPORT_H

#include <stdbool.h>

/* Appends a line to the file named by SIM_LOG. */
void sim_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Logs `fault <rule> <detail>`, and says so on stderr. */
void sim_fault(const char *rule, const char *detail);

static inline bool sim_check(bool holds, const char *rule, const char *detail)
{
    if (!holds)
        sim_fault(rule, detail);
    return holds;
}

/* Whether a layer added this call, which is so if the program announced another. A name stands for
 * every function that starts with it. Never true for a program that announces nothing. */
bool sim_is_added(const char *function);

/* Whether this thread is inside a call of the program's, other than destroying the device. */
bool sim_in_program_call(void);

/* Spends the time that sim_block_next asked for, unless a layer added this call. */
void sim_block(const char *function);

/* Counts a call that may fail, if a layer added it. True if it is to fail. */
bool sim_fails(bool added, const char *function);

#endif
