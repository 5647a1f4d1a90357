#include "cli/model/view/pattern.h"

#include "cli/support/memory.h"
#include "cli/support/terminal.h"

#include <regex.h>
#include <string.h>

#define DIGIT_CLASS "[[:digit:]]"
#define MAX_PARENTHESES 16
#define PLAIN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 _-:/"

struct pattern {
    char *text;
    regex_t compiled;
    bool is_plain; /* ASCII that stands for itself, which is far quicker to search for */
};

static char *with_digit_classes(const char *text)
{
    char *expression = must(malloc(strlen(text) * strlen(DIGIT_CLASS) + 1));
    char *out = expression;
    bool in_brackets = false;
    while (*text) {
        size_t length = text[0] == '\\' && text[1] && !in_brackets ? 2 : 1;
        if (text[0] == '\\' && text[1] == 'd') {
            out = stpcpy(out, in_brackets ? "[:digit:]" : DIGIT_CLASS);
            length = 2;
        } else {
            in_brackets = text[0] == '[' || (in_brackets && text[0] != ']');
            out = mempcpy(out, text, length);
        }
        text += length;
    }
    *out = '\0';
    return expression;
}

struct pattern *pattern_new(const char *text, bool ignore_case, char **problem)
{
    text_use_utf8();
    struct pattern *pattern = must_calloc(1, sizeof *pattern);
    char *expression = with_digit_classes(text);
    int error =
        regcomp(&pattern->compiled, expression, REG_EXTENDED | (ignore_case ? REG_ICASE : 0));
    free(expression);
    if (error) {
        char cause[128];
        regerror(error, &pattern->compiled, cause, sizeof cause);
        *problem = must_format("'%s' is not a regular expression: %s", text, cause);
        free(pattern);
        return NULL;
    }
    pattern->text = must_strdup(text);
    pattern->is_plain = !text[strspn(text, PLAIN_CHARACTERS)];
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    regfree(&pattern->compiled);
    free(pattern->text);
    free(pattern);
}

bool pattern_matches(const struct pattern *pattern, const char *name)
{
    return strcasestr(name, pattern->text) ||
           (!pattern->is_plain && regexec(&pattern->compiled, name, 0, NULL, 0) == 0);
}

char *pattern_group_name(const struct pattern *pattern, const char *name)
{
    regmatch_t matches[MAX_PARENTHESES + 1];
    if (regexec(&pattern->compiled, name, COUNT_OF(matches), matches, 0) != 0)
        return NULL;

    char *group = NULL;
    regoff_t taken = 0; /* parentheses inside others add nothing */
    for (size_t i = 1; i < COUNT_OF(matches); i++) {
        if (matches[i].rm_so < taken || matches[i].rm_eo == matches[i].rm_so)
            continue;
        must_append(&group, "", "%.*s", (int)(matches[i].rm_eo - matches[i].rm_so),
                    name + matches[i].rm_so);
        taken = matches[i].rm_eo;
    }
    return group ? group : must_strdup(pattern->text);
}
