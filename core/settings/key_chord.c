#include "core/settings/key_chord.h"

#include "core/base/array.h"
#include "core/base/quantity.h"
#include "core/base/spelling.h"

#include <stdio.h>
#include <string.h>

#define KEYSYM_F1 0xffbe
#define FUNCTION_KEYS 24

/* In the order of their bits. */
static const char *const modifier_names[] = {"ctrl", "alt", "shift", "super"};

static const struct {
    const char *name;
    uint32_t keysym;
} named_keys[] = {
    {"home", 0xff50},    {"end", 0xff57},       {"insert", 0xff63}, {"delete", 0xffff},
    {"page_up", 0xff55}, {"page_down", 0xff56}, {"pause", 0xff13},  {"scroll_lock", 0xff14},
    {"print", 0xff61},   {"tab", 0xff09},       {"space", ' '},     {"grave", '`'},
};

/* 0 if there is no such key. A small letter or a digit is its own keysym. */
static uint32_t keysym_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (spelling_equal(name, named_keys[i].name))
            return named_keys[i].keysym;
    int first = *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name;
    if (((first >= 'a' && first <= 'z') || (first >= '0' && first <= '9')) && !name[1])
        return (uint32_t)first;
    uint64_t number = 0;
    if (first == 'f' && quantity_parse_whole(name + 1, &number) && number - 1 < FUNCTION_KEYS)
        return KEYSYM_F1 + (uint32_t)number - 1;
    return 0;
}

/* Returns what follows it and its plus, or NULL if the text starts with no modifier. */
static const char *take_modifier(const char *text, uint32_t *modifiers)
{
    for (size_t i = 0; i < COUNT_OF(modifier_names); i++) {
        const char *rest = spelling_after(text, modifier_names[i]);
        rest = rest ? rest + strspn(rest, " ") : "";
        if (*rest == '+') {
            *modifiers |= 1u << i;
            return rest + 1 + strspn(rest + 1, " ");
        }
    }
    return NULL;
}

bool key_chord_parse(const char *text, struct key_chord *chord)
{
    struct key_chord parsed = {0};
    const char *name = text;
    for (const char *rest; (rest = take_modifier(name, &parsed.modifiers));)
        name = rest;
    parsed.keysym = keysym_of(name);
    if (!parsed.keysym && !spelling_equal(text, "none"))
        return false;
    *chord = parsed;
    return true;
}

void key_chord_format(struct key_chord chord, char text[KEY_CHORD_TEXT_BYTES])
{
    char *end = text;
    for (size_t i = 0; i < COUNT_OF(modifier_names); i++)
        if (chord.modifiers >> i & 1)
            end = stpcpy(stpcpy(end, modifier_names[i]), "+");
    size_t room = KEY_CHORD_TEXT_BYTES - (size_t)(end - text);
    if (chord.keysym - KEYSYM_F1 < FUNCTION_KEYS)
        snprintf(end, room, "f%u", chord.keysym - KEYSYM_F1 + 1);
    else if (chord.keysym)
        snprintf(end, room, "%c", (char)chord.keysym);
    else
        snprintf(end, room, "none");
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (named_keys[i].keysym == chord.keysym)
            snprintf(end, room, "%s", named_keys[i].name);
}
