#include "core/overlay/keyboard.h"

#include "core/base/array.h"

#include <linux/input-event-codes.h>
#include <string.h>

static const struct {
    uint32_t code, keysym;
    enum chord_modifier modifier;
} modifier_keys[] = {
    {KEY_LEFTSHIFT, 0xffe1, CHORD_SHIFT}, {KEY_RIGHTSHIFT, 0xffe2, CHORD_SHIFT},
    {KEY_LEFTCTRL, 0xffe3, CHORD_CTRL},   {KEY_RIGHTCTRL, 0xffe4, CHORD_CTRL},
    {KEY_LEFTALT, 0xffe9, CHORD_ALT},     {KEY_RIGHTALT, 0xffea, CHORD_ALT},
    {KEY_LEFTMETA, 0xffeb, CHORD_SUPER},  {KEY_RIGHTMETA, 0xffec, CHORD_SUPER},
};

enum key_action keyboard_follow(struct keyboard *keyboard, uint32_t keysym, bool is_press)
{
    uint32_t modifiers = 0;
    for (size_t i = 0; i < COUNT_OF(modifier_keys); i++) {
        if (modifier_keys[i].keysym == keysym) {
            keyboard->held_modifiers = (keyboard->held_modifiers & ~(1U << i)) | (uint32_t)is_press
                                                                                     << i;
            return KEY_ACTION_NONE;
        }
        if (keyboard->held_modifiers >> i & 1)
            modifiers |= modifier_keys[i].modifier;
    }
    bool was_held = keyboard->held_keysym == keysym;
    if (is_press || was_held)
        keyboard->held_keysym = is_press ? keysym : 0;
    for (enum key_action action = 0; keysym && is_press && !was_held && action < KEY_ACTION_NONE;
         action++)
        if (keyboard->chords[action].keysym == keysym &&
            keyboard->chords[action].modifiers == modifiers)
            return action;
    return KEY_ACTION_NONE;
}

void keyboard_release_all(struct keyboard *keyboard)
{
    keyboard->held_modifiers = keyboard->held_keysym = 0;
}

uint32_t keysym_of_linux_code(uint32_t code)
{
    /* Keys whose codes follow each other. */
    static const struct {
        uint32_t first;
        const char *characters;
    } rows[] = {{KEY_1, "1234567890"}, {KEY_Q, "qwertyuiop"}, {KEY_A, "asdfghjkl"},
                {KEY_Z, "zxcvbnm"},    {KEY_GRAVE, "`"},      {KEY_SPACE, " "}};
    /* Keys whose keysyms do so too. */
    static const struct {
        uint32_t first, last, keysym;
    } runs[] = {
        {KEY_F1, KEY_F10, 0xffbe},
        {KEY_F11, KEY_F12, 0xffc8},
        {KEY_F13, KEY_F24, 0xffca},
        {KEY_HOME, KEY_HOME, 0xff50},
        {KEY_END, KEY_END, 0xff57},
        {KEY_INSERT, KEY_INSERT, 0xff63},
        {KEY_DELETE, KEY_DELETE, 0xffff},
        {KEY_PAGEUP, KEY_PAGEUP, 0xff55},
        {KEY_PAGEDOWN, KEY_PAGEDOWN, 0xff56},
        {KEY_PAUSE, KEY_PAUSE, 0xff13},
        {KEY_SCROLLLOCK, KEY_SCROLLLOCK, 0xff14},
        {KEY_SYSRQ, KEY_SYSRQ, 0xff61},
        {KEY_TAB, KEY_TAB, 0xff09},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (code - rows[i].first < strlen(rows[i].characters))
            return (uint32_t)rows[i].characters[code - rows[i].first];
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (code >= runs[i].first && code <= runs[i].last)
            return runs[i].keysym + code - runs[i].first;
    for (size_t i = 0; i < COUNT_OF(modifier_keys); i++)
        if (modifier_keys[i].code == code)
            return modifier_keys[i].keysym;
    return 0;
}
