#include "tests/sim/driver/device.h"

#include "tests/sim/driver/capabilities.h"
#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/queue.h"

#include <string.h>

void *sim_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

/* An object whose handle serves again, as the specification allows. */
static struct sim_object *find_handle(const struct sim_device *device, const char *creator,
                                      uint64_t contents)
{
    if (!sim_config.shared_handles && !sim_config.reused_handles)
        return NULL;
    for (size_t i = device->objects.count; i-- > 0;) {
        struct sim_object *object = device->objects.items[i];
        bool alike = sim_config.shared_handles && contents && object->contents == contents;
        if (strcmp(object->creator, creator) == 0 &&
            (object->references ? alike : sim_config.reused_handles != 0))
            return object;
    }
    return NULL;
}

void *sim_create(VkDevice handle, const char *creator, size_t bytes, uint64_t contents)
{
    struct sim_device *device = sim_device(handle);
    bool added = sim_is_added(creator);
    if (sim_fails(added, creator))
        return NULL;

    pthread_mutex_lock(&device->lock);
    struct sim_object *object = find_handle(device, creator, contents);
    if (object) {
        sim_log("same_handle %s", creator);
    } else {
        object = sim_allocate(bytes);
        SIM_PUSH(device->objects, object);
    }
    if (!object->references) {
        memset(object, 0, bytes);
        *object = (struct sim_object){SIM_LOADER_MAGIC, device, creator, contents, 0, added};
    }
    object->references++;
    pthread_mutex_unlock(&device->lock);
    if (added)
        sim_log("added %s", creator);
    return object;
}

void *sim_destroy(struct sim_object *object)
{
    if (!object)
        return NULL;
    pthread_mutex_lock(&object->device->lock);
    bool last = sim_check_alive(object) && --object->references == 0;
    pthread_mutex_unlock(&object->device->lock);
    return last ? object : NULL;
}

static void add_queues(struct sim_device *device, const VkDeviceQueueCreateInfo *info)
{
    for (uint32_t i = 0; i < info->queueCount; i++) {
        struct sim_queue *queue = sim_allocate(sizeof *queue);
        *queue = (struct sim_queue){.loader_data = SIM_LOADER_MAGIC,
                                    .device = device,
                                    .family = info->queueFamilyIndex,
                                    .index = i,
                                    .flags = info->flags};
        SIM_PUSH(device->queues, queue);
    }
}

static VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *out)
{
    const struct sim_instance *instance = ((struct sim_gpu *)gpu)->instance;
    const VkDeviceGroupDeviceCreateInfo *group =
        sim_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    struct sim_device *device = sim_allocate(sizeof *device);
    VkResult result = sim_enable_capabilities(device, info);
    sim_log("%s %s", result == VK_SUCCESS ? "device" : "refused", device->enabled);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    device->loader_data = SIM_LOADER_MAGIC;
    device->minor_version = instance->minor_version;
    device->gpu_count = group && group->physicalDeviceCount ? group->physicalDeviceCount : 1;
    pthread_mutex_init(&device->lock, NULL);
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        add_queues(device, &info->pQueueCreateInfos[i]);
    sim_log("queues %zu", device->queues.count);
    sim_start_clock();
    *out = (VkDevice)device;
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct sim_device *device = sim_device(handle);
    if (!device)
        return;
    for (size_t i = 0; i < device->queues.count; i++)
        sim_free_queue(device->queues.items[i]);
    for (size_t i = 0; i < device->objects.count; i++) {
        struct sim_object *object = device->objects.items[i];
        sim_check(!object->references, "leaked_object", object->creator);
        free(object);
    }
    ARRAY_FREE(device->queues);
    ARRAY_FREE(device->objects);
    ARRAY_FREE(device->presents);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

static void get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *out)
{
    const struct sim_device *device = sim_device(handle);
    *out = VK_NULL_HANDLE;
    for (size_t i = 0; i < device->queues.count; i++) {
        struct sim_queue *queue = device->queues.items[i];
        if (queue->family == info->queueFamilyIndex && queue->index == info->queueIndex &&
            queue->flags == info->flags)
            *out = (VkQueue)queue;
    }
    sim_check(*out, "no_such_queue", "vkGetDeviceQueue");
}

static void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out)
{
    get_queue2(device, &(VkDeviceQueueInfo2){.queueFamilyIndex = family, .queueIndex = index}, out);
}

const struct sim_entry sim_device_entries[] = {
    SIM_LIFETIME(device, Device),
    SIM_CORE(vkGetDeviceQueue, get_queue),
    SIM_SINCE(1, vkGetDeviceQueue2, get_queue2),
    {0},
};
