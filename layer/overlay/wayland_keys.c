/* Keys on Wayland. The layer asks the program's connection for keyboards of its own, on an event
 * queue of its own. A compositor sends keys to each keyboard of the client that has the focus. The
 * layer never reads the socket or waits for a reply: the program and the driver do the reading, and
 * each present handles what has come. */
#include "core/base/order.h"
#include "core/base/os/folder.h"
#include "core/base/os/process.h"
#include "core/base/os/thread.h"
#include "layer/overlay/listeners.h"

#include <string.h>

#define MAX_SEATS 4

/* From the core protocol. */
#define DISPLAY_GET_REGISTRY 1
#define REGISTRY_BIND 0
#define SEAT_GET_KEYBOARD 1
#define SEAT_RELEASE 3
#define SEAT_RELEASE_SINCE 5 /* which is the newest version that the listeners below know */
#define SEAT_HAS_KEYBOARD 2
#define KEYBOARD_RELEASE 0
#define KEYBOARD_RELEASE_SINCE 3

/* What is used of libwayland-client 1.11. Its objects are all `void *` here. */
#define WAYLAND_SYMBOLS(X)                                                                         \
    X(display_create_queue, void *(*)(void *))                                                     \
    X(display_dispatch_queue_pending, int (*)(void *, void *))                                     \
    X(event_queue_destroy, void (*)(void *))                                                       \
    X(proxy_create_wrapper, void *(*)(void *))                                                     \
    X(proxy_wrapper_destroy, void (*)(void *))                                                     \
    X(proxy_set_queue, void (*)(void *, void *))                                                   \
    X(proxy_marshal, void (*)(void *, uint32_t, ...))                                              \
    X(proxy_marshal_constructor_versioned,                                                         \
      void *(*)(void *, uint32_t, const void *, uint32_t, ...))                                    \
    X(proxy_add_listener, int (*)(void *, const PFN_vkVoidFunction *, void *))                     \
    X(proxy_destroy, void (*)(void *))                                                             \
    X(registry_interface, const void *)                                                            \
    X(seat_interface, const void *)                                                                \
    X(keyboard_interface, const void *)

struct seat {
    uint32_t name, version; /* 0 if the place is free */
    bool is_removed, has_keyboard;
    void *proxy, *keyboard_proxy;
    struct keyboard keyboard;
};

struct wayland {
    void *library;
#define X(name, type) __typeof__(type) name; /* NOLINT(bugprone-macro-parentheses) */
    WAYLAND_SYMBOLS(X)
#undef X
    void *display, *queue, *registry;
    uint32_t watchers;
    struct keyboard fresh_keyboard;
    struct seat seats[MAX_SEATS];
};

static struct os_lock lock = OS_LOCK_FREE; /* guards `wl` */
static struct wayland wl;
static atomic_bool has_keyboard;

/* NOLINTBEGIN(misc-unused-parameters): the protocol has them */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void on_keymap(struct seat *seat, void *proxy, uint32_t format, int fd, uint32_t bytes)
{
    os_file_close(fd);
}

static void on_enter(struct seat *seat, void *proxy, uint32_t serial, void *surface, void *keys)
{
}

static void on_leave(struct seat *seat, void *proxy, uint32_t serial, void *surface)
{
    keyboard_release_all(&seat->keyboard);
}

static void on_key(struct seat *seat, void *proxy, uint32_t serial, uint32_t time, uint32_t code,
                   uint32_t state)
{
    keys_count(keyboard_follow(&seat->keyboard, keysym_of_linux_code(code), state != 0));
}

static void on_modifiers(struct seat *seat, void *proxy, uint32_t serial, uint32_t held,
                         uint32_t latched, uint32_t locked, uint32_t group)
{
}

static void on_repeat_info(struct seat *seat, void *proxy, int32_t rate, int32_t delay)
{
}

static void on_capabilities(struct seat *seat, void *proxy, uint32_t capabilities)
{
    seat->has_keyboard = capabilities & SEAT_HAS_KEYBOARD;
}

static void on_name(struct seat *seat, void *proxy, const char *name)
{
}

static void on_global(void *data, void *registry, uint32_t name, const char *interface,
                      uint32_t version)
{
    struct seat *seat = wl.seats;
    while (seat < wl.seats + MAX_SEATS && seat->version)
        seat++;
    if (seat < wl.seats + MAX_SEATS && strcmp(interface, "wl_seat") == 0)
        *seat = (struct seat){.name = name, .version = LESSER(version, SEAT_RELEASE_SINCE)};
}

static void on_global_remove(void *data, void *registry, uint32_t name)
{
    for (struct seat *seat = wl.seats; seat < wl.seats + MAX_SEATS; seat++)
        if (seat->version && seat->name == name)
            seat->is_removed = true;
}
/* NOLINTEND(misc-unused-parameters) */

