/* A queue's calls are batches or unlike kernels, so their number is no measure of a run's length.
 * The calls of the timers that both sides have are. Each is weighed by its cost in the base, so
 * that unchanged timers come out unchanged, however the run is split between start-up and loop. */
#include "cli/diff/mix.h"

#include <math.h>

#define SAME_MARGIN 0.01
#define MIN_RECURRING_CALLS 4
#define MIN_TELLING_SHARE 0.1 /* of a parent's calls or work; less may be start-up or chance */
#define EVERY_CALL_SHARE 0.95

/* Sums over the timers that could measure a parent. */
struct parts {
    double work_ns[SIDE_COUNT];             /* of those that both sides have */
    double recurring_calls;                 /* of those, in the base */
    double loop_ns[SIDE_COUNT], loop_calls; /* of those whose calls differ */
    double one_sided_ns[SIDE_COUNT];        /* removed, and added */
    double doubt_ns;                        /* in a run of the base's length */
    bool has_steady_timer; /* one recurs as often on both sides, so the lengths may be equal */
};

static bool is_same(double a, double b)
{
    return fabs(a - b) <= SAME_MARGIN * fmax(a, b);
}

static bool recurs(const struct mix_node *node)
{
    return fmax(node->calls[BASE], node->calls[NEW]) >= MIN_RECURRING_CALLS;
}

static bool is_shared(const struct mix_node *node)
{
    return node->calls[BASE] > 0 && node->calls[NEW] > 0 && node->ns[BASE] > 0;
}

static double length_ratio(const struct parts *parts)
{
    return parts->work_ns[NEW] / parts->work_ns[BASE];
}

/* Where work was replaced, what the sides share might be only their start-up. */
static bool can_measure(const struct parts *parts, const struct mix_node *node)
{
    bool is_replaced = parts->one_sided_ns[BASE] > 0 && parts->one_sided_ns[NEW] > 0;
    return parts->work_ns[BASE] > 0 &&
           (!is_replaced || parts->recurring_calls >= MIN_TELLING_SHARE * node->calls[BASE]);
}

/* Whether the number of calls changed for some reason but the run's length: work was batched anew,
 * or has calls of its own that one side lacks. A label is doubted only if both show. */
static bool has_unlike_calls(const struct parts *parts, const struct mix_node *node,
                             bool has_constant_child)
{
    if (is_same(length_ratio(parts), node->calls[NEW] / node->calls[BASE]))
        return false;
    bool calls_differ = !is_same(node->calls[BASE], node->calls[NEW]);
    bool calls_came_or_went =
        parts->one_sided_ns[BASE] + parts->one_sided_ns[NEW] > 0 && !has_constant_child;
    return node->is_queue ? calls_differ || calls_came_or_went : calls_differ && calls_came_or_went;
}

/* Time outside the children may follow the node's own calls, and not theirs. */
static void add_own_doubts(struct parts *parts, const struct mix_node *node)
{
    double own_ratio = node->calls[NEW] / node->calls[BASE];
    parts->doubt_ns += node->self_ns[BASE] * fabs(own_ratio / length_ratio(parts) - 1);
    parts->has_steady_timer |= recurs(node) && is_same(own_ratio, 1);
}

static void scale(const struct mix *mix, struct mix_node *node, const struct parts *parts)
{
    node->is_scaled = true;
    node->shift_ns = parts->doubt_ns / node->calls[BASE];
    double call_ns = parts->work_ns[BASE] / node->calls[BASE];
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < mix->run_counts[side]; i++) {
            const struct mix_run *run = &node->runs[side][i];
            if (run->work_ns > 0 && run->ns > 0)
                sample_add(&node->scaled_ns[side], run->ns / run->work_ns * call_ns);
        }

    /* The runs may be equally long after all, with more or fewer calls in each step. Or some shared
     * work is start-up, and then added work has grown with the rest. */
    double length = length_ratio(parts), if_equal = parts->has_steady_timer ? length : 1;
    double if_start_up = 1;
    if (parts->loop_ns[BASE] >= MIN_TELLING_SHARE * parts->work_ns[BASE] ||
        parts->loop_calls >= MIN_TELLING_SHARE * node->calls[BASE])
        if_start_up += parts->one_sided_ns[NEW] / node->ns[NEW] *
                       (length * parts->loop_ns[BASE] / parts->loop_ns[NEW] - 1);
    node->least_factor = fmin(1, fmin(if_equal, if_start_up));
    node->most_factor = fmax(1, fmax(if_equal, if_start_up));
}

