/* The timers that ran in the recent frames, as a tree of their own. As in a report, labels such as
 * `Submit 7` that do not recur share one node, and so do the namesakes under them.
 *
 * It belongs to the collector's thread, and lasts until another frame is complete. */
#ifndef VKLAP_CORE_MEASURE_RECENT_TREE_H
#define VKLAP_CORE_MEASURE_RECENT_TREE_H

#include "core/measure/measurements.h"

/* Nodes are known by their numbers. 0 is the root, which is no timer, and also stands for none. A
 * node's number is above its parent's. */
struct recent_node {
    const struct measured_timer *timer; /* the first of them */
    uint32_t parent, first_child, last_child, next_sibling;
    bool hides_numbers;
    uint64_t gpu_ns; /* in all of the frames */
};

struct recent_tree {
    const struct measurements *measurements;
    const struct frame *frames[RECENT_FRAMES]; /* the oldest first */
    size_t frame_count;
    struct recent_node *nodes;
    uint32_t node_count;
    uint32_t *node_of; /* by a timer's id */
};

/* False if there was no memory. Free it either way. */
bool recent_tree_build(struct recent_tree *tree, const struct measurements *measurements);
void recent_tree_free(struct recent_tree *tree);

/* The next in tree order, or 0. */
uint32_t recent_tree_next(const struct recent_tree *tree, uint32_t node);

/* The best name to show. */
void recent_tree_title(const struct recent_tree *tree, uint32_t node, char title[NAME_BYTES]);

#endif
