/* What the GPU says about itself. Limits are those that validation reads, and generous. */
#include "tests/sim/driver/capabilities.h"
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/executables.h"
#include "tests/sim/driver/public.h"

#include <stdio.h>

static void get_properties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *out)
{
    *out = (VkPhysicalDeviceProperties){
        .apiVersion = VK_MAKE_API_VERSION(0, 1, sim_config.minor_version, 0),
        .driverVersion = sim_config.mesa ? sim_config.mesa
                                         : VK_MAKE_API_VERSION(0, sim_config.driver_major, 0, 0),
        .vendorID = sim_config.vendor_id,
        .deviceID = sim_config.device_id,
        .deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
        .deviceName = "Simulated GPU",
        .limits = {.maxImageDimension2D = 16384,
                   .maxImageArrayLayers = 256,
                   .maxStorageBufferRange = UINT32_MAX,
                   .maxPushConstantsSize = 256,
                   .maxMemoryAllocationCount = 4096,
                   .bufferImageGranularity = 1,
                   .maxBoundDescriptorSets = 8,
                   .maxPerStageDescriptorStorageBuffers = 64,
                   .maxPerStageResources = 128,
                   .maxDescriptorSetStorageBuffers = 64,
                   .maxVertexOutputComponents = 128,
                   .maxGeometryShaderInvocations = 32,
                   .maxGeometryInputComponents = 128,
                   .maxGeometryOutputComponents = 128,
                   .maxGeometryOutputVertices = 256,
                   .maxGeometryTotalOutputComponents = 1024,
                   .maxFragmentInputComponents = 128,
                   .maxFragmentOutputAttachments = 8,
                   .maxFragmentCombinedOutputResources = 64,
                   .maxComputeSharedMemorySize = 65536,
                   .maxComputeWorkGroupCount = {UINT32_MAX, 65535, 65535},
                   .maxComputeWorkGroupInvocations = 1024,
                   .maxComputeWorkGroupSize = {1024, 1024, 1024},
                   .maxViewports = 1,
                   .maxViewportDimensions = {16384, 16384},
                   .viewportBoundsRange = {-32768, 32767},
                   .minMemoryMapAlignment = 8,
                   .minStorageBufferOffsetAlignment = 4,
                   .maxFramebufferWidth = 16384,
                   .maxFramebufferHeight = 16384,
                   .maxFramebufferLayers = 256,
                   .framebufferColorSampleCounts = VK_SAMPLE_COUNT_1_BIT,
                   .framebufferNoAttachmentsSampleCounts = VK_SAMPLE_COUNT_1_BIT,
                   .maxColorAttachments = 8,
                   .maxSampleMaskWords = 1,
                   .timestampComputeAndGraphics = VK_TRUE,
                   .timestampPeriod = sim_config.period,
                   .nonCoherentAtomSize = 64},
    };
    if (sim_config.chip)
        snprintf(out->deviceName, sizeof out->deviceName, "Simulated GPU (RADV %s)",
                 sim_config.chip);
    for (uint32_t i = 0; i < sim_config.family_count; i++) {
        const VkQueueFamilyProperties *family = &sim_config.families[i];
        if (family->queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT) &&
            !family->timestampValidBits)
            out->limits.timestampComputeAndGraphics = VK_FALSE;
    }
}

static void name_driver(VkDriverId *id, char *name, char *info)
{
    *id = (VkDriverId)sim_config.driver_id;
    snprintf(name, VK_MAX_DRIVER_NAME_SIZE, "%s", sim_config.driver_name);
    snprintf(info, VK_MAX_DRIVER_INFO_SIZE, "%s", sim_config.driver_info);
}

static void fill_mesh_properties(VkPhysicalDeviceMeshShaderPropertiesEXT *mesh)
{
    for (size_t i = 0; i < 3; i++) {
        mesh->maxMeshWorkGroupCount[i] = mesh->maxTaskWorkGroupCount[i] = UINT32_MAX;
        mesh->maxMeshWorkGroupSize[i] = 128;
    }
    mesh->maxMeshWorkGroupTotalCount = mesh->maxTaskWorkGroupTotalCount = UINT32_MAX;
    mesh->maxMeshWorkGroupInvocations = mesh->maxMeshOutputComponents = 128;
    mesh->maxMeshOutputVertices = mesh->maxMeshOutputPrimitives = 256;
    mesh->maxMeshOutputMemorySize = mesh->maxMeshPayloadAndOutputMemorySize = 65536;
    mesh->meshOutputPerVertexGranularity = mesh->meshOutputPerPrimitiveGranularity = 1;
}

