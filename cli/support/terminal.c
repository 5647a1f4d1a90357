#include "cli/support/terminal.h"

#include "cli/support/memory.h"
#include "core/base/order.h"
#include "core/base/utf8.h"

#include <locale.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#define DEFAULT_WIDTH 80
#define ESCAPE_MAX_BYTES 6 /* for each byte that is escaped */
#define ELISION ".."
#define LEAST_WIDTH_IN_PARTS 12

size_t terminal_width(FILE *out)
{
    const char *variable = getenv("COLUMNS");
    long columns = variable ? strtol(variable, NULL, 10) : 0;
    if (columns > 0)
        return (size_t)columns;
    struct winsize size;
    if (ioctl(fileno(out), TIOCGWINSZ, &size) != 0)
        return UNLIMITED_WIDTH;
    return size.ws_col ? size.ws_col : DEFAULT_WIDTH;
}

/* A long table asks for each of its rows, so the answer for the latest stream is kept. */
static bool has_colour(FILE *out)
{
    static int asked_fd = -1;
    static bool answer;
    if (fileno(out) != asked_fd) {
        const char *refusal = getenv("NO_COLOR");
        const char *type = getenv("TERM");
        asked_fd = fileno(out);
        answer = !(refusal && *refusal) && !(type && strcmp(type, "dumb") == 0) && isatty(asked_fd);
    }
    return answer;
}

void print_styled(FILE *out, enum style style, const char *text)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",     [STYLE_DIM] = "2",  [STYLE_GOOD] = "32",
        [STYLE_WARNING] = "33", [STYLE_BAD] = "31",
    };
    if (style != STYLE_PLAIN && *text && has_colour(out))
        fprintf(out, "\033[%sm%s\033[22;39m", codes[style], text);
    else
        fputs(text, out);
}

void text_use_utf8(void)
{
    static bool done;
    if (!done)
        setlocale(LC_CTYPE, "C.UTF-8");
    done = true;
}

/* Of a well-formed character. */
static uint32_t code_point(const char *text, size_t bytes)
{
    uint32_t code = (unsigned char)text[0] & (bytes == 1 ? 0x7fU : 0x7fU >> bytes);
    for (size_t i = 1; i < bytes; i++)
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    return code;
}

