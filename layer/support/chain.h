/* Reads pNext chains, and changes them without writing to the program's memory, which may be
 * read-only. `chain` points to the pNext of a structure that is ours. */
#ifndef VKLAP_LAYER_SUPPORT_CHAIN_H
#define VKLAP_LAYER_SUPPORT_CHAIN_H

#include "layer/support/arena.h"
#include "layer/support/vulkan.h"

#include <stdbool.h>

const void *chain_find(const void *chain, VkStructureType type);

/* False if the node is there, but one of unknown size is in the way. */
bool chain_is_editable(const void *chain, VkStructureType type);

/* Copies the nodes up to this one, and returns its copy, to be changed before the next call. NULL
 * if it is not there or cannot be copied; the chain then means what it did. */
void *chain_edit(struct arena *arena, const void **chain, VkStructureType type);

/* Leaves the node in if those before it cannot be copied. */
void chain_remove(struct arena *arena, const void **chain, VkStructureType type);

/* Like chain_edit, but adds a zeroed node if there is none. */
void *chain_edit_or_add(struct arena *arena, const void **chain, VkStructureType type);

#endif
