#include "core/shader/spirv_graph.h"

/* Sets `kept` for what the entry points need, directly or not. */
static void mark_needed(const struct spirv_module *module, uint32_t *kept)
{
    kept[0] = true;
    for (size_t i = 0; i < module->entries.count; i++) {
        kept[module->entries.items[i].size_node] = true;
        kept[module->entries.items[i].shared_node] = true;
    }
    for (size_t i = 0; i < module->builtin_sizes.count; i++)
        kept[module->builtin_sizes.items[i]] = true;
    for (size_t i = module->nodes.count; i-- > 0;)
        for (uint32_t input = 0; kept[i] && input < module->nodes.items[i].input_count; input++)
            kept[spirv_input(module, &module->nodes.items[i], input)] = true;
}

/* Leaves in `places` each needed node's index in `pruned`. */
static bool copy_needed(const struct spirv_module *module, uint32_t *places,
                        struct spirv_module *pruned)
{
    for (size_t i = 0; i < module->nodes.count; i++) {
        if (!places[i])
            continue;
        const struct spirv_node *node = &module->nodes.items[i];
        if (!ARRAY_PUSH(pruned->nodes, *node) ||
            !ARRAY_RESERVE(pruned->words, (size_t)node->input_count + node->literal_count))
            return false;
        places[i] = (uint32_t)pruned->nodes.count - 1;
        pruned->nodes.items[places[i]].first_word = (uint32_t)pruned->words.count;
        for (uint32_t input = 0; input < node->input_count; input++)
            pruned->words.items[pruned->words.count++] = places[spirv_input(module, node, input)];
        for (uint32_t literal = 0; literal < node->literal_count; literal++)
            pruned->words.items[pruned->words.count++] = spirv_literal(module, node, literal);
    }
    return true;
}

bool spirv_prune(struct spirv_module *module)
{
    uint32_t *places = calloc(module->nodes.count, sizeof *places);
    if (!places)
        return false;
    mark_needed(module, places);

    struct spirv_module pruned = {.entries = module->entries,
                                  .builtin_sizes = module->builtin_sizes};
    bool copied = copy_needed(module, places, &pruned);
    for (size_t i = 0; copied && i < pruned.entries.count; i++) {
        struct spirv_entry *entry = &pruned.entries.items[i];
        entry->size_node = places[entry->size_node];
        entry->shared_node = places[entry->shared_node];
    }
    for (size_t i = 0; copied && i < pruned.builtin_sizes.count; i++)
        pruned.builtin_sizes.items[i] = places[pruned.builtin_sizes.items[i]];

    free(places);
    ARRAY_FREE(module->nodes);
    ARRAY_FREE(module->words);
    *module = pruned;
    return copied;
}

void spirv_free(struct spirv_module *module)
{
    if (!module)
        return;
    for (size_t i = 0; i < module->entries.count; i++)
        free(module->entries.items[i].name);
    ARRAY_FREE(module->entries);
    ARRAY_FREE(module->builtin_sizes);
    ARRAY_FREE(module->nodes);
    ARRAY_FREE(module->words);
    free(module);
}
