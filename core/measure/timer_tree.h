/* The timers of one capture. The tree owns them, and they live as long as it does. It belongs to
 * the collector's thread. All zeros is an empty tree. */
#ifndef VKLAP_CORE_MEASURE_TIMER_TREE_H
#define VKLAP_CORE_MEASURE_TIMER_TREE_H

#include "core/base/hash.h"
#include "core/measure/distribution.h"
#include "core/measure/events.h"

#define TREE_MAX_TIMERS 65536
#define TREE_MAX_SIBLINGS 256
#define TREE_LOOK_AHEAD 8

/* Labels and passes are told apart by name. The others have a number. */
struct timer_key {
    uint32_t parent_id;
    uint32_t kind;
    uint32_t number;
};

/* What each call needs comes last, so that it can be prefetched in one piece. One block holds a
 * timer, its name, and then what `cpu` and `pass` point to. */
struct measured_timer {
    struct measured_timer *parent, *first_child, *last_child, *next_sibling;
    uint32_t named_children, descendants;
    UT_hash_handle hh;
    struct pass_history *pass; /* NULL unless it is one */
    uint64_t gpu_overlap_ns;
    note_set short_notes; /* for a queue: why any timer under it may miss some calls */

    struct distribution gpu;

    /* What a frame needs as it is completed, besides the end of `gpu`. */
    struct follower gpu_in_frame; /* of `gpu` */
    uint64_t frames, frames_gpu_ns, frames_cpu_ns;
    uint32_t id;
    note_set notes;

    uint64_t count;
    struct distribution *cpu; /* NULL for a pipeline or a command, which have no CPU time */
    uint64_t gpu_total_ns, gpu_self_ns, draws, dispatches;
    uint64_t statistics[STATISTIC_COUNT]; /* 0 where not valid */
    statistic_set statistics_valid;
    bool counts_partial;

    struct measured_timer *opened_next;  /* after this one, last time */
    struct measured_timer *opened_later; /* TREE_LOOK_AHEAD openings after it, last time */
    uint64_t entry_frame;                /* where its latest entry is, if entry_number is not 0 */
    uint32_t entry_number;
    uint32_t name_bytes;
    struct timer_key key;
    /* Part of the key, and allocated as long as it is. Empty for a pipeline, whose name can change.
     * C allows no flexible array here, since the tree holds its root. */
    char name[1];
};

/* NULL unless it is a pass that has one. */
static inline const char *timer_pass_title(const struct measured_timer *timer)
{
    return timer->pass ? timer->pass->title : NULL;
}

struct timer_tree {
    struct measured_timer *by_key;
    struct measured_timer *opened[TREE_LOOK_AHEAD]; /* a ring of the latest */
    size_t openings;
    struct measured_timer root; /* no timer itself: its children are the queues */
    uint32_t count;
    uint64_t changes; /* grows with each new timer, and each note that is new to a timer */
};

/* `notes` is one of a timer's two sets. */
static inline void timer_tree_note(struct timer_tree *tree, note_set *notes, note_set added)
{
    if (added & ~*notes) {
        *notes |= added;
        tree->changes++;
    }
}

/* Each finds or adds a child of `parent`. Start `*why_not` as NOTE_NONE. It gets a reason if the
 * result is a timer that several names share, or is NULL because the tree has no room. */
struct measured_timer *timer_by_name(struct timer_tree *tree, struct measured_timer *parent,
                                     enum timer_kind kind, const char *name, size_t name_bytes,
                                     enum note *why_not);
struct measured_timer *timer_by_number(struct timer_tree *tree, struct measured_timer *parent,
                                       enum timer_kind kind, uint32_t number, const char *name,
                                       enum note *why_not);

/* The next in tree order, in which a parent comes first. Start from the root. */
struct measured_timer *timer_next(const struct measured_timer *timer);

void timer_tree_free(struct timer_tree *tree);

#endif
