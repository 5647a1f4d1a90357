/* Commands that are newer than the layer, or than the oldest headers.
 *
 *     hazard_newer script LETTERS
 *
 * The command buffers go in one batch. A capital uses the command of stand_in.h for the real one.
 *
 *     k K  dispatch                   d D  draw
 *     b B  begin a pass               s S  begin one that will be suspended
 *     r R  resume it                  e E  end or suspend it
 *     P    bind the kernel, and dispatch with the real command
 *     C    dispatch under a condition that is false
 *     ( )  begin and end a secondary, and execute it
 *     /    go on in another primary   *    the same, but submit the last one twice
 *     l    look up a few more commands, and with L more than the layer has room for
 */
#include "tests/hazards/stand_in.h"
#include "tests/hazards/studio.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* The real command, or for a capital its stand-in. */
#define EITHER(name) (isupper(letter) ? DEVICE_FN(&gpu, name##TEST) : (name))

static VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT, NULL, VK_TRUE, VK_FALSE};

static void begin_rendering(VkCommandBuffer commands, char letter, VkRenderingFlags flags)
{
    VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = canvas.image.view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .flags = flags,
                            .renderArea.extent = canvas.image.extent,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &color};
    if (!(flags & VK_RENDERING_RESUMING_BIT))
        image_prepare(commands, &canvas.image);
    EITHER(vkCmdBeginRendering)(commands, &info);
}

static void begin_false_condition(VkCommandBuffer commands)
{
    VkConditionalRenderingBeginInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
        .buffer = buffer_create(&gpu, 4, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT).handle};
    DEVICE_FN(&gpu, vkCmdBeginConditionalRenderingEXTTEST)(commands, &info);
}

static void look_up_spares(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char name[64];
        snprintf(name, sizeof name, SPARE_COMMAND "%u", i);
        gpu_device_function(&gpu, name);
    }
}

static void record(VkCommandBuffer commands, char letter)
{
    switch (tolower(letter)) {
    case 'k':
    case 'p':
        kernel_bind(commands, &kernel, 1);
        if (letter == 'P')
            DEVICE_FN(&gpu, vkCmdBindPipelineTEST)
        (commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.pipeline);
        (letter == 'K' ? DEVICE_FN(&gpu, vkCmdDispatchTEST) : vkCmdDispatch)(commands, 1, 1, 1);
        full_barrier(commands);
        break;
    case 'd':
        brush_bind(commands, &brush, 1);
        EITHER(vkCmdDraw)(commands, 3, 1, 0, 0);
        break;
    case 'b':
        begin_rendering(commands, letter, 0);
        break;
    case 's':
        begin_rendering(commands, letter, VK_RENDERING_SUSPENDING_BIT);
        break;
    case 'r':
        begin_rendering(commands, letter, VK_RENDERING_RESUMING_BIT);
        break;
    case 'e':
        EITHER(vkCmdEndRendering)(commands);
        break;
    case 'c':
        begin_false_condition(commands);
        dispatch(commands, 1);
        DEVICE_FN(&gpu, vkCmdEndConditionalRenderingEXT)(commands);
        break;
    case 'l':
        /* Asking for one again must take no more room. */
        for (int i = 0; i < 100; i++)
            look_up_spares(letter == 'L' ? SPARE_COMMANDS : 40);
        break;
    default:
        fail("no such letter: %c", letter);
    }
}

static void script(void)
{
    studio_open(
        (struct gpu_options){.device_extensions = {VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME},
                             .device_next = &conditions},
        (struct canvas_options){.dynamic = true});
    const char *letters = scenario_text(0, "");
    VkCommandBufferUsageFlags usage = strchr(letters, '*') ? SIMULTANEOUS : 0;
    VkCommandBuffer primaries[16], commands = primaries[0] = commands_begin(&gpu, usage);
    uint32_t last = 0;
    for (const char *letter = letters; *letter; letter++) {
        REQUIRE(last + 2 < COUNT_OF(primaries));
        if (*letter == '(') {
            commands = commands_begin_secondary(&gpu, 0, NULL);
        } else if (*letter == ')') {
            commands_end(commands);
            EXECUTE(primaries[last], commands);
            commands = primaries[last];
        } else if (*letter == '/' || *letter == '*') {
            commands_end(commands);
            if (*letter == '*')
                primaries[++last] = commands;
            commands = primaries[++last] = commands_begin(&gpu, 0);
        } else {
            record(commands, *letter);
        }
    }
    commands_end(commands);
    submit(&gpu, last + 1, primaries, VK_NULL_HANDLE);
    studio_close();
}

