/* The layer's own command buffers for one submit call: what goes in each, and where the results are
 * to lie. plan.h explains the words. It all happens under the queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_STEPS_H
#define VKLAP_LAYER_SUBMISSION_STEPS_H

#include "layer/submission/own_commands.h"
#include "layer/submission/own_stamps.h"
#include "layer/submission/submission.h"
#include "layer/submission/submit_call.h"

/* It has a step for each of its stamps from OWN_START on. The copies go in the last of those if it
 * ends with a stamp, and else in one more. */
struct group {
    uint32_t own_flight;             /* the others follow it, up to the submission's last so far */
    uint32_t first_stamp, end_stamp; /* those that it has results for */
    uint64_t batch;                  /* see own_stamps.h */
    bool ends_with_stamp, ends_batch;
    struct query_slot stamps[OWN_STAMP_COUNT];
};

/* All zeros is empty. */
struct steps {
    ARRAY(struct own_command) commands;
    ARRAY(struct run) runs;
    size_t count, result_words;
};

static inline void steps_clear(struct steps *steps)
{
    steps->commands.count = steps->count = steps->result_words = 0;
}

/* Also gives each of the group's flights the place of its results. False if there was no memory. */
bool steps_add_group(struct steps *steps, struct submission *submission, const struct group *group);

/* Gets the submission room for its results, and gives the steps' handles, in order, to the entries
 * that are ENTRY_STEP. False if something was short. */
bool steps_record(const struct steps *steps, struct submission *submission, struct entry *entries,
                  uint64_t now_ns);

void steps_free(struct steps *steps);

#endif