static bool moves_text(uint32_t code)
{
    return (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e || code == 0x200f ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static char *spell_out(const char *text, bool as_json)
{
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    if (!text[plain])
        return must_strdup(text);
    size_t left = strlen(text);
    char *printable = must(malloc(ESCAPE_MAX_BYTES * left + 1));
    char *out = printable;
    while (left > 0) {
        size_t bytes = utf8_character_bytes(text, left);
        uint32_t code = bytes ? code_point(text, bytes) : 0;
        if (bytes == 0)
            out = stpcpy(out, UTF8_REPLACEMENT);
        else if (code == '\n' || code == '\r' || code == '\t')
            out = stpcpy(out, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
        else if (code < ' ' || moves_text(code))
            out += sprintf(out, bytes == 1 && !as_json ? "\\x%02x" : "\\u%04x", code);
        else
            out = mempcpy(out, text, bytes);
        text += bytes ? bytes : 1;
        left -= bytes ? bytes : 1;
    }
    *out = '\0';
    return printable;
}

char *text_printable(const char *text)
{
    return spell_out(text, false);
}

char *text_printable_json(const char *string)
{
    return spell_out(string, true);
}

/* Moves past one character, and returns its width. */
static size_t step(const char **text)
{
    size_t bytes =
        (unsigned char)**text < 0x80 ? 1 : utf8_character_bytes(*text, strnlen(*text, 4));
    int width = 1;
    if (bytes > 1) {
        text_use_utf8();
        width = wcwidth((wchar_t)code_point(*text, bytes));
    }
    *text += bytes ? bytes : 1;
    return width < 0 ? 1 : (size_t)width;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += step(&text);
    return width;
}

/* The end of the longest start of the text that fits. */
static const char *fitting_end(const char *text, size_t width)
{
    size_t used = 0;
    for (const char *next = text; *next && (used += step(&next)) <= width;)
        text = next;
    return text;
}

char *text_shortened(const char *text, size_t width)
{
    size_t left = text_width(text);
    if (left <= width || width <= strlen(ELISION))
        return must(strndup(text, (size_t)(fitting_end(text, width) - text)));

    /* Names often differ only at the end: a number, a hash, a format. */
    size_t room = width - strlen(ELISION);
    const char *head_end = fitting_end(text, room - room / 3);
    const char *tail = text;
    while (left > room / 3)
        left -= step(&tail);
    return must_format("%.*s" ELISION "%s", (int)(head_end - text), text, tail);
}

/* The start of the text, and then the part from a little before `offset_bytes`. */
static char *shortened_around(const char *text, size_t width, size_t offset_bytes)
{
    size_t room = width - 2 * strlen(ELISION);
    const char *head_end = fitting_end(text, room / 3), *part = head_end;
    char *before = must(strndup(text, offset_bytes));
    size_t skipped = text_width(before) - lesser(text_width(before), room / 3 + room / 4);
    free(before);
    part = fitting_end(part, skipped);
    const char *end = fitting_end(part, room - room / 3);
    return must_format("%.*s%s%.*s%s", (int)(head_end - text), text, part > head_end ? ELISION : "",
                       (int)(end - part), part, *end ? ELISION : "");
}

static int compare_fitted(const void *first, const void *second)
{
    const struct fitted_text *a = *(struct fitted_text *const *)first;
    const struct fitted_text *b = *(struct fitted_text *const *)second;
    int order = strcmp(a->fitted, b->fitted);
    return order ? order : strcmp(a->text, b->text);
}

/* Where two texts that read alike first differ, or 0 if they are no such pair. */
static size_t hidden_difference(const struct fitted_text *a, const struct fitted_text *b)
{
    size_t offset = 0;
    while (a->text[offset] && a->text[offset] == b->text[offset])
        offset++;
    return strcmp(a->fitted, b->fitted) == 0 && a->text[offset] != b->text[offset] ? offset : 0;
}

void texts_fit(struct fitted_text *texts, size_t count)
{
    struct fitted_text **sorted = must_calloc(count, sizeof *sorted);
    size_t *offsets = must_calloc(count, sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        texts[i].fitted = text_shortened(texts[i].text, texts[i].width);
        sorted[i] = &texts[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_fitted);
    for (size_t i = 1; i < count; i++) {
        offsets[i] = hidden_difference(sorted[i - 1], sorted[i]);
        offsets[i - 1] = greater(offsets[i - 1], offsets[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(sorted[i - 1]->text, sorted[i]->text) == 0)
            offsets[i] = greater(offsets[i], offsets[i - 1]);
    }
    for (size_t i = count; i-- > 0;) {
        if (i + 1 < count && strcmp(sorted[i + 1]->text, sorted[i]->text) == 0)
            offsets[i] = offsets[i + 1];
        if (offsets[i] == 0 || sorted[i]->width < LEAST_WIDTH_IN_PARTS)
            continue;
        free(sorted[i]->fitted);
        sorted[i]->fitted = shortened_around(sorted[i]->text, sorted[i]->width, offsets[i]);
    }
    free(offsets);
    free(sorted);
}

void print_as_markdown(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~$!#@", *text) || (*text == ':' && text[1] != ' '))
            fputc('\\', out);
        fputc(*text, out);
    }
}

void print_wrapped(FILE *out, size_t width, enum style heading_style, const char *heading,
                   size_t indent, const char *text)
{
    size_t room = width > indent + 2 ? width - indent : 2;
    size_t heading_width = text_width(heading);
    size_t padding = indent > heading_width ? indent - heading_width : 0;
    print_styled(out, heading_style, heading);
    const char *line = text;
    do {
        const char *end = fitting_end(line, room);
        const char *space = *end ? memrchr(line, ' ', (size_t)(end - line) + 1) : NULL;
        end = space ? space : end;
        fprintf(out, "%*s%.*s\n", (int)padding, "", (int)(end - line), line);
        line = end + strspn(end, " ");
        padding = indent;
    } while (*line);
}

void print_paragraph(FILE *out, enum style heading_style, const char *heading, size_t indent,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *raw = must_format_list(format, arguments);
    va_end(arguments);
    char *text = text_printable(raw);
    free(raw);
    print_wrapped(out, terminal_width(out), heading_style, heading, indent, text);
    free(text);
}

char *text_shell_word(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
    if (*text && !text[strspn(text, plain)])
        return must_strdup(text);
    char *word = must(malloc(4 * strlen(text) + 3));
    char *out = stpcpy(word, "'");
    for (; *text; text++)
        out = *text == '\'' ? stpcpy(out, "'\\''") : mempcpy(out, text, 1);
    stpcpy(out, "'");
    return word;
}
