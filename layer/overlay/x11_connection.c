#include "layer/overlay/x11_connection.h"

#include "core/base/os/process.h"
#include "core/base/os/sockets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/xcbext.h>

#define XCB_LIBRARY "libxcb.so.1"
#define SOCKET_PREFIX "/tmp/.X11-unix/X"

/* clang-format off */
#define XCB_FUNCTIONS(X) \
    X(connect) X(disconnect) X(connection_has_error) X(get_file_descriptor) \
    X(get_setup) X(setup_roots_iterator) X(get_extension_data) X(send_request) \
    X(wait_for_reply) X(poll_for_event) X(get_keyboard_mapping) X(get_input_focus) \
    X(query_tree) X(query_pointer) X(query_keymap)
/* clang-format on */

/* From the XInput 2 protocol. Few programs load libxcb-xinput, and these two requests are short. */
#define XI_SELECT_EVENTS 46
#define XI_QUERY_VERSION 47
#define XI_RAW_KEY_PRESS 13
#define XI_RAW_KEY_RELEASE 14
#define XI_ALL_MASTER_DEVICES 1

struct xi_version_request {
    uint32_t header;
    uint16_t major, minor;
};

struct xi_select_request {
    uint32_t header, window;
    uint16_t mask_count, padding, device, mask_words;
    uint8_t mask[4];
};

struct xi_raw_event {
    uint8_t response_type, extension;
    uint16_t sequence;
    uint32_t length;
    uint16_t type, device;
    uint32_t time, keycode;
};

struct x11_connection {
    void *library;
#define X(name) __typeof__(xcb_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    XCB_FUNCTIONS(X)
#undef X
    xcb_connection_t *handle;
    uint8_t xinput_opcode;
    uint32_t keysyms[256]; /* by key code */
    bool may_hold_keys;
};

/* libxcb gives it a number for the whole process. */
static xcb_extension_t xinput = {"XInputExtension", 0};

bool x11_find_server(const struct native_window *window, struct x11_server *server)
{
    bool is_xlib = window->system == SYSTEM_XLIB;
    void *library = os_library_hold_loaded(is_xlib ? "libX11.so.6" : XCB_LIBRARY);
    int (*descriptor_of)(void *) = (int (*)(void *))os_library_function(
        library, is_xlib ? "XConnectionNumber" : "xcb_get_file_descriptor");
    char path[OS_SOCKET_PATH_BYTES];
    bool is_local = descriptor_of && os_socket_peer_path(descriptor_of(window->connection), path);
    os_library_release(library);

    /* The program need not have used DISPLAY, but in a sandbox the server may have another number
     * than its own. The prefix keeps libxcb from trying the network. */
    *server = (struct x11_server){0};
    const char *display = getenv("DISPLAY");
    if (is_local && strncmp(path, SOCKET_PREFIX, strlen(SOCKET_PREFIX)) == 0)
        snprintf(server->names[0], X11_NAME_BYTES, "unix/:%.16s", path + strlen(SOCKET_PREFIX));
    if (is_local && display && display[0] == ':')
        snprintf(server->names[1], X11_NAME_BYTES, "unix/%.16s", display);
    return is_local;
}

/* The caller frees it. NULL if the request failed, as when its window is gone. */
static void *reply_to(struct x11_connection *x, unsigned sequence)
{
    return x->wait_for_reply(x->handle, sequence, NULL);
}

static unsigned send_xinput(struct x11_connection *x, uint8_t opcode, void *request, size_t bytes)
{
    /* libxcb fills in the header, and uses the two parts before the one that it is given. */
    struct iovec parts[3] = {[2] = {request, bytes}};
    xcb_protocol_request_t kind = {1, &xinput, opcode, opcode == XI_SELECT_EVENTS};
    return x->send_request(x->handle, 0, &parts[2], &kind);
}

static void read_keysyms(struct x11_connection *x)
{
    const xcb_setup_t *setup = x->get_setup(x->handle);
    if (!setup)
        return;
    uint8_t first = setup->min_keycode, count = (uint8_t)(setup->max_keycode - first + 1);
    xcb_get_keyboard_mapping_reply_t *map =
        reply_to(x, x->get_keyboard_mapping(x->handle, first, count).sequence);
    for (uint32_t i = 0; map && i < count && i * map->keysyms_per_keycode < map->length; i++)
        x->keysyms[first + i] = ((const uint32_t *)(map + 1))[i * map->keysyms_per_keycode];
    free(map);
}

static bool select_raw_keys(struct x11_connection *x)
{
    const xcb_query_extension_reply_t *extension = x->get_extension_data(x->handle, &xinput);
    if (!extension || !extension->present)
        return false;
    x->xinput_opcode = extension->major_opcode;
    struct xi_version_request version = {.major = 2, .minor = 1};
    void *agreed = reply_to(x, send_xinput(x, XI_QUERY_VERSION, &version, sizeof version));
    if (!agreed)
        return false;
    free(agreed);
    struct xi_select_request select = {
        .window = x->setup_roots_iterator(x->get_setup(x->handle)).data->root,
        .mask_count = 1,
        .device = XI_ALL_MASTER_DEVICES,
        .mask_words = 1,
        .mask[1] = 1 << (XI_RAW_KEY_PRESS - 8) | 1 << (XI_RAW_KEY_RELEASE - 8),
    };
    send_xinput(x, XI_SELECT_EVENTS, &select, sizeof select);
    read_keysyms(x); /* whose reply shows that the server has taken the selection */
    return true;
}

