/* Reads an INI file as people write them: with indentation, quotes, ; and # comments at the end of
 * a line, long lines, a BOM and any line ending. Any thread may call these functions. */
#ifndef VKLAP_CORE_BASE_INI_FILE_H
#define VKLAP_CORE_BASE_INI_FILE_H

#include <stddef.h>

#define INI_FILE_MAX_BYTES ((size_t)1 << 20)

enum ini_line_kind {
    INI_LINE_SECTION,     /* `name` is what stood in the brackets */
    INI_LINE_PAIR,        /* `name` and `value` */
    INI_LINE_BAD_SECTION, /* `name` is the whole line */
    INI_LINE_BAD_PAIR,    /* likewise */
};

/* The visitor may change the strings in place. They last until it returns. */
struct ini_line {
    enum ini_line_kind kind;
    unsigned number; /* from 1 */
    char *name;
    char *value;
};

typedef void ini_visitor(void *context, const struct ini_line *line);

/* Visits each line that is more than a comment. Returns NULL, or why the file cannot be used, in
 * which case no line was visited. It never waits for a pipe or a device. */
const char *ini_file_read(const char *path, ini_visitor *visit, void *context);

/* Removes the blanks around `text`, then one pair of quotes, in place. NULL if a quote is open. */
char *ini_unquote(char *text);

#endif
