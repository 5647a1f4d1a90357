/* What a command takes, stated once. Its parser, its --help, its man page and the shells'
 * completions are all made from this. cli/commands/list/list.c is a small example. */
#ifndef VKLAP_CLI_SUPPORT_SYNTAX_H
#define VKLAP_CLI_SUPPORT_SYNTAX_H

#include "core/base/array.h"

#include <stdint.h>

#define SYNTAX_MAX_OPTIONS 96

/* What a shell offers for a value or an operand, beside its words. */
enum completion {
    COMPLETE_NOTHING,
    COMPLETE_FILES,
    COMPLETE_FOLDERS,
    COMPLETE_COMMANDS, /* of vklap */
    COMPLETE_PROGRAM,  /* and its arguments, so options end at the first operand */
};

/* A NULL name ends a list. */
struct term {
    const char *name, *text;
};

/* One option as it was given. */
struct option_use {
    const struct command_option *option;
    const char *value; /* NULL if it has none */
    void *field;       /* the option's `offset` into what the command is filling */
};

/* Returns NULL, or what is wrong with the value, which the caller frees. */
typedef char *option_setter(const struct option_use *use);

struct command_option {
    const char *name;  /* NULL ends a list */
    const char *value; /* as help shows it: "REGEX". NULL for a flag */
    const char *text;
    option_setter *set;
    size_t offset;
    const char *heading; /* of a new group in the help, which this option begins */
    char letter;
    bool repeats;
    bool value_is_optional;
    uint64_t least, most; /* for option_set_whole; a `most` of 0 is no limit */

    enum completion completion;
    const char *const *words; /* ends with NULL */

    /* For words that are in another table. The help lists those with a text. */
    struct term (*word_at)(size_t index);
};

struct syntax {
    const char *name; /* NULL for vklap itself */
    const char *summary;
    const char *forms; /* what may follow the name, one form on each line */
    const char *description;

    const struct command_option *options;
    struct command_option (*more_option_at)(size_t index); /* for those in another table */
    enum completion operands;
    const char *only_operand; /* its name, if there is at most one */

    const char *terms_heading;
    const struct term *terms;
    const char *notes;
    const char *examples; /* one on each line; tests/manual runs them */
};

struct option_list {
    size_t count;
    struct command_option items[SYNTAX_MAX_OPTIONS];
};

/* All of a command's options, and --help last, which has no setter. */
void syntax_list_options(const struct syntax *syntax, struct option_list *list);

/* From `words` or `word_at`. Ask for each in turn, until one has no name. */
struct term option_word_at(const struct command_option *option, size_t index);

#endif
