/* How much longer the new runs are, where no frames tell. Each timer's calls give a reading of that
 * length. A parent's time is compared with what the base would have taken at the least reading and
 * at the most, so that counts which disagree widen the interval. */
#include "cli/model/compare/mix.h"

#include "cli/support/names.h"

#include <math.h>

#define SAME_MARGIN 0.01
#define ROUNDING 1e-9
#define MIN_RECURRING_CALLS 4

/* One unit under a parent, or several of one name. */
struct part {
    struct usage usage[SIDE_COUNT];
};

/* What lies under one parent. */
struct contents {
    ARRAY(struct part) parts;
    struct names *by_name;    /* of the parts that pool several units */
    double ns[SIDE_COUNT];    /* of the parts */
    bool has_steady_timer;    /* one recurs as often on both sides */
    struct span length;       /* the readings, as the new side's length over the base's */
    bool has_replaced_timers; /* some parts were removed, and others added */
};

static bool is_same(double a, double b)
{
    return fabs(a - b) <= SAME_MARGIN * fmax(a, b);
}

static bool is_shared(const struct usage *usage)
{
    return usage[BASE].count > 0 && usage[NEW].count > 0;
}

static bool recurs(const struct usage *usage)
{
    return fmax(usage[BASE].count, usage[NEW].count) >= MIN_RECURRING_CALLS;
}

static bool is_steady(const struct usage *usage)
{
    return is_same(usage[BASE].count, usage[NEW].count);
}

static double call_ratio(const struct usage *usage)
{
    return usage[NEW].count / usage[BASE].count;
}

static double time_ratio(const struct usage *usage)
{
    return usage[NEW].ns / usage[BASE].ns;
}

/* A change that the cheapest call shares is no effect of start-up. The rest may be, as far as the
 * calls that only the longer side has could move the mean. */
double usage_start_up_factor(const struct usage *usage)
{
    const struct usage *base = &usage[BASE], *new = &usage[NEW];
    double extra = new->count - base->count;
    double even_ns = base->ns * call_ratio(usage);
    struct span reach = span_between(1, (base->ns + extra * base->least_ns) / even_ns);
    span_cover(&reach, (base->ns + extra * base->most_ns) / even_ns);
    if (extra < 0 && new->count < MIN_RECURRING_CALLS) /* too few to have warm-up set apart */
        span_cover(&reach, (base->most_ns + (new->count - 1) * base->least_ns) / even_ns);
    double shared_change = base->least_ns > 0 ? new->least_ns / base->least_ns : 1;
    double factor = new->ns / even_ns / shared_change;
    return isfinite(factor) && factor > 0 ? span_nearest(reach, factor) : 1;
}

/* A timer with no children is a unit, and so is a step: a recurring parent with a unit in every
 * call. Batches are regrouped freely, so a queue is one only with as many on each side. */
static void find_units(struct mix *mix)
{
    struct mix_node *nodes = mix->nodes.items;
    double(*child_calls)[SIDE_COUNT] = must_calloc(mix->nodes.count, sizeof *child_calls);
    for (size_t i = mix->nodes.count - 1; i > MIX_TOTAL; i--) {
        const struct usage *usage = nodes[i].usage;
        bool is_step = recurs(usage) && (!nodes[i].is_queue || is_steady(usage));
        for (enum side side = BASE; side < SIDE_COUNT; side++)
            is_step &= child_calls[i][side] >= (1 - ROUNDING) * usage[side].count;
        nodes[i].is_unit = is_step || child_calls[i][BASE] + child_calls[i][NEW] == 0;
        for (enum side side = BASE; side < SIDE_COUNT; side++) {
            double *most = &child_calls[nodes[i].parent][side];
            *most = fmax(*most, nodes[i].is_unit ? usage[side].count : child_calls[i][side]);
        }
    }
    free(child_calls);
}

