#include "cli/model/capture/throttles.h"

#include "cli/support/blank.h"
#include "core/base/array.h"

#include <string.h>
#include <strings.h>

#define NO_THROTTLE "none"

/* By the number of the bit. */
static const char *const names[] = {"power", "current", "heat", "other"};

const char *throttles_format(char text[THROTTLES_TEXT_BYTES], uint64_t throttles)
{
    if (or_zero(throttles) == 0)
        return known(throttles) ? NO_THROTTLE : "";
    char *end = text;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (throttles >> i & 1)
            end = stpcpy(stpcpy(end, end > text ? " " : ""), names[i]);
    return text;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

uint64_t throttles_parse(const char *text)
{
    uint64_t throttles = BLANK;
    while (*(text += strspn(text, " "))) {
        size_t length = strcspn(text, " ");
        uint64_t throttle = is_word(text, length, NO_THROTTLE) ? 0 : THROTTLE_OTHER;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (is_word(text, length, names[i]))
                throttle = UINT64_C(1) << i;
        throttles = or_zero(throttles) | throttle;
        text += length;
    }
    return throttles;
}
