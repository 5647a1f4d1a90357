/* Any bytes as a saved module, and as a file of source. Each file's lines must come in order. */
#include "cli/model/annotation/saved_module.h"

#include <string.h>

static void check(const source_lines *lines)
{
    for (size_t i = 0; lines && i < lines->count; i++) {
        const struct source_line *line = &lines->items[i];
        if ((i > 0 && line->number <= line[-1].number) ||
            source_line_find(lines, line->number) != line ||
            (line->text && strpbrk(line->text, "\r\n")))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t *code = memcpy(must(malloc(size)), data, size);
    struct saved_module module = saved_module_read(code, size);
    free(code);
    for (size_t i = 0; i < module.strings.count; i++) {
        const char *path = saved_module_path(&module, module.strings.items[i].id);
        check(path ? source_set_lines(&module.sources, path) : NULL);
    }
    saved_module_free(&module);

    struct source_set set = {0};
    source_set_add(&set, "a.comp", memcpy(must_calloc(size + 1, 1), data, size));
    source_set_finish(&set);
    for (size_t i = 0; i < set.files.count; i++)
        check(&set.files.items[i]);
    source_set_free(&set);
    return 0;
}
