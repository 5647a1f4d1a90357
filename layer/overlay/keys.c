#include "layer/overlay/listeners.h"

static _Atomic uint32_t view_presses;
static atomic_bool wants_mark;

const char *keys_watch(const struct native_window *window, const struct settings *settings)
{
    struct keyboard keyboard = {
        .chords = {
            [KEY_ACTION_VIEW] = settings->overlay_key, [KEY_ACTION_MARK] = settings->mark_key}};
    return window->system == SYSTEM_WAYLAND ? wayland_keys_watch(window->connection, keyboard)
                                            : x11_keys_watch(window, keyboard);
}

void keys_unwatch(const struct native_window *window, bool is_abandoned)
{
    if (window->system == SYSTEM_WAYLAND)
        wayland_keys_unwatch(is_abandoned);
    else
        x11_keys_unwatch(window);
}

bool keys_poll(const struct native_window *window)
{
    return window->system == SYSTEM_WAYLAND ? wayland_keys_poll() : x11_keys_work();
}

void keys_count(enum key_action action)
{
    if (action == KEY_ACTION_VIEW)
        view_presses++;
    else if (action == KEY_ACTION_MARK)
        wants_mark = true;
}

uint32_t keys_view_presses(void)
{
    return view_presses;
}

bool keys_take_mark(void)
{
    return wants_mark && atomic_exchange(&wants_mark, false);
}
