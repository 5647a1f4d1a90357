/* Queues, and waiting for them. Any result but success is printed. A semaphore is NAME:VALUE if it
 * is a timeline, and NAME if it is binary. */
#ifndef VKLAP_TESTS_SIM_PLAYER_QUEUES_H
#define VKLAP_TESTS_SIM_PLAYER_QUEUES_H

#include "tests/sim/player/player.h"

#define SHOW(call, ...) show_result(#call, CALL(call, __VA_ARGS__))
void show_result(const char *call, VkResult result);

/* For NULL, these give a null handle. */
VkSemaphoreSubmitInfo parse_semaphore(const char *text);
VkFence named_fence(const char *name);

/* Puts a structure at the head of a pNext chain, and returns the new head. */
const void *prepend(void *structure, const void *chain);

/* The mark of a frame's end if the line has `frame=1`, or else NULL. */
const void *frame_chain(const struct line *line);

#endif
