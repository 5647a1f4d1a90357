/* Chooses the rows of a view to show, and their order. */
#include "cli/model/view/metric.h"
#include "cli/support/memory.h"
#include "cli/support/short_formats.h"
#include "core/base/spelling.h"

#include <string.h>

enum order_kind {
    ORDER_COST,
    ORDER_NAME,
    ORDER_CAPTURE,
    ORDER_METRIC,
};

struct order {
    enum order_kind kind;
    struct metric metric;
    bool reverse;
};

struct term view_sort_word_at(size_t index)
{
    static const char *const orders[] = {"cost", "name", "order"};
    return (struct term){.name = index < COUNT_OF(orders)
                                     ? orders[index]
                                     : metric_name_at(index - COUNT_OF(orders))};
}

static char *find_order(const char *key, struct order *order)
{
    if (!key || spelling_equal(key, "cost") || spelling_equal(key, "time") ||
        spelling_equal(key, "gpu"))
        order->kind = ORDER_COST;
    else if (spelling_equal(key, "name"))
        order->kind = ORDER_NAME;
    else if (spelling_equal(key, "order") || spelling_equal(key, "id"))
        order->kind = ORDER_CAPTURE;
    else
        order->kind = ORDER_METRIC;
    char *problem = order->kind == ORDER_METRIC ? metric_find(key, &order->metric) : NULL;
    if (!problem)
        return NULL;
    struct spelling spelling = {.typed = key};
    for (size_t i = 0; view_sort_word_at(i).name; i++)
        spelling_offer(&spelling, view_sort_word_at(i).name);
    if (spelling.edits > 1)
        return problem;
    free(problem);
    return with_suggestion(must_format("there is no order '%s'", key), &spelling);
}

char *view_sort_problem(const char *key)
{
    struct order order;
    return find_order(key, &order);
}

static uint64_t sort_value(const struct order *order, const struct view_row *row)
{
    if (order->kind == ORDER_METRIC)
        return metric_value(&order->metric, row);
    return row->per_frame ? row->cost_ns : row->timer.gpu.total_ns;
}

static int compare_keys(const struct order *order, const struct view_row *a,
                        const struct view_row *b)
{
    int direction = order->reverse ? -1 : 1;
    if (order->kind == ORDER_NAME)
        return direction * strverscmp(timer_title(&a->timer), timer_title(&b->timer));
    if (order->kind == ORDER_CAPTURE)
        return direction * ((a > b) - (a < b));
    if ((order->kind == ORDER_COST || order->metric.is_per_frame_or_call) &&
        a->per_frame != b->per_frame)
        return a->per_frame ? -1 : 1;
    uint64_t left = sort_value(order, a);
    uint64_t right = sort_value(order, b);
    if (order->kind == ORDER_COST && !known(left) && !known(right)) { /* as for imported calls */
        left = a->timer.cpu.total_ns;
        right = b->timer.cpu.total_ns;
    }
    if (order->kind == ORDER_COST && !known(left) && !known(right)) { /* as in a counted capture */
        left = a->least_counts.costs[COST_FLOPS];
        right = b->least_counts.costs[COST_FLOPS];
    }
    if (!known(left) || !known(right))
        return compare_numbers(left, right); /* blanks go last */
    return direction * compare_numbers(right, left);
}

/* Brings each parent's children together, in order, with the roots last. */
static int compare_rows(const void *a, const void *b, void *order)
{
    const struct view_row *left = *(const struct view_row *const *)a;
    const struct view_row *right = *(const struct view_row *const *)b;
    int result = compare_numbers(left->timer.parent, right->timer.parent);
    result = result ? result : compare_keys(order, left, right);
    return result ? result : (left > right) - (left < right);
}

bool view_filter_accepts(const struct view_options *options, const char *name)
{
    if (options->filters.count == 0)
        return true;
    char *shown = with_short_formats(name);
    bool is_accepted = false;
    for (size_t i = 0; i < options->filters.count; i++)
        is_accepted |=
            pattern_matches(options->filters.items[i], name) ||
            (strcmp(shown, name) != 0 && pattern_matches(options->filters.items[i], shown));
    free(shown);
    return is_accepted;
}

bool view_filter_accepts_timer(const struct view_options *options, const struct timer *timer)
{
    return view_filter_accepts(options, timer->name) ||
           (timer->title && view_filter_accepts(options, timer->title));
}

/* The rows that match, with all above and below them. */
static bool *find_wanted(const view_rows *rows, const struct view_options *options)
{
    bool *wanted = must_calloc(rows->count, sizeof *wanted);
    for (size_t i = 0; i < rows->count; i++) {
        const struct timer *timer = &rows->items[i].timer;
        wanted[i] =
            rows->items[i].members > 0 && ((timer->parent != NO_PARENT && wanted[timer->parent]) ||
                                           view_filter_accepts_timer(options, timer));
    }
    for (size_t i = rows->count; i-- > 0;)
        if (wanted[i] && rows->items[i].timer.parent != NO_PARENT)
            wanted[rows->items[i].timer.parent] = true;
    return wanted;
}

struct walk {
    struct view *view;
    uint64_t top;
    ARRAY(const struct view_row *) sorted;
    size_t *first_child; /* for each row, then for the roots: an index into `sorted`, plus one */
};

/* NOLINTNEXTLINE(misc-no-recursion): CAPTURE_MAX_DEPTH bounds it */
static void add_children(struct walk *walk, size_t parent, bool is_shown)
{
    struct view *view = walk->view;
    size_t first = walk->first_child[parent == NO_PARENT ? view->all->count : parent];
    for (size_t i = first - 1;
         i < walk->sorted.count && walk->sorted.items[i]->timer.parent == parent; i++) {
        const struct view_row *row = walk->sorted.items[i];
        bool is_queue = view->all == &view->tree && timer_is(&row->timer, TIMER_QUEUE);
        bool is_in_top = is_shown && (is_queue || walk->top == 0 || i + 1 - first < walk->top);
        if (is_in_top)
            MUST_PUSH(view->rows, row);
        else
            view->rows_cut++;
        add_children(walk, (size_t)(row - view->all->items), is_in_top);
    }
}

void view_select(struct view *view, const struct view_options *options)
{
    const view_rows *all = view->all;
    struct walk walk = {.view = view, .top = options->top};
    bool *wanted = find_wanted(all, options);
    for (size_t i = 0; i < all->count; i++)
        if (wanted[i] && range_holds(options->depth, all->items[i].timer.depth))
            MUST_PUSH(walk.sorted, &all->items[i]);
    free(wanted);

    struct order order = {.reverse = options->reverse};
    free(find_order(options->sort, &order));
    if (walk.sorted.count > 0)
        qsort_r(walk.sorted.items, walk.sorted.count, sizeof *walk.sorted.items, compare_rows,
                &order);
    walk.first_child = must_calloc(all->count + 1, sizeof *walk.first_child);
    for (size_t i = walk.sorted.count; i > 0; i--) {
        size_t parent = walk.sorted.items[i - 1]->timer.parent;
        walk.first_child[parent == NO_PARENT ? all->count : parent] = i;
    }

    view->rows.count = view->rows_cut = 0;
    add_children(&walk, NO_PARENT, true);
    free(walk.first_child);
    ARRAY_FREE(walk.sorted);
}
