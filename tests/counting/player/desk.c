#include "tests/counting/player/desk.h"

#include "tests/counting/player/rays.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct gpu gpu;
struct desk desk;

static bool given(const char *word)
{
    return words_have(&desk.options, word);
}

void *read_file(const char *path, size_t *size_bytes)
{
    struct stat status;
    FILE *in = fopen(path, "rb");
    if (!in)
        return NULL;
    REQUIRE(fstat(fileno(in), &status) == 0);
    *size_bytes = (size_t)status.st_size;
    void *bytes = malloc(*size_bytes);
    REQUIRE(bytes && fread(bytes, 1, *size_bytes, in) == *size_bytes);
    fclose(in);
    return bytes;
}

void write_file(const char *path, const void *bytes, size_t size_bytes)
{
    FILE *out = fopen(path, "wb");
    REQUIRE(out && fwrite(bytes, 1, size_bytes, out) == size_bytes && fclose(out) == 0);
}

/* If `wanted`, asks for the extension and the structure of features. Either may be NULL. */
static void ask(struct gpu_options *options, bool wanted, const char *extension, void *features)
{
    if (!wanted)
        return;
    const char **name = options->device_extensions;
    while (*name)
        name++;
    *name = extension;
    if (features) {
        memcpy((char *)features + offsetof(VkBaseInStructure, pNext), &options->device_next,
               sizeof(void *));
        options->device_next = features;
    }
}

#define FEATURES(Name, TYPE, ...)                                                                  \
    &(VkPhysicalDevice##Name)                                                                      \
    {                                                                                              \
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, __VA_ARGS__                             \
    }

/* Only the features that were asked for are on, so that the layer must turn on its own. */
static void open_device(void)
{
    uint32_t minor = words_number(&desk.options, "vulkan=1.", 3);
    bool types = given("types"), rays = given("rays"), model = given("model");
    struct gpu_options options = {.api_version = VK_MAKE_API_VERSION(0, 1, minor, 0),
                                  .features = {.tessellationShader = given("stages"),
                                               .geometryShader = given("stages"),
                                               .fragmentStoresAndAtomics = given("stores"),
                                               .shaderInt16 = types,
                                               .shaderInt64 = types,
                                               .shaderFloat64 = types}};
    ask(&options, types, NULL,
        FEATURES(Vulkan11Features, VULKAN_1_1_FEATURES, .storageBuffer16BitAccess = VK_TRUE,
                 .variablePointersStorageBuffer = VK_TRUE, .variablePointers = VK_TRUE));
    ask(&options, types || rays || model || given("addresses") || given("timeline"), NULL,
        FEATURES(Vulkan12Features, VULKAN_1_2_FEATURES, .shaderFloat16 = types, .shaderInt8 = types,
                 .storageBuffer8BitAccess = types, .vulkanMemoryModel = model,
                 .bufferDeviceAddress = rays || given("addresses"),
                 .timelineSemaphore = given("timeline")));
    ask(&options, minor >= 3, NULL,
        FEATURES(Vulkan13Features, VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE,
                 .maintenance4 = VK_TRUE, .shaderDemoteToHelperInvocation = given("demote"),
                 .shaderTerminateInvocation = given("demote")));
    ask(&options, given("libraries"), VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, NULL);
    ask(&options, given("libraries"), VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME,
        FEATURES(GraphicsPipelineLibraryFeaturesEXT, GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
                 .graphicsPipelineLibrary = VK_TRUE));
    ask(&options, given("dynamic"), VK_EXT_EXTENDED_DYNAMIC_STATE_3_EXTENSION_NAME,
        FEATURES(ExtendedDynamicState3FeaturesEXT, EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT,
                 .extendedDynamicState3AlphaToCoverageEnable = VK_TRUE));
    ask(&options, given("mesh"), VK_EXT_MESH_SHADER_EXTENSION_NAME,
        FEATURES(MeshShaderFeaturesEXT, MESH_SHADER_FEATURES_EXT, .taskShader = VK_TRUE,
                 .meshShader = VK_TRUE));
    ask(&options, rays, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
        FEATURES(RayTracingPipelineFeaturesKHR, RAY_TRACING_PIPELINE_FEATURES_KHR,
                 .rayTracingPipeline = VK_TRUE));
    ask(&options, rays, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
        FEATURES(AccelerationStructureFeaturesKHR, ACCELERATION_STRUCTURE_FEATURES_KHR,
                 .accelerationStructure = VK_TRUE));
    ask(&options, rays, VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, NULL);
#ifdef VK_VERSION_1_4
    ask(&options, given("objects"), VK_EXT_SHADER_OBJECT_EXTENSION_NAME,
        FEATURES(ShaderObjectFeaturesEXT, SHADER_OBJECT_FEATURES_EXT, .shaderObject = VK_TRUE));
    ask(&options, given("matrices"), VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME,
        FEATURES(CooperativeMatrixFeaturesKHR, COOPERATIVE_MATRIX_FEATURES_KHR,
                 .cooperativeMatrix = VK_TRUE));
#else
    if (given("objects") || given("matrices"))
        skip("the headers lack Vulkan 1.4");
#endif
    gpu_open(&gpu, &options);
}

static void create_layouts(void)
{
    static const VkDescriptorPoolSize kinds[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},
        {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1}};
    uint32_t count = COUNT_OF(kinds) - !given("rays");
    VkDescriptorSetLayoutBinding bindings[COUNT_OF(kinds)];
    for (uint32_t i = 0; i < count; i++)
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, kinds[i].type, 1, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayoutCreateInfo set_layout = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, count, bindings};
    VK_CHECK(vkCreateDescriptorSetLayout(gpu.device, &set_layout, NULL, &desk.set_layout));
    GPU_OWN(&gpu, DESCRIPTOR_SET_LAYOUT, desk.set_layout);

    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, count, kinds};
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &desk.set_layout};
    VK_CHECK(vkCreateDescriptorPool(gpu.device, &pool, NULL, &set.descriptorPool));
    GPU_OWN(&gpu, DESCRIPTOR_POOL, set.descriptorPool);
    VK_CHECK(vkAllocateDescriptorSets(gpu.device, &set, &desk.set));

    desk.push_range = (VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, sizeof(struct pushed)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &desk.set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &desk.push_range};
    VK_CHECK(vkCreatePipelineLayout(gpu.device, &layout, NULL, &desk.layout));
    GPU_OWN(&gpu, PIPELINE_LAYOUT, desk.layout);
}

