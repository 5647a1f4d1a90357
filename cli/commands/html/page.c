#include "cli/commands/html/page.h"

#include "cli/support/blank.h"
#include "core/base/log.h"

#include <string.h>

#include "page.inc"

#define SIGNATURE_END "content=\"vklap\">"

/* In JSON, a '<' can only be in a string. */
static ssize_t write_escaped(void *cookie, const char *bytes, size_t size)
{
    struct page *page = cookie;
    for (const char *end = bytes + size; bytes < end;) {
        const char *bracket = memchr(bytes, '<', (size_t)(end - bytes));
        page->json_bytes +=
            fwrite(bytes, 1, (size_t)((bracket ? bracket : end) - bytes), page->file);
        if (bracket)
            page->json_bytes += fwrite("\\u003c", 1, strlen("\\u003c"), page->file);
        bytes = bracket ? bracket + 1 : end;
    }
    return (ssize_t)size;
}

static void begin(struct page *page)
{
    page->json = must(fopencookie(page, "w", (cookie_io_functions_t){.write = write_escaped}));
    fputs((const char *)page_head, page->file);
}

void page_end(struct page *page, bool is_whole)
{
    if (page->json)
        fclose(page->json);
    if (is_whole)
        fputs((const char *)page_tail, page->file);
    for (size_t i = 0; is_whole && i < page->left_out.count; i++)
        log_line("%s", page->left_out.items[i]);
    text_list_free(&page->left_out);
}

struct records page_begin_data(struct page *page, const char *id)
{
    if (!page->json)
        begin(page);
    fprintf(page->file, "<script type=\"application/json\" id=\"%s\">", id);
    return records_begin_compact(page->json);
}

void page_end_data(struct page *page, struct records *object)
{
    records_end(object);
    fflush(page->json);
    fputs("</script>\n", page->file);
}

void page_leave_out(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_format_list(format, arguments);
    va_end(arguments);
    MUST_PUSH(page->left_out, text);
}

bool page_is_ours(const char *path)
{
    char start[256] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool is_ours = fread(start, 1, sizeof start - 1, file) > 0 && strstr(start, SIGNATURE_END);
    fclose(file);
    return is_ours;
}
