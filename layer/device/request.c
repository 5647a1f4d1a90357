#include "layer/device/request.h"

#include "layer/device/announce.h"
#include "layer/occupancy/state.h"
#include "layer/support/chain.h"
#include "layer/support/extension_list.h"

#define FEATURES_2 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2
#define MESH_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT
#define VULKAN_12_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES
#define HOST_RESET_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES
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

static bool add_statistics(struct request *request, struct arena *arena,
                           const struct physical *physical)
{
    const VkPhysicalDeviceFeatures2 *chained = chain_find(request->info.pNext, FEATURES_2);
    const VkPhysicalDeviceFeatures *asked =
        chained ? &chained->features : request->info.pEnabledFeatures;
    if (asked && asked->pipelineStatisticsQuery)
        return true;

    VkPhysicalDeviceFeatures offered;
    physical->instance->next.GetPhysicalDeviceFeatures(physical->handle, &offered);
    if (!offered.pipelineStatisticsQuery)
        return false;
    if (chained)
        return ENABLE(FEATURES_2, VkPhysicalDeviceFeatures2, features.pipelineStatisticsQuery);

    VkPhysicalDeviceFeatures *copy = arena_take(arena, 1, sizeof *copy);
    if (!copy)
        return false;
    *copy = asked ? *asked : (VkPhysicalDeviceFeatures){0};
    copy->pipelineStatisticsQuery = VK_TRUE;
    request->info.pEnabledFeatures = copy;
    return request->changed = true;
}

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

    /* The two structures may not both be in the chain. */
    bool is_on =
        chain_find(request->info.pNext, VULKAN_12_FEATURES)
            ? ENABLE(VULKAN_12_FEATURES, VkPhysicalDeviceVulkan12Features, hostQueryReset)
            : ENABLE(HOST_RESET_FEATURES, VkPhysicalDeviceHostQueryResetFeatures, hostQueryReset);
    return is_on ? function : NULL;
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
        abilities->statistics = add_statistics(request, arena, physical);
        abilities->mesh_statistics =
            abilities->statistics && add_mesh_statistics(request, arena, physical);
    }
    abilities->compiler_statistics = add_compiler_statistics(request, arena, physical);
    if (wants_host_reset)
        abilities->host_reset_function = add_host_reset(request, arena, physical);
    abilities->calibration_function = add_calibration(request, arena, physical);
}
