#include "cli/commands/verify/lines.h"

#include "cli/support/usage.h"

#include <stdlib.h>

const struct check_facts check_facts[CHECK_COUNT] = {
#define X(id, name, must_settle, text) {#name, text, must_settle},
    CHECKS(X)
#undef X
};

void line_conclude(struct line *line, enum line_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *note = must_format_list(format, arguments);
    va_end(arguments);
    free(line->note);
    line->note = note;
    line->verdict = verdict;
}

void line_free(struct line *line)
{
    free(line->name);
    free(line->found);
    free(line->note);
}

void verification_free(verification *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        struct device_lines *device = &devices->items[i];
        for (size_t j = 0; j < device->lines.count; j++)
            line_free(&device->lines.items[j]);
        ARRAY_FREE(device->lines);
        free(device->quirks);
    }
    ARRAY_FREE(*devices);
}

int verification_status(const verification *devices)
{
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < devices->count; i++)
        for (size_t j = 0; j < devices->items[i].lines.count; j++) {
            const struct line *line = &devices->items[i].lines.items[j];
            if (line->verdict == VERDICT_WRONG)
                return EXIT_CHECK_FAILED;
            if (line->verdict == VERDICT_OPEN && check_facts[line->check].must_settle)
                status = EXIT_BAD_USAGE;
        }
    return status;
}
