/* Each window system's part of keys.h, which has the contracts. */
#ifndef VKLAP_LAYER_OVERLAY_LISTENERS_H
#define VKLAP_LAYER_OVERLAY_LISTENERS_H

#include "layer/overlay/keys.h"

/* For a listener, once it knows that the program has the focus. */
void keys_count(enum key_action action);

const char *x11_keys_watch(const struct native_window *window, struct keyboard keyboard);
void x11_keys_unwatch(const struct native_window *window);
bool x11_keys_work(void);

const char *wayland_keys_watch(void *display, struct keyboard keyboard);
void wayland_keys_unwatch(bool is_abandoned);
bool wayland_keys_poll(void);

#endif
