/* An answer for people, as aligned text or as Markdown: lines with a heading, tables and remarks.
 * In neither form can a capture's text be taken for markup or for a terminal's escapes. */
#ifndef VKLAP_CLI_SUPPORT_SHEET_H
#define VKLAP_CLI_SUPPORT_SHEET_H

#include "cli/support/table.h"

/* Set the first three, and leave the rest zero. */
struct sheet {
    FILE *out;
    bool is_markdown;
    size_t indent; /* where the text starts after a heading */

    bool has_begun, is_in_list;
};

/* An empty heading continues the line before. */
void sheet_line(struct sheet *sheet, enum style style, const char *heading, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Sets the next line apart from the last. */
void sheet_gap(struct sheet *sheet);

/* These two print nothing for an empty table, or for NULL. */
void sheet_table(struct sheet *sheet, struct table *table);
void sheet_remark(struct sheet *sheet, const char *text);

/* Prints and clears the rows so far, for a table that is too long to hold. */
void sheet_table_part(struct sheet *sheet, struct table *table, bool is_first);

#endif
