/* Instances, devices, and the objects that a device owns. One lock for each device guards all that
 * its queues can reach. */
#ifndef VKLAP_TESTS_SIM_DRIVER_DEVICE_H
#define VKLAP_TESTS_SIM_DRIVER_DEVICE_H

#include "core/base/array.h"
#include "tests/sim/driver/config.h"
#include "tests/sim/driver/report.h"

#include <pthread.h>
#include <stdatomic.h>

/* What a dispatchable object starts with, until the loader puts its table there. */
#define SIM_LOADER_MAGIC 0x01CDC0DE

struct sim_gpu {
    uintptr_t loader_data;
    struct sim_instance *instance;
};

struct sim_instance {
    uintptr_t loader_data;
    uint32_t minor_version;
    struct sim_gpu gpus[SIM_MAX_GPUS];
};

/* The start of every object, whose address is its handle. A destroyed object stays allocated until
 * its device goes, so that a late use is reported and does not crash. */
struct sim_object {
    uintptr_t loader_data;
    struct sim_device *device;
    const char *creator; /* the function that made it, which stands for its type */
    uint64_t contents;   /* a hash, for objects that may share a handle; else 0 */
    atomic_uint references;
    bool added; /* by a layer */
};

struct sim_device {
    uintptr_t loader_data;
    pthread_mutex_t lock;
    uint32_t minor_version;
    uint32_t gpu_count;
    char enabled[2048]; /* extensions and features, separated by commas */
    ARRAY(struct sim_object *) objects;
    ARRAY(struct sim_queue *) queues;
    ARRAY(struct sim_present) presents; /* those with ids, in the order that they are shown */
    uint64_t last_refresh;              /* the number of the latest one that has an image to show */
    uint64_t program_submits;
    bool lost;
};

/* The object behind a non-dispatchable handle, and the reverse. */
#define SIM_OBJECT(type, handle) ((struct type *)(uintptr_t)(handle))
#define SIM_HANDLE(type, object) ((type)(uintptr_t)(object))

static inline struct sim_device *sim_device(VkDevice handle)
{
    return (struct sim_device *)handle;
}

static inline bool sim_enabled(const struct sim_device *device, const char *extension_or_feature)
{
    return sim_listed(device->enabled, extension_or_feature);
}

/* The driver's own memory never runs out: these abort. */
void *sim_allocate(size_t bytes);
#define SIM_PUSH(array, ...) (ARRAY_PUSH(array, __VA_ARGS__) ? (void)0 : abort())

/* A zeroed object of `bytes`, or NULL if this call is to fail. These two take the lock. */
void *sim_create(VkDevice handle, const char *creator, size_t bytes, uint64_t contents);
/* Returns the object if that was its last reference, so that the caller frees what it holds. */
void *sim_destroy(struct sim_object *object);

static inline VkResult sim_created(const void *object)
{
    return object ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static inline bool sim_check_alive(const struct sim_object *object)
{
    return sim_check(object->references > 0, "use_after_destroy", object->creator);
}

/* Defines a vkDestroy* for objects that hold nothing. */
#define SIM_DEFINE_DESTROY(function, type)                                                         \
    static void function(VkDevice device, type handle, const VkAllocationCallbacks *allocator)     \
    {                                                                                              \
        sim_destroy(SIM_OBJECT(sim_object, handle));                                               \
    }

/* Defines create_<name> and destroy_<name> for a type that has no state. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SIM_DEFINE_STATELESS(name, Type)                                                           \
    static VkResult create_##name(VkDevice device, const Vk##Type##CreateInfo *info,               \
                                  const VkAllocationCallbacks *allocator, Vk##Type *out)           \
    {                                                                                              \
        void *object = sim_create(device, "vkCreate" #Type, sizeof(struct sim_object), 0);         \
        *out = SIM_HANDLE(Vk##Type, object);                                                       \
        return sim_created(object);                                                                \
    }                                                                                              \
    SIM_DEFINE_DESTROY(destroy_##name, Vk##Type)
/* NOLINTEND(bugprone-macro-parentheses) */

#define SIM_LIFETIME(name, Type)                                                                   \
    SIM_CORE(vkCreate##Type, create_##name), SIM_CORE(vkDestroy##Type, destroy_##name)

#endif
