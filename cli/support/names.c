/* Open addressing, in 16 bytes a slot. uthash takes 80 for an entry, and a comparison has several
 * maps of up to half a million names. */
#include "cli/support/names.h"

#include "cli/support/memory.h"
#include "core/base/decimal.h"
#include "core/base/hash.h"

#include <string.h>

#define FIRST_SLOTS 8

struct slot {
    char *key; /* NULL in a free slot */
    uint32_t hash;
    unsigned index : 31;
    unsigned owns_key : 1;
};

struct names {
    size_t count, slot_count; /* the second is a power of two */
    struct slot slots[];
};

static uint32_t hash_of(const char *key)
{
    return (uint32_t)hash_bytes(key, strlen(key), 0);
}

/* Where the key is, or else the free slot where it would go. */
static size_t place_of(const struct names *names, const char *key, uint32_t hash)
{
    for (size_t place = hash;; place++) {
        place &= names->slot_count - 1;
        const struct slot *slot = &names->slots[place];
        if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
            return place;
    }
}

/* Takes over the old map. */
static struct names *grown(struct names *old)
{
    size_t slot_count = old ? 2 * old->slot_count : FIRST_SLOTS;
    struct names *names = must_calloc(1, sizeof *names + slot_count * sizeof(struct slot));
    names->count = old ? old->count : 0;
    names->slot_count = slot_count;
    for (size_t i = 0; old && i < old->slot_count; i++)
        if (old->slots[i].key)
            names->slots[place_of(names, old->slots[i].key, old->slots[i].hash)] = old->slots[i];
    free(old);
    return names;
}

static const struct slot *find_or_add(struct names **names, const char *key, size_t index,
                                      bool copies_key)
{
    if (!*names || (*names)->count > (*names)->slot_count / 5 * 4)
        *names = grown(*names);
    uint32_t hash = hash_of(key);
    struct slot *slot = &(*names)->slots[place_of(*names, key, hash)];
    if (slot->key)
        return slot;
    if (index > INT32_MAX)
        out_of_memory();
    *slot = (struct slot){copies_key ? must_strdup(key) : (char *)key, hash, index, copies_key};
    (*names)->count++;
    return slot;
}

size_t names_find(const struct names *names, const char *key)
{
    const struct slot *slot = names ? &names->slots[place_of(names, key, hash_of(key))] : NULL;
    return slot && slot->key ? slot->index : NOT_NAMED;
}

size_t names_add(struct names **names, const char *key, size_t index)
{
    return find_or_add(names, key, index, true)->index;
}

size_t names_add_borrowed(struct names **names, const char *key, size_t index)
{
    return find_or_add(names, key, index, false)->index;
}

size_t names_add_number(struct names **names, uint64_t number, size_t index)
{
    char key[DECIMAL_MAX_DIGITS + 1];
    *format_decimal(key, number) = '\0';
    return names_add(names, key, index);
}

const char *names_keep(struct names **names, const char *text)
{
    return find_or_add(names, text, 0, true)->key;
}

void names_free(struct names **names)
{
    for (size_t i = 0; *names && i < (*names)->slot_count; i++)
        if ((*names)->slots[i].owns_key)
            free((*names)->slots[i].key);
    free(*names);
    *names = NULL;
}
