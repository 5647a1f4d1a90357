#include "layer/device/family.h"

#include "layer/device/device.h"

#define CAN_COPY (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)
#define CAN_STAMP (VK_QUEUE_TRANSFER_BIT | QUEUE_VIDEO_DECODE | QUEUE_VIDEO_ENCODE)

bool family_needs_host(const VkQueueFamilyProperties *properties)
{
    return properties->timestampValidBits && !(properties->queueFlags & CAN_COPY) &&
           (properties->queueFlags & CAN_STAMP);
}

void family_init(struct family *family, struct device *device, uint32_t index,
                 const VkQueueFamilyProperties *properties, const struct abilities *abilities)
{
    *family = (struct family){
        .device = device,
        .index = index,
        .flags = properties->queueFlags,
        .timestamp_bits = properties->timestampValidBits,
        .void_note = NOTE_NONE,
        .on_host = family_needs_host(properties) && device->reset_on_host,
        .host_lock = OS_LOCK_FREE,
        .queries.lock = OS_LOCK_FREE,
        .recordings.lock = OS_LOCK_FREE,
        .readback.lock = OS_LOCK_FREE,
    };
    bool readable = (family->flags & CAN_COPY) || family->on_host;
    if ((device->quirks & QUIRK_VIDEO_STAMPS) &&
        (family->flags & (QUEUE_VIDEO_DECODE | QUEUE_VIDEO_ENCODE)))
        readable = family->on_host = false;
    if (device->is_group)
        family->void_note = NOTE_DEVICE_GROUP;
    else if (!family->timestamp_bits || !readable || device->period_ns == 0)
        family->void_note = NOTE_NO_TIMESTAMPS;

    if (abilities->statistics && (family->flags & VK_QUEUE_GRAPHICS_BIT))
        family->query_kinds |= 1U << QUERY_CLASSIC | (unsigned)abilities->mesh_statistics
                                                         << QUERY_MESH;
    if (abilities->statistics && (family->flags & VK_QUEUE_COMPUTE_BIT))
        family->query_kinds |= 1U << QUERY_COMPUTE;
}

void family_free(struct family *family)
{
    recording_cache_free(&family->recordings);
    query_store_free(family);
    readback_free(family);
}

VkCommandBuffer family_new_command_buffer(struct family *family, VkCommandPool *pool)
{
    struct device *device = family->device;
    VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = family->index,
    };
    if (!*pool &&
        device->next.CreateCommandPool(device->handle, &pool_info, NULL, pool) != VK_SUCCESS) {
        *pool = VK_NULL_HANDLE;
        return VK_NULL_HANDLE;
    }
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = *pool,
        .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = 1,
    };
    VkCommandBuffer handle;
    if (device->next.AllocateCommandBuffers(device->handle, &info, &handle) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    /* The new command buffer did not come through the loader, so it lacks the dispatch pointer by
     * which lower layers look it up. */
    if (device->set_loader_data(device->handle, handle) == VK_SUCCESS)
        return handle;
    device->next.FreeCommandBuffers(device->handle, *pool, 1, &handle);
    return VK_NULL_HANDLE;
}

void family_read_on_host(struct recording *recording, const uint64_t *only_to)
{
    struct family *family = recording->family;
    os_lock_take(&family->host_lock);
    uint64_t *unread = recording->use.unread;
    if (unread && (!only_to || only_to == unread)) {
        query_set_read_on_host(&recording->queries, family->device, unread);
        recording->use.unread = NULL;
    }
    os_lock_release(&family->host_lock);
}
