/* Shader stages, in the order of Vulkan's VkShaderStageFlagBits. */
#ifndef VKLAP_CORE_SHADER_STAGES_H
#define VKLAP_CORE_SHADER_STAGES_H

#include <stdint.h>

enum shader_stage {
    SHADER_VERTEX,
    SHADER_TESSELLATION_CONTROL,
    SHADER_TESSELLATION_EVALUATION,
    SHADER_GEOMETRY,
    SHADER_FRAGMENT,
    SHADER_COMPUTE,
    SHADER_TASK,
    SHADER_MESH,
    SHADER_RAY_GENERATION,
    SHADER_ANY_HIT,
    SHADER_CLOSEST_HIT,
    SHADER_MISS,
    SHADER_INTERSECTION,
    SHADER_CALLABLE,
    SHADER_STAGE_COUNT,
};

/* Has the value of a VkShaderStageFlags. */
typedef uint32_t shader_stage_set;
#define SHADER_BIT(stage) ((shader_stage_set)1 << SHADER_##stage)
#define SHADERS_WITH_WORKGROUPS (SHADER_BIT(COMPUTE) | SHADER_BIT(TASK) | SHADER_BIT(MESH))

#endif
