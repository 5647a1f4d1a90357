#include "cli/model/annotation/source_text.h"

#include "core/base/order.h"

#include <ctype.h>
#include <string.h>

#define SPACES " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* For SPIR-V 1.0, glslang puts its options before the text, in comments that are no part of it. */
#define ADDED_COMMENT "// OpModuleProcessed "

/* What follows `start` in the text, or NULL if the text does not start with it. */
static char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? (char *)text + strlen(start) : NULL;
}

char *source_path_plain(const char *path)
{
    char *plain = must_strdup(path), *out = plain;
    for (; *path; path++) {
        bool is_slash = *path == '/' || *path == '\\';
        if (is_slash && out == plain + 1 && *plain == '.')
            out = plain;
        else if (!is_slash)
            *out++ = *path;
        else if (out > plain && out[-1] != '/')
            *out++ = '/';
    }
    *out = '\0';
    return plain;
}

bool source_is_code(const char *text)
{
    text += strspn(text, SPACES);
    return *text && *text != '#' && !after(text, "//");
}

static size_t file_index(struct source_set *set, const char *path)
{
    char *plain = source_path_plain(path);
    size_t index = names_add(&set->paths, plain, set->files.count);
    free(plain);
    if (index == set->files.count)
        MUST_PUSH(set->files, (source_lines){0});
    return index;
}

/* Where the next line goes. */
struct position {
    size_t file;
    uint64_t number;
};

/* False, with the position as it was, if the line is no #line directive. */
static bool follow_directive(struct source_set *set, const char *line, struct position *next)
{
    char *rest = after(line + strspn(line, SPACES), "#");
    rest = rest ? after(rest + strspn(rest, SPACES), "line") : NULL;
    if (!rest || !isdigit((unsigned char)rest[strspn(rest, SPACES)]))
        return false;
    next->number = lesser(strtoull(rest, &rest, 10), UINT32_MAX);
    const char *name = after(rest + strspn(rest, SPACES), "\"");
    if (name) {
        char *path = must(strndup(name, strcspn(name, "\"")));
        next->file = file_index(set, path);
        free(path);
    }
    return true;
}

/* Ends the line that starts at `text`, and returns the start of the next. */
static char *cut_line(char *text)
{
    char *end = text + strcspn(text, "\r\n");
    char *next = end + (after(end, "\r\n") ? 2 : *end ? 1 : 0);
    *end = '\0';
    return next;
}

void source_set_add(struct source_set *set, const char *path, char *text)
{
    MUST_PUSH(set->texts, text);
    const size_t own_file = file_index(set, path);
    struct position next = {own_file, 1};
    text += after(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    while (after(text, ADDED_COMMENT))
        text = cut_line(text);
    for (; *text && set->line_count < SOURCE_MAX_LINES; set->line_count++) {
        const char *line = text;
        text = cut_line(text);
        if (!follow_directive(set, line, &next))
            MUST_PUSH(set->files.items[next.file],
                      (struct source_line){next.number++, line, set->line_count,
                                           .is_own = next.file == own_file});
    }
}

/* Of lines with one number, the likeliest to have been compiled comes first. */
static int compare_lines(const void *first, const void *second)
{
    const struct source_line *a = first, *b = second;
    int order = compare_numbers(a->number, b->number);
    order = order ? order : compare_numbers(b->is_own, a->is_own);
    order = order ? order : compare_numbers(source_is_code(b->text), source_is_code(a->text));
    return order ? order : compare_numbers(b->order, a->order);
}

static void keep_each_number_once(source_lines *lines)
{
    qsort(lines->items, lines->count, sizeof *lines->items, compare_lines);
    struct source_line *kept = lines->items;
    for (const struct source_line *line = kept + 1; line < lines->items + lines->count; line++) {
        if (line->number != kept->number)
            *++kept = *line;
        else if (kept->text && line->is_own == kept->is_own && source_is_code(line->text) &&
                 strcmp(line->text, kept->text) != 0)
            kept->text = NULL;
    }
    lines->count = (size_t)(kept - lines->items) + 1;
}

void source_set_finish(struct source_set *set)
{
    for (size_t i = 0; i < set->files.count; i++)
        if (set->files.items[i].count > 0)
            keep_each_number_once(&set->files.items[i]);
}

const source_lines *source_set_lines(const struct source_set *set, const char *path)
{
    char *plain = source_path_plain(path);
    size_t index = names_find(set->paths, plain);
    free(plain);
    return index != NOT_NAMED && set->files.items[index].count > 0 ? &set->files.items[index]
                                                                   : NULL;
}

void source_set_free(struct source_set *set)
{
    for (size_t i = 0; i < set->files.count; i++)
        ARRAY_FREE(set->files.items[i]);
    ARRAY_FREE(set->files);
    text_list_free(&set->texts);
    names_free(&set->paths);
}

static int compare_with_number(const void *number, const void *line)
{
    return compare_numbers(*(const uint64_t *)number, ((const struct source_line *)line)->number);
}

const struct source_line *source_line_find(const source_lines *lines, uint64_t number)
{
    return lines ? bsearch(&number, lines->items, lines->count, sizeof *lines->items,
                           compare_with_number)
                 : NULL;
}
