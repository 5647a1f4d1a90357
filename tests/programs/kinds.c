/* Each work command of core Vulkan once, with known sizes. test_kinds.py has the answers. */
#include "tests/support/support.h"

#include "double.geom.h"
#include "patch.tesc.h"
#include "patch.tese.h"

#include <string.h>

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define SIDE 16

static struct buffer buffer_with(struct gpu *gpu, VkBufferUsageFlags usage, const void *bytes,
                                 size_t size)
{
    struct buffer buffer = buffer_create(gpu, size, usage);
    memcpy(buffer.mapped, bytes, size);
    return buffer;
}

static void draws(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    struct canvas canvas = canvas_create(&gpu, &(struct canvas_options){.name = "pass"});
    struct brush brush = brush_create(&gpu, &canvas, &(struct brush_options){.name = "brush"});
    static const uint16_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    static const VkDrawIndirectCommand plain = {9, 1, 0, 0};
    static const VkDrawIndexedIndirectCommand indexed = {12, 1, 0, 0, 0};
    VkBufferUsageFlags indirect = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    canvas_begin(commands, &canvas, 0);
    brush_bind(commands, &brush, 1);
    vkCmdBindIndexBuffer(
        commands,
        buffer_with(&gpu, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, indices, sizeof indices).handle, 0,
        VK_INDEX_TYPE_UINT16);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdDrawIndexed(commands, 3, 2, 0, 0, 0);
    vkCmdDrawIndirect(commands, buffer_with(&gpu, indirect, &plain, sizeof plain).handle, 0, 1, 0);
    vkCmdDrawIndexedIndirect(commands, buffer_with(&gpu, indirect, &indexed, sizeof indexed).handle,
                             0, 1, 0);
    vkCmdClearAttachments(commands, 1,
                          &(VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, 1,
                          &(VkClearRect){{{0, 0}, {8, 8}}, 0, 1});
    canvas_end(commands, &canvas);
    commands_run(&gpu, commands);
    image_print_checksum(&gpu, &canvas.image);
    gpu_close(&gpu);
}

static void extension_draws(void)
{
    struct gpu gpu;
    VkPhysicalDeviceMultiDrawFeaturesEXT feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTI_DRAW_FEATURES_EXT, NULL, VK_TRUE};
    gpu_open(&gpu,
             &(struct gpu_options){.device_extensions = {VK_EXT_MULTI_DRAW_EXTENSION_NAME,
                                                         VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME},
                                   .device_next = &feature,
                                   .features.multiDrawIndirect = VK_TRUE});
    struct canvas canvas = canvas_create(&gpu, &(struct canvas_options){.name = "pass"});
    struct brush brush = brush_create(&gpu, &canvas, &(struct brush_options){.name = "brush"});
    static const VkMultiDrawInfoEXT several[] = {{0, 3}, {0, 6}};
    static const struct {
        uint32_t count;
        VkDrawIndirectCommand draws[3];
    } list = {2, {{6, 1, 0, 0}, {9, 1, 0, 0}, {300, 1, 0, 0}}};
    VkBuffer buffer =
        buffer_with(&gpu, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, &list, sizeof list).handle;

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    canvas_begin(commands, &canvas, 0);
    brush_bind(commands, &brush, 1);
    DEVICE_FN(&gpu, vkCmdDrawMultiEXT)(commands, COUNT_OF(several), several, 1, 0, sizeof *several);
    DEVICE_FN(&gpu, vkCmdDrawIndirectCountKHR)
    (commands, buffer, sizeof list.count, buffer, 0, COUNT_OF(list.draws), sizeof *list.draws);
    canvas_end(commands, &canvas);
    commands_run(&gpu, commands);
    image_print_checksum(&gpu, &canvas.image);
    gpu_close(&gpu);
}

