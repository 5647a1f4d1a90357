/* The lines of a page: the times of a few timers in the last frames, and in the overview's. */
#ifndef VKLAP_CLI_COMMANDS_HTML_HISTORY_H
#define VKLAP_CLI_COMMANDS_HTML_HISTORY_H

#include "cli/commands/html/frames.h"

/* It borrows both arguments. Read the recent frames, give the consumer to a scan, and then write
 * the field "history". */
struct history;

struct history *history_new(const struct page_timers *timers, const struct overview *overview);
bool history_read_recent(struct history *history);
struct consumer history_consumer(struct history *history);
void history_write(const struct history *history, struct records *object);

/* Accepts NULL. */
void history_free(struct history *history);

#endif
