#include "core/base/utf8.h"

#include <stdbool.h>
#include <string.h>

size_t utf8_character_bytes(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned char lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || size > length)
        return 0;

    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned char low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned char high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < low || bytes[1] > high)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return size;
}

size_t utf8_repair(char *out, const char *text, size_t length)
{
    char *next = out;
    for (size_t at = 0; at < length;) {
        if ((unsigned char)text[at] < 0x80) {
            *next++ = text[at++];
            continue;
        }
        size_t size = utf8_character_bytes(text + at, length - at);
        next = size ? mempcpy(next, text + at, size) : mempcpy(next, UTF8_REPLACEMENT, 3);
        at += size ? size : 1;
    }
    *next = '\0';
    return (size_t)(next - out);
}

void utf8_mask_controls(char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t at = 0; at < length;) {
        size_t size = utf8_character_bytes(text + at, length - at);
        bool is_control = bytes[at] < 0x20 || bytes[at] == 0x7f ||
                          (size == 2 && bytes[at] == 0xc2 && bytes[at + 1] < 0xa0);
        size_t step = size ? size : 1;
        if (size == 0 || is_control)
            memset(text + at, '?', step);
        at += step;
    }
}
