#include "cli/support/memory.h"

#include "cli/support/usage.h"
#include "core/base/log.h"
#include "core/base/utf8.h"

#include <stdio.h>
#include <string.h>

void out_of_memory(void)
{
    log_line("out of memory");
    exit(EXIT_BAD_USAGE);
}

void *must(void *allocated)
{
    if (!allocated)
        out_of_memory();
    return allocated;
}

void *must_calloc(size_t count, size_t item_bytes)
{
    return must(calloc(count ? count : 1, item_bytes));
}

char *must_strdup(const char *text)
{
    return must(strdup(text));
}

char *must_copy_as_utf8(const char *text)
{
    size_t length = strlen(text);
    size_t ascii = 0;
    while (ascii < length && (unsigned char)text[ascii] < 0x80)
        ascii++;
    if (ascii == length)
        return must_strdup(text);
    char *copy = must(malloc(3 * length + 1));
    return must(realloc(copy, utf8_repair(copy, text, length) + 1));
}

char *must_format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    return must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *must_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void must_append(char **text, const char *separator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *item = must_format_list(format, arguments);
    va_end(arguments);
    if (*text) {
        char *joined = must_format("%s%s%s", *text, separator, item);
        free(*text);
        free(item);
        item = joined;
    }
    *text = item;
}

void text_list_free(text_list *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i]);
    ARRAY_FREE(*texts);
}
