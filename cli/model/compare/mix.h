/* With no frames, a parent's cost per call depends on what its calls hold, and on the run's length.
 * The mix is the tree of what is compared, whichever rows are shown: mix.c gathers it, and length.c
 * finds in it how much longer one side's runs may be. docs/diff.md gives the method. */
#ifndef VKLAP_CLI_MODEL_COMPARE_MIX_H
#define VKLAP_CLI_MODEL_COMPARE_MIX_H

#include "cli/model/compare/options.h"
#include "cli/model/compare/statistics.h"
#include "cli/support/memory.h"

/* The first node is the total, and parents come before their children. */
#define MIX_TOTAL 0

/* The calls, or the frames, of a timer in one side's mean run. */
struct usage {
    double count, ns;         /* without warm-up */
    double least_ns, most_ns; /* what one more would cost; NaN if unknown */
};

struct mix_run {
    double calls, ns; /* without warm-up */
    double usual_ns;  /* what its calls cost in its side's mean run */
};

struct mix_node {
    char *row_path; /* of the row that it counts for */
    char *name;     /* a label's has no digits */
    size_t parent;
    bool is_queue;
    struct mix_run *runs[SIDE_COUNT]; /* one for each run; all zeros where it did not occur */
    struct sample min_ns[SIDE_COUNT], max_ns[SIDE_COUNT];
    struct usage usage[SIDE_COUNT];

    /* From mix_find_lengths. */
    bool is_unit;   /* its calls are alike, so their number measures work */
    bool is_scaled; /* its cost is `scaled_ns`, and not that of its own calls */
    struct sample scaled_ns[SIDE_COUNT]; /* the cost of as much work as one call of the base */
    struct span doubt;                   /* what other readings multiply the new cost by */
};

struct mix {
    size_t run_counts[SIDE_COUNT]; /* set before the first run is added */
    ARRAY(struct mix_node) nodes;
    struct names *by_path;
};

/* What may have multiplied the mean only because the sides differ in length, where some calls or
 * frames are start-up and cost more or less than the rest. */
double usage_start_up_factor(const struct usage *usage);

/* Scales the total too, unless a side has no time. */
void mix_find_lengths(struct mix *mix);
void mix_free(struct mix *mix);

#endif
