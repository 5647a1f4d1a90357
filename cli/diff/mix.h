/* With no frames, a parent's cost per call depends on what its calls hold, and on the run's length.
 * The mix is the tree of what is compared, whichever rows are shown: mix.c gathers it, and length.c
 * finds in it how much longer one side's runs are. docs/diff.md gives the method. */
#ifndef VKLAP_CLI_DIFF_MIX_H
#define VKLAP_CLI_DIFF_MIX_H

#include "cli/diff/options.h"
#include "cli/diff/statistics.h"
#include "cli/memory.h"

/* The first node is the total, and parents come before their children. */
#define MIX_TOTAL 0

struct mix_run {
    double calls, ns; /* without warm-up */
    double work_ns;   /* what its calls would have cost in the base */
};

struct mix_node {
    char *row_path; /* of the row that it counts for */
    size_t parent;
    bool is_queue;
    struct mix_run *runs[SIDE_COUNT]; /* one for each run; all zeros where it did not occur */
    double calls[SIDE_COUNT], ns[SIDE_COUNT], self_ns[SIDE_COUNT]; /* means over the runs */
    double shift_ns; /* how far a difference in run length could move its cost per call */

    /* From mix_find_lengths. A scaled node's own calls are no unit of work. */
    bool is_scaled;
    struct sample scaled_ns[SIDE_COUNT]; /* the cost of as much work as one call of the base */
    double least_factor, most_factor;    /* what other readings of the length do to the new cost */
};

struct mix {
    size_t run_counts[SIDE_COUNT]; /* set before the first run is added */
    ARRAY(struct mix_node) nodes;
    struct names *by_path;
};

/* Scales the total too, unless the sides share no timer with a time. */
void mix_find_lengths(struct mix *mix);
void mix_free(struct mix *mix);

#endif
