#include "tests/counting/player/words.h"

#include "core/base/spelling.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>

struct words words_split(char *text)
{
    struct words words = {0};
    for (const char *word; (word = strsep(&text, " "));) {
        REQUIRE(words.count < MAX_WORDS);
        if (*word)
            words.at[words.count++] = word;
    }
    return words;
}

bool words_have(const struct words *words, const char *word)
{
    for (uint32_t i = 0; i < words->count; i++)
        if (strcmp(words->at[i], word) == 0)
            return true;
    return false;
}

const char *words_value(const struct words *words, const char *key)
{
    for (uint32_t i = 0; i < words->count; i++)
        if (spelling_after(words->at[i], key))
            return words->at[i] + strlen(key);
    return NULL;
}

uint32_t words_number(const struct words *words, const char *key, uint32_t fallback)
{
    const char *value = words_value(words, key);
    return value ? (uint32_t)strtoul(value, NULL, 0) : fallback;
}
