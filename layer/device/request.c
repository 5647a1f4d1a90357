#include "layer/device/request.h"

#include "layer/device/announce.h"
#include "layer/occupancy/state.h"
#include "layer/support/chain.h"
#include "layer/support/extension_list.h"

#define FEATURES_2 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2
#define MESH_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT
#define VULKAN_12_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES
#define HOST_RESET_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES
#define TIMELINE_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES
#define VULKAN_13_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES
#define SIZE_CONTROL_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES
#define ADDRESS_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES
#define MEMORY_MODEL_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES
#define EXECUTABLE_FEATURES                                                                        \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR

void request_init(struct request *request, struct arena *arena, const struct physical *physical,
                  const VkDeviceCreateInfo *info)
{
    *request = (struct request){.info = *info};
    if (announce_offers_frame_boundary(physical)) {
        extension_remove(arena, &request->info.ppEnabledExtensionNames,
                         &request->info.enabledExtensionCount,
                         VK_EXT_FRAME_BOUNDARY_EXTENSION_NAME);
        chain_remove(arena, &request->info.pNext,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT);
    }
}

static bool is_listed(const struct request *request, const char *extension)
{
    return extension_listed(request->info.ppEnabledExtensionNames,
                            request->info.enabledExtensionCount, extension);
}

static bool add_extension(struct request *request, struct arena *arena,
                          const struct physical *physical, const char *extension,
                          const char *function)
{
    if (is_listed(request, extension))
        return true;
    if (!physical_offers(physical, extension) || !physical_is_extensible(physical) ||
        !extension_add(arena, &request->info.ppEnabledExtensionNames,
                       &request->info.enabledExtensionCount, extension))
        return false;
    if (function)
        request->hidden[request->hidden_count++] = function;
    return request->changed = true;
}

/* Turns on the feature that lies `offset` bytes into the structure of that type, which is added if
 * the chain has none. One that is on already needs no edit, so no structure can be in its way. */
static bool enable(struct request *request, struct arena *arena, const struct physical *physical,
                   VkStructureType type, size_t offset, const char *name)
{
    const char *asked = chain_find(request->info.pNext, type);
    if (asked && *(const VkBool32 *)(asked + offset))
        return true;
    if (!chain_is_editable(request->info.pNext, type) &&
        physical->instance->settings.log >= LOG_INFO)
        log_line("%s stays off, as it follows a structure that is newer than vklap", name);
    char *features = chain_edit_or_add(arena, &request->info.pNext, type);
    if (!features)
        return false;
    *(VkBool32 *)(features + offset) = VK_TRUE;
    return request->changed = true;
}