static void add_part(struct contents *contents, const struct mix_node *unit, bool is_pooled)
{
    size_t next = contents->parts.count;
    size_t index = is_pooled ? names_add(&contents->by_name, unit->name, next) : next;
    if (index == next)
        MUST_PUSH(contents->parts, (struct part){{{0, 0, NAN, NAN}, {0, 0, NAN, NAN}}});
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        struct usage *sum = &contents->parts.items[index].usage[side];
        sum->count += unit->usage[side].count;
        sum->ns += unit->usage[side].ns;
        sum->least_ns = fmin(sum->least_ns, unit->usage[side].least_ns);
        sum->most_ns = fmax(sum->most_ns, unit->usage[side].most_ns);
        contents->ns[side] += unit->usage[side].ns;
    }
}

/* Gives each unit to the parents above it, up to the next unit. Those that are named like an added
 * or removed one are pooled, since a longer run may have more labels such as `Submit 7`. */
static void gather_contents(struct mix *mix, struct contents *contents)
{
    struct mix_node *nodes = mix->nodes.items;
    struct names *one_sided = NULL;
    for (size_t i = MIX_TOTAL + 1; i < mix->nodes.count; i++)
        if (!is_shared(nodes[i].usage))
            names_add(&one_sided, nodes[i].name, i);

    for (size_t i = MIX_TOTAL + 1; i < mix->nodes.count; i++) {
        const struct mix_node *node = &nodes[i];
        for (size_t at = node->parent; at != NO_PARENT && !nodes[at].is_unit;
             at = nodes[at].parent) {
            contents[at].has_steady_timer |= recurs(node->usage) && is_steady(node->usage);
            if (!node->is_unit)
                continue;
            add_part(&contents[at], node, names_have(one_sided, node->name));
            for (enum side side = BASE; side < SIDE_COUNT; side++) {
                const struct usage *usage = &node->usage[side];
                for (size_t run = 0; usage->count > 0 && run < mix->run_counts[side]; run++)
                    nodes[at].runs[side][run].usual_ns +=
                        node->runs[side][run].calls * usage->ns / usage->count;
            }
        }
    }
    names_free(&one_sided);
}

static void read_length(struct contents *contents, const struct mix_node *node)
{
    struct span length = SPAN_EMPTY, lone_calls[SIDE_COUNT] = {SPAN_EMPTY, SPAN_EMPTY};
    double lone_ns[SIDE_COUNT] = {0};
    for (size_t i = 0; i < contents->parts.count; i++) {
        const struct usage *usage = contents->parts.items[i].usage;
        enum side side = usage[BASE].count > 0 ? BASE : NEW;
        if (!is_shared(usage) && usage[side].count > 0) {
            span_cover(&lone_calls[side], usage[side].count);
            lone_ns[side] += usage[side].ns;
        } else if (recurs(usage) || !is_steady(usage)) {
            span_cover(&length, call_ratio(usage));
        }
    }
    bool keeps_own_calls = is_steady(node->usage) && (recurs(node->usage) || !node->is_queue);
    if (contents->has_steady_timer || keeps_own_calls || isnan(length.least))
        span_cover(&length, 1);

    /* Added timers may stand for the removed ones, call for call. Unless that agrees with another
     * reading, they may as well stand for them at the same cost. */
    contents->has_replaced_timers = lone_ns[BASE] > 0 && lone_ns[NEW] > 0;
    double rarest = lone_calls[NEW].least / lone_calls[BASE].least;
    double commonest = lone_calls[NEW].most / lone_calls[BASE].most;
    bool agrees = is_same(rarest, commonest) &&
                  (is_same(rarest, length.least) || is_same(rarest, length.most));
    if (contents->has_replaced_timers && !agrees) {
        span_cover(&length, rarest);
        span_cover(&length, commonest);
        span_cover(&length, lone_ns[NEW] / lone_ns[BASE]);
    }
    contents->length = length;
}

/* What an unchanged program's time would be multiplied by, at this length. Calls are start-up or
 * grow with the run, so any number between those two is no change. `pick` is fmin or fmax, for what
 * stays in doubt. */
