#include "cli/jobs/verify/workshop.h"

#include "cli/support/memory.h"
#include "core/base/order.h"
#include "core/base/os/clock.h"

#include <churn.comp.h>
#include <churn.frag.h>
#include <math.h>
#include <stdlib.h>

#define LATENCY_TRIALS 3
#define MAX_TRIALS 60
#define STEADY_TRIALS 4
#define MAX_GROWTH 4
#define STEADY_GROWTH 1.2
#define WARM_UP_NS 150000000

uint32_t workshop_main_family(const struct job *job)
{
    const VkQueueFlags choices[] = {JOB_SHADER_QUEUES, VK_QUEUE_COMPUTE_BIT};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        for (uint32_t family = 0; family < job->family_count; family++)
            if ((job->families[family].queueFlags & choices[i]) == choices[i])
                return family;
    return 0;
}

void workshop_open(struct workshop *shop, struct job *job, uint32_t family,
                   uint32_t canvas_side_pixels)
{
    *shop = (struct workshop){.vk = must_calloc(1, sizeof *shop->vk),
                              .canvas_side_pixels = canvas_side_pixels};
    *shop->vk = vulkan_open(job);
    vulkan_open_device(shop->vk, VULKAN_PLAIN);
    shop->commands = job_commands_open(shop->vk, family);
}

void workshop_close(struct workshop *shop)
{
    const struct vulkan *vk = shop->vk;
    job_commands_close(&shop->commands);
    for (size_t i = 0; i < WORKSHOP_PIPELINES; i++) {
        CALL(vk, vkDestroyPipeline, vk->device, shop->compute[i], NULL);
        CALL(vk, vkDestroyPipeline, vk->device, shop->graphics[i], NULL);
    }
    if (shop->kernels.vk) {
        kernels_close(&shop->kernels);
        job_buffer_destroy(vk, &shop->results);
    }
    if (shop->canvas.vk)
        canvas_close(&shop->canvas);
    vulkan_close(vk);
    free(shop->vk);
}

static VkPipeline create_kernel(const struct kernels *kernels, uint32_t pipeline)
{
    struct kernel_code code = {KERNEL_WORDS(churn_comp), .constants = {pipeline + 1}};
    return kernels_create_pipeline(kernels, &code);
}

void workshop_only_compile(struct job *job)
{
    struct vulkan vk = vulkan_open(job);
    vulkan_open_device(&vk, VULKAN_PLAIN);
    struct kernels kernels = kernels_open(&vk);
    kernels_destroy_pipeline(&kernels, create_kernel(&kernels, 0));
    kernels_close(&kernels);
    vulkan_close(&vk);
}

void workshop_bind_compute(struct workshop *shop, const struct job_commands *commands,
                           uint32_t pipeline, uint32_t steps, bool keeps_results)
{
    if (shop->kernels.vk) {
        kernels_bind_again(&shop->kernels, commands);
    } else {
        shop->kernels = kernels_open(shop->vk);
        shop->results = job_buffer_on_device(shop->vk, sizeof(uint32_t) * WORKSHOP_MAX_ROW_GROUPS *
                                                           CHURN_GROUP_SIZE);
        VkDescriptorBufferInfo results = {shop->results.handle, 0, VK_WHOLE_SIZE};
        kernels_bind_buffers(&shop->kernels, commands, &results, 1);
    }
    if (!shop->compute[pipeline])
        shop->compute[pipeline] = create_kernel(&shop->kernels, pipeline);
    uint32_t load[] = {steps, keeps_results};
    RECORD(commands, vkCmdBindPipeline, VK_PIPELINE_BIND_POINT_COMPUTE, shop->compute[pipeline]);
    RECORD(commands, vkCmdPushConstants, shop->kernels.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
           sizeof load, load);
}

void workshop_begin_pass(struct workshop *shop, const struct job_commands *commands)
{
    if (!shop->canvas.vk)
        shop->canvas = canvas_open(shop->vk, shop->canvas_side_pixels);
    canvas_begin_pass(&shop->canvas, commands);
}

void workshop_draw(struct workshop *shop, const struct job_commands *commands, uint32_t pipeline,
                   uint32_t steps, uint32_t instances)
{
    if (!shop->graphics[pipeline]) {
        struct kernel_code code = {KERNEL_WORDS(churn_frag), .constants = {pipeline + 1}};
        shop->graphics[pipeline] = canvas_create_pipeline(&shop->canvas, &code);
    }
    RECORD(commands, vkCmdBindPipeline, VK_PIPELINE_BIND_POINT_GRAPHICS, shop->graphics[pipeline]);
    RECORD(commands, vkCmdPushConstants, shop->canvas.layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0,
           sizeof steps, &steps);
    RECORD(commands, vkCmdDraw, CANVAS_VERTICES, instances, 0, 0);
}

/* It goes by the host's clock, as the device's is what is in doubt, and by the best rate so far, as
 * a disturbance can only lower one. */
uint64_t workshop_find_amount(const struct workshop *shop, workshop_trial *trial, void *context,
                              double target_ns, uint64_t most)
{
    double latency_ns = INFINITY, best_per_ns = 0;
    for (int i = 0; i < LATENCY_TRIALS; i++)
        latency_ns = fmin(latency_ns, (double)trial(context, 0));
    uint64_t amount = 1, warm_at_ns = monotonic_ns() + WARM_UP_NS;
    for (int i = 0, steady = 0; i < MAX_TRIALS; i++) {
        double host_ns = (double)trial(context, amount), before = (double)amount;
        best_per_ns = fmax(best_per_ns, before / fmax(host_ns - latency_ns, host_ns / 2));
        amount = lesser((uint64_t)fmin(best_per_ns * target_ns, before * MAX_GROWTH) + 1, most);
        steady = (double)amount > before * STEADY_GROWTH ? 0 : steady + 1;
        workshop_show_life(shop);
        if (steady >= STEADY_TRIALS && monotonic_ns() > warm_at_ns)
            break;
    }
    return amount;
}

void workshop_show_life(const struct workshop *shop)
{
    shop->vk->job->done++;
}
