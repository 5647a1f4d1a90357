#include "cli/commands/html/timers.h"

#include "cli/model/summary/summary.h"
#include "cli/model/view/metric.h"
#include "cli/support/units.h"

#define MAX_TIMERS 5000

/* Charts look inside a timer that has this much of its parent's time, such as a frame's label. */
#define WRAPPER_SHARE 0.98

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
    timers.places = must_calloc(view->tree.count, sizeof *timers.places);
    for (size_t i = 0; i < view->tree.count; i++)
        timers.places[i] = BLANK;
    bool *wanted = find_wanted(view);
    for (size_t i = 0; i < view->rows.count; i++) {
        const struct view_row *row = view->rows.items[i];
        if (!wanted[row - view->tree.items])
            continue;
        timers.places[row - view->tree.items] = timers.list.count;
        uint64_t parent = row->timer.parent == NO_PARENT ? BLANK : timers.places[row->timer.parent];
        MUST_PUSH(timers.list, (struct page_timer){row, parent, weight_of(view, row), false});
    }
    free(wanted);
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

uint64_t page_timers_place(const struct page_timers *timers, const struct view_row *row)
{
    return timers->places[row - timers->view->tree.items];
}

uint64_t page_timers_place_of_id(const struct page_timers *timers, uint64_t id)
{
    const struct capture *capture = timers->view->capture;
    const struct timer *timer = capture_timer(capture, id);
    if (!timer)
        return BLANK;
    size_t index = (size_t)(timer - capture->timers.items);
    return page_timers_place(timers, view_tree_row(timers->view, index));
}

static void write_runs(struct records *list, const char *name, const struct timing *runs)
{
    const uint64_t cells[] = {runs->last_ns, runs->min_ns, runs->max_ns, runs->mean_ns};
    write_numbers(list, name, cells, COUNT_OF(cells));
}

static char *describe_rate(const struct view_row *row)
{
    struct rate rate = row_rate(row);
    if (isnan(rate.ns) || timer_is(&row->timer, "queue") || timer_is(&row->timer, "label"))
        return NULL;
    return must_format("%s/%s", show_real_duration(rate.ns).text, rate.unit);
}

static void write_timer(struct records *list, const struct view *view,
                        const struct page_timer *entry)
{
    const struct view_row *row = entry->row;
    const struct timer *timer = &row->timer;
    bool per_frame = row->per_frame;
    records_text(list, "name", timer->name);
    records_text(list, "kind", timer->kind);
    records_number(list, "parent", entry->parent);
    records_flag(list, "per_frame", per_frame);
    records_flag(list, "is_charted", entry->is_charted);
    records_number(list, "weight_ns", entry->weight_ns);
    records_number(list, "set_apart_ns",
                   known(view->frame_ns) ? known_less(timer->gpu.per_frame_ns, entry->weight_ns)
                                         : BLANK);
    records_number(list, "cost_ns", row->cost_ns);
    records_number(list, "self_ns", per_frame ? row->self_cost_ns : timer->gpu_self_ns);
    records_number(list, "cpu_ns", per_frame ? timer->cpu.per_frame_ns : timer->cpu.mean_ns);
    records_number(list, "p95_ns", timer->gpu_frame_p95_ns);
    records_number(list, "total_ns", timer->gpu.total_ns);
    records_real(list, "share", row_share(view, row));
    records_real(
        list, "calls",
        known_ratio(timer->count, per_frame ? scope_counted_frames_of(&view->scope, timer) : 1));
    records_real(list, "overlap", known_ratio(timer->gpu_overlap_ns, timer->gpu.total_ns));
    write_runs(list, "gpu_runs", &timer->gpu);
    write_runs(list, "cpu_runs", &timer->cpu);
    records_own_text(list, "rate", describe_rate(row));
    records_notes(list, "note", timer->notes & ~notes_costing(COSTS_LAUNCH));
    records_end_row(list);
}

static void write_costliest(const struct page_timers *timers, struct records *object)
{
    const struct view *view = timers->view;
    struct leaders leaders = summary_costliest(view);
    uint64_t whole_ns = known(view->frame_ns) ? view->frame_ns : view->total_ns;
    struct records list = records_begin_list(object, "costliest");
    for (size_t i = 0; i < leaders.count; i++) {
        const struct view_row *row = leaders.rows[i];
        char *title = must_strdup(row->timer.name);
        if (row->timer.gpu_self_ns != row->timer.gpu.total_ns)
            must_append(&title, " ", "(self)");
        records_number(&list, "timer", page_timers_place(timers, row));
        records_own_text(&list, "title", title);
        records_number(&list, "ns", leaders.ns[i]);
        records_real(&list, "share", known_ratio(leaders.ns[i], whole_ns));
        records_end_row(&list);
    }
    records_end(&list);
}

void page_timers_write(const struct page_timers *timers, struct records *object)
{
    struct records list = records_begin_list(object, "timers");
    for (size_t i = 0; i < timers->list.count; i++)
        write_timer(&list, timers->view, &timers->list.items[i]);
    records_end(&list);
    write_costliest(timers, object);
}
