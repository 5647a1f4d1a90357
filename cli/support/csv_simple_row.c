#include "cli/support/csv_simple_row.h"

#include <endian.h>
#include <string.h>

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* The value of eight digits, one in each byte, the first in the lowest. Each step joins every pair
 * of groups at once. */
static uint64_t join_digits(uint64_t digits)
{
    uint64_t twos = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t fours = (twos * 100 + (twos >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (fours * 10000 + (fours >> 32)) & UINT32_MAX;
}

/* Reads up to eight digits, of which there is at least one. Returns how many. */
static inline unsigned read_digits(const char *text, uint64_t *value)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word = le64toh(word) ^ EACH_BYTE('0');
    /* The top bit of a byte above 9 is set, or gets set by the sum. */
    uint64_t others = (word | (word + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    *value = join_digits(word << (64 - 8 * count));
    return count;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Reads from 1 to 16 digits, and returns their end. */
static char *read_number(char *text, uint64_t *number)
{
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    if (!is_digit(text[1])) {
        *number = (uint64_t)(*text - '0');
        return text + 1;
    }
    unsigned count = read_digits(text, number);
    text += count;
    if (count == 8 && is_digit(*text)) {
        uint64_t low;
        count = read_digits(text, &low);
        *number = *number * powers[count] + low;
        text += count;
    }
    return text;
}

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t';
}

/* Returns what follows the cell, or NULL. */
static char *read_text(char *text, char separator, struct csv_cell *cell)
{
    bool is_quoted = *text == '"';
    text += is_quoted;
    const char stops[] = {separator, '"', '\r', '\n', '\0'};
    char *end = text + strcspn(text, is_quoted ? stops + 1 : stops);
    *cell = (struct csv_cell){text, end, end == text ? BLANK : CSV_UNREAD};
    if (is_quoted)
        return *end == '"' ? end + 1 : NULL;
    return end > text && (is_space(*text) || is_space(end[-1])) ? NULL : end;
}

char *csv_split_simple_row(char *text, char separator, csv_cell_list *cells)
{
    struct csv_cell *cell = cells->items;
    for (size_t room = cells->capacity; room > 0; room--, cell++, text++) {
        if (*text == separator) {
            *cell = (struct csv_cell){text, text, BLANK};
            continue;
        }
        char *start = text;
        uint64_t number = BLANK;
        if (is_digit(*text))
            text = read_number(text, &number);
        *cell = (struct csv_cell){start, text, number};
        if (*text == separator)
            continue;
        if (!is_line_end(*text) && !(text = read_text(start, separator, cell)))
            return NULL;
        if (*text == separator)
            continue;

        /* A CR at the very end may be half of a CRLF. */
        if (!is_line_end(*text) || (text[0] == '\r' && !text[1]))
            return NULL;
        cells->count = (size_t)(cell + 1 - cells->items);
        return text + (text[0] == '\r' && text[1] == '\n' ? 2 : 1);
    }
    return NULL;
}
