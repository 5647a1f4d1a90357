#include "core/base/spelling.h"

#include <string.h>

/* No valid word is longer, so the rest of a typed one cannot change which is nearest. */
#define COMPARED_BYTES 48

static int lowered(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static int folded(char c)
{
    return c == '-' ? '_' : lowered(c);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, COMPARED_BYTES), b_length = strnlen(b, COMPARED_BYTES);
    unsigned char edits[COMPARED_BYTES + 1][COMPARED_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = edits[i - 1][j - 1] + (size_t)(folded(a[i - 1]) != folded(b[j - 1]));
                best = smaller(best, smaller(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                folded(a[i - 2]) == folded(b[j - 1]))
                best = smaller(best, (size_t)edits[i - 2][j - 2] + 1);
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a_length][b_length];
}

void spelling_offer(struct spelling *spelling, const char *word)
{
    size_t edits = edit_distance(spelling->typed, word);
    /* A word cut short or run on, such as "trace_limit" or "output_dir", is a small slip. */
    if (strnlen(spelling->typed, 3) == 3 && strnlen(word, 3) == 3 &&
        (spelling_after(word, spelling->typed) || spelling_after(spelling->typed, word)))
        edits = smaller(edits, 2);
    if (!spelling->nearest || edits < spelling->edits) {
        spelling->nearest = word;
        spelling->edits = edits;
    }
}

bool spelling_is_close(const struct spelling *spelling)
{
    if (!spelling->nearest)
        return false;
    size_t typed_length = strlen(spelling->typed), length = strlen(spelling->nearest);
    return spelling->edits <= 1 + (typed_length > length ? typed_length : length) / 5;
}

const char *spelling_after(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++) {
        if (folded(*text) != folded(*prefix))
            return NULL;
    }
    return text;
}

bool spelling_equal(const char *a, const char *b)
{
    const char *rest = spelling_after(a, b);
    return rest && !*rest;
}

bool spelling_equal_but_case_up_to(const char *a, const char *b, char end)
{
    for (; lowered(*a) == lowered(*b); a++, b++) {
        if (!*a || *a == end)
            return true;
    }
    return false;
}

bool spelling_equal_but_case(const char *a, const char *b)
{
    return spelling_equal_but_case_up_to(a, b, '\0');
}
