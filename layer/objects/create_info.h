/* One way to read the create info of any pipeline or shader object. The results borrow from it. Any
 * thread may call these functions. */
#ifndef VKLAP_LAYER_OBJECTS_CREATE_INFO_H
#define VKLAP_LAYER_OBJECTS_CREATE_INFO_H

#include "layer/support/arena.h"
#include "layer/support/vulkan.h"

#include <stdbool.h>
#include <stddef.h>

#define FLAGS_2 VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR

/* Of VK_KHR_pipeline_binary, which is newer than the oldest headers that we build with. */
#define BINARY_INFO_TYPE ((VkStructureType)1000483002)
#define CAPTURE_BINARY_FLAG UINT64_C(0x80000000)

/* How each pipeline create info starts, with its flags, and a binary info, with its count. */
struct info_start {
    VkStructureType type;
    const void *chain;
    uint32_t number;
};
#define INFO_START_BYTES (offsetof(struct info_start, number) + sizeof(uint32_t))

struct info_start start_of(const void *info);

/* Changes our own copy of a pipeline's create info. False if its chain cannot be copied. */
bool edit_pipeline_flags(struct arena *arena, void *info, uint32_t added, uint32_t removed);

/* Any kind of create info. */
struct pipeline_source {
    const void *chain;
    uint64_t flags;
    bool is_compute;
    const VkPipelineShaderStageCreateInfo *stages;
    uint32_t stage_count;
    const VkPipelineLibraryCreateInfoKHR *libraries;
    const VkShaderCreateInfoEXT *object; /* if set, nothing else is */
};

struct pipeline_source source_of(const void *info);

/* Whether the driver is to make it from binaries, and not from its stages. */
bool source_has_binaries(const struct pipeline_source *source);

static inline uint32_t library_count(const struct pipeline_source *source)
{
    return source->libraries ? source->libraries->libraryCount : 0;
}

/* One stage of a pipeline, or a shader object. */
struct stage_source {
    VkShaderStageFlagBits stage;
    const void *chain;
    VkShaderModule module;
    const uint32_t *code; /* in place of a module */
    size_t code_bytes;
    const char *entry;
    const VkSpecializationInfo *constants;
};

/* Its own stages, without those of its libraries. */
static inline uint32_t source_stage_count(const struct pipeline_source *source)
{
    return source->object ? 1 : source->stage_count;
}

struct stage_source source_stage(const struct pipeline_source *source, uint32_t index);

/* False if any of its own stages has neither a module nor code. */
bool source_has_all_code(const struct pipeline_source *source);

/* The value of one of its map's entries. False if that is outside the data, or is no scalar. */
bool constant_bits(const VkSpecializationInfo *constants, uint32_t index, uint64_t *bits);

/* A spirv_specializer, whose context is a VkSpecializationInfo or NULL. */
bool specialized_bits(const void *context, uint32_t constant_id, uint64_t *bits);

#endif
