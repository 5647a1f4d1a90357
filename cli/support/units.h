/* Numbers for people to read, to three digits. BLANK and NaN are "-". The result is a value, so
 * show_duration(ns).text can be passed straight to a function. */
#ifndef VKLAP_CLI_SUPPORT_UNITS_H
#define VKLAP_CLI_SUPPORT_UNITS_H

#include "cli/support/blank.h"

#define SHOWN_BLANK "-"

struct shown {
    char text[48];
};

struct shown show_duration(uint64_t ns);    /* 1.23 ms */
struct shown show_real_duration(double ns); /* the same, with a sign and down to ps */
struct shown show_count(uint64_t count);    /* 12,345: every digit */
struct shown show_amount(double amount);    /* 0.25, 3, 12.3k, 1.23M */
struct shown show_bytes(uint64_t bytes);    /* 1.23 MiB */
struct shown show_percent(double share);    /* 12.3% for 0.123 */

/* "" for one, and "s" for the rest. */
const char *plural(uint64_t count);

#endif
