/* The lines of vklap top that the overlay's head has too. */
#ifndef VKLAP_CLI_COMMANDS_TOP_HEAD_H
#define VKLAP_CLI_COMMANDS_TOP_HEAD_H

#include "core/measure/live.h"

#define HEAD_LINES 3

/* One of them, for the caller to free. */
char *head_line(const struct live_head *head, size_t line, size_t width);

#endif
