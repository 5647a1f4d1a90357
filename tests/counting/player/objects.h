/* Shader objects. With headers that lack them, the desk has already skipped the program. */
#ifndef VKLAP_TESTS_COUNTING_PLAYER_OBJECTS_H
#define VKLAP_TESTS_COUNTING_PLAYER_OBJECTS_H

#include "tests/counting/player/order.h"

void objects_make(const struct order *orders, uint32_t count);
void object_destroy(const struct product *product);

/* A vertex shader also sets the state of a draw, from the words `depth` and `coverage`. */
void object_bind(VkCommandBuffer commands, const struct product *product,
                 const struct words *words);

#endif