/* With "instance", the command is looked up there, which gives one of the loader's trampolines. */
static void arguments(void)
{
    studio_open((struct gpu_options){0}, (struct canvas_options){0});
    PFN_vkCmdPrintTEST print =
        given("instance") ? INSTANCE_FN(&gpu, vkCmdPrintTEST) : DEVICE_FN(&gpu, vkCmdPrintTEST);
    const uint64_t high = UINT64_C(0xabcdef00) << 32;
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    dispatch(commands, 1);
    REQUIRE(print(commands, 1, 2.5F, high + 3, 4.5, "five", 6.5F, 7, 8.5F, high + 9, 10.5F, -11,
                  12.5F, high + 13, 14.5F, 15, 16.5F, high + 17, 18.5F, 19, 20.5,
                  high + 21) == VK_INCOMPLETE);
    commands_run(&gpu, commands);
    studio_close();
}

/* VK_KHR_device_address_commands, from the specification, as no packaged headers have it. */
struct address_features {
    VkBaseInStructure start;
    VkBool32 enabled;
};
struct address_range {
    VkDeviceAddress address;
    VkDeviceSize size_bytes, stride_bytes; /* only some ranges have the stride */
};
struct address_info {
    VkBaseInStructure start;
    VkDeviceAddress address;
    VkDeviceSize size_bytes;
    VkFlags address_flags, flags;
};
typedef void(VKAPI_PTR *takes_info)(VkCommandBuffer, const struct address_info *);
typedef void(VKAPI_PTR *fills)(VkCommandBuffer, const struct address_range *, VkFlags, uint32_t);
typedef void(VKAPI_PTR *copies_results)(VkCommandBuffer, VkQueryPool, uint32_t, uint32_t,
                                        const struct address_range *, VkFlags, VkQueryResultFlags);

/* A fill, a dispatch that its condition skips, an indirect one of 5 workgroups, and a copy of the
 * program's own timestamp. */
static void addresses(void)
{
    VkPhysicalDeviceBufferDeviceAddressFeatures pointers = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, &conditions, VK_TRUE,
        VK_FALSE, VK_FALSE};
    struct address_features features = {{1000318006, (void *)&pointers}, VK_TRUE};
    studio_open(
        (struct gpu_options){.device_extensions = {"VK_KHR_device_address_commands",
                                                   VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME},
                             .device_next = &features},
        (struct canvas_options){0});
    struct buffer buffer = buffer_create(&gpu, 32,
                                         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                             VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                             VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT);
    uint32_t *words = memcpy(buffer.mapped, (uint32_t[]){5, 1, 1, 1}, 16);
    VkQueryPool pool = query_pool_create(&gpu, VK_QUERY_TYPE_TIMESTAMP, 1, 0);

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, pool, 0);
    ((fills)gpu_device_function(&gpu, "vkCmdFillMemoryKHR"))(
        commands, &(struct address_range){buffer.address + 12, 4, 0}, 0, 0);
    full_barrier(commands);
    label_begin(&gpu, commands, "skipped");
    ((takes_info)gpu_device_function(&gpu, "vkCmdBeginConditionalRendering2EXT"))(
        commands, &(struct address_info){{1000318012, NULL}, buffer.address + 12, 4, 0, 0});
    dispatch(commands, 2);
    DEVICE_FN(&gpu, vkCmdEndConditionalRenderingEXT)(commands);
    label_end(&gpu, commands);
    ((takes_info)gpu_device_function(&gpu, "vkCmdDispatchIndirect2KHR"))(
        commands, &(struct address_info){{1000318011, NULL}, buffer.address, 12, 0, 0});
    ((copies_results)gpu_device_function(&gpu, "vkCmdCopyQueryPoolResultsToMemoryKHR"))(
        commands, pool, 0, 1, &(struct address_range){buffer.address + 16, 16, 16}, 0,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    commands_run(&gpu, commands);
    REQUIRE(words[3] == 0 && words[6] != 0);
    studio_close();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"script", script}, {"arguments", arguments}, {"addresses", addresses}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
