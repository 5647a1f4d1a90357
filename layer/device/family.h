/* A queue family that the program has queues in, and what can be measured there. The facts do not
 * change; each store has its own lock. */
#ifndef VKLAP_LAYER_DEVICE_FAMILY_H
#define VKLAP_LAYER_DEVICE_FAMILY_H

#include "core/base/os/thread.h"
#include "layer/recording/recording.h"
#include "layer/submission/readback.h"

struct abilities;

struct family {
    struct device *device;
    uint32_t index;
    VkQueueFlags flags;
    uint32_t timestamp_bits;
    uint32_t queue_count;

    enum note void_note;  /* why nothing can be timed, or NOTE_NONE */
    unsigned query_kinds; /* a bit for the first kind of each family of statistics that is legal */

    /* A family that cannot reset or copy queries has the host do it. The lock guards `unread` in
     * each of its recordings. */
    bool on_host;
    struct os_lock host_lock;

    _Atomic uint64_t groups; /* how many have been planned; see plan.h */
    struct query_store queries;
    struct recording_cache recordings;
    struct readback readback;
};

/* Whether it has timestamps that only the host can reset and read. */
bool family_needs_host(const VkQueueFamilyProperties *properties);

void family_init(struct family *family, struct device *device, uint32_t index,
                 const VkQueueFamilyProperties *properties, const struct abilities *abilities);

/* Accepts a zeroed family. */
void family_free(struct family *family);

/* A primary of the layer's own, from `pool`, which is created if it is null. The caller serialises
 * its use of the pool. Null on failure. */
VkCommandBuffer family_new_command_buffer(struct family *family, VkCommandPool *pool);

/* Reads the results of a recording's finished execution, if they are still wanted. With `only_to`,
 * it does so only if they are to go there. */
void family_read_on_host(struct recording *recording, const uint64_t *only_to);

#endif
