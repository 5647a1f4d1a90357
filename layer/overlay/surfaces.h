/* The native window behind each surface, which is where keys come from. With the overlay off these
 * functions are not hooked. Any thread may call them. */
#ifndef VKLAP_LAYER_OVERLAY_SURFACES_H
#define VKLAP_LAYER_OVERLAY_SURFACES_H

#include "layer/device/instance.h"

enum window_system {
    SYSTEM_OTHER, /* which gives no keys */
    SYSTEM_XCB,
    SYSTEM_XLIB,
    SYSTEM_WAYLAND,
};

struct native_window {
    enum window_system system;
    void *connection; /* the program's xcb_connection_t, Display or wl_display */
    uint32_t x11_id;
};

/* The hook for an instance function, or NULL. */
PFN_vkVoidFunction surfaces_hook(const char *name);

struct native_window surface_window(const struct instance *instance, VkSurfaceKHR handle);

/* For those that the program leaves behind. */
void surfaces_forget(const struct instance *instance);

#endif
