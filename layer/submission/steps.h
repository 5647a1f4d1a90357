/* Records the layer's own command buffers for a submission, under its queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_STEPS_H
#define VKLAP_LAYER_SUBMISSION_STEPS_H

#include "layer/submission/groups.h"

/* Records the group's step of that number, with its copies going to `results`. False if the driver
 * has no memory. What it records of a small group must follow from the group's struct kit_key. */
bool step_record(const struct queue *queue, const struct groups *groups, const struct group *group,
                 uint32_t number, VkCommandBuffer handle, VkCommandBufferUsageFlags usage,
                 const struct readback_slice *results);

#endif
