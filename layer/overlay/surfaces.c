#include "layer/overlay/surfaces.h"

#include "core/base/linked_list.h"
#include "core/base/os/thread.h"

#include <stdlib.h>
#include <string.h>

/* The three systems' create infos, which differ only in their last member. */
struct surface_info {
    VkStructureType type;
    const void *next;
    VkFlags flags;
    void *connection;
    union {
        uint32_t xcb;
        unsigned long xlib;
    } window;
};

struct surface {
    const struct instance *instance;
    VkSurfaceKHR handle;
    struct native_window window;
    struct surface *next;
};

static struct os_lock lock = OS_LOCK_FREE;
static struct surface *surfaces;

static VkResult create(const struct instance *instance, PFN_create_surface next,
                       const struct surface_info *info, const VkAllocationCallbacks *allocator,
                       VkSurfaceKHR *handle, struct native_window window)
{
    VkResult result = next(instance->handle, info, allocator, handle);
    struct surface *surface = result == VK_SUCCESS ? malloc(sizeof *surface) : NULL;
    if (surface) {
        *surface = (struct surface){instance, *handle, window, NULL};
        os_lock_take(&lock);
        LL_PREPEND(surfaces, surface);
        os_lock_release(&lock);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_xcb(VkInstance handle, const struct surface_info *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkSurfaceKHR *surface)
{
    const struct instance *instance = instance_find(handle);
    return create(instance, instance->next.CreateXcbSurfaceKHR, info, allocator, surface,
                  (struct native_window){SYSTEM_XCB, info->connection, info->window.xcb});
}

static VKAPI_ATTR VkResult VKAPI_CALL create_xlib(VkInstance handle,
                                                  const struct surface_info *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkSurfaceKHR *surface)
{
    const struct instance *instance = instance_find(handle);
    return create(
        instance, instance->next.CreateXlibSurfaceKHR, info, allocator, surface,
        (struct native_window){SYSTEM_XLIB, info->connection, (uint32_t)info->window.xlib});
}

static VKAPI_ATTR VkResult VKAPI_CALL create_wayland(VkInstance handle,
                                                     const struct surface_info *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkSurfaceKHR *surface)
{
    const struct instance *instance = instance_find(handle);
    return create(instance, instance->next.CreateWaylandSurfaceKHR, info, allocator, surface,
                  (struct native_window){SYSTEM_WAYLAND, info->connection, 0});
}

/* With NULL, all of the instance's. */
static void forget(const struct instance *instance, const VkSurfaceKHR *handle)
{
    os_lock_take(&lock);
    for (struct surface **link = &surfaces, *surface; (surface = *link);) {
        if (surface->instance == instance && (!handle || surface->handle == *handle)) {
            *link = surface->next;
            free(surface);
        } else {
            link = &surface->next;
        }
    }
    os_lock_release(&lock);
}

static VKAPI_ATTR void VKAPI_CALL destroy(VkInstance handle, VkSurfaceKHR surface,
                                          const VkAllocationCallbacks *allocator)
{
    const struct instance *instance = instance_find(handle);
    forget(instance, &surface);
    instance->next.DestroySurfaceKHR(handle, surface, allocator);
}

PFN_vkVoidFunction surfaces_hook(const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction hook;
    } hooks[] = {
        {"vkCreateXcbSurfaceKHR", (PFN_vkVoidFunction)create_xcb},
        {"vkCreateXlibSurfaceKHR", (PFN_vkVoidFunction)create_xlib},
        {"vkCreateWaylandSurfaceKHR", (PFN_vkVoidFunction)create_wayland},
        {"vkDestroySurfaceKHR", (PFN_vkVoidFunction)destroy},
    };
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (strcmp(name, hooks[i].name) == 0)
            return hooks[i].hook;
    return NULL;
}

struct native_window surface_window(const struct instance *instance, VkSurfaceKHR handle)
{
    struct native_window window = {SYSTEM_OTHER, NULL, 0};
    os_lock_take(&lock);
    for (const struct surface *surface = surfaces; surface; surface = surface->next)
        if (surface->instance == instance && surface->handle == handle)
            window = surface->window;
    os_lock_release(&lock);
    return window;
}

void surfaces_forget(const struct instance *instance)
{
    if (instance->active && instance->settings.overlay)
        forget(instance, NULL);
}
