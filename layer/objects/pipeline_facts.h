/* The stages of a pipeline or shader object, and a hash that is the same in every run. Vulkan lets
 * many pointers in these structures be garbage; only those that it says are used are read. Any
 * thread may call these functions. */
#ifndef VKLAP_LAYER_OBJECTS_PIPELINE_FACTS_H
#define VKLAP_LAYER_OBJECTS_PIPELINE_FACTS_H

#include "core/measure/pipeline_table.h"
#include "layer/objects/render_pass.h"

#define PART_INPUT VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT
#define PART_GEOMETRY VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT
#define PART_FRAGMENT VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
#define PART_OUTPUT VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT

struct device;

/* Never 0. */
uint64_t code_hash(const void *code, size_t bytes);

/* A program with a warm cache gives the driver's identifier in place of the code, and its pipelines
 * must keep their names. So where it can, the identifier is what is hashed. */
uint64_t module_hash(const struct device *device, const VkShaderModuleCreateInfo *info);

/* The chained 64-bit flags if there are any, which replace the others. */
uint64_t pipeline_flags(const void *chain, VkPipelineCreateFlags flags);

/* The parts of a graphics pipeline that this structure itself describes. */
VkGraphicsPipelineLibraryFlagsEXT graphics_parts(const VkGraphicsPipelineCreateInfo *info);

bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state);

/* What it draws on, as far as those parts say. */
struct subpass attachments_of(struct device *device, const VkGraphicsPipelineCreateInfo *info,
                              VkGraphicsPipelineLibraryFlagsEXT parts);

/* Each takes the matching create info. */
typedef struct pipeline_facts describe_pipeline(struct device *device, const void *info);
describe_pipeline describe_graphics, describe_compute, describe_ray_tracing,
    describe_ray_tracing_nv, describe_shader;

#endif