static void write_binding(uint32_t binding, VkDescriptorType type, VkBuffer buffer,
                          VkImageView view, VkSampler sampler)
{
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = desk.set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = type,
        .pImageInfo = &(VkDescriptorImageInfo){sampler, view, VK_IMAGE_LAYOUT_GENERAL},
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
}

static struct image create_image(VkFormat format, VkImageUsageFlags usage)
{
    return image_create(
        &gpu, &(struct image_options){IMAGE_SIDE, IMAGE_SIDE, .format = format, .usage = usage});
}

static struct image create_filled_image(VkCommandBuffer commands, VkImageUsageFlags usage)
{
    struct image image = create_image(COLOR_FORMAT, usage);
    image_prepare(commands, &image);
    vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){{0.25f, 0.5f, 0.75f, 1}}, 1, &image.range);
    return image;
}

/* This makes one submit. */
static void create_resources(void)
{
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    desk.values = buffer_create(
        &gpu, 1 << 20, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | (given("addresses") ? ADDRESSED : 0));
    struct buffer uniforms = buffer_create(&gpu, 256, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    struct image sampled = create_filled_image(commands, VK_IMAGE_USAGE_SAMPLED_BIT);
    desk.stored = create_filled_image(commands, VK_IMAGE_USAGE_STORAGE_BIT);
    desk.color = create_image(COLOR_FORMAT, 0);
    desk.depth = create_image(DEPTH_FORMAT, 0);
    VkSampler sampler;
    VK_CHECK(vkCreateSampler(gpu.device,
                             &(VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                             NULL, &sampler));
    GPU_OWN(&gpu, SAMPLER, sampler);
    write_binding(0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, desk.values.handle, 0, 0);
    write_binding(1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, uniforms.handle, 0, 0);
    write_binding(2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 0, sampled.view, sampler);
    write_binding(3, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 0, desk.stored.view, 0);
    if (given("rays"))
        scene_build(commands);
    full_barrier(commands);
    commands_run(&gpu, commands);
}

static void load_cache(const char *path)
{
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    void *saved = read_file(path, &info.initialDataSize);
    info.pInitialData = saved;
    VK_CHECK(vkCreatePipelineCache(gpu.device, &info, NULL, &desk.cache));
    GPU_OWN(&gpu, PIPELINE_CACHE, desk.cache);
    free(saved);
}

static void save_cache(const char *path)
{
    size_t size_bytes;
    VK_CHECK(vkGetPipelineCacheData(gpu.device, desk.cache, &size_bytes, NULL));
    void *bytes = malloc(size_bytes);
    REQUIRE(bytes);
    VK_CHECK(vkGetPipelineCacheData(gpu.device, desk.cache, &size_bytes, bytes));
    write_file(path, bytes, size_bytes);
    free(bytes);
}

void desk_open(struct words options)
{
    desk.options = options;
    open_device();
    create_layouts();
    create_resources();
    if (words_value(&options, "cache="))
        load_cache(words_value(&options, "cache="));
}

void desk_close(void)
{
    VK_CHECK(vkDeviceWaitIdle(gpu.device));
    print_checksum("values", desk.values.mapped, desk.values.size_bytes);
    image_print_checksum(&gpu, &desk.stored);
    if (desk.cache)
        save_cache(words_value(&desk.options, "cache="));
    if (given("rays"))
        scene_destroy();
    gpu_close(&gpu);
}
