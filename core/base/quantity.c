#include "core/base/quantity.h"

#include "core/base/csv_writer.h"
#include "core/base/spelling.h"

#include <string.h>

#define DIGITS "0123456789"

/* 0.DIGITS of a unit, rounded up. From the last digit, so that nothing can overflow. */
static uint64_t fraction_of(uint64_t unit_size, const char *digits, size_t count)
{
    uint64_t part = 0;
    while (count-- > 0)
        part = (part + (uint64_t)(digits[count] - '0') * unit_size + 9) / 10;
    return part;
}

bool quantity_parse(const char *text, const struct unit *units, uint64_t *value)
{
    size_t whole_digits = strspn(text, DIGITS);
    const char *fraction = text + whole_digits + (text[whole_digits] == '.');
    size_t fraction_digits = strspn(fraction, DIGITS);
    const char *name = fraction + fraction_digits + strspn(fraction + fraction_digits, " \t");
    while (units->name && !spelling_equal(units->name, name))
        units++;
    if (!units->name || whole_digits + fraction_digits == 0)
        return false;

    uint64_t total = 0;
    for (size_t i = 0; i < whole_digits; i++) {
        if (total > QUANTITY_MAX / 10)
            return false;
        total = total * 10 + (uint64_t)(text[i] - '0') * units->size;
    }
    total += fraction_of(units->size, fraction, fraction_digits);
    if (total > QUANTITY_MAX)
        return false;
    *value = total;
    return true;
}

bool quantity_parse_whole(const char *text, uint64_t *value)
{
    return !strchr(text, '.') && quantity_parse(text, (const struct unit[]){{"", 1}, {0}}, value);
}

void quantity_format(uint64_t value, uint64_t unit_size, char text[QUANTITY_TEXT_BYTES])
{
    char *end = format_decimal(text, value / unit_size);
    uint64_t part = value % unit_size;
    if (part > 0)
        *end++ = '.';
    const char *digits = end;
    for (uint64_t rest = part; fraction_of(unit_size, digits, (size_t)(end - digits)) != part;) {
        *end++ = (char)('0' + rest * 10 / unit_size);
        rest = rest * 10 % unit_size;
    }
    *end = '\0';
}
