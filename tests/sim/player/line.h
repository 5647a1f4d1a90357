/* One line of a script: a verb, its arguments, then options such as `once` and `views=3`. */
#ifndef VKLAP_TESTS_SIM_PLAYER_LINE_H
#define VKLAP_TESTS_SIM_PLAYER_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LINE_MAX_WORDS 96

struct line {
    char *words[LINE_MAX_WORDS];
    size_t count;
};

/* Cuts up `text`, which the result points into. */
struct line line_split(char *text, const char *separators);

/* From 0, after the verb. The program fails if it is missing. */
const char *line_argument(const struct line *line, size_t index);
uint64_t line_number(const struct line *line, size_t index);

bool line_has(const struct line *line, const char *word);
const char *line_option(const struct line *line, const char *key, const char *fallback);
uint32_t line_option_number(const struct line *line, const char *key, uint32_t fallback);

/* An option's items, which are separated by commas. */
struct list {
    char text[1024];
    struct line items;
};

void line_list(const struct line *line, const char *key, const char *fallback, struct list *list);

#endif
