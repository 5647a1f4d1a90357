#include "cli/support/syntax.h"

#include <assert.h>

static void add(struct option_list *list, struct command_option option)
{
    assert(list->count < SYNTAX_MAX_OPTIONS);
    list->items[list->count++] = option;
}

void syntax_list_options(const struct syntax *syntax, struct option_list *list)
{
    list->count = 0;
    for (const struct command_option *option = syntax->options; option && option->name; option++)
        add(list, *option);
    for (size_t i = 0; syntax->more_option_at && syntax->more_option_at(i).name; i++)
        add(list, syntax->more_option_at(i));
    add(list, (struct command_option){.name = "help", .text = "Show this page", .letter = 'h'});
}

struct term option_word_at(const struct command_option *option, size_t index)
{
    if (option->word_at)
        return option->word_at(index);
    return (struct term){.name = option->words ? option->words[index] : NULL};
}
