/* The manifest offers VK_EXT_layer_settings. A loader from before that extension lists it, and then
 * refuses to make an instance with it, which would end every program that enables what it is
 * offered. There the layer takes it off the list. */
#include "layer/support/vulkan.h"

#include "core/base/os/process.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_KNOWING_LOADER VK_MAKE_API_VERSION(0, 1, 3, 272)

typedef VkEnumerateInstanceExtensionPropertiesChain chain_link;

/* The loader finds this function by its name in the manifest. */
__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vklap_list_instance_extensions(const chain_link *chain, const char *layer, uint32_t *count,
                               VkExtensionProperties *list);

/* The last link is the loader's own, whatever name the program loaded it by. */
static bool loader_knows_extension(const chain_link *chain)
{
    while (chain->pNextLink)
        chain = chain->pNextLink;
    void *loader = os_library_hold((const void *)chain->pfnNextLayer);
    PFN_vkEnumerateInstanceVersion get_version =
        (PFN_vkEnumerateInstanceVersion)os_library_function(loader, "vkEnumerateInstanceVersion");
    uint32_t version = 0;
    bool knows =
        get_version && get_version(&version) == VK_SUCCESS && version >= FIRST_KNOWING_LOADER;
    os_library_release(loader);
    return knows;
}

static VkResult list_others(const VkExtensionProperties *all, uint32_t all_count, uint32_t *count,
                            VkExtensionProperties *list)
{
    uint32_t room = list ? *count : UINT32_MAX;
    *count = 0;
    for (uint32_t i = 0; i < all_count; i++) {
        if (strcmp(all[i].extensionName, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME) == 0)
            continue;
        if (*count == room)
            return VK_INCOMPLETE;
        if (list)
            list[*count] = all[i];
        ++*count;
    }
    return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL vklap_list_instance_extensions(const chain_link *chain,
                                                              const char *layer, uint32_t *count,
                                                              VkExtensionProperties *list)
{
    if (loader_knows_extension(chain))
        return chain->pfnNextLayer(chain->pNextLink, layer, count, list);

    uint32_t all_count = 0;
    VkResult result = chain->pfnNextLayer(chain->pNextLink, layer, &all_count, NULL);
    if (result < 0)
        return result;
    VkExtensionProperties *all = calloc((size_t)all_count + 1, sizeof *all);
    if (!all)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = chain->pfnNextLayer(chain->pNextLink, layer, &all_count, all);
    if (result >= 0)
        result = list_others(all, all_count, count, list);
    free(all);
    return result;
}
