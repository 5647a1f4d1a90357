/* The file around a page's data, which is JSON that cli/web/data.js describes. */
#ifndef VKLAP_CLI_COMMANDS_HTML_PAGE_H
#define VKLAP_CLI_COMMANDS_HTML_PAGE_H

#include "cli/support/memory.h"
#include "cli/support/records.h"

/* Set `file`, and leave the rest zero. Nothing is written until there is data. It must not be
 * moved. */
struct page {
    FILE *file;
    FILE *json; /* escapes what would end a script element */
    uint64_t json_bytes;
    text_list left_out; /* sentences for the reader */
};

/* With `is_whole`, also says on stderr what was left out. */
void page_end(struct page *page, bool is_whole);

/* One JSON object, which the page finds by its id. */
struct records page_begin_data(struct page *page, const char *id);
void page_end_data(struct page *page, struct records *object);

void page_leave_out(struct page *page, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Whether the file begins as these pages do. */
bool page_is_ours(const char *path);

#endif
