/* The life of command buffers and pools, secondaries, and labels. */
#include "tests/hazards/studio.h"

static void open_plain(void)
{
    studio_open((struct gpu_options){0}, (struct canvas_options){.dynamic = given("dynamic")});
}

static void ignored_pointers(void)
{
    open_plain();
    VkCommandBufferInheritanceRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .viewMask = 0xff,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkCommandBufferInheritanceInfo inheritance = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
        .pNext = &rendering,
        .renderPass = GARBAGE_HANDLE(VkRenderPass),
        .subpass = 77,
        .framebuffer = GARBAGE_HANDLE(VkFramebuffer)};
    VkCommandBuffer secondary = commands_begin_secondary(&gpu, 0, &inheritance);
    dispatch(secondary, 2);
    commands_end(secondary);

    VkCommandBuffer commands = commands_allocate(&gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, GARBAGE};
    VK_CHECK(vkBeginCommandBuffer(commands, &begin));
    dispatch(commands, 1);
    EXECUTE(commands, secondary);
    commands_run(&gpu, commands);

    VkSubmitInfo empty = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 0, GARBAGE, GARBAGE, 0, GARBAGE, 0, GARBAGE};
    VK_CHECK(vkQueueSubmit(gpu.queue, 1, &empty, VK_NULL_HANDLE));
    VK_CHECK(vkQueueSubmit(gpu.queue, 0, GARBAGE, VK_NULL_HANDLE));
    studio_close();
}

/* Three times in one batch, and twice more before any has finished. */
static void simultaneous_primary(void)
{
    open_plain();
    VkCommandBuffer commands = commands_begin(&gpu, SIMULTANEOUS);
    dispatch(commands, 2);
    begin_pass(commands, 0);
    draw(commands, 1);
    end_pass(commands);
    commands_end(commands);
    submit(&gpu, 3, (VkCommandBuffer[]){commands, commands, commands}, VK_NULL_HANDLE);
    submit(&gpu, 1, &commands, VK_NULL_HANDLE);
    submit(&gpu, 1, &commands, VK_NULL_HANDLE);
    studio_close();
}

static void secondary_twice(void)
{
    open_plain();
    VkCommandBuffer drawing = drawing_secondary(1, SIMULTANEOUS);
    VkCommandBuffer dispatching = dispatching_secondary(2, SIMULTANEOUS);
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    label_begin(&gpu, commands, "outside");
    EXECUTE(commands, dispatching, dispatching);
    label_end(&gpu, commands);
    begin_pass(commands, SECONDARIES);
    EXECUTE(commands, drawing, drawing);
    end_pass(commands);
    dispatch(commands, 3);
    commands_run(&gpu, commands);
    studio_close();
}

/* Submitted twice. */
static void secondary_contents(void)
{
    open_plain();
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    label_begin(&gpu, commands, "around");
    begin_pass(commands, SECONDARIES);
    EXECUTE(commands, drawing_secondary(1, 0), drawing_secondary(2, 0));
    EXECUTE(commands, drawing_secondary(4, 0));
    end_pass(commands);
    label_end(&gpu, commands);
    commands_end(commands);
    submit_and_wait(&gpu, commands);
    submit_and_wait(&gpu, commands);
    studio_close();
}

#ifdef VK_EXT_nested_command_buffer
static void open_nested(void)
{
    VkPhysicalDeviceNestedCommandBufferFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_NESTED_COMMAND_BUFFER_FEATURES_EXT, NULL, VK_TRUE,
        VK_TRUE, VK_TRUE};
    studio_open(
        (struct gpu_options){.device_extensions = {VK_EXT_NESTED_COMMAND_BUFFER_EXTENSION_NAME},
                             .device_next = &features},
        (struct canvas_options){.dynamic = true});
}

/* With "twice", the middle secondary is simultaneous and runs twice. */
static void nested(void)
{
    open_nested();
    VkCommandBufferUsageFlags usage = given("twice") ? SIMULTANEOUS : 0;
    VkCommandBuffer middle = commands_begin_secondary(&gpu, usage, NULL);
    label_begin(&gpu, middle, "middle");
    EXECUTE(middle, dispatching_secondary(2, usage));
    label_end(&gpu, middle);
    commands_end(middle);

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    EXECUTE(commands, middle);
    if (usage)
        EXECUTE(commands, middle);
    dispatch(commands, 1);
    commands_run(&gpu, commands);
    studio_close();
}

