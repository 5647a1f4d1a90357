/* The rows of a view that a page has, and the places by which its other data name them. */
#ifndef VKLAP_CLI_COMMANDS_HTML_TIMERS_H
#define VKLAP_CLI_COMMANDS_HTML_TIMERS_H

#include "cli/commands/html/page.h"
#include "cli/model/view/view.h"

/* Charts look inside a timer that has this much of its parent's time, such as a frame's label. */
#define WRAPPER_SHARE 0.95

struct page_timer {
    const struct view_row *row;
    uint64_t parent;    /* a place, or BLANK */
    uint64_t weight_ns; /* what it adds to a frame or, with no frames, to the run */
    bool is_charted;    /* the charts of its queue show its children */
};

struct page_timers {
    const struct view *view;
    ARRAY(struct page_timer) list; /* in the view's order */
    uint64_t *places;              /* for each of the capture's timers; BLANK if it is left out */
};

/* From a tree that has been selected in full. */
struct page_timers page_timers_choose(struct page *page, const struct view *view);
void page_timers_free(struct page_timers *timers);

/* For the capture's timer with that index. BLANK if the page does not have it. */
static inline uint64_t page_timers_place(const struct page_timers *timers, size_t timer)
{
    return timers->places[timer];
}

/* Adds the field "charted". */
void page_timers_write_charted(const struct page_timers *timers, struct records *object);

#endif
