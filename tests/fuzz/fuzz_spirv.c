/* Any bytes as a module. Each entry point is asked for, with and without specialisation. */
#include "core/shader/spirv_graph.h"

#include <string.h>

#define MAX_ENTRIES_ASKED 4

/* The header's generator and schema words are not read, so they choose the constants. */
static bool specialize(const void *context, uint32_t constant_id, uint64_t *bits)
{
    const uint32_t *header = context;
    *bits = (uint64_t)(int32_t)header[constant_id % 2 ? 2 : 4];
    return constant_id % 3 != 2;
}

static void check(struct spirv_facts facts)
{
    uint64_t area = (uint64_t)facts.workgroup[0] * facts.workgroup[1];
    if (facts.has_workgroup && (area > UINT32_MAX || area * facts.workgroup[2] - 1 >= UINT32_MAX))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t *code = malloc(size);
    if (!code)
        return 0;
    memcpy(code, data, size);
    struct spirv_module *module = spirv_read(code, size);
    for (size_t i = 0; module && i < module->entries.count && i < MAX_ENTRIES_ASKED; i++) {
        const struct spirv_entry *entry = &module->entries.items[i];
        check(spirv_facts(module, entry->stage, entry->name, NULL, NULL));
        check(spirv_facts(module, entry->stage, entry->name, specialize, code));
    }
    spirv_free(module);
    if (strpbrk(spirv_source_file(code, size), "/\\"))
        abort();
    free(code);
    return 0;
}
