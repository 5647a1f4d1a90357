/* Gathers the mix, and gives each row what it says. */
#include "cli/model/compare/comparison.h"

#include "cli/support/memory.h"

#include <ctype.h>

#define WHOLE_ROW_SHARE 0.99

/* The caller frees it. */
static char *pooled_name(const struct timer *timer)
{
    char *name = must_strdup(timer->name), *end = name;
    for (const char *at = name; *at; at++)
        if (!isdigit((unsigned char)*at) || !timer_is(timer, TIMER_LABEL))
            *end++ = *at;
    *end = '\0';
    return name;
}

/* Takes over the node's strings. */
static void add_node(struct mix *mix, struct mix_node node)
{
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
    node->usage[side].count += run.calls / (double)comparison->mix.run_counts[side];
    node->usage[side].ns += run.ns / (double)comparison->mix.run_counts[side];
}

void comparison_add_mix(struct comparison *comparison, enum side side, const struct view *view,
                        const bool *in_total)
{
    struct mix *mix = &comparison->mix;
    if (mix->nodes.count == 0)
        add_node(mix, (struct mix_node){.row_path = must_strdup(TOTAL_KEY), .parent = NO_PARENT});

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
            add_node(mix, (struct mix_node){.row_path = view->all == &view->tree
                                                            ? must_strdup(timer->path)
                                                            : timer_path_join(NULL, timer->name),
                                            .name = pooled_name(timer),
                                            .parent = parent,
                                            .is_queue = timer->parent == NO_PARENT});
        struct mix_run run = run_of(comparison->options, row);
        add_run(comparison, node_of[i], side, run);
        if (in_total[i] && run.ns > 0)
            add_run(comparison, MIX_TOTAL, side, run);
        const struct timing *timing = compared_timing(comparison->options, timer);
        if (known(timing->min_ns) && known(timing->max_ns)) {
            sample_add(&mix->nodes.items[node_of[i]].min_ns[side], (double)timing->min_ns);
            sample_add(&mix->nodes.items[node_of[i]].max_ns[side], (double)timing->max_ns);
        }
    }
    free(node_of);
}

static void weigh_row(const struct comparison *comparison, struct diff_row *row,
                      const struct mix_node *node)
{
    /* Outside the tree, the node may be only one of the row's timers. */
    const struct sample *calls = &row->sides[BASE].calls;
    double row_calls = calls->mean * (double)calls->count / (double)comparison->sides[BASE].runs;
    double share = diff_row_is_total(row) ? 1 : node->usage[BASE].count / row_calls;
    if (!(share >= WHOLE_ROW_SHARE))
        return;
    row->doubt = node->doubt;
    row->is_measured_by_parts = !node->is_unit;
    row->is_scaled = node->is_scaled;
    for (enum side side = BASE; node->is_scaled && side < SIDE_COUNT; side++)
        row->sides[side].cost_ns[PER_CALL] = node->scaled_ns[side];
}

void comparison_weigh_mix(struct comparison *comparison)
{
    struct mix *mix = &comparison->mix;
    struct mix_node *nodes = mix->nodes.items;
    if (comparison_has_frames(comparison))
        return;
    for (size_t i = 0; i < mix->nodes.count; i++)
        for (enum side side = BASE; side < SIDE_COUNT; side++) {
            nodes[i].usage[side].least_ns = sample_mean(&nodes[i].min_ns[side]);
            nodes[i].usage[side].most_ns = sample_mean(&nodes[i].max_ns[side]);
        }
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
        free(mix->nodes.items[i].name);
        for (enum side side = BASE; side < SIDE_COUNT; side++)
            free(mix->nodes.items[i].runs[side]);
    }
    ARRAY_FREE(mix->nodes);
    names_free(&mix->by_path);
}
