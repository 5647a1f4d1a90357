/* A key with the modifiers that are held with it, such as "ctrl+f7". Any thread may call these. */
#ifndef VKLAP_CORE_SETTINGS_KEY_CHORD_H
#define VKLAP_CORE_SETTINGS_KEY_CHORD_H

#include <stdbool.h>
#include <stdint.h>

#define KEY_CHORD_TEXT_BYTES 48

/* Bits. Each stands for the key on either side of the keyboard. */
enum chord_modifier {
    CHORD_CTRL = 1,
    CHORD_ALT = 2,
    CHORD_SHIFT = 4,
    CHORD_SUPER = 8,
};

struct key_chord {
    uint32_t keysym; /* as X11 and xkbcommon number them, with no shift; 0 for none */
    uint32_t modifiers;
};

/* Changes nothing if the text is bad. */
bool key_chord_parse(const char *text, struct key_chord *chord);

void key_chord_format(struct key_chord chord, char text[KEY_CHORD_TEXT_BYTES]);

#endif
