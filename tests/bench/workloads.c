#include "tests/bench/workloads.h"

#include "empty.comp.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define ONE_TIME VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT
#define LABEL_NAMES 200

static char label_names[LABEL_NAMES][32];

void scene_open(struct scene *scene, bool statistics)
{
    struct gpu *gpu = &scene->gpu;
    gpu_open(gpu, &(struct gpu_options){.api_version = VK_API_VERSION_1_1,
                                        .features.pipelineStatisticsQuery = statistics});
    REQUIRE(pthread_mutex_init(&scene->queue_lock, NULL) == 0);
    scene->canvas = canvas_create(gpu, &(struct canvas_options){.width = 4, .height = 4});
    for (uint32_t i = 0; i < COUNT_OF(scene->brushes); i++)
        scene->brushes[i] =
            brush_create(gpu, &scene->canvas, &(struct brush_options){.variant = i});
    scene->kernel = kernel_create(gpu, &(struct kernel_options){.name = "kernel"});
    scene->empty_stage = shader_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, SPIRV(empty_comp));
    scene->draw = DEVICE_FN(gpu, vkCmdDraw);
    scene->dispatch = DEVICE_FN(gpu, vkCmdDispatch);
    scene->bind_pipeline = DEVICE_FN(gpu, vkCmdBindPipeline);
    scene->begin_label = INSTANCE_FN(gpu, vkCmdBeginDebugUtilsLabelEXT);
    scene->end_label = INSTANCE_FN(gpu, vkCmdEndDebugUtilsLabelEXT);
    for (int i = 0; i < LABEL_NAMES; i++)
        snprintf(label_names[i], sizeof label_names[i], "opaque material %d", i);
}

static VkCommandBuffer begin(struct worker *worker, uint32_t index, VkCommandBufferUsageFlags usage)
{
    commands_restart(worker->buffers[index], usage);
    floor_begin(&worker->floors[index], worker->buffers[index]);
    return worker->buffers[index];
}

static void end(struct worker *worker, uint32_t index)
{
    floor_end(&worker->floors[index], worker->buffers[index]);
    commands_end(worker->buffers[index]);
}

static void submit_buffers(struct worker *worker, uint32_t first, uint32_t count, VkFence fence)
{
    pthread_mutex_lock(&worker->scene->queue_lock);
    submit(&worker->scene->gpu, count, &worker->buffers[first], fence);
    pthread_mutex_unlock(&worker->scene->queue_lock);
}

static void end_and_submit(struct worker *worker)
{
    end(worker, 0);
    submit_buffers(worker, 0, 1, worker->fence);
}

static void begin_label(const struct scene *scene, VkCommandBuffer commands, const char *name)
{
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = name};
    scene->begin_label(commands, &label);
}

/* Inlined, so that each workload's loop holds only its own calls. */
static inline __attribute__((always_inline)) void
record_draws(struct worker *worker, VkCommandBufferUsageFlags usage, bool switching, bool labels)
{
    const struct scene *scene = worker->scene;
    VkCommandBuffer commands = begin(worker, 0, usage);
    canvas_begin(commands, &scene->canvas, 0);
    brush_bind(commands, &scene->brushes[0], 0);
    struct floor *floor = worker->floors;
    const bool has_floor = floor->kind >= FLOOR_TIMES;
    for (uint32_t i = 0, count = scene->items; i < count; i++) {
        if (labels)
            begin_label(scene, commands, label_names[i % LABEL_NAMES]);
        if (switching)
            scene->bind_pipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                 scene->brushes[i % 2].pipeline);
        if (has_floor)
            floor_before_item(floor, commands);
        scene->draw(commands, 3, 1, 0, 0);
        if (has_floor)
            floor_after_item(floor, commands);
        if (labels)
            scene->end_label(commands);
    }
    canvas_end(commands, &scene->canvas);
}

static void draws(struct worker *worker)
{
    record_draws(worker, ONE_TIME, false, false);
    end_and_submit(worker);
}

static void switches(struct worker *worker)
{
    record_draws(worker, ONE_TIME, true, false);
    end_and_submit(worker);
}

static void labels(struct worker *worker)
{
    record_draws(worker, ONE_TIME, false, true);
    end_and_submit(worker);
}

