/* A program for the build alone. It prints every command's syntax as JSON, from which
 * scripts/write_manual.py makes the man pages and the completions. */
#include "cli/commands.h"
#include "cli/support/records.h"

#include <stdlib.h>

static const char *const completion_names[] = {
    [COMPLETE_NOTHING] = "nothing", [COMPLETE_FILES] = "files",
    [COMPLETE_FOLDERS] = "folders", [COMPLETE_COMMANDS] = "commands",
    [COMPLETE_PROGRAM] = "program",
};

static void write_term(struct records *list, struct term term)
{
    records_text(list, "name", term.name);
    records_text(list, "text", term.text);
    records_end_row(list);
}

static void write_option(struct records *list, const struct command_option *option)
{
    records_text(list, "name", option->name);
    records_text(list, "letter", (char[]){option->letter, '\0'});
    records_text(list, "value", option->value);
    records_text(list, "text", option->text);
    records_text(list, "heading", option->heading);
    records_flag(list, "repeats", option->repeats);
    records_flag(list, "value_is_optional", option->value_is_optional);
    records_text(list, "completion", completion_names[option->completion]);
    struct records words = records_begin_list(list, "words");
    for (size_t i = 0; option_word_at(option, i).name; i++)
        write_term(&words, option_word_at(option, i));
    records_end(&words);
    records_end_row(list);
}

static void write_syntax(struct records *list, const struct syntax *syntax)
{
    records_text(list, "name", syntax->name);
    records_text(list, "summary", syntax->summary);
    records_text(list, "forms", syntax->forms);
    records_text(list, "description", syntax->description);
    records_text(list, "operands", completion_names[syntax->operands]);
    records_text(list, "terms_heading", syntax->terms_heading);
    records_text(list, "notes", syntax->notes);
    records_text(list, "examples", syntax->examples);

    struct records terms = records_begin_list(list, "terms");
    for (const struct term *term = syntax->terms; term && term->name; term++)
        write_term(&terms, *term);
    records_end(&terms);

    struct option_list options;
    syntax_list_options(syntax, &options);
    struct records rows = records_begin_list(list, "options");
    for (size_t i = 0; i < options.count; i++)
        write_option(&rows, &options.items[i]);
    records_end(&rows);
    records_end_row(list);
}

int main(void)
{
    struct records object = records_begin_object(stdout);
    records_text(&object, "version", VKLAP_VERSION);
    struct records list = records_begin_list(&object, "pages");
    write_syntax(&list, &vklap_syntax);
    for (const struct subcommand *command = commands; command->syntax; command++)
        write_syntax(&list, command->syntax);
    records_end(&list);
    records_end(&object);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
