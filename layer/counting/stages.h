/* Rewrites one stage of a pipeline or shader object, and holds its counters. Any thread may call
 * these functions. */
#ifndef VKLAP_LAYER_COUNTING_STAGES_H
#define VKLAP_LAYER_COUNTING_STAGES_H

#include "core/shader/counting/count_table.h"
#include "layer/counting/counters.h"
#include "layer/objects/create_info.h"

/* All zeros holds nothing. */
struct counted_stage {
    enum count_note note;
    unsigned arithmetic;
    bool delays_depth;
    /* Unless a stage lets its subgroup size vary, a driver may run narrower subgroups than it
     * reports, as Intel's do, and their missing lanes would look idle. */
    bool wants_true_subgroup_size;
    struct counter_range range;
    struct live_counts counts; /* in the table once it has a pipeline's id */
};

/* Fills in a stage that holds nothing, and sets the code in `module`, which the caller frees. False
 * if the stage is to run as it is. */
bool stage_rewrite(struct device *device, const struct stage_source *source,
                   bool forbids_early_tests, struct counted_stage *stage,
                   VkShaderModuleCreateInfo *module);

/* Keeps its counts, and gives back its counters. */
void stage_release(struct device *device, struct counted_stage *stage);

#endif
