/* The groups of one submit call, with their queries and the places of their results. plan.h
 * explains the words. It all happens under the queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_GROUPS_H
#define VKLAP_LAYER_SUBMISSION_GROUPS_H

#include "layer/submission/own_stamps.h"
#include "layer/submission/submission.h"

/* One flight's queries of one kind. Their results are neighbours. */
struct run {
    const struct query_set *set;
    const struct query_range *first;
    size_t offset_words;
    uint32_t flight;
    bool reset, copied;
};

/* It has a step for each of its stamps from OWN_START on. The copies go in the last of those if it
 * ends with a stamp, and else in one more. */
struct group {
    uint32_t own_flight;             /* the others follow it */
    uint32_t first_stamp, end_stamp; /* those that it has results for */
    uint32_t first_run, end_run;     /* in the order of their queries */
    uint32_t step_count;
    bool ends_batch;
    uint64_t batch; /* see own_stamps.h */
    struct query_slot
        start; /* where the host reads results: of OWN_START, which the later ones follow */
    size_t offset_words; /* of the results of its own stamps */
};

/* All zeros is empty. */
struct groups {
    ARRAY(struct group) list;
    ARRAY(struct run) runs;
    size_t result_words;
};

static inline void groups_clear(struct groups *groups)
{
    groups->list.count = groups->runs.count = groups->result_words = 0;
}

/* Adds a group whose flights are the submission's last, and gives each the place of its results. It
 * fills in the runs and the offset. False if there was no memory. */
bool groups_add(struct groups *groups, struct submission *submission, const struct group *group);

void groups_free(struct groups *groups);

#endif
