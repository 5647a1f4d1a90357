#include "cli/jobs/verify/frames.h"

#include "cli/jobs/swapchain.h"
#include "cli/jobs/verify/workshop.h"
#include "core/base/order.h"
#include "core/base/os/clock.h"

#include <math.h>

#define FRAME_NS 8e6
#define FIRST_WARM_UP_NS 150000000 /* for the device's clocks to rise */
#define WARM_UP_NS 30000000        /* for the layer and the driver to begin reusing objects */
#define TIMED_NS 150000000
#define PRESENTING_FACTOR 3 /* on those times, as the overlay changes only five times a second */
#define IN_FLIGHT 2

#define PASSES 4
#define PASS_DRAWS 250
#define DISPATCHES 1000
#define SUBMITS 100

#define SIDE_PIXELS 1024
#define PIXELS_PER_AMOUNT 16
#define DRAW_STEPS 8
#define MAX_STEPS 4096

/* Dispatches are sized while they overlap, and must stay short if the layer ends that. */
#define DISPATCH_MAX_STEPS 256
#define DISPATCH_GROUPS 8
#define DISPATCH_MAX_ROWS 32

struct slot {
    struct job_commands commands[SUBMITS + 1]; /* opened when first used */
    size_t used;
    VkFence fence;
};

struct studio {
    struct workshop shop;
    struct job_swapchain swapchain; /* if the job presents */
    struct slot slots[IN_FLIGHT];
    uint64_t frame_count;
    enum workload workload;
};

static const uint64_t most_amounts[WORKLOAD_COUNT] = {
    [WORKLOAD_GAME] =
        (uint64_t)SIDE_PIXELS * SIDE_PIXELS / PIXELS_PER_AMOUNT * (MAX_STEPS / DRAW_STEPS),
    [WORKLOAD_DISPATCHES] = (uint64_t)DISPATCH_MAX_STEPS * DISPATCH_MAX_ROWS,
    [WORKLOAD_SUBMITS] = (uint64_t)MAX_STEPS * WORKSHOP_MAX_ROW_GROUPS,
};

static const struct job_commands *next_commands(const struct studio *studio, struct slot *slot)
{
    struct job_commands *commands = &slot->commands[slot->used++];
    if (!commands->vk)
        *commands = job_commands_open(studio->shop.vk, studio->shop.commands.family);
    return commands;
}

/* Draws grow until they cover the canvas, and only then does their shader get longer. */
static void record_game(struct workshop *shop, const struct job_commands *commands, uint64_t amount)
{
    uint64_t pixels = amount * PIXELS_PER_AMOUNT;
    uint32_t side = (uint32_t)fmin(sqrt((double)pixels), SIDE_PIXELS);
    uint32_t steps = (uint32_t)(pixels * DRAW_STEPS / side / side);
    uint32_t places = SIDE_PIXELS / side;
    for (int pass = 0; pass < PASSES; pass++) {
        workshop_begin_pass(shop, commands);
        for (uint32_t i = 0; i < PASS_DRAWS; i++) {
            VkOffset2D place = {(int32_t)(i % places * side),
                                (int32_t)(i / places % places * side)};
            canvas_choose_area(commands, (VkRect2D){place, {side, side}});
            workshop_draw(shop, commands, i % WORKSHOP_PIPELINES, steps, 1);
        }
        canvas_end_pass(commands);
    }
}

static void record_work(struct studio *studio, const struct job_commands *commands, uint64_t amount)
{
    struct workshop *shop = &studio->shop;
    if (studio->workload == WORKLOAD_GAME) {
        record_game(shop, commands, amount);
    } else if (studio->workload == WORKLOAD_DISPATCHES) {
        uint32_t rows = (uint32_t)((amount + DISPATCH_MAX_STEPS - 1) / DISPATCH_MAX_STEPS);
        workshop_bind_compute(shop, commands, 0, (uint32_t)(amount / rows), false);
        for (int i = 0; i < DISPATCHES; i++)
            RECORD(commands, vkCmdDispatch, DISPATCH_GROUPS, rows, 1);
    } else {
        uint32_t groups = (uint32_t)lesser(amount, WORKSHOP_MAX_ROW_GROUPS);
        job_commands_barrier(commands);
        workshop_bind_compute(shop, commands, 0, (uint32_t)(amount / groups), false);
        RECORD(commands, vkCmdDispatch, groups, 1, 1);
    }
}

