#include "cli/support/parse.h"

#include "cli/support/help.h"
#include "cli/support/memory.h"
#include "cli/support/usage.h"
#include "core/base/spelling.h"

#include <getopt.h>
#include <string.h>

#define NAME_BYTES 64
#define FIRST_LONG 256 /* getopt_long returns this and the index of an option with no letter */

/* A syntax as getopt_long takes it. Each name may also have '_' for '-', as a setting's key has. */
struct parser {
    const char *command;
    struct option_list options;
    struct option long_options[2 * SYNTAX_MAX_OPTIONS + 1];
    char keys[SYNTAX_MAX_OPTIONS][NAME_BYTES];
    char letters[2 * SYNTAX_MAX_OPTIONS + sizeof "+:"];
};

static int id_of(const struct parser *parser, size_t index)
{
    char letter = parser->options.items[index].letter;
    return letter ? letter : FIRST_LONG + (int)index;
}

static void prepare(struct parser *parser, const struct syntax *syntax)
{
    parser->command = syntax->name;
    syntax_list_options(syntax, &parser->options);
    struct option *next = parser->long_options;
    char *letter = stpcpy(parser->letters, syntax->operands == COMPLETE_PROGRAM ? "+:" : ":");
    for (size_t i = 0; i < parser->options.count; i++) {
        const struct command_option *option = &parser->options.items[i];
        int argument = option->value_is_optional ? optional_argument
                       : option->value           ? required_argument
                                                 : no_argument;
        *next++ = (struct option){option->name, argument, NULL, id_of(parser, i)};

        char *key = parser->keys[i];
        snprintf(key, NAME_BYTES, "%s", option->name);
        for (char *dash = key; (dash = strchr(dash, '-'));)
            *dash = '_';
        if (strcmp(key, option->name) != 0)
            *next++ = (struct option){key, argument, NULL, id_of(parser, i)};

        if (option->letter) {
            *letter++ = option->letter;
            letter = stpcpy(letter, option->value ? ":" : "");
        }
    }
}

/* For the '?' or ':' that getopt_long has just returned. */
static int refuse_option(const struct parser *parser, int result, const char *argument)
{
    const char *command = parser->command;
    if (result == ':')
        return usage_error(command, "%s needs a value", argument);
    if (optopt && strncmp(argument, "--", 2) != 0)
        return usage_error(command, "unknown option '-%c'", optopt);

    char name[NAME_BYTES];
    argument += strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    struct spelling spelling = {.typed = name};
    for (const struct option *option = parser->long_options; option->name; option++) {
        if (optopt && option->val == optopt && spelling_after(option->name, name))
            return usage_error(command, "--%s takes no value", option->name);
        spelling_offer(&spelling, option->name);
    }
    if (optopt)
        return usage_error(command, "unknown option '-%c'", optopt);
    if (spelling_is_close(&spelling))
        return usage_error(command, "unknown option '--%s'; did you mean '--%s'?", name,
                           spelling.nearest);
    return usage_error(command, "unknown option '--%s'", name);
}

/* The next argument is an optional value, unless it could be the program. */
static char *apply(const struct command_option *option, int argc, char **argv, void *target)
{
    if (option->value_is_optional && !optarg && optind + 1 < argc && argv[optind][0] != '-') {
        char *problem = option_apply(option, argv[optind], target);
        if (!problem || strcmp(argv[optind + 1], "--") == 0) {
            optind++;
            return problem;
        }
        free(problem);
    }
    return option_apply(option, optarg, target);
}

static bool read_options(struct command_line *line, const struct syntax *syntax, int argc,
                         char **argv, void *target)
{
    struct parser parser = {0};
    prepare(&parser, syntax);
    for (int id; (id = getopt_long(argc, argv, parser.letters, parser.long_options, NULL)) != -1;) {
        size_t index = 0;
        while (index < parser.options.count && id_of(&parser, index) != id)
            index++;
        if (index == parser.options.count) {
            line->status = refuse_option(&parser, id, argv[optind - 1]);
            return false;
        }
        if (!parser.options.items[index].set) {
            help_print(syntax, stdout);
            return false;
        }
        char *problem = apply(&parser.options.items[index], argc, argv, target);
        if (problem) {
            line->status = usage_error(syntax->name, "--%s", problem);
            free(problem);
            return false;
        }
        line->given[index] = true;
    }
    return true;
}

bool command_line_parse(struct command_line *line, const struct syntax *syntax, int argc,
                        char **argv, void *target)
{
    *line = (struct command_line){.status = EXIT_SUCCESS};
    if (!read_options(line, syntax, argc, argv, target))
        return false;
    line->operands = argv + optind;
    line->operand_count = argc - optind;
    if (syntax->operands == COMPLETE_NOTHING && line->operand_count > 0)
        line->status = usage_error(syntax->name, "it takes only options, and '%s' is not one",
                                   line->operands[0]);
    else if (syntax->only_operand && line->operand_count > 1)
        line->status = usage_error(syntax->name, "there is one %s, so '%s' is one too many",
                                   syntax->only_operand, line->operands[1]);
    return line->status == EXIT_SUCCESS;
}