/* For a node that is measured by its own calls. */
static struct parts take_whole(const struct mix *mix, struct mix_node *node)
{
    struct parts parts = {0};
    double call_ns = is_shared(node) ? node->ns[BASE] / node->calls[BASE] : 0;
    parts.has_steady_timer =
        is_shared(node) && recurs(node) && is_same(node->calls[BASE], node->calls[NEW]);
    bool is_loop = is_shared(node) && recurs(node) && !parts.has_steady_timer;
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < mix->run_counts[side]; i++)
            node->runs[side][i].work_ns = call_ns * node->runs[side][i].calls;
        parts.work_ns[side] = call_ns * node->calls[side];
        parts.loop_ns[side] = is_loop ? parts.work_ns[side] : 0;
        parts.one_sided_ns[side] = node->calls[!side] > 0 ? 0 : node->ns[side];
    }
    parts.recurring_calls = is_shared(node) && recurs(node) ? node->calls[BASE] : 0;
    parts.loop_calls = is_loop ? node->calls[BASE] : 0;
    parts.doubt_ns = node->shift_ns * node->calls[BASE];
    return parts;
}

static void add_to_parent(struct mix *mix, const struct mix_node *node, const struct parts *parts,
                          struct parts *sums)
{
    struct mix_node *parent = &mix->nodes.items[node->parent];
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < mix->run_counts[side]; i++)
            parent->runs[side][i].work_ns += node->runs[side][i].work_ns;
        sums->work_ns[side] += parts->work_ns[side];
        sums->loop_ns[side] += parts->loop_ns[side];
        sums->one_sided_ns[side] += parts->one_sided_ns[side];
    }
    sums->recurring_calls += parts->recurring_calls;
    sums->loop_calls += parts->loop_calls;
    sums->doubt_ns += parts->doubt_ns;
    sums->has_steady_timer |= parts->has_steady_timer;
}

static bool could_be_in_every_call(const struct mix_node *node, const struct mix_node *parent)
{
    return node->calls[BASE] >= EVERY_CALL_SHARE * parent->calls[BASE] &&
           node->calls[NEW] >= EVERY_CALL_SHARE * parent->calls[NEW];
}

void mix_find_lengths(struct mix *mix)
{
    struct mix_node *nodes = mix->nodes.items;
    struct parts *below = must_calloc(mix->nodes.count, sizeof *below);
    bool *has_constant_child = must_calloc(mix->nodes.count, sizeof *has_constant_child);
    for (size_t i = mix->nodes.count - 1; i > MIX_TOTAL; i--) {
        struct mix_node *node = &nodes[i];
        struct parts parts = below[i];
        bool is_measured = is_shared(node) && can_measure(&parts, node);
        if (is_measured && has_unlike_calls(&parts, node, has_constant_child[i])) {
            add_own_doubts(&parts, node);
            scale(mix, node, &parts);
        } else if (!is_measured || recurs(node) || node->is_queue) {
            /* But a label around the whole run leaves the measuring to its children. */
            parts = take_whole(mix, node);
        }
        add_to_parent(mix, node, &parts, &below[node->parent]);
        has_constant_child[node->parent] |= could_be_in_every_call(node, &nodes[node->parent]);
    }
    if (below[MIX_TOTAL].work_ns[BASE] > 0)
        scale(mix, &nodes[MIX_TOTAL], &below[MIX_TOTAL]);
    free(has_constant_child);
    free(below);
}
