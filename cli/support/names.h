/* A map from text to an index. NULL is an empty one. It copies its keys. */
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

/* Returns the key's index, which is `index` unless it had one already. */
size_t names_add(struct names **names, const char *key, size_t index);

void names_free(struct names **names);

#endif
