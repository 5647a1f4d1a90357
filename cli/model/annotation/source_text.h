/* Source text, cut into lines and numbered as a compiler numbers them.
 *
 * A text may hold `#line N` and `#line N "file"`. So one text can give lines to several files, as
 * the output of a preprocessor does, and a file can have gaps or use a number twice. The text is
 * untrusted: any bytes are safe to add, and a line may hold anything but a line end. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_SOURCE_TEXT_H
#define VKLAP_CLI_MODEL_ANNOTATION_SOURCE_TEXT_H

#include "cli/support/memory.h"
#include "cli/support/names.h"

#define SOURCE_MAX_MIB 16
#define SOURCE_MAX_LINES (1 << 20) /* of a set; the rest are left out */

struct source_line {
    uint64_t number;
    const char *text; /* NULL if different lines of code have this number */
    size_t order;     /* in which it was added */
    bool is_own;      /* it is from the file's own text, and not from a copy in another's */
};

typedef ARRAY(struct source_line) source_lines;

/* Start from zeros. It owns the texts that its lines point into. */
struct source_set {
    text_list texts;
    ARRAY(source_lines) files;
    struct names *paths;
    size_t line_count;
};

/* Takes over the text of the file at `path`. */
void source_set_add(struct source_set *set, const char *path, char *text);

/* Call it once, after the last text has been added. */
void source_set_finish(struct source_set *set);

/* A file's lines by rising number, each number once. NULL if it has none. */
const source_lines *source_set_lines(const struct source_set *set, const char *path);

void source_set_free(struct source_set *set);

/* NULL if there is no such line. `lines` may be NULL. */
const struct source_line *source_line_find(const source_lines *lines, uint64_t number);

/* False for a line that is blank, a directive, or only a comment that starts with two slashes. */
bool source_is_code(const char *text);

/* The path with single forward slashes, and no "./" in front. The caller frees it. */
char *source_path_plain(const char *path);

#endif
