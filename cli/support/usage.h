/* How every command ends, and how it turns down a command line. */
#ifndef VKLAP_CLI_SUPPORT_USAGE_H
#define VKLAP_CLI_SUPPORT_USAGE_H

#define EXIT_CHECK_FAILED 1
#define EXIT_BAD_USAGE 2 /* or bad input */

/* Prints the mistake and points to the help of `command`, which is NULL for vklap itself. Returns
 * EXIT_BAD_USAGE. */
int usage_error(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
