/* The whole terminal, for as long as vklap top runs. It is given back at the end, at a signal that
 * ends the command, and while the command is suspended. */
#ifndef VKLAP_CLI_COMMANDS_TOP_SCREEN_H
#define VKLAP_CLI_COMMANDS_TOP_SCREEN_H

#include <stdbool.h>
#include <stddef.h>

/* Besides plain characters. */
enum key {
    KEY_NONE = 0x100, /* the time is up, or the screen must be drawn again */
    KEY_QUIT,
    KEY_ESCAPE,
    KEY_UP,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
};

/* False if stdin and stdout are not a terminal that can be drawn on. */
bool screen_open(void);

/* If a signal asked for the end, this raises it again. */
void screen_close(void);

void screen_size(size_t *width, size_t *height);

/* Moves to a line, from 0, and wipes it. Text that follows may be highlighted up to the
 * next call. */
void screen_begin_line(size_t line, bool highlighted);

/* Shows what was drawn, and waits. */
int screen_wait_for_key(int timeout_ms);

#endif
