/* The rows of a capture's timeline: all that fit, and else the ones that matter most. */
#ifndef VKLAP_CLI_COMMANDS_HTML_TIMELINE_H
#define VKLAP_CLI_COMMANDS_HTML_TIMELINE_H

#include "cli/commands/html/frames.h"
#include "cli/model/view/hitches.h"

struct timeline;

/* It borrows both arguments. Weigh it, and then write it. */
struct timeline *timeline_new(const struct page_timers *timers, const hitch_list *hitches);

/* Scans the view's trace, for another consumer too. False after a printed fault. */
bool timeline_weigh(struct timeline *timeline, struct consumer other);

/* Writes the data "detail". False after a printed fault. */
bool timeline_write(struct timeline *timeline, struct page *page, const struct overview *overview);

/* Accepts NULL. */
void timeline_free(struct timeline *timeline);

#endif
