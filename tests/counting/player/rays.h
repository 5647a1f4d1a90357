/* Ray-tracing pipelines, and the scene that they trace. */
#ifndef VKLAP_TESTS_COUNTING_PLAYER_RAYS_H
#define VKLAP_TESTS_COUNTING_PLAYER_RAYS_H

#include "tests/counting/player/order.h"

/* Records the builds, and writes the desk's binding 4. */
void scene_build(VkCommandBuffer commands);
void scene_destroy(void);

/* A pipeline has at most one shader of each stage. Its any-hit and closest-hit shaders form a
 * group with its intersection shader, which they must follow. */
void rays_make(const struct order *orders, uint32_t count, VkPipeline *pipelines);
void rays_trace(VkCommandBuffer commands, const struct product *product, uint32_t width);

#endif
