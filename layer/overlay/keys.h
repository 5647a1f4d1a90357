/* The overlay's keys. The layer only listens: the program still gets every key. There is one user,
 * so presses are counted for the whole process, and all windows show the same view. Any thread may
 * call these functions. */
#ifndef VKLAP_LAYER_OVERLAY_KEYS_H
#define VKLAP_LAYER_OVERLAY_KEYS_H

#include "core/overlay/keyboard.h"
#include "layer/overlay/surfaces.h"

/* Listens for as long as some swapchain's window is watched. Returns NULL, or else why it cannot;
 * the window is then not watched. */
const char *keys_watch(const struct native_window *window, const struct settings *settings);

/* For a watched window. A program that has left its swapchain behind may have closed its
 * connection, so `is_abandoned` leaves that alone. */
void keys_unwatch(const struct native_window *window, bool is_abandoned);

/* At each present to a watched window. It never waits. Returns whether keys work by now. */
bool keys_poll(const struct native_window *window);

/* How often the view's key has been pressed. */
uint32_t keys_view_presses(void);

/* Whether the mark's key has been pressed since this last said so. */
bool keys_take_mark(void);

#endif
