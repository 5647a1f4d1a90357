/* vkQueueSubmit and vkQueueSubmit2 as one kind of call: reading the program's batches, and writing
 * them again with our command buffers among them. */
#ifndef VKLAP_LAYER_SUBMISSION_SUBMIT_CALL_H
#define VKLAP_LAYER_SUBMISSION_SUBMIT_CALL_H

#include "layer/support/arena.h"
#include "layer/support/vulkan.h"

#include <stdbool.h>

struct submit_call {
    PFN_vkQueueSubmit submit; /* one of the two */
    PFN_vkQueueSubmit2 submit2;
    uint32_t count;
    const void *batches;
    VkFence fence;
};

struct batch_view {
    const void *chain;
    uint32_t command_buffers, wait_semaphores, signal_semaphores;
    bool is_protected;
    bool signals_early; /* a semaphore may be signalled before all of it is done */
    bool is_rigid;      /* nothing can be added to it, for a chain that cannot be copied */
};

struct semaphore_use {
    VkSemaphore handle;
    uint64_t value; /* meaningless for a binary semaphore */
};

/* One command buffer of a rewritten batch. */
struct entry {
    VkCommandBuffer handle;
    uint32_t source; /* its index in the program's batch, or one of the two below */
};

#define ENTRY_STEP (UINT32_MAX - 1)
#define ENTRY_SPARE UINT32_MAX

struct batch_view submit_call_view(const struct submit_call *call, uint32_t batch);
VkCommandBuffer submit_call_command_buffer(const struct submit_call *call, uint32_t batch,
                                           uint32_t index);

struct semaphore_use submit_call_semaphore(const struct submit_call *call, uint32_t batch,
                                           bool signalled, uint32_t index);

/* Starts a call with no batch yet, and room to rewrite each of `call`. */
bool submit_call_begin_copy(struct submit_call *copy, const struct submit_call *call,
                            struct arena *arena);

/* Appends a batch with those command buffers. If it is rigid, ours go in a batch before it. */
bool submit_call_copy_batch(struct submit_call *copy, const struct submit_call *call,
                            uint32_t batch, const struct entry *entries, uint32_t entry_count,
                            bool strips_frame_boundary, struct arena *arena);

/* Makes the copy signal a timeline semaphore once all its batches are done. If that is false, for
 * want of memory, the copy is as it was. */
bool submit_call_add_signal(struct submit_call *copy, struct semaphore_use signal,
                            struct arena *arena);

VkResult submit_call_make(const struct submit_call *call, VkQueue queue);

#endif