static const char *open_connection(struct x11_connection *x, const struct x11_server *server)
{
    x->library = os_library_hold_loaded(XCB_LIBRARY);
    bool has_all = true;
#define X(name)                                                                                    \
    has_all &=                                                                                     \
        (x->name = (__typeof__(x->name))os_library_function(x->library, "xcb_" #name)) != NULL;
    XCB_FUNCTIONS(X)
#undef X
    if (!has_all)
        return "the program has not loaded libxcb";
    for (size_t i = 0; !x->handle && i < COUNT_OF(server->names); i++) {
        x->handle = server->names[i][0] ? x->connect(server->names[i], NULL) : NULL;
        if (x->handle && x->connection_has_error(x->handle)) {
            x->disconnect(x->handle);
            x->handle = NULL;
        }
    }
    if (!x->handle)
        return "the X server refused a second connection";
    return select_raw_keys(x) ? NULL : "the X server lacks XInput 2";
}

struct x11_connection *x11_connect(const struct x11_server *server, const char **why_not)
{
    struct x11_connection *x = calloc(1, sizeof *x);
    *why_not = x ? open_connection(x, server) : "there is no memory";
    if (x && *why_not)
        x11_disconnect(x);
    return *why_not ? NULL : x;
}

void x11_disconnect(struct x11_connection *connection)
{
    if (connection->handle)
        connection->disconnect(connection->handle);
    os_library_release(connection->library);
    free(connection);
}

static bool all_keys_are_up(struct x11_connection *x)
{
    xcb_query_keymap_reply_t *down = reply_to(x, x->query_keymap(x->handle).sequence);
    static const uint8_t none[sizeof down->keys];
    bool are_up = down && memcmp(down->keys, none, sizeof none) == 0;
    free(down);
    return are_up;
}

enum x11_news x11_next_key(struct x11_connection *connection, uint64_t longest_ns, uint32_t *keysym)
{
    struct xi_raw_event *event = (void *)connection->poll_for_event(connection->handle);
    if (!event) {
        if (connection->connection_has_error(connection->handle))
            return X11_BROKEN;
        /* Xwayland sends no raw release for a key that is down as the focus leaves, as Alt is in
         * Alt+Tab. So the server is asked, once it has been quiet. */
        if (os_socket_wait(connection->get_file_descriptor(connection->handle), longest_ns) ||
            !connection->may_hold_keys || !all_keys_are_up(connection))
            return X11_NOTHING;
        connection->may_hold_keys = false;
        return X11_ALL_KEYS_UP;
    }
    enum x11_news news = X11_NOTHING;
    if (event->response_type == XCB_MAPPING_NOTIFY) {
        read_keysyms(connection);
    } else if (event->response_type == XCB_GE_GENERIC &&
               event->extension == connection->xinput_opcode &&
               event->keycode < COUNT_OF(connection->keysyms)) {
        *keysym = connection->keysyms[event->keycode];
        news = event->type == XI_RAW_KEY_PRESS ? X11_KEY_PRESS : X11_KEY_RELEASE;
        connection->may_hold_keys = true;
    }
    free(event);
    return news;
}

/* The child of a root that holds the window. XCB_NONE for a root, or a window that is gone. */
static uint32_t top_level_of(struct x11_connection *x, uint32_t window)
{
    while (window != XCB_NONE) {
        xcb_query_tree_reply_t *tree = reply_to(x, x->query_tree(x->handle, window).sequence);
        uint32_t parent = tree ? tree->parent : XCB_NONE;
        bool is_top = tree && parent == tree->root;
        free(tree);
        if (is_top)
            break;
        window = parent;
    }
    return window;
}

bool x11_has_focus(struct x11_connection *connection, uint32_t window)
{
    struct x11_connection *x = connection;
    xcb_get_input_focus_reply_t *input = reply_to(x, x->get_input_focus(x->handle).sequence);
    uint32_t focus = input ? input->focus : XCB_NONE;
    free(input);
    uint32_t top = top_level_of(x, window);
    if (top == XCB_NONE || focus == XCB_NONE)
        return false;
    uint32_t focused = focus == XCB_INPUT_FOCUS_POINTER_ROOT ? XCB_NONE : top_level_of(x, focus);
    if (focused != XCB_NONE)
        return focused == top;

    /* With the focus on a root, as when there is no window manager, keys follow the pointer. */
    xcb_query_pointer_reply_t *pointer = reply_to(x, x->query_pointer(x->handle, top).sequence);
    uint32_t root = pointer ? pointer->root : XCB_NONE;
    free(pointer);
    pointer = root ? reply_to(x, x->query_pointer(x->handle, root).sequence) : NULL;
    bool is_under_pointer = pointer && pointer->child == top;
    free(pointer);
    return is_under_pointer;
}
