/* Pipelines. No shader runs: a pipeline is only its stages. */
#ifndef VKLAP_TESTS_SIM_DRIVER_PIPELINE_H
#define VKLAP_TESTS_SIM_DRIVER_PIPELINE_H

#include "tests/sim/driver/device.h"

struct sim_pipeline {
    struct sim_object object;
    VkShaderStageFlags stages;
    uint32_t vertex_stride; /* of its first binding */
    VkPipelineCreateFlags flags;
};

/* Null if this call is to fail. */
VkPipeline sim_create_pipeline(VkDevice device, const char *creator, VkPipelineCreateFlags flags,
                               const VkPipelineShaderStageCreateInfo *stages, uint32_t count);

#endif
