/* Growing arrays that report a shortage and do not abort. */
#ifndef VKLAP_CORE_BASE_ARRAY_H
#define VKLAP_CORE_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* All zeros is an empty array. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `extra` more items. On failure the array is as it was. */
#define ARRAY_RESERVE(array, extra)                                                                \
    ((array).capacity - (array).count >= (extra) ||                                                \
     array_grow(&(array).items, &(array).capacity, (array).count + (extra),                        \
                sizeof *(array).items))

/* Appends the value. False if there was no memory for it. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Sets the capacity, which must be above 0 and at least the count. On failure the array is as it
 * was. */
#define ARRAY_FIT(array, wanted)                                                                   \
    array_fit(&(array).items, &(array).capacity, wanted, sizeof *(array).items)

#define ARRAY_FREE(array)                                                                          \
    (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_bytes);
bool array_fit(void *items_pointer, size_t *capacity, size_t wanted, size_t item_bytes);

#endif
