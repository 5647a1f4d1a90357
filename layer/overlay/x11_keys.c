/* Keys on X11. One thread has the layer's connection, for as long as any window is watched. Like
 * the writer's it has a descriptor table of its own, so the program may close any descriptor. */
#include "core/base/os/clock.h"
#include "core/base/os/folder.h"
#include "core/base/os/process.h"
#include "core/base/os/thread.h"
#include "layer/overlay/listeners.h"
#include "layer/overlay/x11_connection.h"

#include <string.h>

#define MAX_WINDOWS 64
#define CONNECT_WAIT_NS SECOND_NS
#define IDLE_CHECK_NS (SECOND_NS / 2)

/* The lock is never held across a request to the server. */
static struct {
    struct os_lock lock;
    uint32_t windows[MAX_WINDOWS]; /* once for each swapchain; 0 for a free place */
    uint32_t process_id;           /* 0 unless the thread runs; a forked child has none */
    struct x11_server server;
    struct keyboard keyboard;
    const char *why_not;
    struct os_condition answered;
    atomic_bool is_listening;
} shared = {.lock = OS_LOCK_FREE, .answered = OS_CONDITION_UNUSED};

static uint32_t *place_of(uint32_t window)
{
    for (size_t i = 0; i < MAX_WINDOWS; i++)
        if (shared.windows[i] == window)
            return &shared.windows[i];
    return NULL;
}

static bool program_has_focus(struct x11_connection *connection)
{
    uint32_t windows[MAX_WINDOWS];
    os_lock_take(&shared.lock);
    memcpy(windows, shared.windows, sizeof windows);
    os_lock_release(&shared.lock);
    for (size_t i = 0; i < MAX_WINDOWS; i++)
        if (windows[i] && x11_has_focus(connection, windows[i]))
            return true;
    return false;
}

/* Tells the others whether the thread goes on, and returns that. */
static bool go_on(const char *why_not)
{
    os_lock_take(&shared.lock);
    bool has_windows = false;
    for (size_t i = 0; i < MAX_WINDOWS; i++)
        has_windows |= shared.windows[i] != 0;
    bool goes_on = has_windows && !why_not;
    shared.is_listening = goes_on;
    shared.why_not = why_not;
    if (!goes_on)
        shared.process_id = 0;
    os_condition_wake_all(&shared.answered);
    os_lock_release(&shared.lock);
    return goes_on;
}

static void *listen_for_keys(void *unused)
{
    os_thread_set_name("vklap-keys");
    struct keyboard keyboard = shared.keyboard;
    const char *why_not = "they need Linux 5.9 or later";
    struct x11_connection *connection =
        os_take_own_descriptor_table() ? x11_connect(&shared.server, &why_not) : NULL;
    while (go_on(why_not)) {
        uint32_t keysym = 0;
        enum x11_news news = x11_next_key(connection, IDLE_CHECK_NS, &keysym);
        if (news == X11_BROKEN) {
            why_not = "the X server has gone";
        } else if (news == X11_ALL_KEYS_UP) {
            keyboard_release_all(&keyboard);
        } else if (news != X11_NOTHING) {
            enum key_action action = keyboard_follow(&keyboard, keysym, news == X11_KEY_PRESS);
            if (action != KEY_ACTION_NONE && program_has_focus(connection))
                keys_count(action);
        }
    }
    if (connection)
        x11_disconnect(connection);
    return unused;
}

/* It waits for the connection, because making one reads the environment, which the program may
 * change once this call has returned. */
static const char *start_locked(const struct x11_server *server, struct keyboard keyboard)
{
    struct os_thread thread;
    shared.server = *server;
    shared.keyboard = keyboard;
    shared.why_not = NULL;
    shared.is_listening = false;
    if (!os_thread_start(&thread, listen_for_keys, NULL))
        return "the layer could not start a thread";
    os_thread_detach(&thread);
    shared.process_id = os_process_id();
    uint64_t until_ns = monotonic_ns() + CONNECT_WAIT_NS;
    while (shared.process_id && !shared.is_listening &&
           os_condition_wait_until(&shared.answered, &shared.lock, until_ns))
        ;
    return shared.why_not;
}

const char *x11_keys_watch(const struct native_window *window, struct keyboard keyboard)
{
    struct x11_server server;
    if (!x11_find_server(window, &server))
        return "the X server is not on this machine";
    const char *why_not = "there are too many windows";
    os_lock_take(&shared.lock);
    uint32_t *place = place_of(0);
    if (place) {
        *place = window->x11_id;
        if (shared.process_id != os_process_id())
            why_not = start_locked(&server, keyboard);
        else
            why_not = strcmp(server.names[0], shared.server.names[0]) != 0
                          ? "the window is on a second X server"
                          : NULL;
        if (why_not)
            *place = 0;
    }
    os_lock_release(&shared.lock);
    return why_not;
}

void x11_keys_unwatch(const struct native_window *window)
{
    os_lock_take(&shared.lock);
    uint32_t *place = place_of(window->x11_id);
    if (place)
        *place = 0;
    os_lock_release(&shared.lock);
}

bool x11_keys_work(void)
{
    return shared.is_listening;
}
