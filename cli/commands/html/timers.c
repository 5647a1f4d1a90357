#include "cli/commands/html/timers.h"

#include "cli/support/units.h"

#define MAX_TIMERS 5000

static uint64_t weight_of(const struct view *view, const struct view_row *row)
{
    if (!known(view->frame_ns))
        return row->timer.gpu.total_ns;
    return row->per_frame ? row->cost_ns : 0;
}

static int compare_totals(const void *a, const void *b)
{
    const struct view_row *left = *(const struct view_row *const *)a;
    const struct view_row *right = *(const struct view_row *const *)b;
    uint64_t left_ns = or_zero(left->timer.gpu.total_ns);
    uint64_t right_ns = or_zero(right->timer.gpu.total_ns);
    if (left_ns != right_ns)
        return left_ns > right_ns ? -1 : 1;
    return (left > right) - (left < right);
}

/* The rows with the most GPU time, and those above them. */
static bool *find_wanted(const struct view *view)
{
    bool *wanted = must_calloc(view->tree.count, sizeof *wanted);
    const struct view_row **sorted = must_calloc(view->rows.count, sizeof *sorted);
    for (size_t i = 0; i < view->rows.count; i++)
        sorted[i] = view->rows.items[i];
    qsort(sorted, view->rows.count, sizeof *sorted, compare_totals);
    for (size_t i = 0, count = 0; i < view->rows.count && count < MAX_TIMERS; i++) {
        for (size_t at = (size_t)(sorted[i] - view->tree.items); at != NO_PARENT && !wanted[at];
             at = view->tree.items[at].timer.parent) {
            wanted[at] = true;
            count++;
        }
    }
    free(sorted);
    return wanted;
}

/* A timer's costliest child comes right after it. */
static void mark_charted(struct page_timers *timers, size_t at)
{
    struct page_timer *list = timers->list.items;
    while (at + 2 < timers->list.count && list[at + 1].parent == at &&
           list[at + 2].parent == at + 1 &&
           known_ratio(list[at + 1].weight_ns, list[at].weight_ns) >= WRAPPER_SHARE)
        at++;
    list[at].is_charted = true;
}

struct page_timers page_timers_choose(struct page *page, const struct view *view)
{
    struct page_timers timers = {.view = view};
    uint64_t *row_places = must_calloc(view->tree.count, sizeof *row_places);
    for (size_t i = 0; i < view->tree.count; i++)
        row_places[i] = BLANK;
    bool *wanted = find_wanted(view);
    for (size_t i = 0; i < view->rows.count; i++) {
        const struct view_row *row = view->rows.items[i];
        if (!wanted[row - view->tree.items])
            continue;
        row_places[row - view->tree.items] = timers.list.count;
        uint64_t parent = row->timer.parent == NO_PARENT ? BLANK : row_places[row->timer.parent];
        MUST_PUSH(timers.list, (struct page_timer){row, parent, weight_of(view, row), false});
    }
    free(wanted);
    timers.places = must_calloc(view->capture->timers.count, sizeof *timers.places);
    for (size_t i = 0; i < view->capture->timers.count; i++)
        timers.places[i] = row_places[view_tree_row(view, i) - view->tree.items];
    free(row_places);
    for (size_t i = 0; i < timers.list.count; i++)
        if (!known(timers.list.items[i].parent))
            mark_charted(&timers, i);
    if (timers.list.count < view->rows.count)
        page_leave_out(page,
                       "The page has the costliest %s of %s timers. The time of the rest is in "
                       "their parents; --group gathers them.",
                       show_count(timers.list.count).text, show_count(view->rows.count).text);
    return timers;
}

void page_timers_free(struct page_timers *timers)
{
    ARRAY_FREE(timers->list);
    free(timers->places);
}

void page_timers_write_charted(const struct page_timers *timers, struct records *object)
{
    ARRAY(uint64_t) places = {0};
    for (size_t i = 0; i < timers->list.count; i++)
        if (timers->list.items[i].is_charted)
            MUST_PUSH(places, i);
    records_numbers(object, "charted", places.items, places.count);
    ARRAY_FREE(places);
}
