#include "cli/support/help.h"

#include "cli/support/memory.h"
#include "cli/support/terminal.h"

#include <string.h>

#define PIPE_WIDTH 80
#define TEXT_COLUMN 23

static void print_text(FILE *out, const char *heading, size_t indent, const char *text)
{
    size_t width = terminal_width(out);
    print_wrapped(out, width == UNLIMITED_WIDTH ? PIPE_WIDTH : width, STYLE_PLAIN, heading, indent,
                  text);
}

void help_print_term(struct term term, FILE *out)
{
    char *heading = must_format("  %s", term.name);
    bool fits = strlen(heading) + 2 <= TEXT_COLUMN;
    if (!fits)
        fprintf(out, "%s\n", heading);
    print_text(out, fits ? heading : "", TEXT_COLUMN, term.text);
    free(heading);
}

static void print_lines(FILE *out, const char *first_prefix, const char *prefix, const char *lines)
{
    for (const char *line = lines; *line;) {
        size_t length = strcspn(line, "\n");
        fprintf(out, "%s%.*s\n", line == lines ? first_prefix : prefix, (int)length, line);
        line += length + (line[length] == '\n');
    }
}

void help_print_opening(const struct syntax *syntax, FILE *out)
{
    const char *name = syntax->name ? syntax->name : "";
    char *first = must_format("Usage: vklap %s%s", name, *name ? " " : "");
    char *later = must_format("       %s", strstr(first, "vklap"));
    print_lines(out, first, later, syntax->forms);
    free(later);
    free(first);
    fputc('\n', out);
    print_text(out, "", 0, syntax->description);
}

static void print_option(const struct command_option *option, FILE *out)
{
    char *name = option->letter ? must_format("-%c, --%s", option->letter, option->name)
                                : must_format("--%s", option->name);
    if (option->value)
        must_append(&name, " ", option->value_is_optional ? "[%s]" : "%s", option->value);
    char *text = must_format("%s%s", option->text, option->repeats ? ". May be repeated" : "");
    help_print_term((struct term){name, text}, out);
    free(text);
    free(name);

    for (size_t i = 0; option_word_at(option, i).text; i++) {
        struct term word = option_word_at(option, i);
        char *indented = must_format("    %s", word.name);
        help_print_term((struct term){indented, word.text}, out);
        free(indented);
    }
}

void help_print_closing(const struct syntax *syntax, FILE *out)
{
    if (syntax->terms)
        fprintf(out, "\n%s:\n", syntax->terms_heading);
    for (const struct term *term = syntax->terms; term && term->name; term++)
        help_print_term(*term, out);
    if (syntax->notes) {
        fputc('\n', out);
        print_text(out, "", 0, syntax->notes);
    }
    fputs("\nExamples:\n", out);
    print_lines(out, "  ", "  ", syntax->examples);
}

void help_print(const struct syntax *syntax, FILE *out)
{
    help_print_opening(syntax, out);
    struct option_list options;
    syntax_list_options(syntax, &options);
    fputs("\nOptions:\n", out);
    for (size_t i = 0; i < options.count; i++) {
        if (options.items[i].heading)
            fprintf(out, "\n%s:\n", options.items[i].heading);
        print_option(&options.items[i], out);
    }
    help_print_closing(syntax, out);
}