static void reuse(struct worker *worker)
{
    if (worker->frame == 0) {
        record_draws(worker, 0, false, false);
        end(worker, 0);
    }
    submit_buffers(worker, 0, 1, worker->fence);
}

static void record_dispatches(struct worker *worker, uint32_t index, uint32_t count)
{
    VkCommandBuffer commands = worker->buffers[index];
    kernel_bind(commands, &worker->scene->kernel, 0);
    for (uint32_t i = 0; i < count; i++) {
        floor_before_item(&worker->floors[index], commands);
        worker->scene->dispatch(commands, 1, 1, 1);
        floor_after_item(&worker->floors[index], commands);
    }
}

static void dispatches(struct worker *worker)
{
    begin(worker, 0, ONE_TIME);
    record_dispatches(worker, 0, worker->scene->items);
    end_and_submit(worker);
}

/* As compute programs record them. */
static void kernels(struct worker *worker)
{
    VkCommandBuffer commands = begin(worker, 0, ONE_TIME);
    for (uint32_t i = 0; i < worker->scene->items; i++) {
        record_dispatches(worker, 0, 1);
        full_barrier(commands);
    }
    end_and_submit(worker);
}

/* A buffer for each item, so many of them in a submit. Where they vary, each has one to eight
 * dispatches, in an order that no frame repeats. */
static void submit_small_buffers(struct worker *worker, uint32_t together, bool varied)
{
    struct scene *scene = worker->scene;
    for (uint32_t i = 0, first = 0; i < scene->items; i++) {
        uint32_t mixed = (worker->frame * scene->items + i) * 0x9e3779b1U;
        begin(worker, i, ONE_TIME);
        record_dispatches(worker, i, varied ? 1 + (mixed >> 29) : 1);
        end(worker, i);
        bool is_last = i + 1 == scene->items;
        if (i + 1 - first < together && !is_last)
            continue;
        submit_buffers(worker, first, i + 1 - first, is_last ? worker->fence : VK_NULL_HANDLE);
        first = i + 1;
    }
}

static void submits(struct worker *worker)
{
    submit_small_buffers(worker, 1, false);
}

static void varied_submits(struct worker *worker)
{
    submit_small_buffers(worker, 1, true);
}

static void batches(struct worker *worker)
{
    submit_small_buffers(worker, 12, false);
}

/* Every pipeline is new to the layer. The shader is empty, which leaves the driver least to do. */
static void pipelines(struct worker *worker)
{
    struct scene *scene = worker->scene;
    for (uint32_t i = 0; i < scene->items; i++) {
        uint32_t variant = worker->frame * scene->items + i;
        VkSpecializationInfo specialization = specialize(&variant);
        VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = scene->empty_stage,
                                            .layout = scene->kernel.layout};
        info.stage.pSpecializationInfo = &specialization;
        VkPipeline pipeline;
        VK_CHECK(
            vkCreateComputePipelines(scene->gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
        vkDestroyPipeline(scene->gpu.device, pipeline, NULL);
    }
    begin(worker, 0, ONE_TIME);
    end_and_submit(worker);
}

static void new_labels(struct worker *worker)
{
    char name[32];
    snprintf(name, sizeof name, "frame %" PRIu32, worker->frame);
    VkCommandBuffer commands = begin(worker, 0, ONE_TIME);
    begin_label(worker->scene, commands, name);
    begin_label(worker->scene, commands, "physics");
    record_dispatches(worker, 0, worker->scene->items);
    worker->scene->end_label(commands);
    worker->scene->end_label(commands);
    end_and_submit(worker);
}

const struct workload *workload_find(const char *name)
{
    static const struct workload workloads[] = {
        {"draws", .frame = draws},
        {"switches", .frame = switches},
        {"labels", .frame = labels},
        {"reuse", .frame = reuse, .keeps_recording = true},
        {"dispatches", .frame = dispatches, .compute = true},
        {"submits", .frame = submits, .compute = true, .most_in_buffer = 1},
        {"varied_submits", .frame = varied_submits, .compute = true, .most_in_buffer = 8},
        {"batches", .frame = batches, .compute = true, .most_in_buffer = 1},
        {"kernels", .frame = kernels, .compute = true},
        {"pipelines", .frame = pipelines, .compute = true},
        {"new_labels", .frame = new_labels, .compute = true}};
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    }
    return NULL;
}
