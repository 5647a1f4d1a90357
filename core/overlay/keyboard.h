/* Follows one keyboard's presses and releases, and spots the overlay's keys among them. The caller
 * serialises its use. */
#ifndef VKLAP_CORE_OVERLAY_KEYBOARD_H
#define VKLAP_CORE_OVERLAY_KEYBOARD_H

#include "core/settings/key_chord.h"

enum key_action {
    KEY_ACTION_VIEW,
    KEY_ACTION_MARK,
    KEY_ACTION_NONE, /* also the number of the others */
};

/* But for its chords, it starts as zeros. */
struct keyboard {
    struct key_chord chords[KEY_ACTION_NONE];
    uint32_t held_modifiers; /* a bit for each such key */
    uint32_t held_keysym;    /* the last that was pressed, so that its repeats do nothing */
};

enum key_action keyboard_follow(struct keyboard *keyboard, uint32_t keysym, bool is_press);

/* For when releases may have been missed. */
void keyboard_release_all(struct keyboard *keyboard);

/* The keysym of a Linux key code on a US keyboard, for the keys that a chord may have; else 0. */
uint32_t keysym_of_linux_code(uint32_t code);

#endif
