/* One stage's counts, by block and by loop. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_BREAKDOWN_H
#define VKLAP_CLI_MODEL_ANNOTATION_BREAKDOWN_H

#include "cli/model/capture/shader_counts.h"

/* Loops that nest deeper are taken to end there, so a file that makes a ring of them is harmless.
 */
#define MAX_LOOP_DEPTH 64

/* What one operation of that kind adds to the work: 1, or for a byte a quarter. */
double cost_weight(enum cost cost);

/* The one measure by which lines, loops and shaders are ranked. NaN if every cost is blank. */
double work_of(const uint64_t costs[COST_COUNT]);

/* The share of its lanes that were in use, or NaN. */
static inline double lane_use_of(const struct shader_count_row *row)
{
    return known_ratio(row->executions, row->lanes);
}

static inline bool has_line(const struct shader_count_row *row)
{
    return or_zero(row->line) > 0;
}

struct counted_loop {
    uint64_t block;                      /* its first */
    struct counted_loop *outer;          /* or NULL */
    const struct shader_count_row *head; /* its first row that has a line, or else its first */
    size_t depth;                        /* 1 for one that is in no other */
    double work;                         /* with that of the loops inside it */
};

/* Start from zeros. It borrows the text of the rows that it is given. */
struct breakdown {
    ARRAY(struct shader_count_row) rows; /* by block, file and line, each of those once */
    ARRAY(struct counted_loop) loops;    /* by block */
    bool has_lines;
    double lane_use;   /* as the stage starts, or NaN */
    double busy_lanes; /* over all of its work, or NaN */
};

/* Adds up shaders that have the same code. */
void breakdown_make(struct breakdown *breakdown, const struct counted_shader *const *shaders,
                    size_t count);
void breakdown_free(struct breakdown *breakdown);

/* NULL if no loop starts with that block, which may be BLANK. */
const struct counted_loop *breakdown_loop(const struct breakdown *breakdown, uint64_t block);

/* A row's work as if its idle lanes had worked too, which is what it costs the GPU. */
double work_with_idle_lanes(const struct shader_count_row *row);

/* Adds one row's costs to another's. */
void add_costs(struct shader_count_row *sum, const struct shader_count_row *more);

#endif
