/* Decimal numbers with a unit, such as "1.5 s", as whole numbers of the smallest unit. The
 * arithmetic is exact, and the point is a point in every locale. */
#ifndef VKLAP_CORE_BASE_QUANTITY_H
#define VKLAP_CORE_BASE_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

/* Two of them can be added in an int64_t. */
#define QUANTITY_MAX (INT64_MAX / 2)
#define QUANTITY_TEXT_BYTES 48

#define MILLISECOND_NS UINT64_C(1000000)
#define SECOND_NS UINT64_C(1000000000)

struct unit {
    const char *name; /* "" for a bare number; NULL ends a list */
    uint64_t size;
};

/* Rounds up, so that only zero reads as zero. Leaves `value` alone if the text is no such number,
 * or is past QUANTITY_MAX. */
bool quantity_parse(const char *text, const struct unit *units, uint64_t *value);

/* The same for digits alone. "1.000" is refused, since some write a thousand so. */
bool quantity_parse_whole(const char *text, uint64_t *value);

/* The shortest bare number that reads back as `value`. */
void quantity_format(uint64_t value, uint64_t unit_size, char text[QUANTITY_TEXT_BYTES]);

#endif
