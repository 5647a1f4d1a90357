#include "cli/support/values.h"

#include "cli/support/memory.h"
#include "core/settings/table.h"

#include <inttypes.h>
#include <string.h>

char *option_set_flag(const struct option_use *use)
{
    int word = 1; /* on, if there is no value */
    char *problem = use->value ? choose_word(use->value, switch_words, &word) : NULL;
    if (!problem)
        *(bool *)use->field = word % 2 == 1;
    return problem;
}

char *option_set_text(const struct option_use *use)
{
    *(const char **)use->field = use->value;
    return NULL;
}

char *option_words_text(const struct command_option *option)
{
    char *text = NULL;
    for (size_t i = 0; option_word_at(option, i).name; i++)
        must_append(&text, option_word_at(option, i + 1).name ? ", " : " or ", "%s",
                    option_word_at(option, i).name);
    return text;
}

char *with_suggestion(char *problem, const struct spelling *spelling)
{
    /* Any letter or digit is one slip away from a word of one or two. */
    if (spelling->nearest && strlen(spelling->nearest) > 2 && spelling_is_close(spelling))
        must_append(&problem, "; ", "did you mean '%s'?", spelling->nearest);
    return problem;
}

char *option_set_word(const struct option_use *use)
{
    struct spelling spelling = {.typed = use->value};
    const char *word = NULL;
    for (int i = 0; (word = option_word_at(use->option, (size_t)i).name); i++) {
        if (spelling_equal(use->value, word)) {
            memcpy(use->field, &i, sizeof i);
            return NULL;
        }
        spelling_offer(&spelling, word);
    }
    char *choices = option_words_text(use->option);
    char *problem = must_format("'%s' is not %s", use->value, choices);
    free(choices);
    return with_suggestion(problem, &spelling);
}

char *choose_word(const char *text, const char *const *words, int *chosen)
{
    return option_set_word(
        &(struct option_use){&(struct command_option){.words = words}, text, chosen});
}

char *option_set_whole(const struct option_use *use)
{
    const char *text = use->value;
    uint64_t least = use->option->least, most = use->option->most;
    uint64_t number = strtoull(text, NULL, 10);
    if (*text && !text[strspn(text, "0123456789")] && number >= least &&
        number <= (most ? most : UINT64_MAX - 1)) {
        *(uint64_t *)use->field = number;
        return NULL;
    }
    char *problem = must_format("'%s' is not a whole number", text);
    if (least || most)
        must_append(&problem, " ", "from %" PRIu64, least);
    if (most)
        must_append(&problem, " ", "to %" PRIu64, most);
    return problem;
}

char *option_apply(const struct command_option *option, const char *value, void *target)
{
    char *cause = option->set(&(struct option_use){option, value, (char *)target + option->offset});
    char *problem = cause ? must_format("%s: %s", option->name, cause) : NULL;
    free(cause);
    return problem;
}
