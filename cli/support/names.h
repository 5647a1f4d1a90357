/* A map from text to an index. NULL is an empty one. */
#ifndef VKLAP_CLI_SUPPORT_NAMES_H
#define VKLAP_CLI_SUPPORT_NAMES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define NOT_NAMED SIZE_MAX

struct names;

size_t names_find(const struct names *names, const char *key);

static inline bool names_have(const struct names *names, const char *key)
{
    return names_find(names, key) != NOT_NAMED;
}

/* Returns the key's index, which is `index` unless it had one already. It copies the key. */
size_t names_add(struct names **names, const char *key, size_t index);

/* The same for a key that stays as it is for as long as the map is searched. */
size_t names_add_borrowed(struct names **names, const char *key, size_t index);

/* The same for a number, such as a hash. */
size_t names_add_number(struct names **names, uint64_t number, size_t index);

/* The map's one copy of the text, which lasts as long as the map. */
const char *names_keep(struct names **names, const char *text);

void names_free(struct names **names);

#endif
