#include "tests/sim/driver/capabilities.h"

#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/executables.h"
#include "tests/sim/driver/public.h"

#include <stdio.h>
#include <string.h>

static const VkExtensionProperties extensions[] = {
    {"VK_EXT_calibrated_timestamps", 2},
    {"VK_EXT_frame_boundary", 1},
    {"VK_EXT_host_query_reset", 1},
    {"VK_EXT_memory_budget", 1},
    {"VK_EXT_mesh_shader", 1},
    {"VK_EXT_pci_bus_info", 2},
    {"VK_KHR_calibrated_timestamps", 1},
    {"VK_KHR_driver_properties", 1},
    {"VK_KHR_maintenance3", 1},
    {"VK_KHR_performance_query", 1},
    {"VK_KHR_swapchain", 70},
    {"VK_KHR_synchronization2", 1},
    {"VK_KHR_timeline_semaphore", 2},
    {"VK_KHR_video_decode_queue", 7},
    {"VK_KHR_video_queue", 8},
    {"VK_QCOM_tile_shading", 2},
    {SIM_FUTURE_EXTENSION, 1},
    {"VK_EXT_present_timing", 3},
    {"VK_EXT_swapchain_maintenance1", 1},
    {"VK_KHR_present_id", 1},
    {"VK_KHR_present_id2", 1},
    {"VK_KHR_present_wait", 1},
    {"VK_KHR_present_wait2", 1},
    /* Only for enabling; see unused.c. */
    {"VK_AMD_buffer_marker", 1},
    {"VK_EXT_conditional_rendering", 2},
    {"VK_EXT_descriptor_buffer", 1},
    {"VK_EXT_descriptor_heap", 1},
    {"VK_EXT_device_generated_commands", 1},
    {"VK_EXT_transform_feedback", 1},
    {"VK_KHR_device_address_commands", 1},
    {"VK_KHR_maintenance5", 1},
    {"VK_KHR_maintenance6", 1},
    {"VK_KHR_maintenance8", 1},
    {"VK_KHR_push_descriptor", 2},
    /* See executables.h. */
    {SIM_EXECUTABLES_EXTENSION, 1},
    {"VK_AMD_shader_core_properties", 2},
    {"VK_AMD_shader_core_properties2", 1},
    {"VK_EXT_graphics_pipeline_library", 1},
    {"VK_KHR_acceleration_structure", 13},
    {"VK_KHR_deferred_host_operations", 4},
    {"VK_KHR_ray_tracing_pipeline", 1},
    {"VK_KHR_pipeline_library", 1},
    {"VK_NV_shader_sm_builtins", 1},
};

