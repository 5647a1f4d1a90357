/* The rows of a capture's timeline: all that fit, and else the ones that matter most. */
#ifndef VKLAP_CLI_COMMANDS_HTML_TIMELINE_H
#define VKLAP_CLI_COMMANDS_HTML_TIMELINE_H

#include "cli/commands/html/frames.h"
#include "cli/model/view/hitches.h"

/* Writes the data "detail". False after a printed fault. */
bool timeline_write(struct page *page, const struct page_timers *timers,
                    const struct overview *overview, const hitch_list *hitches);

#endif
