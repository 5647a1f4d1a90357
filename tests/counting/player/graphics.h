/* Graphics pipelines, and the pass that they draw in. */
#ifndef VKLAP_TESTS_COUNTING_PLAYER_GRAPHICS_H
#define VKLAP_TESTS_COUNTING_PLAYER_GRAPHICS_H

#include "tests/counting/player/order.h"

void graphics_make(const struct order *orders, uint32_t count, VkPipeline *pipelines);

/* Begins dynamic rendering, with the colour cleared to 0 and the depth to 1. */
void graphics_begin_pass(VkCommandBuffer commands);

#endif