#define FEATURE(type, structure, name)                                                             \
    {                                                                                              \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(VkPhysicalDevice##structure, name),     \
            #name                                                                                  \
    }
#define BASIC_FEATURE(name)                                                                        \
    {                                                                                              \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,                                              \
            offsetof(VkPhysicalDeviceFeatures2, features.name), #name                              \
    }

static const struct feature {
    VkStructureType type;
    size_t offset;
    const char *name;
} features[] = {
    BASIC_FEATURE(geometryShader),
    BASIC_FEATURE(pipelineStatisticsQuery),
    BASIC_FEATURE(sparseBinding),
    BASIC_FEATURE(tessellationShader),
    FEATURE(VULKAN_1_1_FEATURES, Vulkan11Features, multiview),
    FEATURE(VULKAN_1_1_FEATURES, Vulkan11Features, protectedMemory),
    FEATURE(VULKAN_1_2_FEATURES, Vulkan12Features, bufferDeviceAddress),
    FEATURE(BUFFER_DEVICE_ADDRESS_FEATURES, BufferDeviceAddressFeatures, bufferDeviceAddress),
    FEATURE(VULKAN_1_2_FEATURES, Vulkan12Features, hostQueryReset),
    FEATURE(VULKAN_1_2_FEATURES, Vulkan12Features, timelineSemaphore),
    FEATURE(VULKAN_1_3_FEATURES, Vulkan13Features, dynamicRendering),
    FEATURE(VULKAN_1_3_FEATURES, Vulkan13Features, maintenance4),
    FEATURE(VULKAN_1_3_FEATURES, Vulkan13Features, synchronization2),
    FEATURE(DYNAMIC_RENDERING_FEATURES, DynamicRenderingFeatures, dynamicRendering),
    FEATURE(HOST_QUERY_RESET_FEATURES, HostQueryResetFeatures, hostQueryReset),
    FEATURE(MESH_SHADER_FEATURES_EXT, MeshShaderFeaturesEXT, meshShader),
    FEATURE(MESH_SHADER_FEATURES_EXT, MeshShaderFeaturesEXT, meshShaderQueries),
    FEATURE(MULTIVIEW_FEATURES, MultiviewFeatures, multiview),
    FEATURE(PERFORMANCE_QUERY_FEATURES_KHR, PerformanceQueryFeaturesKHR,
            performanceCounterQueryPools),
    FEATURE(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, PipelineExecutablePropertiesFeaturesKHR,
            pipelineExecutableInfo),
    FEATURE(PRESENT_ID_FEATURES_KHR, PresentIdFeaturesKHR, presentId),
    FEATURE(PRESENT_WAIT_FEATURES_KHR, PresentWaitFeaturesKHR, presentWait),
    FEATURE(PROTECTED_MEMORY_FEATURES, ProtectedMemoryFeatures, protectedMemory),
    FEATURE(SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT, SwapchainMaintenance1FeaturesEXT,
            swapchainMaintenance1),
    FEATURE(SYNCHRONIZATION_2_FEATURES, Synchronization2Features, synchronization2),
    FEATURE(TIMELINE_SEMAPHORE_FEATURES, TimelineSemaphoreFeatures, timelineSemaphore),
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT,
     offsetof(VkPhysicalDeviceFrameBoundaryFeaturesEXT, frameBoundary), "frameBoundary"},
    {SIM_STRUCTURE_TYPE_FUTURE_FEATURES, offsetof(struct sim_future_features, future), "future"},
#define X(name, type)                                                                              \
    {(VkStructureType)(type), offsetof(struct sim_future_features, future), #name},
    SIM_NEWER_FEATURES(X)
#undef X
};

bool sim_offered(const char *extension_or_feature)
{
    if (strcmp(extension_or_feature, "VK_EXT_pci_bus_info") == 0 && !sim_config.pci_bus)
        return false;
    return !sim_listed(sim_config.without, extension_or_feature) &&
           !sim_executables_withhold(extension_or_feature);
}

VkResult sim_list_extensions(uint32_t *count, VkExtensionProperties *out)
{
    VkExtensionProperties offered[COUNT_OF(extensions)];
    uint32_t offered_count = 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (sim_offered(extensions[i].extensionName))
            offered[offered_count++] = extensions[i];
    }
    return sim_enumerate(offered, offered_count, sizeof *offered, count, out);
}

static VkBool32 *find_feature(const void *chain, const struct feature *feature)
{
    char *node = sim_find(chain, feature->type);
    return node ? (VkBool32 *)(node + feature->offset) : NULL;
}

void sim_fill_features(VkPhysicalDeviceFeatures2 *out)
{
    out->features = (VkPhysicalDeviceFeatures){0};
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        VkBool32 *value = find_feature(out, &features[i]);
        if (value)
            *value = sim_offered(features[i].name);
    }
}

/* No structure may come twice, and no feature may be in two of them. */
static void check_chain(const void *chain)
{
    for (const VkBaseInStructure *node = chain; node; node = node->pNext) {
        if (node->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            sim_check(!sim_find(node->pNext, node->sType), "bad_create_chain", "a repeated type");
    }
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        for (size_t j = 0; j < i; j++) {
            sim_check(strcmp(features[i].name, features[j].name) != 0 ||
                          !find_feature(chain, &features[i]) || !find_feature(chain, &features[j]),
                      "bad_create_chain", features[i].name);
        }
    }
}

static bool enable(struct sim_device *device, const char *name)
{
    size_t length = strlen(device->enabled);
    snprintf(device->enabled + length, sizeof device->enabled - length, "%s%s", length ? "," : "",
             name);
    return sim_check(sim_offered(name), "not_offered", name) &&
           !sim_listed(sim_config.refuse, name);
}

VkResult sim_enable_capabilities(struct sim_device *device, const VkDeviceCreateInfo *info)
{
    VkPhysicalDeviceFeatures2 basic = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = (void *)info->pNext};
    const void *chain = info->pNext;
    if (info->pEnabledFeatures) {
        basic.features = *info->pEnabledFeatures;
        chain = &basic;
    }
    check_chain(chain);

    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (!enable(device, info->ppEnabledExtensionNames[i]))
            return VK_ERROR_EXTENSION_NOT_PRESENT;
    }
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        const VkBool32 *value = find_feature(chain, &features[i]);
        if (value && *value && !enable(device, features[i].name))
            return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    return VK_SUCCESS;
}