static void fill_properties(void *node)
{
    switch (((VkBaseOutStructure *)node)->sType) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES: {
        VkPhysicalDeviceDriverProperties *driver = node;
        name_driver(&driver->driverID, driver->driverName, driver->driverInfo);
        break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES: {
        VkPhysicalDeviceVulkan11Properties *core = node;
        core->subgroupSize = 32;
        core->maxMultiviewViewCount = 8;
        core->maxMultiviewInstanceIndex = UINT32_MAX;
        core->maxMemoryAllocationSize = UINT32_MAX;
        break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES: {
        VkPhysicalDeviceVulkan12Properties *core = node;
        name_driver(&core->driverID, core->driverName, core->driverInfo);
        core->maxTimelineSemaphoreValueDifference = UINT64_MAX;
        break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_PROPERTIES:
        ((VkPhysicalDeviceTimelineSemaphoreProperties *)node)->maxTimelineSemaphoreValueDifference =
            UINT64_MAX;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES:
        ((VkPhysicalDeviceVulkan13Properties *)node)->maxBufferSize = UINT32_MAX;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES:
        ((VkPhysicalDeviceMaintenance3Properties *)node)->maxMemoryAllocationSize = UINT32_MAX;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT:
        ((VkPhysicalDevicePCIBusInfoPropertiesEXT *)node)->pciBus = (uint32_t)sim_config.pci_bus;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES:
        ((VkPhysicalDeviceSubgroupProperties *)node)->subgroupSize = 32;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_PROPERTIES:
        ((VkPhysicalDeviceMultiviewProperties *)node)->maxMultiviewViewCount = 8;
        ((VkPhysicalDeviceMultiviewProperties *)node)->maxMultiviewInstanceIndex = UINT32_MAX;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT:
        fill_mesh_properties(node);
        break;
    default:
        sim_fill_core_properties(node);
        break;
    }
}

static void get_properties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *out)
{
    get_properties(gpu, &out->properties);
    for (VkBaseOutStructure *node = out->pNext; node; node = node->pNext)
        fill_properties(node);
}

static void get_features2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2 *out)
{
    sim_fill_features(out);
}

static void get_features(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures *out)
{
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    sim_fill_features(&features);
    *out = features.features;
}

static VkResult list_extensions(VkPhysicalDevice gpu, const char *layer, uint32_t *count,
                                VkExtensionProperties *out)
{
    return sim_list_extensions(count, out);
}

static void get_families(VkPhysicalDevice gpu, uint32_t *count, VkQueueFamilyProperties *out)
{
    sim_enumerate(sim_config.families, sim_config.family_count, sizeof *out, count, out);
}

static void get_format(VkPhysicalDevice gpu, VkFormat format, VkFormatProperties *out)
{
    VkFormatFeatureFlags uses = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
                                VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
                                VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    *out = (VkFormatProperties){uses, uses, 0};
}

static VkResult get_image_format(VkPhysicalDevice gpu, VkFormat format, VkImageType type,
                                 VkImageTiling tiling, VkImageUsageFlags usage,
                                 VkImageCreateFlags flags, VkImageFormatProperties *out)
{
    *out = (VkImageFormatProperties){{16384, 16384, 1}, 1, 256, VK_SAMPLE_COUNT_1_BIT, UINT32_MAX};
    return VK_SUCCESS;
}

static void get_sparse_format(VkPhysicalDevice gpu, VkFormat format, VkImageType type,
                              VkSampleCountFlagBits samples, VkImageUsageFlags usage,
                              VkImageTiling tiling, uint32_t *count,
                              VkSparseImageFormatProperties *out)
{
    *count = 0;
}

static uint32_t get_future(VkPhysicalDevice gpu)
{
    return SIM_FUTURE_ANSWER;
}

/* The loader builds the other functions ending in 2 from the plain ones. */
const struct sim_entry sim_physical_entries[] = {
    SIM_CORE(vkEnumerateDeviceExtensionProperties, list_extensions),
    SIM_CORE(vkGetPhysicalDeviceFeatures, get_features),
    SIM_CORE(vkGetPhysicalDeviceFeatures2, get_features2),
    SIM_CORE(vkGetPhysicalDeviceFeatures2KHR, get_features2),
    SIM_CORE(vkGetPhysicalDeviceFormatProperties, get_format),
    SIM_CORE(vkGetPhysicalDeviceFutureSIM, get_future),
    SIM_CORE(vkGetPhysicalDeviceImageFormatProperties, get_image_format),
    SIM_CORE(vkGetPhysicalDeviceProperties, get_properties),
    SIM_CORE(vkGetPhysicalDeviceProperties2, get_properties2),
    SIM_CORE(vkGetPhysicalDeviceProperties2KHR, get_properties2),
    SIM_CORE(vkGetPhysicalDeviceQueueFamilyProperties, get_families),
    SIM_CORE(vkGetPhysicalDeviceSparseImageFormatProperties, get_sparse_format),
    {0},
};
