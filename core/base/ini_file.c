#include "core/base/ini_file.h"

#include "core/base/os/file_io.h"

#include <errno.h>
#include <ini.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\v\f\r"
#define BOM "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define HEAD_BYTES 160 /* inih's buffer has 200 */

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && is_one_of(text[length - 1], BLANKS))
        text[--length] = '\0';
    return text;
}

char *ini_unquote(char *text)
{
    text = trim(text);
    if (!is_one_of(text[0], "\"'"))
        return text;
    size_t length = strlen(text);
    if (length < 2 || text[length - 1] != text[0])
        return NULL;
    text[length - 1] = '\0';
    return text + 1;
}

/* A comment starts after a blank or a closing quote, so that a path such as out#2 needs no quotes.
 * A quote opens only where a value or a name starts, so that an apostrophe is plain text. */
static void cut_comment(char *value)
{
    bool may_comment = true, may_quote = true;
    for (char *next = value; *next; next++) {
        if (may_comment && is_one_of(*next, ";#")) {
            *next = '\0';
            return;
        }
        char *closing = may_quote && is_one_of(*next, "\"'") ? strchr(next + 1, *next) : NULL;
        if (closing)
            next = closing;
        may_comment = closing || is_one_of(*next, BLANKS);
        may_quote = *next == ':' || (may_quote && is_one_of(*next, BLANKS));
    }
}

static void read_section(struct ini_line *line)
{
    line->kind = INI_LINE_BAD_SECTION;
    for (char *end = strchr(line->name, ']'); end; end = strchr(end + 1, ']')) {
        char after = end[1 + strspn(end + 1, BLANKS)];
        if (after == '\0' || is_one_of(after, ";#")) {
            *end = '\0';
            line->name = trim(line->name + 1);
            line->kind = INI_LINE_SECTION;
            return;
        }
    }
}

/* inih has seen only the line's head and knows no quotes, so the value is cut from the whole. */
static int take_pair(void *context, const char *section, const char *key, const char *value)
{
    (void)section;
    (void)value;
    struct ini_line *line = context;
    char *separator = strpbrk(line->name, "=:");
    if (!separator || !*key)
        return 0;
    cut_comment(separator + 1);
    line->value = ini_unquote(separator + 1);
    if (!line->value)
        return 0;
    *separator = '\0';
    line->name = trim(line->name);
    line->kind = INI_LINE_PAIR;
    return 1;
}

/* Text copied from a web page has no-break spaces for its blanks. Double quotes keep them. */
static void plain_spaces(char *text)
{
    char *out = text;
    for (bool quoted = false; *text; text++) {
        quoted ^= *text == '"';
        if (!quoted && strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
            *++text = ' ';
        *out++ = *text;
    }
    *out = '\0';
}

/* inih gets one unindented line at a time. Given a file, it would report only the first bad line,
 * cut lines and section names short, and take an indented key for more of the value above. The
 * switches for those are fixed when the library is built. */
static void read_line(char *text, unsigned number, ini_visitor *visit, void *context)
{
    struct ini_line line = {.kind = INI_LINE_BAD_PAIR, .number = number, .name = trim(text)};
    if (line.name[0] == '[') {
        read_section(&line);
    } else {
        char head[HEAD_BYTES];
        size_t key_length = strcspn(line.name, "=:");
        int kept = key_length < HEAD_BYTES / 2 ? (int)key_length : HEAD_BYTES / 2;
        snprintf(head, sizeof head, "%.*s%s", kept, line.name, line.name + key_length);
        if (ini_parse_string(head, take_pair, &line) == 0 && line.kind != INI_LINE_PAIR)
            return;
    }
    visit(context, &line);
}

static void read_lines(char *text, ini_visitor *visit, void *context)
{
    if (strncmp(text, BOM, strlen(BOM)) == 0)
        text += strlen(BOM);
    for (unsigned number = 1; *text; number++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        plain_spaces(text);
        read_line(text, number, visit, context);
        text = next;
    }
}

/* Fills `text`, which is zeroed and has room for `size` bytes and a terminator. */
static const char *read_text(const char *path, char *text, size_t size)
{
    size_t bytes = 0;
    int error = file_read(path, text, size, &bytes);
    if (error)
        return strerror(error);
    return strlen(text) < bytes ? "it is not UTF-8 text (was it saved as UTF-16?)" : NULL;
}

const char *ini_file_read(const char *path, ini_visitor *visit, void *context)
{
    if (strcmp(path, "/dev/null") == 0)
        return NULL;
    /* Before opening, which alone would wake the writer of a pipe. */
    uint64_t bytes = 0;
    enum path_kind kind = path_kind_of(path, &bytes);
    if (kind == PATH_ABSENT)
        return strerror(errno);
    if (kind != PATH_FILE)
        return kind == PATH_FOLDER ? "it is a folder" : "it is not a regular file";
    if (bytes > INI_FILE_MAX_BYTES)
        return "it is larger than 1 MiB";

    char *text = calloc((size_t)bytes + 1, 1);
    if (!text)
        return strerror(ENOMEM);
    const char *problem = read_text(path, text, (size_t)bytes);
    if (!problem)
        read_lines(text, visit, context);
    free(text);
    return problem;
}
