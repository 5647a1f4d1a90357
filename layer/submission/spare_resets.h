/* Resets the queries of a recording that no step resets: by the host, or by a *spare* command
 * buffer that is added to the batch. See query_store.h. The caller holds the queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_SPARE_RESETS_H
#define VKLAP_LAYER_SUBMISSION_SPARE_RESETS_H

#include "layer/submission/plan.h"

/* Where a batch is among a plan's entries. */
struct batch_place {
    size_t first_entry;
    size_t last_closed_gap; /* the latest place where something may be added */
};

/* `may_be_in_use` says that the program can have seen the recording finish before our commands for
 * it did. False if something was short. */
bool spare_resets_add(struct plan_memory *memory, struct batch_place *place,
                      struct recording *recording, bool may_be_in_use);

#endif
