#include "cli/model/annotation/saved_module.h"

#include "cli/support/regular_file.h"
#include "core/base/order.h"
#include "core/shader/spirv_words.h"

#include <limits.h>

#define MAX_MODULE_BYTES ((size_t)256 << 20)
#define HEADER_GENERATOR 2

/* Debian 12's headers lack this. */
#define DEBUG_SOURCE_CONTINUED 102

/* A file's text comes in parts, since an instruction has at most 65,535 words. */
struct gathering {
    struct saved_module *module;
    const char *path; /* NULL between files */
    ARRAY(char) text;
};

static int compare_strings(const void *first, const void *second)
{
    const struct module_string *a = first, *b = second;
    return compare_numbers(a->id, b->id);
}

static struct module_string *find_string(const struct saved_module *module, uint64_t id)
{
    if (module->strings.count == 0 || id > UINT32_MAX)
        return NULL;
    return bsearch(&(struct module_string){.id = (uint32_t)id}, module->strings.items,
                   module->strings.count, sizeof *module->strings.items, compare_strings);
}

const char *saved_module_path(const struct saved_module *module, uint64_t file_id)
{
    const struct module_string *string = find_string(module, file_id);
    return string && strnlen(string->text, PATH_MAX) < PATH_MAX ? string->text : NULL;
}

static void add_part(struct gathering *file, const char *part)
{
    size_t bytes = strlen(part);
    if (!file->path || bytes == 0)
        return;
    MUST_RESERVE(file->text, bytes + 1);
    memcpy(file->text.items + file->text.count, part, bytes + 1);
    file->text.count += bytes;
}

/* Taking a string only once keeps the text no larger than the module. */
static void add_string(struct gathering *file, uint32_t id)
{
    struct module_string *string = find_string(file->module, id);
    if (!string || string->is_taken)
        return;
    string->is_taken = true;
    add_part(file, string->text);
}

/* Ends the file so far, and begins the one whose path has that id, if any has. */
static void begin_file(struct gathering *file, uint32_t path_id)
{
    if (file->text.count > 0)
        source_set_add(&file->module->sources, file->path, must_strdup(file->text.items));
    file->text.count = 0;
    file->path = saved_module_path(file->module, path_id);
}

static void read_debug_instruction(struct gathering *file, const struct spirv_instruction *at)
{
    if (spirv_word(at, 4) == SPIRV_DEBUG_SOURCE) {
        begin_file(file, spirv_word(at, 5));
        add_string(file, spirv_word(at, 6));
    } else if (spirv_word(at, 4) == DEBUG_SOURCE_CONTINUED) {
        add_string(file, spirv_word(at, 5));
    }
}

static void read_texts(struct saved_module *module, struct spirv_instruction at)
{
    struct gathering file = {.module = module};
    uint32_t debug_set = 0;
    while (spirv_next(&at) && at.opcode != SpvOpFunction) {
        if (at.opcode == SpvOpExtInstImport &&
            spirv_imports(&at, "NonSemantic.Shader.DebugInfo.")) {
            debug_set = spirv_word(&at, 1);
        } else if (at.opcode == SpvOpExtInst && spirv_word(&at, 3) == debug_set) {
            read_debug_instruction(&file, &at);
        } else if (at.opcode == SpvOpSource) {
            begin_file(&file, spirv_word(&at, 3));
            add_part(&file, spirv_text(&at, 4));
        } else if (at.opcode == SpvOpSourceContinued) {
            add_part(&file, spirv_text(&at, 1));
        }
    }
    begin_file(&file, 0);
    ARRAY_FREE(file.text);
    source_set_finish(&module->sources);
}

struct saved_module saved_module_read(const uint32_t *code, size_t code_bytes)
{
    if (!spirv_has_header(code, code_bytes))
        return (struct saved_module){0};
    struct saved_module module = {.is_read = true, .generator = code[HEADER_GENERATOR] >> 16};
    struct spirv_instruction at = spirv_start(code, code_bytes);
    while (spirv_next(&at) && at.opcode != SpvOpFunction) {
        if (at.opcode == SpvOpString && spirv_word(&at, 1) != 0)
            MUST_PUSH(module.strings,
                      (struct module_string){.id = spirv_word(&at, 1),
                                             .text = must_strdup(spirv_text(&at, 2))});
    }
    if (module.strings.count > 0)
        qsort(module.strings.items, module.strings.count, sizeof *module.strings.items,
              compare_strings);
    read_texts(&module, spirv_start(code, code_bytes));
    return module;
}

struct saved_module saved_module_load(const char *path)
{
    size_t bytes = 0;
    uint32_t *code = read_regular_file(path, MAX_MODULE_BYTES, &bytes);
    struct saved_module module = saved_module_read(code, bytes);
    free(code);
    return module;
}

void saved_module_free(struct saved_module *module)
{
    for (size_t i = 0; i < module->strings.count; i++)
        free(module->strings.items[i].text);
    ARRAY_FREE(module->strings);
    source_set_free(&module->sources);
}