/* Five triangles through tessellation at level 1, and five through a shader that doubles them. */
static void stages(void)
{
    struct gpu gpu;
    gpu_open(&gpu, &(struct gpu_options){
                       .features = {.geometryShader = VK_TRUE, .tessellationShader = VK_TRUE}});
    struct canvas canvas = canvas_create(&gpu, &(struct canvas_options){.name = "pass"});
    VkPipelineShaderStageCreateInfo all[] = {
        shader_stage(&gpu, VK_SHADER_STAGE_GEOMETRY_BIT, SPIRV(double_geom)),
        shader_stage(&gpu, VK_SHADER_STAGE_VERTEX_BIT, brush_default_vertex_code()),
        shader_stage(&gpu, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, SPIRV(patch_tesc)),
        shader_stage(&gpu, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, SPIRV(patch_tese))};
    struct brush doubled = brush_create(
        &gpu, &canvas, &(struct brush_options){.name = "doubled", .stages = all, .stage_count = 2});
    struct brush patches = brush_create(
        &gpu, &canvas,
        &(struct brush_options){.name = "patches", .stages = all + 1, .stage_count = 3});

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    canvas_begin(commands, &canvas, 0);
    brush_draw(commands, &doubled, 5, 1);
    brush_draw(commands, &patches, 5, 1);
    canvas_end(commands, &canvas);
    commands_run(&gpu, commands);
    image_print_checksum(&gpu, &canvas.image);
    gpu_close(&gpu);
}

static void dispatches(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    struct kernel kernel = kernel_create(&gpu, &(struct kernel_options){.name = "kernel"});
    static const VkDispatchIndirectCommand groups = {5, 1, 1};
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    kernel_dispatch(commands, &kernel, 2, 1);
    vkCmdDispatchBase(commands, 0, 0, 0, 1, 3, 1);
    full_barrier(commands);
    vkCmdDispatchIndirect(
        commands,
        buffer_with(&gpu, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, &groups, sizeof groups).handle, 0);
    full_barrier(commands);
    commands_run(&gpu, commands);
    kernel_print_checksum(&kernel);
    gpu_close(&gpu);
}

struct copies {
    VkBuffer source, target;
    VkImage first, second, multisampled;
};

static const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkExtent3D extent = {SIDE, SIDE, 1};
static const VkOffset3D origin = {0, 0, 0}, corner = {SIDE, SIDE, 1};

/* Records a command, and a barrier after it. */
#define STEP(function, ...) (function(commands, __VA_ARGS__), full_barrier(commands))

static void record_copies(VkCommandBuffer commands, const struct copies *c)
{
    VkBufferImageCopy pixels = {.imageSubresource = color, .imageExtent = extent};
    STEP(vkCmdCopyBuffer, c->source, c->target, 1, &(VkBufferCopy){.size = 64});
    STEP(vkCmdResolveImage, c->multisampled, GENERAL, c->first, GENERAL, 1,
         &(VkImageResolve){color, origin, color, origin, extent});
    STEP(vkCmdCopyBufferToImage, c->source, c->first, GENERAL, 1, &pixels);
    STEP(vkCmdCopyImage, c->first, GENERAL, c->second, GENERAL, 1,
         &(VkImageCopy){color, origin, color, origin, extent});
    STEP(vkCmdBlitImage, c->second, GENERAL, c->first, GENERAL, 1,
         &(VkImageBlit){color, {origin, corner}, color, {origin, corner}}, VK_FILTER_NEAREST);
    STEP(vkCmdCopyImageToBuffer, c->first, GENERAL, c->target, 1, &pixels);
}

