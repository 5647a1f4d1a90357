#include "cli/commands/doctor/findings.h"

#include "cli/support/memory.h"
#include "cli/support/terminal.h"

#define INDENT 11

__attribute__((format(printf, 3, 0))) static void print(enum style style, const char *heading,
                                                        const char *format, va_list arguments)
{
    char *text = must_format_list(format, arguments);
    print_paragraph(stdout, style, heading, *heading ? INDENT : 0, "%s", text);
    free(text);
}

void finding_heading(const char *format, ...)
{
    putchar('\n');
    va_list arguments;
    va_start(arguments, format);
    print(STYLE_PLAIN, "", format, arguments);
    va_end(arguments);
}

void finding_good(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(STYLE_GOOD, "  ok", format, arguments);
    va_end(arguments);
}

void finding_fact(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(STYLE_PLAIN, " ", format, arguments);
    va_end(arguments);
}

void finding_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(STYLE_WARNING, "  warning", format, arguments);
    va_end(arguments);
}

void finding_problem(struct doctor *doctor, const char *format, ...)
{
    doctor->problems++;
    va_list arguments;
    va_start(arguments, format);
    print(STYLE_BAD, "  PROBLEM", format, arguments);
    va_end(arguments);
}

void finding_cure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(STYLE_BOLD, "    cure:", format, arguments);
    va_end(arguments);
}

void finding_command(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *raw = must_format_list(format, arguments), *text = text_printable(raw);
    va_end(arguments);
    printf("%*s%s\n", INDENT, "", text);
    free(text);
    free(raw);
}