static double expected_ratio(const struct contents *contents, const struct mix_node *node,
                             double length, double (*pick)(double, double))
{
    struct span unchanged = span_between(1, length);
    double own_ns = fmax(0, node->usage[BASE].ns - contents->ns[BASE]);
    double ns = own_ns * pick(length, span_nearest(unchanged, call_ratio(node->usage)));
    for (size_t i = 0; i < contents->parts.count; i++) {
        const struct usage *usage = contents->parts.items[i].usage;
        if (is_shared(usage))
            ns += usage[BASE].ns * span_nearest(unchanged, call_ratio(usage)) *
                  pick(1, usage_start_up_factor(usage));
        else if (usage[BASE].count > 0)
            ns += usage[BASE].ns * (recurs(usage) || contents->has_replaced_timers ? length : 1);
        else if (usage[NEW].count < length && !is_same(length, 1))
            ns += pick(0, usage[NEW].ns); /* so rare that the base may have ended before it */
    }
    return ns / (own_ns + contents->ns[BASE]);
}

/* Each run is divided by its own length, so that unequal repeats are no noise. */
static void scale(const struct mix *mix, struct mix_node *node, const struct contents *contents,
                  double ratio)
{
    node->is_scaled = true;
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        double calls = node->usage[BASE].count * (side == NEW ? ratio : 1);
        for (size_t i = 0; i < mix->run_counts[side]; i++) {
            const struct mix_run *run = &node->runs[side][i];
            double length = run->usual_ns > 0 ? run->usual_ns / contents->ns[side] : 1;
            if (run->ns > 0)
                sample_add(&node->scaled_ns[side], run->ns / length / calls);
        }
    }
}

/* Its own calls stay the unit if every reading agrees with them. Otherwise the reading that shows
 * the least change is taken. */
static void measure_parent(const struct mix *mix, struct mix_node *node, struct contents *contents)
{
    read_length(contents, node);
    struct span expected = {expected_ratio(contents, node, contents->length.least, fmin),
                            expected_ratio(contents, node, contents->length.most, fmax)};
    double ratio = call_ratio(node->usage);
    if (node->parent == NO_PARENT || !is_same(ratio, contents->length.least) ||
        !is_same(ratio, contents->length.most) || !is_same(ratio, span_nearest(expected, ratio))) {
        ratio = span_nearest(expected, time_ratio(node->usage));
        scale(mix, node, contents, ratio);
    }
    node->doubt = span_between(ratio / expected.most, ratio / expected.least);
    span_cover(&node->doubt, 1);
}

/* A unit's work may have been split into more calls, or merged into fewer. That is believed of a
 * reading which leaves less change than its own calls do. */
static void doubt_unit(struct mix_node *node, struct span length)
{
    double time = time_ratio(node->usage), calls = call_ratio(node->usage);
    const double readings[] = {length.least, length.most};
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        if (fabs(log(time / readings[i])) < fabs(log(time / calls)))
            span_cover(&node->doubt, calls / readings[i]);
}

void mix_find_lengths(struct mix *mix)
{
    struct mix_node *nodes = mix->nodes.items;
    struct contents *contents = must_calloc(mix->nodes.count, sizeof *contents);
    find_units(mix);
    gather_contents(mix, contents);
    for (size_t i = 0; i < mix->nodes.count; i++) {
        struct mix_node *node = &nodes[i];
        contents[i].length = SPAN_EMPTY;
        node->doubt = (struct span){1, 1};
        if (is_shared(node->usage) && node->usage[BASE].ns > 0 && node->usage[NEW].ns > 0) {
            if (!node->is_unit)
                measure_parent(mix, node, &contents[i]);
            else if (!is_steady(node->usage))
                doubt_unit(node, contents[node->parent].length);
        }
        ARRAY_FREE(contents[i].parts);
        names_free(&contents[i].by_name);
    }
    free(contents);
}
