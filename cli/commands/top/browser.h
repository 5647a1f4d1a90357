/* The tree of vklap top: its order, what is folded and where the cursor is. These follow timers by
 * id, so they outlast each live of one capture. */
#ifndef VKLAP_CLI_COMMANDS_TOP_BROWSER_H
#define VKLAP_CLI_COMMANDS_TOP_BROWSER_H

#include "cli/commands/top/filter.h"
#include "cli/commands/top/live_view.h"

/* All zeros but `options` is the start. */
struct browser {
    struct view_options *options; /* borrowed */
    size_t order;
    bool hides_cpu;
    bool is_paused;
    struct typed_filter filter;
    const char *notice; /* borrowed; shown in place of the keys, unless it is NULL */

    size_t open_levels;      /* 0: all */
    ARRAY(uint64_t) toggled; /* the timers that are folded or open against that */
    uint64_t cursor_id;      /* 0: the first row */
    size_t scroll;
};

/* For another capture. */
void browser_forget_timers(struct browser *browser);

void browser_press(struct browser *browser, struct live_view *live, int key);

/* On the screen of screen.h. With no live, it says that it waits for one in `folder`. */
void browser_draw(struct browser *browser, struct live_view *live, const char *folder);

/* Once, as plain lines. */
void browser_print(struct browser *browser, struct live_view *live);

#endif
