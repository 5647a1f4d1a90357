/* Vulkan's headers, and the few newer structures that the layer reads, for the headers that lack
 * them. What it only passes on or copies is in layer/hooks/newer_vulkan.list. */
#ifndef VKLAP_LAYER_SUPPORT_VULKAN_H
#define VKLAP_LAYER_SUPPORT_VULKAN_H

#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_core.h>

/* A non-dispatchable handle is a pointer in 64-bit programs and an integer in others. */
#define HANDLE_KEY(handle) ((uint64_t)(handle))

#ifndef VK_EXT_frame_boundary
#define VK_EXT_FRAME_BOUNDARY_EXTENSION_NAME "VK_EXT_frame_boundary"
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT ((VkStructureType)1000375000)
#define VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT ((VkStructureType)1000375001)
#define VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT 1

typedef struct {
    VkStructureType sType;
    void *pNext;
    VkBool32 frameBoundary;
} VkPhysicalDeviceFrameBoundaryFeaturesEXT;

/* Only its start, which is all that the layer reads. */
typedef struct {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
} VkFrameBoundaryEXT;
#endif

#ifndef VK_EXT_shader_object
#define VK_OBJECT_TYPE_SHADER_EXT ((VkObjectType)1000482000)
#define VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT ((VkStructureType)1000482002)
#define VK_SHADER_CODE_TYPE_SPIRV_EXT 1
#define VK_SHADER_CREATE_LINK_STAGE_BIT_EXT 1
#define VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT 2
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)

typedef struct {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags nextStage;
    uint32_t codeType;
    size_t codeSize;
    const void *pCode;
    const char *pName;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout *pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange *pPushConstantRanges;
    const VkSpecializationInfo *pSpecializationInfo;
} VkShaderCreateInfoEXT;
#endif

#ifndef VK_EXT_layer_settings
#define VK_EXT_LAYER_SETTINGS_EXTENSION_NAME "VK_EXT_layer_settings"
#define VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT ((VkStructureType)1000496000)

typedef enum {
    VK_LAYER_SETTING_TYPE_BOOL32_EXT,
    VK_LAYER_SETTING_TYPE_INT32_EXT,
    VK_LAYER_SETTING_TYPE_INT64_EXT,
    VK_LAYER_SETTING_TYPE_UINT32_EXT,
    VK_LAYER_SETTING_TYPE_UINT64_EXT,
    VK_LAYER_SETTING_TYPE_FLOAT32_EXT,
    VK_LAYER_SETTING_TYPE_FLOAT64_EXT,
    VK_LAYER_SETTING_TYPE_STRING_EXT,
} VkLayerSettingTypeEXT;

typedef struct {
    const char *pLayerName;
    const char *pSettingName;
    VkLayerSettingTypeEXT type;
    uint32_t valueCount;
    const void *pValues;
} VkLayerSettingEXT;

typedef struct {
    VkStructureType sType;
    const void *pNext;
    uint32_t settingCount;
    const VkLayerSettingEXT *pSettings;
} VkLayerSettingsCreateInfoEXT;
#endif

#ifndef VK_KHR_maintenance5
#define VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR ((VkStructureType)1000470005)

typedef struct {
    VkStructureType sType;
    const void *pNext;
    VkFlags64 flags;
} VkPipelineCreateFlags2CreateInfoKHR;
#endif

#ifndef VK_KHR_extended_flags
#define VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR ((VkStructureType)1000668002)

typedef struct {
    VkStructureType sType;
    void *pNext;
    VkFlags64 usage;
} VkImageUsageFlags2CreateInfoKHR;
#endif

#ifndef VK_KHR_present_wait2
typedef struct {
    VkStructureType sType;
    const void *pNext;
    uint64_t presentId;
    uint64_t timeout;
} VkPresentWait2InfoKHR;
#endif

#define SWAPCHAIN_PRESENT_TIMING 0x200
#ifndef VK_EXT_present_timing
#define VK_STRUCTURE_TYPE_PRESENT_TIMINGS_INFO_EXT ((VkStructureType)1000208003)

typedef struct {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    uint64_t targetTime;
    uint64_t timeDomainId;
    VkFlags presentStageQueries;
    VkFlags targetTimeDomainPresentStage;
} VkPresentTimingInfoEXT;

typedef struct {
    VkStructureType sType;
    const void *pNext;
    uint32_t swapchainCount;
    const VkPresentTimingInfoEXT *pTimingInfos;
} VkPresentTimingsInfoEXT;
#endif

#ifndef VK_EXT_descriptor_heap
#define VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_DESCRIPTOR_HEAP_INFO_EXT                      \
    ((VkStructureType)1000135010)

typedef struct {
    VkStructureType sType;
    const void *pNext;
    const void *pSamplerHeapBindInfo;
    const void *pResourceHeapBindInfo;
} VkCommandBufferInheritanceDescriptorHeapInfoEXT;
#endif

/* Encoding is provisional in the oldest headers. */
#define QUEUE_VIDEO_DECODE VK_QUEUE_VIDEO_DECODE_BIT_KHR
#define QUEUE_VIDEO_ENCODE 0x40

#ifndef VK_EXT_nested_command_buffer
#define VK_RENDERING_CONTENTS_INLINE_BIT_EXT 0x10
#endif

#endif
