#include "core/measure/recent_tree.h"

#include "core/format/name_forms.h"

#include <stdio.h>
#include <string.h>

/* A table of numbers by hash, which has room for all that will be put in it. */
struct slots {
    struct slot {
        uint64_t hash, value; /* a value of 0 is a free slot */
    } * all;
    size_t count;
};

static uint64_t *value_of(const struct slots *slots, uint64_t hash)
{
    size_t at = (size_t)(hash % slots->count);
    while (slots->all[at].value && slots->all[at].hash != hash)
        at = (at + 1) % slots->count;
    slots->all[at].hash = hash;
    return &slots->all[at].value;
}

/* Puts 1 in `node_of` for each and for its ancestors, and returns how many those are. */
static size_t find_those_that_ran(struct recent_tree *tree)
{
    for (size_t i = 0; i < tree->frame_count; i++)
        for (struct entry_reader entry = frame_read_entries(tree->frames[i]); entry_read(&entry);)
            tree->node_of[entry.timer_id] = 1;
    size_t count = 0;
    for (const struct measured_timer *timer = &tree->measurements->tree.root;
         (timer = timer_next(timer));) {
        if (!tree->node_of[timer->id])
            continue;
        count++;
        for (const struct measured_timer *above = timer->parent;
             above->id && !tree->node_of[above->id]; above = above->parent, count++)
            tree->node_of[above->id] = 1;
    }
    return count;
}

/* How many frames the labels of that name ran in, wherever they are. NULL if it has no number. */
static uint64_t *frames_of_name(const struct slots *slots, const struct measured_timer *timer)
{
    if (timer->key.kind != TIMER_LABEL || !strpbrk(timer->name, "0123456789"))
        return NULL;
    return value_of(slots, hash_bytes(timer->name, strlen(timer->name), 0));
}

static void place(struct recent_tree *tree, const struct slots *slots,
                  const struct measured_timer *timer)
{
    char pattern[3 * NAME_BYTES];
    const char *name = timer->name;
    const uint64_t *frames = frames_of_name(slots, timer);
    if (frames && *frames < 2 && tree->measurements->frames.count > 1 &&
        strlen(name) < sizeof pattern) {
        name_hide_numbers(pattern, name);
        name = pattern;
    }
    struct timer_key key = timer->key;
    key.parent_id = tree->node_of[key.parent_id];
    uint64_t *node =
        value_of(slots, hash_bytes(name, strlen(name), hash_bytes(&key, sizeof key, 0)));
    const struct measured_timer *first = tree->nodes[*node].timer;
    if (first) {
        tree->nodes[*node].hides_numbers |= strcmp(first->name, timer->name) != 0;
    } else {
        struct recent_node *parent = &tree->nodes[key.parent_id];
        *node = tree->node_count++;
        tree->nodes[*node] = (struct recent_node){timer, .parent = key.parent_id};
        *(parent->last_child ? &tree->nodes[parent->last_child].next_sibling
                             : &parent->first_child) = (uint32_t)*node;
        parent->last_child = (uint32_t)*node;
    }
    tree->node_of[timer->id] = (uint32_t)*node;
}

static void add_times(struct recent_tree *tree)
{
    for (size_t i = 0; i < tree->frame_count; i++)
        for (struct entry_reader entry = frame_read_entries(tree->frames[i]); entry_read(&entry);)
            tree->nodes[tree->node_of[entry.timer_id]].gpu_ns += entry.gpu_ns;
}

bool recent_tree_build(struct recent_tree *tree, const struct measurements *measurements)
{
    *tree = (struct recent_tree){
        .measurements = measurements,
        .node_count = 1,
        .node_of = calloc((size_t)measurements->tree.count + 1, sizeof *tree->node_of),
    };
    if (!tree->node_of)
        return false;
    tree->frame_count = frames_list_recent(&measurements->frames, tree->frames);
    size_t ran = find_those_that_ran(tree);
    struct slots slots = {calloc(3 * ran + 1, sizeof *slots.all), 3 * ran + 1};
    tree->nodes = calloc(ran + 1, sizeof *tree->nodes);
    bool has_room = slots.all && tree->nodes;

    const struct measured_timer *root = &measurements->tree.root;
    for (const struct measured_timer *timer = root; has_room && (timer = timer_next(timer));) {
        uint64_t *frames = tree->node_of[timer->id] ? frames_of_name(&slots, timer) : NULL;
        if (frames)
            *frames += timer->frames ? timer->frames : 1;
    }
    for (const struct measured_timer *timer = root; has_room && (timer = timer_next(timer));)
        if (tree->node_of[timer->id])
            place(tree, &slots, timer);
    if (has_room)
        add_times(tree);
    free(slots.all);
    return has_room;
}

void recent_tree_free(struct recent_tree *tree)
{
    free(tree->nodes);
    free(tree->node_of);
}

uint32_t recent_tree_next(const struct recent_tree *tree, uint32_t node)
{
    if (tree->nodes[node].first_child)
        return tree->nodes[node].first_child;
    while (node && !tree->nodes[node].next_sibling)
        node = tree->nodes[node].parent;
    return tree->nodes[node].next_sibling;
}

void recent_tree_title(const struct recent_tree *tree, uint32_t node, char title[NAME_BYTES])
{
    const struct measured_timer *timer = tree->nodes[node].timer;
    struct known_pipeline known = {.title = "(unknown pipeline)"};
    if (timer->key.kind == TIMER_PIPELINE)
        pipeline_table_get(tree->measurements->pipelines, timer->key.number, &known);
    else
        snprintf(known.title, NAME_BYTES, "%s",
                 timer_pass_title(timer) ? timer_pass_title(timer) : timer->name);
    (tree->nodes[node].hides_numbers ? name_hide_numbers : name_shorten_formats)(title,
                                                                                 known.title);
}
