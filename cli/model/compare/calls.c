/* With no frames, nothing says how long a run was. Two runs' totals are compared only where the
 * timers that have no children were called as often in both. */
#include "cli/model/compare/comparison.h"

#include "core/base/hash.h"

#include <stdlib.h>

#define TOTAL_NODE 0
#define SAME_MARGIN 0.01

/* In the tree, a node shares its path with a row. Otherwise a hash takes less room. */
static size_t index_of_node(struct comparison *comparison, const char *path)
{
    size_t next = comparison->nodes.count;
    if (comparison->options->view.by == BY_TREE)
        return names_add_borrowed(&comparison->nodes_by_path, comparison_keep(comparison, path),
                                  next);
    return names_add_number(&comparison->nodes_by_path, hash_bytes(path, strlen(path), 0), next);
}

void comparison_add_tree(struct comparison *comparison, enum side side, const struct view *view,
                         const bool *in_total)
{
    if (comparison->nodes.count == 0)
        MUST_PUSH(comparison->nodes, (struct tree_node){NO_PARENT, NOT_NAMED, {0}});
    comparison->nodes.items[TOTAL_NODE].row = names_find(comparison->by_path, TOTAL_KEY);

    /* What a filter leaves out stays at TOTAL_NODE. */
    size_t *node_of = must_calloc(view->tree.count, sizeof *node_of);
    for (size_t i = 0; i < view->tree.count; i++) {
        const struct timer *timer = &view->tree.items[i].timer;
        size_t parent = timer->parent == NO_PARENT ? TOTAL_NODE : node_of[timer->parent];
        if (parent == TOTAL_NODE && !in_total[i])
            continue;
        node_of[i] = index_of_node(comparison, timer->path);
        if (node_of[i] == comparison->nodes.count)
            MUST_PUSH(comparison->nodes, (struct tree_node){parent, NOT_NAMED, {0}});
        comparison->nodes.items[node_of[i]].calls[side] +=
            (double)or_zero(timer->count) / (double)comparison->sides[side].planned_runs;
    }
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        const struct view_row *shown = view_shown_row(view, i);
        size_t node = node_of[view_tree_row(view, i) - view->tree.items];
        size_t row = shown ? names_find(comparison->by_path, shown->timer.path) : NOT_NAMED;
        if (node != TOTAL_NODE && row != NOT_NAMED)
            comparison->nodes.items[node].row = row;
    }
    free(node_of);
}

static bool is_same(double a, double b)
{
    return fabs(a - b) <= SAME_MARGIN * fmax(a, b);
}

/* The childless timers under a parent. */
struct leaves {
    bool has_any, has_shared, any_differs;
    double most_lone_calls[SIDE_COUNT]; /* of one that only this side has */
};

static struct leaves leaves_of_one(const struct tree_node *node)
{
    struct leaves leaves = {.has_shared = node->calls[BASE] > 0 && node->calls[NEW] > 0};
    leaves.any_differs = leaves.has_shared && !is_same(node->calls[BASE], node->calls[NEW]);
    for (enum side side = BASE; !leaves.has_shared && side < SIDE_COUNT; side++)
        leaves.most_lone_calls[side] = node->calls[side];
    return leaves;
}

/* A timer that was only added or removed is a change in the work. But where some replaced others,
 * their calls are all that could show a longer run. */
static bool leaves_differ(const struct leaves *leaves, const struct tree_node *parent)
{
    const double *lone = leaves->most_lone_calls;
    if (lone[BASE] > 0 && lone[NEW] > 0)
        return leaves->any_differs || !is_same(lone[BASE], lone[NEW]);
    return leaves->has_shared ? leaves->any_differs : leaves_of_one(parent).any_differs;
}

/* A group of shaders is in no tree, so it goes by its own calls. */
static void compare_own_calls(const struct comparison *comparison, struct diff_row *row)
{
    struct tree_node node = {0};
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        const struct side_summary *summary = &comparison->sides[side];
        for (size_t i = 0; i < summary->runs; i++)
            node.calls[side] += diff_row_run(row, side, i)->calls / (double)summary->runs;
        /* With no timer it has no calls, and is compared as its queues are. */
        if (isnan(node.calls[side])) {
            row->has_children = true;
            node.calls[side] = summary->submits.mean;
        }
    }
    row->calls_differ = leaves_of_one(&node).any_differs;
}

void comparison_compare_calls(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (diff_row_is_shaders(&comparison->rows.items[i]))
            compare_own_calls(comparison, &comparison->rows.items[i]);
    struct leaves *below = must_calloc(comparison->nodes.count, sizeof *below);
    for (size_t i = comparison->nodes.count; i-- > 0;) {
        const struct tree_node *node = &comparison->nodes.items[i];
        struct leaves leaves = below[i].has_any ? below[i] : leaves_of_one(node);
        if (below[i].has_any && !leaves.has_shared && leaves_differ(&leaves, node))
            leaves.any_differs = leaves.has_shared = true;
        if (node->row != NOT_NAMED) {
            struct diff_row *row = &comparison->rows.items[node->row];
            row->has_children |= below[i].has_any;
            row->calls_differ |= leaves_differ(&leaves, node);
        }
        if (node->parent == NO_PARENT)
            continue;
        struct leaves *above = &below[node->parent];
        above->has_any = true;
        above->has_shared |= leaves.has_shared;
        above->any_differs |= leaves.any_differs;
        for (enum side side = BASE; side < SIDE_COUNT; side++)
            above->most_lone_calls[side] =
                fmax(above->most_lone_calls[side], leaves.most_lone_calls[side]);
    }
    free(below);
}
