/* Changes to this process's variables, which the program inherits. With no memory for one, vklap
 * says so and exits. */
#ifndef VKLAP_CLI_JOBS_ENVIRONMENT_H
#define VKLAP_CLI_JOBS_ENVIRONMENT_H

/* The arguments may point into the old value. */
void environment_set(const char *name, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
