/* Text on a terminal. A label comes from the profiled program, so it goes through text_printable
 * before anyone sees it. The caller frees each string that is not const. */
#ifndef VKLAP_CLI_SUPPORT_TERMINAL_H
#define VKLAP_CLI_SUPPORT_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define UNLIMITED_WIDTH SIZE_MAX

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
};

/* $COLUMNS, or else the terminal's width. UNLIMITED_WIDTH for a file or a pipe. */
size_t terminal_width(FILE *out);

/* Colours the text if `out` is a terminal that has colour and NO_COLOR is not set. */
void print_styled(FILE *out, enum style style, const char *text);

/* Prints `heading`, padded to `indent`, and the text made printable and wrapped at spaces. */
void print_paragraph(FILE *out, enum style heading_style, const char *heading, size_t indent,
                     const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The same for printable text, at any width. */
void print_wrapped(FILE *out, size_t width, enum style heading_style, const char *heading,
                   size_t indent, const char *text);

/* Makes the C library's character functions and patterns read UTF-8, as a capture is written. */
void text_use_utf8(void);

/* Spells out control characters and direction marks as \n, \x1b or \u202e. */
char *text_printable(const char *text);

/* The same for a JSON string, with escapes that keep its value. */
char *text_printable_json(const char *string);

/* The terminal cells that printable text takes. */
size_t text_width(const char *text);

/* Printable text in at most `width` cells, with ".." in place of its middle if need be. */
char *text_shortened(const char *text, size_t width);

struct fitted_text {
    const char *text;
    size_t width;
    char *fitted; /* the result, which the caller frees */
};

/* The same for texts that are shown together. Those that would then read alike keep instead the
 * part where they differ. */
void texts_fit(struct fitted_text *texts, size_t count);

/* Prints printable text so that GitHub takes none of it for markup. */
void print_as_markdown(FILE *out, const char *text);

/* The text as one word of a shell command. */
char *text_shell_word(const char *text);

#endif
