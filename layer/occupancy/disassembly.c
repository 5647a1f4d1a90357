#include "layer/occupancy/disassembly.h"

#include "layer/device/device.h"

#include <stdio.h>

#define HEADING_BYTES (VK_MAX_DESCRIPTION_SIZE + 64)

struct listing {
    ARRAY(char) text;
    uint64_t limit_bytes;
    enum code_note failure;
};

static void append(struct listing *listing, uint32_t executable,
                   const VkPipelineExecutableInternalRepresentationKHR *form)
{
    size_t bytes = strnlen(form->pData, form->dataSize);
    if (!ARRAY_RESERVE(listing->text, HEADING_BYTES + bytes)) {
        listing->failure = CODE_NO_ROOM;
        return;
    }
    char *end = listing->text.items + listing->text.count;
    end += snprintf(end, HEADING_BYTES, "=== executable %u: %.*s ===\n", executable,
                    (int)sizeof form->name, form->name);
    memcpy(end, form->pData, bytes);
    end[bytes] = '\n';
    listing->text.count = (size_t)(end - listing->text.items) + bytes + 1;
}

/* Gives room to each form that is text. The driver only measures the others. */
static void make_room(struct listing *listing, VkPipelineExecutableInternalRepresentationKHR *forms,
                      uint32_t count)
{
    uint64_t bytes = listing->text.count;
    for (uint32_t i = 0; i < count && !listing->failure; i++) {
        if (!forms[i].isText || !forms[i].dataSize)
            continue;
        if ((bytes += forms[i].dataSize) > listing->limit_bytes)
            listing->failure = CODE_MEMORY_LIMIT;
        else if (!(forms[i].pData = calloc(1, forms[i].dataSize)))
            listing->failure = CODE_NO_ROOM;
    }
}

static void add_executable(struct listing *listing, struct device *device,
                           const VkPipelineExecutableInfoKHR *info)
{
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR list =
        device->next.GetPipelineExecutableInternalRepresentationsKHR;
    uint32_t count = 0;
    if (list(device->handle, info, &count, NULL) < 0)
        listing->failure = CODE_NO_ROOM;
    if (listing->failure || count == 0)
        return;
    const uint32_t room = count;
    VkPipelineExecutableInternalRepresentationKHR *forms = calloc(room, sizeof *forms);
    for (uint32_t i = 0; forms && i < room; i++)
        forms[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
    if (!forms || list(device->handle, info, &count, forms) < 0)
        listing->failure = CODE_NO_ROOM;
    else
        make_room(listing, forms, count);
    if (!listing->failure && list(device->handle, info, &count, forms) < 0)
        listing->failure = CODE_NO_ROOM;
    for (uint32_t i = 0; forms && i < room; i++) {
        if (!listing->failure && forms[i].pData)
            append(listing, info->executableIndex, &forms[i]);
        free(forms[i].pData);
    }
    free(forms);
}

struct code disassembly_take(struct device *device, VkPipeline pipeline)
{
    if (!device->next.GetPipelineExecutableInternalRepresentationsKHR)
        return (struct code){.note = CODE_NOT_OFFERED};
    struct listing listing = {.limit_bytes = device->settings.shaders_limit_bytes};
    VkPipelineInfoKHR whole = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    uint32_t count = 0;
    if (device->next.GetPipelineExecutablePropertiesKHR(device->handle, &whole, &count, NULL) < 0)
        listing.failure = CODE_NO_ROOM;
    for (uint32_t i = 0; i < count && !listing.failure; i++)
        add_executable(
            &listing, device,
            &(VkPipelineExecutableInfoKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                           .pipeline = pipeline,
                                           .executableIndex = i});
    struct code code = {.note = listing.failure ? listing.failure : CODE_NOT_OFFERED};
    if (!listing.failure && listing.text.count > 0)
        code = code_keep(&device->code, CODE_DISASSEMBLY, listing.text.items, listing.text.count);
    ARRAY_FREE(listing.text);
    return code;
}
