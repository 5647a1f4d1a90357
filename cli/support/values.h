/* Setters for the common kinds of option. */
#ifndef VKLAP_CLI_SUPPORT_VALUES_H
#define VKLAP_CLI_SUPPORT_VALUES_H

#include "cli/support/syntax.h"
#include "core/base/spelling.h"

option_setter option_set_flag;  /* a bool. In a file it has a value, such as "off" */
option_setter option_set_text;  /* a const char *, which borrows the value */
option_setter option_set_word;  /* an int or an enum: the word's index */
option_setter option_set_whole; /* a uint64_t from `least` to `most` */

/* "a, b or c", which the caller frees. */
char *option_words_text(const struct command_option *option);

/* Takes over a message, and adds "did you mean" to it if the nearest word is close. */
char *with_suggestion(char *problem, const struct spelling *spelling);

/* Sets the option in `target`. Returns NULL, or "NAME: the mistake", which the caller frees. */
char *option_apply(const struct command_option *option, const char *value, void *target);

/* Finds `text` among `words`, which end with NULL. Returns as a setter does. */
char *choose_word(const char *text, const char *const *words, int *chosen);

#endif