#define ENABLE(type, structure, member)                                                            \
    enable(request, arena, physical, type, offsetof(structure, member), #member)

/* The same for a feature of Vulkan 1.0, if it is on offer. */
static bool enable_basic(struct request *request, struct arena *arena,
                         const struct physical *physical, size_t offset, const char *name)
{
    const VkPhysicalDeviceFeatures2 *chained = chain_find(request->info.pNext, FEATURES_2);
    const VkPhysicalDeviceFeatures *asked =
        chained ? &chained->features : request->info.pEnabledFeatures;
    if (asked && *(const VkBool32 *)((const char *)asked + offset))
        return true;
    VkPhysicalDeviceFeatures offered;
    physical->instance->next.GetPhysicalDeviceFeatures(physical->handle, &offered);
    if (!*(const VkBool32 *)((const char *)&offered + offset))
        return false;
    if (chained)
        return enable(request, arena, physical, FEATURES_2,
                      offsetof(VkPhysicalDeviceFeatures2, features) + offset, name);

    VkPhysicalDeviceFeatures *copy = arena_take(arena, 1, sizeof *copy);
    if (!copy)
        return false;
    *copy = asked ? *asked : (VkPhysicalDeviceFeatures){0};
    *(VkBool32 *)((char *)copy + offset) = VK_TRUE;
    request->info.pEnabledFeatures = copy;
    return request->changed = true;
}

#define ENABLE_BASIC(member)                                                                       \
    enable_basic(request, arena, physical, offsetof(VkPhysicalDeviceFeatures, member), #member)

/* Vulkan 1.2 gathers these features in one structure, which may not be in a chain with their own.
 */
#define ENABLE_1_2(type, structure, member)                                                        \
    (chain_find(request->info.pNext, VULKAN_12_FEATURES)                                           \
         ? ENABLE(VULKAN_12_FEATURES, VkPhysicalDeviceVulkan12Features, member)                    \
         : ENABLE(type, structure, member))

static bool add_mesh_statistics(struct request *request, struct arena *arena,
                                const struct physical *physical)
{
    const VkPhysicalDeviceMeshShaderFeaturesEXT *asked =
        chain_find(request->info.pNext, MESH_FEATURES);
    if (!asked || !asked->meshShader || !is_listed(request, VK_EXT_MESH_SHADER_EXTENSION_NAME))
        return false;
    if (asked->meshShaderQueries)
        return true;

    VkPhysicalDeviceMeshShaderFeaturesEXT offered = {.sType = MESH_FEATURES};
    physical_features(physical, &offered);
    return offered.meshShaderQueries &&
           ENABLE(MESH_FEATURES, VkPhysicalDeviceMeshShaderFeaturesEXT, meshShaderQueries);
}

static bool add_compiler_statistics(struct request *request, struct arena *arena,
                                    const struct physical *physical)
{
    static const char extension[] = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *asked =
        chain_find(request->info.pNext, EXECUTABLE_FEATURES);
    bool was_listed = is_listed(request, extension);
    if (was_listed && asked && asked->pipelineExecutableInfo)
        return true;
    if (occupancy_asking(physical->instance) == ASK_NONE || !occupancy_is_offered(physical) ||
        !add_extension(request, arena, physical, extension, "vkGetPipelineExecutablePropertiesKHR"))
        return false;
    if (!was_listed) {
        request->hidden[request->hidden_count++] = "vkGetPipelineExecutableStatisticsKHR";
        request->hidden[request->hidden_count++] =
            "vkGetPipelineExecutableInternalRepresentationsKHR";
    }
    return ENABLE(EXECUTABLE_FEATURES, VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
                  pipelineExecutableInfo);
}

static const char *add_host_reset(struct request *request, struct arena *arena,
                                  const struct physical *physical)
{
    bool core = physical->api_version >= VK_API_VERSION_1_2;
    const char *function = core ? "vkResetQueryPool" : "vkResetQueryPoolEXT";
    if (!core &&
        !add_extension(request, arena, physical, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME, function))
        return NULL;
    VkPhysicalDeviceHostQueryResetFeatures offered = {.sType = HOST_RESET_FEATURES};
    physical_features(physical, &offered);
    if (!offered.hostQueryReset)
        return NULL;

    return ENABLE_1_2(HOST_RESET_FEATURES, VkPhysicalDeviceHostQueryResetFeatures, hostQueryReset)
               ? function
               : NULL;
}

static const char *add_timeline_semaphores(struct request *request, struct arena *arena,
                                           const struct physical *physical)
{
    static const char extension[] = VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME;
    bool core = physical->api_version >= VK_API_VERSION_1_2;
    const char *function = core ? "vkWaitSemaphores" : "vkWaitSemaphoresKHR";
    if (!core && !is_listed(request, extension)) {
        if (!add_extension(request, arena, physical, extension, function))
            return NULL;
        request->hidden[request->hidden_count++] = "vkSignalSemaphoreKHR";
        request->hidden[request->hidden_count++] = "vkGetSemaphoreCounterValueKHR";
    }
    VkPhysicalDeviceTimelineSemaphoreFeatures offered = {.sType = TIMELINE_FEATURES};
    physical_features(physical, &offered);
    return offered.timelineSemaphore &&
                   ENABLE_1_2(TIMELINE_FEATURES, VkPhysicalDeviceTimelineSemaphoreFeatures,
                              timelineSemaphore)
               ? function
               : NULL;
}

static bool add_buffer_addresses(struct request *request, struct arena *arena,
                                 const struct physical *physical)
{
    static const char extension[] = VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME;
    VkPhysicalDeviceBufferDeviceAddressFeatures offered = {.sType = ADDRESS_FEATURES};
    if (physical->api_version >= VK_API_VERSION_1_2 || physical_offers(physical, extension))
        physical_features(physical, &offered);
    if (!offered.bufferDeviceAddress ||
        is_listed(request, VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME))
        return false;
    if (physical->api_version < VK_API_VERSION_1_2 && !is_listed(request, extension)) {
        if (!add_extension(request, arena, physical, extension, "vkGetBufferDeviceAddressKHR"))
            return false;
        request->hidden[request->hidden_count++] = "vkGetBufferOpaqueCaptureAddressKHR";
        request->hidden[request->hidden_count++] = "vkGetDeviceMemoryOpaqueCaptureAddressKHR";
    }
    return ENABLE_1_2(ADDRESS_FEATURES, VkPhysicalDeviceBufferDeviceAddressFeatures,
                      bufferDeviceAddress);
}

/* Once a program has turned on Vulkan's memory model, atomics need this to reach the whole device.
 */
static bool add_device_scope(struct request *request, struct arena *arena,
                             const struct physical *physical)
{
    const VkPhysicalDeviceVulkan12Features *all =
        chain_find(request->info.pNext, VULKAN_12_FEATURES);
    const VkPhysicalDeviceVulkanMemoryModelFeatures *one =
        chain_find(request->info.pNext, MEMORY_MODEL_FEATURES);
    if (!(all && all->vulkanMemoryModel) && !(one && one->vulkanMemoryModel))
        return true;
    VkPhysicalDeviceVulkanMemoryModelFeatures offered = {.sType = MEMORY_MODEL_FEATURES};
    physical_features(physical, &offered);
    return offered.vulkanMemoryModelDeviceScope &&
           ENABLE_1_2(MEMORY_MODEL_FEATURES, VkPhysicalDeviceVulkanMemoryModelFeatures,
                      vulkanMemoryModelDeviceScope);
}

static bool add_size_control(struct request *request, struct arena *arena,
                             const struct physical *physical)
{
    if (physical->api_version < VK_API_VERSION_1_3 &&
        !add_extension(request, arena, physical, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, NULL))
        return false;
    VkPhysicalDeviceSubgroupSizeControlFeatures offered = {.sType = SIZE_CONTROL_FEATURES};
    physical_features(physical, &offered);
    if (!offered.subgroupSizeControl)
        return false;
    return chain_find(request->info.pNext, VULKAN_13_FEATURES)
               ? ENABLE(VULKAN_13_FEATURES, VkPhysicalDeviceVulkan13Features, subgroupSizeControl)
               : ENABLE(SIZE_CONTROL_FEATURES, VkPhysicalDeviceSubgroupSizeControlFeatures,
                        subgroupSizeControl);
}

/* Protected work may not write to our counters. */
static bool has_protected_queue(const VkDeviceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        if (info->pQueueCreateInfos[i].flags & VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT)
            return true;
    return false;
}

static struct counting_abilities add_counting(struct request *request, struct arena *arena,
                                              const struct physical *physical)
{
    const VkSubgroupFeatureFlags needed = VK_SUBGROUP_FEATURE_BASIC_BIT |
                                          VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                          VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    const VkShaderStageFlags geometry =
        VK_SHADER_STAGE_ALL_GRAPHICS & ~VK_SHADER_STAGE_FRAGMENT_BIT;
    struct counting_abilities abilities = {0};
    if (physical->instance->passed_api_version < VK_API_VERSION_1_1 ||
        physical->properties.apiVersion < VK_API_VERSION_1_1 ||
        has_protected_queue(&request->info) || !add_buffer_addresses(request, arena, physical) ||
        !add_device_scope(request, arena, physical))
        return abilities;

    abilities.stages = ((1U << SHADER_STAGE_COUNT) - 1) & ~VK_SHADER_STAGE_ALL_GRAPHICS;
    abilities.stages |= ENABLE_BASIC(vertexPipelineStoresAndAtomics) ? geometry : 0;
    abilities.stages |= ENABLE_BASIC(fragmentStoresAndAtomics) ? VK_SHADER_STAGE_FRAGMENT_BIT : 0;
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    physical_properties(physical, &subgroups);
    abilities.subgroup_stages =
        (subgroups.supportedOperations & needed) == needed ? subgroups.supportedStages : 0;
    abilities.can_vary_subgroups = add_size_control(request, arena, physical);
    abilities.has_library_handles = is_listed(request, "VK_EXT_pipeline_library_group_handles");
    return abilities;
}

static bool has_both_clocks(const struct physical *physical,
                            PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT list)
{
    VkTimeDomainEXT domains[16];
    uint32_t count = COUNT_OF(domains);
    if (!list || list(physical->handle, &count, domains) < 0)
        return false;
    bool device = false, host = false;
    for (uint32_t i = 0; i < count; i++) {
        device |= domains[i] == VK_TIME_DOMAIN_DEVICE_EXT;
        host |= domains[i] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
    }
    return device && host;
}

static const char *add_calibration(struct request *request, struct arena *arena,
                                   const struct physical *physical)
{
    const struct instance_functions *next = &physical->instance->next;
    const struct {
        const char *extension, *function;
        PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT list_domains;
    } forms[] = {
        {"VK_EXT_calibrated_timestamps", "vkGetCalibratedTimestampsEXT",
         next->GetPhysicalDeviceCalibrateableTimeDomainsEXT},
        {"VK_KHR_calibrated_timestamps", "vkGetCalibratedTimestampsKHR",
         next->GetPhysicalDeviceCalibrateableTimeDomainsKHR},
    };
    for (size_t i = is_listed(request, forms[1].extension) && forms[1].list_domains;
         i < COUNT_OF(forms); i++) {
        if (physical_offers(physical, forms[i].extension) &&
            has_both_clocks(physical, forms[i].list_domains) &&
            add_extension(request, arena, physical, forms[i].extension, forms[i].function))
            return forms[i].function;
    }
    return NULL;
}

void request_extend(struct request *request, struct arena *arena, const struct physical *physical,
                    bool wants_host_reset)
{
    const struct settings *settings = &physical->instance->settings;
    struct abilities *abilities = &request->abilities;
    if (settings->statistics && settings->detail != DETAIL_SUBMIT) {
        abilities->statistics = ENABLE_BASIC(pipelineStatisticsQuery);
        abilities->mesh_statistics =
            abilities->statistics && add_mesh_statistics(request, arena, physical);
    }
    abilities->compiler_statistics = add_compiler_statistics(request, arena, physical);
    if (wants_host_reset)
        abilities->host_reset_function = add_host_reset(request, arena, physical);
    abilities->semaphore_wait_function = add_timeline_semaphores(request, arena, physical);
    abilities->calibration_function = add_calibration(request, arena, physical);
    if (settings->shaders & SHADERS_COUNT)
        abilities->counting = add_counting(request, arena, physical);
}
