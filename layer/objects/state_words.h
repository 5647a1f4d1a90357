/* A pipeline's fixed state and specialisation, in words. As for its hash, only the pointers that
 * Vulkan says are used are read. Any thread may call these functions. */
#ifndef VKLAP_LAYER_OBJECTS_STATE_WORDS_H
#define VKLAP_LAYER_OBJECTS_STATE_WORDS_H

#include "core/measure/makeup.h"
#include "layer/support/vulkan.h"

struct device;

/* Such as "0=64 1=0x3f800000", in the pool. NULL if there is no room. `constants` may be NULL. */
const char *specialization_words(struct text_pool *pool, const VkSpecializationInfo *constants);

/* Adds the state of the parts that `info` describes, after that of its libraries. False if there is
 * no room. */
bool makeup_add_state(struct device *device, struct makeup *makeup,
                      const VkGraphicsPipelineCreateInfo *info);

#endif