static void run_frame(struct studio *studio, uint64_t amount)
{
    const struct vulkan *vk = studio->shop.vk;
    struct slot *slot = &studio->slots[studio->frame_count++ % IN_FLIGHT];
    REQUIRE(vk, vkWaitForFences, vk->device, 1, &slot->fence, VK_TRUE, UINT64_MAX);
    REQUIRE(vk, vkResetFences, vk->device, 1, &slot->fence);
    slot->used = 0;
    for (int left = amount > 0 && studio->workload == WORKLOAD_SUBMITS ? SUBMITS : 1; left--;) {
        const struct job_commands *commands = next_commands(studio, slot);
        job_commands_begin(commands);
        if (amount > 0)
            record_work(studio, commands, amount);
        bool is_last = left == 0 && !vk->job->presents;
        job_commands_submit(commands, (VkSubmitInfo){0}, is_last ? slot->fence : VK_NULL_HANDLE);
    }
    if (vk->job->presents)
        job_swapchain_present(&studio->swapchain, next_commands(studio, slot), slot->fence);
    workshop_show_life(&studio->shop);
}

/* Runs at least `least` frames, and for at least that long. Returns their mean time. */
static double run_frames(struct studio *studio, uint64_t amount, uint64_t least, uint64_t least_ns)
{
    uint64_t start_ns = monotonic_ns(), count = 0;
    for (; count < least || monotonic_ns() - start_ns < least_ns; count++)
        run_frame(studio, amount);
    REQUIRE(studio->shop.vk, vkQueueWaitIdle, studio->shop.commands.queue);
    return (double)(monotonic_ns() - start_ns) / (double)count;
}

static uint64_t try_amount(void *studio, uint64_t amount)
{
    return (uint64_t)run_frames(studio, amount, 1, 0);
}

static void open_studio(struct studio *studio, struct job *job)
{
    workshop_open(&studio->shop, job, workshop_main_family(job), SIDE_PIXELS);
    const struct vulkan *vk = studio->shop.vk;
    if (job->presents)
        studio->swapchain = job_swapchain_open(vk, studio->shop.commands.family);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                               .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (size_t i = 0; i < IN_FLIGHT; i++)
        REQUIRE(vk, vkCreateFence, vk->device, &fence, NULL, &studio->slots[i].fence);
}

static void close_studio(struct studio *studio)
{
    const struct vulkan *vk = studio->shop.vk;
    for (size_t i = 0; i < IN_FLIGHT; i++) {
        struct slot *slot = &studio->slots[i];
        CALL(vk, vkDestroyFence, vk->device, slot->fence, NULL);
        for (size_t j = 0; j <= SUBMITS && slot->commands[j].vk; j++)
            job_commands_close(&slot->commands[j]);
    }
    if (vk->job->presents)
        job_swapchain_close(&studio->swapchain);
    workshop_close(&studio->shop);
}

void frames_run(struct job *job)
{
    struct frame_work *frames = job->data;
    struct studio studio = {0};
    open_studio(&studio, job);
    uint64_t warm_up_ns = FIRST_WARM_UP_NS, factor = job->presents ? PRESENTING_FACTOR : 1;
    for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++) {
        if (!frames->is_wanted[workload])
            continue;
        studio.workload = workload;
        uint64_t *amount = &frames->amounts[workload];
        if (*amount == 0)
            *amount = workshop_find_amount(&studio.shop, try_amount, &studio, FRAME_NS,
                                           most_amounts[workload]);
        run_frames(&studio, *amount, 1, 0); /* which compiles, while the device stands idle */
        run_frames(&studio, *amount, 1, factor * warm_up_ns);
        frames->frame_ns[workload] = run_frames(&studio, *amount, IN_FLIGHT, factor * TIMED_NS);
        warm_up_ns = WARM_UP_NS;
    }
    close_studio(&studio);
}
