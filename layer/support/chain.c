#include "layer/support/chain.h"

#include "layer/support/registry_facts.h"

#include <string.h>

/* The nodes have many types, so their common start is read and written as bytes. */
static VkBaseInStructure header_of(const void *node)
{
    VkBaseInStructure header;
    memcpy(&header, node, sizeof header);
    return header;
}

static void set_link(void *link, const void *node)
{
    memcpy(link, &node, sizeof node);
}

static size_t node_bytes(VkStructureType type)
{
    if (type == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
        return sizeof(VkLayerDeviceCreateInfo);
    return registry_structure_bytes(type);
}

const void *chain_find(const void *chain, VkStructureType type)
{
    while (chain && header_of(chain).sType != type)
        chain = header_of(chain).pNext;
    return chain;
}

bool chain_is_editable(const void *chain, VkStructureType type)
{
    const void *wanted = chain_find(chain, type);
    for (; wanted && chain != wanted; chain = header_of(chain).pNext)
        if (!node_bytes(header_of(chain).sType))
            return false;
    return true;
}

/* Copies the nodes from `node` up to `end`. Returns the link after the last copy, or NULL. */
static void *copy_nodes(struct arena *arena, void *link, const void *node, const void *end)
{
    for (; node != end; node = header_of(node).pNext) {
        size_t bytes = node_bytes(header_of(node).sType);
        char *copy = bytes ? arena_take(arena, 1, bytes) : NULL;
        if (!copy)
            return NULL;
        set_link(link, memcpy(copy, node, bytes));
        link = copy + offsetof(VkBaseInStructure, pNext);
    }
    return link;
}

void *chain_edit(struct arena *arena, const void **chain, VkStructureType type)
{
    const void *node = chain_find(*chain, type);
    char *link = node ? copy_nodes(arena, chain, *chain, header_of(node).pNext) : NULL;
    return link ? link - offsetof(VkBaseInStructure, pNext) : NULL;
}

void chain_remove(struct arena *arena, const void **chain, VkStructureType type)
{
    const void *node = chain_find(*chain, type);
    void *link = node ? copy_nodes(arena, chain, *chain, node) : NULL;
    if (link)
        set_link(link, header_of(node).pNext);
}

void *chain_edit_or_add(struct arena *arena, const void **chain, VkStructureType type)
{
    if (chain_find(*chain, type))
        return chain_edit(arena, chain, type);
    void *node = arena_take(arena, 1, node_bytes(type));
    if (node) {
        memset(node, 0, node_bytes(type));
        memcpy(node, &(VkBaseInStructure){type, *chain}, sizeof(VkBaseInStructure));
        *chain = node;
    }
    return node;
}
