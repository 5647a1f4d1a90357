/* Entry points for commands whose parameters the layer does not know. Any thread may use them. */
#ifndef VKLAP_LAYER_HOOKS_THUNKS_H
#define VKLAP_LAYER_HOOKS_THUNKS_H

#include "layer/support/vulkan.h"

#include <stdatomic.h>

#define THUNK_COUNT 64

/* What one thunk stands for on one device. It is taken for the device's life. */
struct thunk_target {
    _Atomic(PFN_vkVoidFunction) next; /* NULL if it is free */
    atomic_uint effects;              /* enum newer_effect */
};

/* A function that notes those effects on its command buffer, and calls `next` with its own
 * arguments. NULL if all of the device's thunks are taken. */
PFN_vkVoidFunction thunk_for(struct thunk_target targets[THUNK_COUNT], PFN_vkVoidFunction next,
                             unsigned effects);

#endif