static void inline_and_secondaries(void)
{
    open_nested();
    VkCommandBuffer middle = canvas_begin_secondary(&gpu, &canvas, 0, 0);
    EXECUTE(middle, drawing_secondary(2, 0));
    draw(middle, 4);
    commands_end(middle);

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    begin_pass(commands, SECONDARIES | VK_RENDERING_CONTENTS_INLINE_BIT_EXT);
    draw(commands, 1);
    EXECUTE(commands, middle);
    draw(commands, 8);
    end_pass(commands);
    commands_run(&gpu, commands);
    studio_close();
}
#else
static void nested(void)
{
    skip("the headers lack VK_EXT_nested_command_buffer");
}
#define inline_and_secondaries nested
#endif

static void record_labelled(VkCommandBuffer commands, const char *name, uint32_t workgroups)
{
    commands_restart(commands, 0);
    label_begin(&gpu, commands, name);
    dispatch(commands, workgroups);
    label_end(&gpu, commands);
}

static void run_labelled(VkCommandBuffer commands, const char *name, uint32_t workgroups)
{
    record_labelled(commands, name, workgroups);
    commands_end(commands);
    submit_and_wait(&gpu, commands);
}

/* Each recording is done away with as soon as it has run, before its results are read. */
static void pools(void)
{
    open_plain();
    for (int life = 0; life < 10; life++) {
        VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                        VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        gpu.family};
        struct gpu lender = gpu;
        VK_CHECK(vkCreateCommandPool(gpu.device, &info, NULL, &lender.pool));
        VkCommandBuffer commands = commands_allocate(&lender, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        run_labelled(commands, "trimmed", 1);
        vkTrimCommandPool(gpu.device, lender.pool, 0);
        submit_and_wait(&gpu, commands);
        run_labelled(commands, "reset with its pool", 2);
        VK_CHECK(vkResetCommandPool(gpu.device, lender.pool,
                                    VK_COMMAND_POOL_RESET_RELEASE_RESOURCES_BIT));

        record_labelled(commands, "never ended", 9);
        VK_CHECK(vkResetCommandBuffer(commands, 0));
        record_labelled(commands, "never submitted", 9);
        commands_end(commands);
        run_labelled(commands, "freed", 3);
        vkFreeCommandBuffers(gpu.device, lender.pool, 2, (VkCommandBuffer[]){NULL, commands});

        run_labelled(commands_allocate(&lender, VK_COMMAND_BUFFER_LEVEL_PRIMARY), "destroyed", 4);
        record_labelled(commands_allocate(&lender, VK_COMMAND_BUFFER_LEVEL_PRIMARY), "left", 9);
        vkDestroyCommandPool(gpu.device, lender.pool, NULL);
    }
    vkDestroyCommandPool(gpu.device, VK_NULL_HANDLE, NULL);
    studio_close();
}

/* More queries than one pool of the layer's holds. */
static void long_recording(void)
{
    open_plain();
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    for (int i = 0; i < 1100; i++)
        dispatch(commands, 1);
    commands_run(&gpu, commands);
    studio_close();
}

/* Invalid, but shipped: ends with no begin. The name's memory changes after the call. */
static void careless_labels(void)
{
    open_plain();
    char name[] = "first";
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    label_begin(&gpu, commands, name);
    name[0] = 'w';
    dispatch(commands, 1);
    for (int i = 0; i < 3; i++)
        label_end(&gpu, commands);
    dispatch(commands, 2);
    label_begin(&gpu, commands, name);
    dispatch(commands, 3);
    commands_run(&gpu, commands);
    studio_close();
}

/* Invalid too. */
static void null_label(void)
{
    open_plain();
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    label_begin(&gpu, commands, NULL);
    dispatch(commands, 1);
    label_end(&gpu, commands);
    commands_run(&gpu, commands);
    studio_close();
}

