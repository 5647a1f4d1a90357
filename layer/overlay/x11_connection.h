/* The layer's own connection to an X server, through the libxcb that the program has loaded. One
 * thread uses it.
 *
 * It asks for XInput 2.1's raw key events, which every client that wants them gets, whoever has the
 * focus or a grab. The other ways fail: selecting keys on the program's window takes them from a
 * program that listens on its parent, and polling the keymap misses taps. */
#ifndef VKLAP_LAYER_OVERLAY_X11_CONNECTION_H
#define VKLAP_LAYER_OVERLAY_X11_CONNECTION_H

#include "layer/overlay/surfaces.h"

#define X11_NAME_BYTES 48

struct x11_connection;

/* Names for the server that the window is on, to be tried in order. One may be empty. */
struct x11_server {
    char names[2][X11_NAME_BYTES];
};

/* On the program's thread. False if that server is not on this machine. */
bool x11_find_server(const struct native_window *window, struct x11_server *server);

/* On failure it returns NULL, and says why. */
struct x11_connection *x11_connect(const struct x11_server *server, const char **why_not);
void x11_disconnect(struct x11_connection *connection);

enum x11_news {
    X11_NOTHING,
    X11_KEY_PRESS,
    X11_KEY_RELEASE,
    X11_ALL_KEYS_UP, /* be it with no release for some of them */
    X11_BROKEN,
};

/* Returns at once if there was an event, be it no key's. Else it waits up to that long for one. */
enum x11_news x11_next_key(struct x11_connection *connection, uint64_t longest_ns,
                           uint32_t *keysym);

/* Whether keys go to this window, or to another within the same top-level window. */
bool x11_has_focus(struct x11_connection *connection, uint32_t window);

#endif
