/* Finds the valid word that a mistyped one was meant to be. Ignores ASCII case, and takes '-' for
 * '_', whatever the locale. */
#ifndef VKLAP_CORE_BASE_SPELLING_H
#define VKLAP_CORE_BASE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* Set `typed`, leave the rest zero, and offer each valid word. It borrows the strings. */
struct spelling {
    const char *typed;
    const char *nearest; /* NULL until a word is offered; the first of equally near ones */
    size_t edits;        /* insertions, deletions, replacements and swaps from one to the other */
};

void spelling_offer(struct spelling *spelling, const char *word);

/* Whether the nearest word is near enough to be a slip, and not another word altogether. */
bool spelling_is_close(const struct spelling *spelling);

/* What follows `prefix` in `text`, or NULL if the text does not start with it. */
const char *spelling_after(const char *text, const char *prefix);

bool spelling_equal(const char *a, const char *b);

/* For names that are not ours, in which '-' and '_' differ. */
bool spelling_equal_but_case(const char *a, const char *b);
bool spelling_equal_but_case_up_to(const char *a, const char *b, char end);

#endif