static void debug_marker(void)
{
    studio_open((struct gpu_options){.instance_extensions = {VK_EXT_DEBUG_REPORT_EXTENSION_NAME},
                                     .device_extensions = {VK_EXT_DEBUG_MARKER_EXTENSION_NAME},
                                     .no_debug_utils = true},
                (struct canvas_options){0});
    VkDebugMarkerObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_MARKER_OBJECT_NAME_INFO_EXT,
                                           NULL, VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT,
                                           (uint64_t)kernel.pipeline, "marked"};
    VK_CHECK(DEVICE_FN(&gpu, vkDebugMarkerSetObjectNameEXT)(gpu.device, &name));
    VkDebugMarkerMarkerInfoEXT marker = {.sType = VK_STRUCTURE_TYPE_DEBUG_MARKER_MARKER_INFO_EXT,
                                         .pMarkerName = "marker"};
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    DEVICE_FN(&gpu, vkCmdDebugMarkerBeginEXT)(commands, &marker);
    DEVICE_FN(&gpu, vkCmdDebugMarkerInsertEXT)(commands, &marker);
    dispatch(commands, 1);
    DEVICE_FN(&gpu, vkCmdDebugMarkerEndEXT)(commands);
    dispatch(commands, 2);
    commands_run(&gpu, commands);
    studio_close();
}

#ifdef VK_EXT_descriptor_heap
/* One call executes a secondary for each letter. With "h" it inherits the sampler heap. The others
 * dispatch: "k" plainly, "s" for simultaneous use, and "e" likewise before it sets an event. */
static void heaps(void)
{
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
        .bufferDeviceAddress = VK_TRUE};
    VkPhysicalDeviceDescriptorHeapFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT, &addresses, VK_TRUE,
        VK_FALSE};
    studio_open((struct gpu_options){.device_extensions = {VK_EXT_DESCRIPTOR_HEAP_EXTENSION_NAME,
                                                           VK_KHR_MAINTENANCE_5_EXTENSION_NAME},
                                     .device_next = &features},
                (struct canvas_options){0});
    VkPhysicalDeviceDescriptorHeapPropertiesEXT limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT};
    vkGetPhysicalDeviceProperties2(
        gpu.physical,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &limits});
    struct buffer memory = buffer_create(&gpu, limits.minSamplerHeapReservedRange + 4096,
                                         VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT |
                                             VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkBindHeapInfoEXT heap = {.sType = VK_STRUCTURE_TYPE_BIND_HEAP_INFO_EXT,
                              .heapRange = {memory.address, memory.size_bytes},
                              .reservedRangeSize = limits.minSamplerHeapReservedRange};
    VkCommandBufferInheritanceDescriptorHeapInfoEXT inherited = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_DESCRIPTOR_HEAP_INFO_EXT, NULL, &heap, NULL};
    VkEvent event;
    VK_CHECK(vkCreateEvent(gpu.device,
                           &(VkEventCreateInfo){.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, NULL,
                           &event));
    GPU_OWN(&gpu, EVENT, event);

    VkCommandBuffer children[8];
    uint32_t count = 0;
    for (const char *letter = scenario_text(0, ""); *letter; letter++, count++) {
        REQUIRE(count < COUNT_OF(children));
        VkCommandBufferInheritanceInfo inheritance = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
            .pNext = *letter == 'h' ? &inherited : NULL};
        children[count] = commands_begin_secondary(
            &gpu, *letter == 's' || *letter == 'e' ? SIMULTANEOUS : 0, &inheritance);
        if (*letter == 'h')
            vkCmdFillBuffer(children[count], buffer_create(&gpu, 64, 0).handle, 0, 64, 1);
        else
            dispatch(children[count], 1);
        if (*letter == 'e')
            vkCmdSetEvent(children[count], event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
        commands_end(children[count]);
    }
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    DEVICE_FN(&gpu, vkCmdBindSamplerHeapEXT)(commands, &heap);
    vkCmdExecuteCommands(commands, count, children);
    commands_run(&gpu, commands);
    studio_close();
}
#else
static void heaps(void)
{
    skip("the headers lack VK_EXT_descriptor_heap");
}
#endif

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"ignored_pointers", ignored_pointers},
        {"simultaneous_primary", simultaneous_primary},
        {"secondary_twice", secondary_twice},
        {"secondary_contents", secondary_contents},
        {"nested", nested},
        {"inline_and_secondaries", inline_and_secondaries},
        {"heaps", heaps},
        {"pools", pools},
        {"long_recording", long_recording},
        {"careless_labels", careless_labels},
        {"null_label", null_label},
        {"debug_marker", debug_marker},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
