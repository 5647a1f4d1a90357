#include "layer/occupancy/state.h"

#include "core/base/spelling.h"
#include "layer/device/device.h"

#define DRIVER_ID_MESA_NVK 24 /* newer than the oldest headers that we build with */
#define RADV_CU_MODE_VERSION VK_MAKE_API_VERSION(0, 25, 3, 0)

enum asking occupancy_asking(const struct instance *instance)
{
    if (instance->settings.occupancy != OCCUPANCY_AUTO)
        return instance->settings.occupancy == OCCUPANCY_ON ? ASK_ALL : ASK_NONE;
    if (instance->settings.shaders & SHADERS_SAVE)
        return ASK_ALL; /* for the disassembly, which needs the same extension */
    /* These compile during play, where a missed cache is a stutter. */
    bool translates =
        spelling_after(instance->engine, "dxvk") || spelling_after(instance->engine, "vkd3d");
    return translates ? ASK_NONE : ASK_COMPUTE;
}

bool occupancy_is_offered(const struct physical *physical)
{
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
    if (physical_offers(physical, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME))
        physical_features(physical, &features);
    return features.pipelineExecutableInfo;
}

static enum compiler find_compiler(const struct capture_facts *facts)
{
    switch (facts->driver_id) {
    case VK_DRIVER_ID_MESA_RADV:
        return facts->driver_version >= RADV_CU_MODE_VERSION ? COMPILER_RADV_CU_MODE
                                                             : COMPILER_RADV;
    case VK_DRIVER_ID_AMD_OPEN_SOURCE:
    case VK_DRIVER_ID_AMD_PROPRIETARY:
        return COMPILER_AMD;
    case VK_DRIVER_ID_NVIDIA_PROPRIETARY:
        return COMPILER_NVIDIA;
    case DRIVER_ID_MESA_NVK:
        return COMPILER_NVK;
    case VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA:
        return COMPILER_ANV;
    case VK_DRIVER_ID_MESA_TURNIP:
        return COMPILER_TURNIP;
    default:
        return COMPILER_UNKNOWN;
    }
}

static struct occupancy_device find_chip(const struct physical *physical, const char *name)
{
    VkPhysicalDeviceShaderCorePropertiesAMD core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
    VkPhysicalDeviceShaderCoreProperties2AMD active = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV sm = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    if (physical_offers(physical, VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME))
        physical_properties(physical, &core);
    if (physical_offers(physical, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME))
        physical_properties(physical, &active);
    if (physical_offers(physical, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME))
        physical_properties(physical, &sm);

    const VkPhysicalDeviceProperties *properties = &physical->properties;
    struct gpu_clues clues = {.vendor_id = properties->vendorID,
                              .device_id = properties->deviceID,
                              .device_name = name,
                              .simds = core.simdPerComputeUnit,
                              .simd_subgroups = core.wavefrontsPerSimd,
                              .simd_scalar_registers = core.sgprsPerSimd,
                              .simd_lane_registers = core.vgprsPerSimd,
                              .unit_subgroups = sm.shaderWarpsPerSM};
    return (struct occupancy_device){
        .name = name,
        .gpu = gpu_identify(&clues),
        .units = sm.shaderSMCount ? sm.shaderSMCount : active.activeComputeUnitCount,
        .max_workgroup_size = properties->limits.maxComputeWorkGroupInvocations,
        .max_workgroups = properties->limits.maxComputeWorkGroupCount[0]};
}

static uint32_t find_only_subgroup_size(const struct physical *physical)
{
    VkPhysicalDeviceSubgroupProperties usual = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceSubgroupSizeControlProperties range = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    if (physical->api_version < VK_API_VERSION_1_1)
        return FIGURE_UNKNOWN;
    physical_properties(physical, &usual);
    if (physical->api_version >= VK_API_VERSION_1_3 ||
        physical_offers(physical, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
        physical_properties(physical, &range);
    bool is_fixed = usual.subgroupSize > 0 && range.minSubgroupSize == range.maxSubgroupSize;
    return is_fixed ? usual.subgroupSize : FIGURE_UNKNOWN;
}

void occupancy_init(struct device *device, const struct physical *physical, bool is_enabled)
{
    struct occupancy_state *state = &device->occupancy;
    const struct capture_facts *facts = &device->collector.facts;
    enum asking wanted = occupancy_asking(physical->instance);
    state->chip = find_chip(physical, facts->device);
    state->compiler = find_compiler(facts);
    state->subgroup_size = find_only_subgroup_size(physical);
    if (state->chip.gpu && !state->chip.gpu->subgroup_sizes[1])
        state->subgroup_size = state->chip.gpu->subgroup_sizes[0];

    state->may_query = is_enabled && device->settings.occupancy != OCCUPANCY_OFF &&
                       device->next.GetPipelineExecutablePropertiesKHR &&
                       device->next.GetPipelineExecutableStatisticsKHR;
    state->is_offered = wanted == ASK_NONE ? occupancy_is_offered(physical) : state->may_query;
    state->asking = state->may_query ? wanted : ASK_NONE;
    shader_table_init(&state->shaders);
}

void occupancy_free(struct occupancy_state *state)
{
    shader_table_free(&state->shaders);
}
