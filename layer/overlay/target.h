/* A swapchain that the overlay draws on. Vulkan makes the program serialise its use of a swapchain,
 * so a target needs no lock.
 *
 * Each image has a few *sheets*: the picture's shapes, commands that draw them there, and a fence.
 * A sheet is submitted again and again until the picture changes. An image may be presented again
 * before the GPU is done with its last sheet, and then takes another, so that nothing waits. */
#ifndef VKLAP_LAYER_OVERLAY_TARGET_H
#define VKLAP_LAYER_OVERLAY_TARGET_H

#include "layer/device/mapped_buffer.h"
#include "layer/overlay/renderer.h"
#include "layer/support/arena.h"

#include <stdatomic.h>

#define SHEETS_PER_IMAGE 3

struct family;

struct target_sheet {
    struct family *family; /* NULL if the sheet has not been made */
    VkCommandPool pool;
    VkCommandBuffer commands;
    struct mapped_buffer shapes;
    VkFence fence;
    bool is_in_flight;
    uint64_t edition; /* of the picture that it holds, or 0 */
};

/* Its objects are made when it is first presented: until it is acquired, it may have no memory. */
struct target_image {
    VkImageView view;
    VkFramebuffer framebuffer;

    /* Only the image's next acquire shows that a present is done with a semaphore. */
    VkSemaphore drawn;
    struct target_sheet sheets[SHEETS_PER_IMAGE];
};

struct target {
    struct device *device;
    const struct renderer *renderer;
    struct screen screen;
    bool has_mutable_format;
    uint32_t image_count;
    VkImage *handles;
    struct target_image *images;

    /* The caller draws this, and then raises its edition. */
    struct picture *picture;
    uint64_t edition;
};

/* The target starts as zeros. On failure, free it all the same. */
bool target_init(struct target *target, struct device *device, const struct renderer *renderer,
                 VkSwapchainKHR swapchain, const VkSwapchainCreateInfoKHR *made);

/* Submits the picture's draw on the presenting queue, between the semaphores of `present` and the
 * present itself, which it edits. If it cannot, `present` is as it was; VK_NOT_READY then means
 * that every sheet of the image is in flight. */
VkResult target_draw(struct target *target, uint32_t image_index, VkQueue queue,
                     struct family *family, VkPresentInfoKHR *present, struct arena *arena);

/* Nothing shows when a swapchain's last presents are done with their semaphores, so each is kept
 * until this many more have been retired. Any thread may add to it. All zeros is empty. */
struct retired_semaphores {
    _Atomic(VkSemaphore) ring[64];
    atomic_uint count;
};

void retired_semaphores_free(const struct device *device, struct retired_semaphores *retired);

/* Before the swapchain is destroyed. A program need only have waited for its own work by then, so
 * this waits, for a bounded time, for draws that are still in flight. */
void target_free(struct target *target, struct retired_semaphores *retired);

#endif