/* In the order of each interface's events. */
#define ON(event) (PFN_vkVoidFunction) on_##event
static const PFN_vkVoidFunction registry_listener[] = {ON(global), ON(global_remove)};
static const PFN_vkVoidFunction seat_listener[] = {ON(capabilities), ON(name)};
static const PFN_vkVoidFunction keyboard_listener[] = {ON(keymap), ON(enter),     ON(leave),
                                                       ON(key),    ON(modifiers), ON(repeat_info)};

static void drop_proxy(void **proxy, bool can_release, uint32_t release)
{
    if (*proxy && can_release)
        wl.proxy_marshal(*proxy, release);
    if (*proxy)
        wl.proxy_destroy(*proxy);
    *proxy = NULL;
}

/* Requests wait until all events are handled: to bind a seat that has gone would end the program's
 * connection. */
static void update_seat(struct seat *seat)
{
    if (seat->is_removed || !seat->has_keyboard)
        drop_proxy(&seat->keyboard_proxy, seat->version >= KEYBOARD_RELEASE_SINCE,
                   KEYBOARD_RELEASE);
    if (seat->is_removed) {
        drop_proxy(&seat->proxy, seat->version >= SEAT_RELEASE_SINCE, SEAT_RELEASE);
        *seat = (struct seat){0};
    } else if (seat->version && !seat->proxy) {
        seat->proxy = wl.proxy_marshal_constructor_versioned(
            wl.registry, REGISTRY_BIND, wl.seat_interface, seat->version, seat->name, "wl_seat",
            seat->version, NULL);
        if (seat->proxy)
            wl.proxy_add_listener(seat->proxy, seat_listener, seat);
    } else if (seat->has_keyboard && !seat->keyboard_proxy) {
        seat->keyboard = wl.fresh_keyboard;
        seat->keyboard_proxy = wl.proxy_marshal_constructor_versioned(
            seat->proxy, SEAT_GET_KEYBOARD, wl.keyboard_interface, seat->version, NULL);
        if (seat->keyboard_proxy)
            wl.proxy_add_listener(seat->keyboard_proxy, keyboard_listener, seat);
    }
}

static const char *open_registry(void *display)
{
    wl.library = os_library_hold_loaded("libwayland-client.so.0");
    bool has_all = true;
#define X(name, type)                                                                              \
    has_all &= (wl.name = (type)os_library_function(wl.library, "wl_" #name)) != NULL;
    WAYLAND_SYMBOLS(X)
#undef X
    if (!has_all)
        return "the program has not loaded libwayland-client";
    wl.display = display;
    wl.queue = wl.display_create_queue(display);
    /* Through a wrapper, so that no event of the registry's can reach the program's queue. */
    void *wrapper = wl.queue ? wl.proxy_create_wrapper(display) : NULL;
    if (wrapper) {
        wl.proxy_set_queue(wrapper, wl.queue);
        wl.registry = wl.proxy_marshal_constructor_versioned(wrapper, DISPLAY_GET_REGISTRY,
                                                             wl.registry_interface, 1, NULL);
        wl.proxy_wrapper_destroy(wrapper);
    }
    if (!wl.registry)
        return "there is no memory";
    wl.proxy_add_listener(wl.registry, registry_listener, NULL);
    return NULL;
}

static void close_registry(bool is_abandoned)
{
    if (!is_abandoned && wl.queue) {
        for (struct seat *seat = wl.seats; seat < wl.seats + MAX_SEATS; seat++) {
            seat->is_removed = true;
            update_seat(seat);
        }
        drop_proxy(&wl.registry, false, 0);
        wl.event_queue_destroy(wl.queue);
    }
    os_library_release(wl.library);
    wl = (struct wayland){0};
    has_keyboard = false;
}

const char *wayland_keys_watch(void *display, struct keyboard keyboard)
{
    const char *why_not = NULL;
    os_lock_take(&lock);
    if (wl.watchers == 0) {
        wl.fresh_keyboard = keyboard;
        if ((why_not = open_registry(display)))
            close_registry(false);
    } else if (wl.display != display) {
        why_not = "the window is on a second Wayland connection";
    }
    wl.watchers += !why_not;
    os_lock_release(&lock);
    return why_not;
}

void wayland_keys_unwatch(bool is_abandoned)
{
    os_lock_take(&lock);
    if (--wl.watchers == 0)
        close_registry(is_abandoned);
    os_lock_release(&lock);
}

bool wayland_keys_poll(void)
{
    if (!os_lock_try(&lock))
        return has_keyboard;
    if (wl.display_dispatch_queue_pending(wl.display, wl.queue) > 0) {
        bool has_any = false;
        for (struct seat *seat = wl.seats; seat < wl.seats + MAX_SEATS; seat++) {
            has_any |= seat->keyboard_proxy && seat->has_keyboard && !seat->is_removed;
            update_seat(seat);
        }
        has_keyboard = has_any;
    }
    os_lock_release(&lock);
    return has_keyboard;
}