static void record_copies2(VkCommandBuffer commands, const struct copies *c)
{
    VkBufferCopy2 bytes = {.sType = VK_STRUCTURE_TYPE_BUFFER_COPY_2, .size = 64};
    VkImageResolve2 resolve = {
        VK_STRUCTURE_TYPE_IMAGE_RESOLVE_2, NULL, color, origin, color, origin, extent};
    VkBufferImageCopy2 pixels = {.sType = VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2,
                                 .imageSubresource = color,
                                 .imageExtent = extent};
    VkImageCopy2 copy = {
        VK_STRUCTURE_TYPE_IMAGE_COPY_2, NULL, color, origin, color, origin, extent};
    VkImageBlit2 blit = {
        VK_STRUCTURE_TYPE_IMAGE_BLIT_2, NULL, color, {origin, corner}, color, {origin, corner}};
    STEP(vkCmdCopyBuffer2, &(VkCopyBufferInfo2){VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, NULL,
                                                c->source, c->target, 1, &bytes});
    STEP(vkCmdResolveImage2,
         &(VkResolveImageInfo2){VK_STRUCTURE_TYPE_RESOLVE_IMAGE_INFO_2, NULL, c->multisampled,
                                GENERAL, c->first, GENERAL, 1, &resolve});
    STEP(vkCmdCopyBufferToImage2,
         &(VkCopyBufferToImageInfo2){VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2, NULL, c->source,
                                     c->first, GENERAL, 1, &pixels});
    STEP(vkCmdCopyImage2, &(VkCopyImageInfo2){VK_STRUCTURE_TYPE_COPY_IMAGE_INFO_2, NULL, c->first,
                                              GENERAL, c->second, GENERAL, 1, &copy});
    STEP(vkCmdBlitImage2,
         &(VkBlitImageInfo2){VK_STRUCTURE_TYPE_BLIT_IMAGE_INFO_2, NULL, c->second, GENERAL,
                             c->first, GENERAL, 1, &blit, VK_FILTER_NEAREST});
    STEP(vkCmdCopyImageToBuffer2,
         &(VkCopyImageToBufferInfo2){VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2, NULL, c->first,
                                     GENERAL, c->target, 1, &pixels});
}

static struct image prepared_image(struct gpu *gpu, VkCommandBuffer commands, VkFormat format,
                                   VkSampleCountFlagBits samples)
{
    struct image image =
        image_create(gpu, &(struct image_options){SIDE, SIDE, 1, format, samples, 0});
    image_prepare(commands, &image);
    return image;
}

static void transfers(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    struct image depth = prepared_image(&gpu, commands, VK_FORMAT_D16_UNORM, VK_SAMPLE_COUNT_1_BIT);
    struct image multisampled = prepared_image(&gpu, commands, COLOR_FORMAT, VK_SAMPLE_COUNT_4_BIT);
    struct buffer target = buffer_create(&gpu, 4 * SIDE * SIDE, 0);
    struct copies copies = {.source = buffer_create(&gpu, target.size_bytes, 0).handle,
                            .target = target.handle,
                            .multisampled = multisampled.handle};
    copies.first = prepared_image(&gpu, commands, COLOR_FORMAT, VK_SAMPLE_COUNT_1_BIT).handle;
    copies.second = prepared_image(&gpu, commands, COLOR_FORMAT, VK_SAMPLE_COUNT_1_BIT).handle;

    STEP(vkCmdFillBuffer, copies.source, 0, VK_WHOLE_SIZE, 0x12345678);
    STEP(vkCmdUpdateBuffer, copies.source, 0, 4, "text");
    STEP(vkCmdClearColorImage, multisampled.handle, GENERAL, &(VkClearColorValue){0}, 1,
         &multisampled.range);
    STEP(vkCmdClearDepthStencilImage, depth.handle, GENERAL, &(VkClearDepthStencilValue){0}, 1,
         &depth.range);
    record_copies(commands, &copies);
    record_copies2(commands, &copies);
    commands_run(&gpu, commands);
    print_checksum("buffer", target.mapped, target.size_bytes);
    gpu_close(&gpu);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"draws", draws},         {"extension_draws", extension_draws},
        {"stages", stages},       {"dispatches", dispatches},
        {"transfers", transfers},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
