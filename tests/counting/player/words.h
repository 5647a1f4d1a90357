/* One argument of the command line, split at its spaces. */
#ifndef VKLAP_TESTS_COUNTING_PLAYER_WORDS_H
#define VKLAP_TESTS_COUNTING_PLAYER_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#define MAX_WORDS 32

struct words {
    const char *at[MAX_WORDS];
    uint32_t count;
};

/* Cuts the text up in place, and points into it. */
struct words words_split(char *text);

bool words_have(const struct words *words, const char *word);

/* What follows `key`, such as "flags=", in the first word that starts with it; or NULL. */
const char *words_value(const struct words *words, const char *key);
uint32_t words_number(const struct words *words, const char *key, uint32_t fallback);

#endif
