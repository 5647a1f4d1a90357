/* Gathers the mix, and gives each row what it says. A longer run spreads its start-up over more of
 * a parent's calls, so this also works out how much of a change that could explain. */
#include "cli/diff/comparison.h"

#include "cli/memory.h"

#define WHOLE_ROW_SHARE 0.99

/* Takes over `row_path`. */
static void add_node(struct mix *mix, char *row_path, size_t parent, bool is_queue)
{
    struct mix_node node = {.row_path = row_path, .parent = parent, .is_queue = is_queue};
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        node.runs[side] = must_calloc(mix->run_counts[side], sizeof(struct mix_run));
    MUST_PUSH(mix->nodes, node);
}

static struct mix_run run_of(const struct diff_options *options, const struct view_row *row)
{
    const struct timer *timer = &row->timer;
    double calls = (double)or_zero(timer->count);
    if (options->cost == COST_CPU)
        return (struct mix_run){.calls = calls, .ns = calls * (double)or_zero(timer->cpu.mean_ns)};
    double ns = row->per_frame ? (double)or_zero(known_less(timer->gpu.total_ns, row->warm_up_ns))
                               : calls * (double)or_zero(row->cost_ns);
    return (struct mix_run){.calls = calls, .ns = ns};
}

static void add_run(struct comparison *comparison, size_t index, enum side side, struct mix_run run)
{
    struct mix_node *node = &comparison->mix.nodes.items[index];
    struct mix_run *sum = &node->runs[side][comparison->sides[side].runs - 1];
    sum->calls += run.calls;
    sum->ns += run.ns;
    node->calls[side] += run.calls;
    node->ns[side] += run.ns;
}

void comparison_add_mix(struct comparison *comparison, enum side side, const struct view *view,
                        const bool *in_total)
{
    struct mix *mix = &comparison->mix;
    if (mix->nodes.count == 0)
        add_node(mix, must_strdup(TOTAL_KEY), NO_PARENT, false);

    /* What a filter leaves out stays at MIX_TOTAL. */
    size_t *node_of = must_calloc(view->tree.count, sizeof *node_of);
    for (size_t i = 0; i < view->tree.count; i++) {
        const struct view_row *row = &view->tree.items[i];
        const struct timer *timer = &row->timer;
        size_t parent = timer->parent == NO_PARENT ? MIX_TOTAL : node_of[timer->parent];
        if (parent == MIX_TOTAL && !in_total[i])
            continue;
        node_of[i] = names_add(&mix->by_path, timer->path, mix->nodes.count);
        if (node_of[i] == mix->nodes.count)
            add_node(mix,
                     view->all == &view->tree ? must_strdup(timer->path)
                                              : timer_path_join(NULL, timer->name),
                     parent, timer->parent == NO_PARENT);
        struct mix_run run = run_of(comparison->options, row);
        add_run(comparison, node_of[i], side, run);
        if (in_total[i] && run.ns > 0)
            add_run(comparison, MIX_TOTAL, side, run);
        mix->nodes.items[node_of[i]].self_ns[side] +=
            (double)or_zero(known_less(timer->gpu_self_ns, row->self_warm_up_ns));
    }
    free(node_of);
}

/* The lesser of how much the work's part in one call of the ancestor has moved, and how much it
 * would move if all of it were start-up. */
static double shift_ns(const struct mix_node *work, const struct mix_node *ancestor)
{
    const double *calls = ancestor->calls;
    if (!(calls[BASE] > 0 && calls[NEW] > 0 && work->calls[BASE] > 0 && work->calls[NEW] > 0))
        return 0;
    double call_ns =
        (work->self_ns[BASE] + work->self_ns[NEW]) / (work->calls[BASE] + work->calls[NEW]);
    double moved_calls = fabs(work->calls[NEW] / calls[NEW] - work->calls[BASE] / calls[BASE]);
    double start_up_calls =
        fmin(work->calls[BASE], work->calls[NEW]) * fabs(1 / calls[NEW] - 1 / calls[BASE]);
    return call_ns * fmin(moved_calls, start_up_calls);
}

static void weigh_row(const struct comparison *comparison, struct diff_row *row,
                      const struct mix_node *node)
{
    /* Outside the tree, the node may be only one of the row's timers. */
    const struct sample *calls = &row->sides[BASE].calls;
    double row_calls = calls->mean * (double)calls->count / (double)comparison->sides[BASE].runs;
    double share = diff_row_is_total(row) ? 1 : fmin(1, node->calls[BASE] / row_calls);
    row->mix_ns += node->shift_ns * share;
    if (!node->is_scaled || share < WHOLE_ROW_SHARE)
        return;
    row->is_scaled = true;
    row->least_factor = node->least_factor;
    row->most_factor = node->most_factor;
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        row->sides[side].cost_ns[PER_CALL] = node->scaled_ns[side];
}

void comparison_weigh_mix(struct comparison *comparison)
{
    struct mix *mix = &comparison->mix;
    struct mix_node *nodes = mix->nodes.items;
    for (size_t i = 0; i < mix->nodes.count; i++) {
        for (enum side side = BASE; side < SIDE_COUNT; side++) {
            nodes[i].calls[side] /= (double)mix->run_counts[side];
            nodes[i].ns[side] /= (double)mix->run_counts[side];
            nodes[i].self_ns[side] /= (double)mix->run_counts[side];
        }
        for (size_t above = nodes[i].parent; above != NO_PARENT; above = nodes[above].parent)
            nodes[above].shift_ns += shift_ns(&nodes[i], &nodes[above]);
    }
    if (!comparison_has_frames(comparison))
        mix_find_lengths(mix);
    for (size_t i = 0; i < mix->nodes.count; i++) {
        size_t index = names_find(comparison->by_path, nodes[i].row_path);
        if (index != NOT_NAMED)
            weigh_row(comparison, &comparison->rows.items[index], &nodes[i]);
    }
}

void mix_free(struct mix *mix)
{
    for (size_t i = 0; i < mix->nodes.count; i++) {
        free(mix->nodes.items[i].row_path);
        for (enum side side = BASE; side < SIDE_COUNT; side++)
            free(mix->nodes.items[i].runs[side]);
    }
    ARRAY_FREE(mix->nodes);
    names_free(&mix->by_path);
}
