#include "core/format/name_forms.h"

#include "core/base/array.h"

#include <string.h>

#define DIGITS "0123456789"
#define FORMAT_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* Such as R8G8B8A8, which becomes RGBA8 as its channels are equally wide. Returns the end. */
static char *put_channels(char *out, const char *part, size_t length)
{
    size_t step = 1 + strspn(part + 1, DIGITS);
    bool is_even = step > 1 && length % step == 0;
    for (size_t i = step; is_even && i < length; i += step)
        is_even = strchr("RGBA", part[i]) && strncmp(part + i + 1, part + 1, step - 1) == 0;
    if (!is_even)
        return mempcpy(out, part, length);
    for (size_t i = 0; i < length; i += step)
        *out++ = part[i];
    return mempcpy(out, part + 1, step - 1);
}

static char *put_format(char *out, const char *format, const char *end)
{
    static const char *const endings[][2] = {
        {"_UNORM", ""},  {"_SFLOAT", "F"}, {"_UFLOAT", "UF"}, {"_S8_UINT", "S8"},
        {"_PACK32", ""}, {"_PACK16", ""},  {"_PACK8", ""},
    };
    format += strncmp(format, "X8_D24", strlen("X8_D24")) == 0 ? strlen("X8_") : 0;
    size_t length = strspn(format, "RGBADESX" DIGITS);
    out = put_channels(out, format, length);
    for (format += length; format < end;) {
        size_t i = 0;
        while (i < COUNT_OF(endings) && strncmp(format, endings[i][0], strlen(endings[i][0])) != 0)
            i++;
        out = i < COUNT_OF(endings) ? stpcpy(out, endings[i][1]) : mempcpy(out, format, 1);
        format += i < COUNT_OF(endings) ? strlen(endings[i][0]) : 1;
    }
    return out;
}

void name_shorten_formats(char *out, const char *name)
{
    if (strncmp(name, "pass ", strlen("pass ")) != 0 || strspn(name + 5, DIGITS) == 0) {
        stpcpy(out, name);
        return;
    }
    while (*name) {
        size_t length = strspn(name, FORMAT_LETTERS);
        bool is_format = *name >= 'A' && *name <= 'Z' && memchr(name, '_', length);
        length += length == 0;
        out = is_format ? put_format(out, name, name + length) : mempcpy(out, name, length);
        name += length;
    }
    *out = '\0';
}

void name_hide_numbers(char *out, const char *name)
{
    while (*name) {
        /* The layer folds 0x5d0a to #x#d#a. */
        bool is_hex = (*name == '0' || *name == '#') && name[1] == 'x';
        size_t digits =
            is_hex ? 2 + strspn(name + 2, DIGITS "abcdefABCDEF#") : strspn(name, DIGITS);
        *out++ = (char)(digits ? '#' : *name);
        name += digits ? digits : 1;
    }
    *out = '\0';
}
