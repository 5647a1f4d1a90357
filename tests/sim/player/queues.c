#include "tests/sim/player/queues.h"

#include "tests/support/commands.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const VkFrameBoundaryEXT frame_end = {.sType = VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT,
                                             .flags = 1};

void show_result(const char *call, VkResult result)
{
    if (result != VK_SUCCESS)
        printf("%s %d\n", call, result);
}

/* queue FAMILY INDEX [protected] [name=NAME] */
static void choose_queue(const struct line *line)
{
    player.gpu.family = line_number(line, 0);
    player.protected_queue = line_has(line, "protected");
    VkDeviceQueueInfo2 info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL,
                               VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT, player.gpu.family,
                               line_number(line, 1)};
    if (player.protected_queue)
        CALL(vkGetDeviceQueue2, player.gpu.device, &info, &player.gpu.queue);
    else
        CALL(vkGetDeviceQueue, player.gpu.device, info.queueFamilyIndex, info.queueIndex,
             &player.gpu.queue);
    if (line_option(line, "name", NULL))
        GPU_NAME(&player.gpu, QUEUE, player.gpu.queue, line_option(line, "name", NULL));
}

/* unprotected: what follows on a protected queue is ordinary work. */
static void drop_protection(const struct line *line)
{
    player.protected_queue = false;
}

VkSemaphoreSubmitInfo parse_semaphore(const char *text)
{
    VkSemaphoreSubmitInfo use = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                 .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    if (!text)
        return use;
    char name[64];
    size_t length = strcspn(text, ":");
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    uint64_t *handle = named("semaphore", name);
    announce("vkCreateSemaphore");
    if (!*handle)
        *handle = (uint64_t)(text[length] ? timeline_create(&player.gpu, 0)
                                          : semaphore_create(&player.gpu));
    use.semaphore = (VkSemaphore)*handle;
    use.value = text[length] ? strtoull(text + length + 1, NULL, 10) : 0;
    return use;
}

VkFence named_fence(const char *name)
{
    if (!name)
        return VK_NULL_HANDLE;
    uint64_t *handle = named("fence", name);
    announce("vkCreateFence");
    if (!*handle)
        *handle = (uint64_t)fence_create(&player.gpu);
    return (VkFence)*handle;
}

/* The batches of one call. The first has the wait, and the last the signal and the frame's end. */
struct call {
    VkCommandBuffer commands[LINE_MAX_WORDS];
    uint32_t ends[LINE_MAX_WORDS];
    uint32_t batch_count;
    VkSemaphoreSubmitInfo wait, signal;
    const void *last_chain;
    uint32_t device_mask;
    bool last_waits; /* and not the first; for vkQueueSubmit only */
    bool future;     /* each chain starts with a structure that no headers know */
    VkFence fence;
};

const void *prepend(void *structure, const void *chain)
{
    memcpy((char *)structure + offsetof(VkBaseInStructure, pNext), &chain, sizeof chain);
    return structure;
}

static void submit_original(const struct call *call)
{
    static const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    static const uint32_t first_gpu = 0;
    VkSubmitInfo infos[LINE_MAX_WORDS];
    VkTimelineSemaphoreSubmitInfo values[LINE_MAX_WORDS];
    VkDeviceGroupSubmitInfo groups[LINE_MAX_WORDS];
    VkProtectedSubmitInfo protections[LINE_MAX_WORDS];
    struct sim_future_features futures[LINE_MAX_WORDS];
    uint32_t masks[LINE_MAX_WORDS];
    for (size_t i = 0; i < LINE_MAX_WORDS; i++)
        masks[i] = call->device_mask;

    for (uint32_t i = 0, start = 0; i < call->batch_count; start = call->ends[i++]) {
        bool last = i + 1 == call->batch_count;
        uint32_t waits = (call->last_waits ? last : i == 0) && call->wait.semaphore,
                 signals = last && call->signal.semaphore;
        uint32_t count = call->ends[i] - start;
        values[i] =
            (VkTimelineSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            NULL,
                                            waits,
                                            &call->wait.value,
                                            signals,
                                            &call->signal.value};
        groups[i] = (VkDeviceGroupSubmitInfo){VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                              NULL,
                                              waits,
                                              &first_gpu,
                                              count,
                                              masks,
                                              signals,
                                              &first_gpu};
        protections[i] =
            (VkProtectedSubmitInfo){VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO, NULL, VK_TRUE};
        const void *chain = last ? call->last_chain : NULL;
        chain = call->device_mask ? prepend(&groups[i], chain) : chain;
        chain = waits || signals ? prepend(&values[i], chain) : chain;
        chain = player.protected_queue ? prepend(&protections[i], chain) : chain;
        futures[i] = (struct sim_future_features){.sType = SIM_STRUCTURE_TYPE_FUTURE_FEATURES};
        chain = call->future ? prepend(&futures[i], chain) : chain;
        infos[i] = (VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, chain,   waits,
                                  &call->wait.semaphore,         &stage,  count,
                                  call->commands + start,        signals, &call->signal.semaphore};
    }
    SHOW(vkQueueSubmit, player.gpu.queue, call->batch_count, infos, call->fence);
}

static void submit_second(const struct call *call)
{
    VkSubmitInfo2 infos[LINE_MAX_WORDS];
    VkCommandBufferSubmitInfo entries[LINE_MAX_WORDS];
    for (uint32_t i = 0; i < call->ends[call->batch_count - 1]; i++)
        entries[i] = (VkCommandBufferSubmitInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                                 call->commands[i], call->device_mask};
    for (uint32_t i = 0, start = 0; i < call->batch_count; start = call->ends[i++]) {
        bool last = i + 1 == call->batch_count;
        infos[i] = (VkSubmitInfo2){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                   .pNext = last ? call->last_chain : NULL,
                                   .flags = player.protected_queue ? VK_SUBMIT_PROTECTED_BIT : 0,
                                   .waitSemaphoreInfoCount = i == 0 && call->wait.semaphore,
                                   .pWaitSemaphoreInfos = &call->wait,
                                   .commandBufferInfoCount = call->ends[i] - start,
                                   .pCommandBufferInfos = entries + start,
                                   .signalSemaphoreInfoCount = last && call->signal.semaphore,
                                   .pSignalSemaphoreInfos = &call->signal};
    }
    SHOW(vkQueueSubmit2, player.gpu.queue, call->batch_count, infos, call->fence);
}

static void *submit_often(void *call)
{
    for (int i = 0; i < 100; i++)
        submit_original(call);
    return NULL;
}

/* The simulated GPU's queues are internally synchronised. */
static void submit_on_threads(struct call *call, uint32_t count)
{
    pthread_t threads[8];
    REQUIRE(count <= COUNT_OF(threads));
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(pthread_create(&threads[i], NULL, submit_often, call) == 0);
    for (uint32_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

const void *frame_chain(const struct line *line)
{
    return line_option_number(line, "frame", 0) ? &frame_end : NULL;
}

/* submit|submit2 NAME... [/ NAME...]... [wait=SEMAPHORE] [signal=SEMAPHORE] [fence=NAME] [frame=1]
 *                [mask=DEVICES] [future=1] [threads=N] [last_waits=1]
 * With `threads`, that many make the call at once, 100 times each. */
static void submit_batches(const struct line *line)
{
    struct call call = {.batch_count = 1,
                        .wait = parse_semaphore(line_option(line, "wait", NULL)),
                        .signal = parse_semaphore(line_option(line, "signal", NULL)),
                        .last_chain = frame_chain(line),
                        .device_mask = line_option_number(line, "mask", 0),
                        .future = line_option_number(line, "future", 0),
                        .last_waits = line_option_number(line, "last_waits", 0),
                        .fence = named_fence(line_option(line, "fence", NULL))};
    uint32_t count = 0;
    for (size_t i = 1; i < line->count && !strchr(line->words[i], '='); i++) {
        if (strcmp(line->words[i], "/") == 0) {
            call.batch_count++;
        } else {
            call.commands[count] = (VkCommandBuffer)(uintptr_t)*named("commands", line->words[i]);
            REQUIRE(call.commands[count++]);
        }
        call.ends[call.batch_count - 1] = count;
    }
    if (line_option(line, "threads", NULL))
        submit_on_threads(&call, line_option_number(line, "threads", 0));
    else if (line_has(line, "submit2"))
        submit_second(&call);
    else
        submit_original(&call);
}

/* bind_sparse [frame=1]: binds nothing. */
static void bind_sparse(const struct line *line)
{
    VkBindSparseInfo info = {.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO,
                             .pNext = frame_chain(line)};
    SHOW(vkQueueBindSparse, player.gpu.queue, 1, &info, VK_NULL_HANDLE);
}

/* signal SEMAPHORE */
static void signal_semaphore(const struct line *line)
{
    VkSemaphoreSubmitInfo use = parse_semaphore(line_argument(line, 0));
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, use.semaphore,
                                  use.value};
    SHOW(vkSignalSemaphore, player.gpu.device, &info);
}

/* await SEMAPHORE */
static void await_semaphore(const struct line *line)
{
    VkSemaphoreSubmitInfo use = parse_semaphore(line_argument(line, 0));
    VkSemaphoreWaitInfo info = {
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &use.semaphore, &use.value};
    SHOW(vkWaitSemaphores, player.gpu.device, &info, UINT64_MAX);
}

/* await_fence NAME: and resets it. */
static void await_fence(const struct line *line)
{
    VkFence fence = named_fence(line_argument(line, 0));
    SHOW(vkWaitForFences, player.gpu.device, 1, &fence, VK_TRUE, UINT64_MAX);
    SHOW(vkResetFences, player.gpu.device, 1, &fence);
}

static VkEvent named_event(const struct line *line)
{
    uint64_t *event = named("event", line_argument(line, 0));
    VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    CREATE_ONCE(event, EVENT, Event, &info);
    return (VkEvent)*event;
}

/* set_event NAME */
static void set_event(const struct line *line)
{
    VkEvent event = named_event(line);
    CALL(vkCmdSetEvent, player.commands, event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

/* await_event NAME */
static void await_event(const struct line *line)
{
    VkEvent event = named_event(line);
    while (CALL(vkGetEventStatus, player.gpu.device, event) == VK_EVENT_RESET)
        sim_spend_host_ns(1000000);
}

static void wait_idle(const struct line *line)
{
    SHOW(vkDeviceWaitIdle, player.gpu.device);
}

/* queue_label NAME */
static void begin_queue_label(const struct line *line)
{
    announce("vkQueueBeginDebugUtilsLabelEXT");
    queue_label_begin(&player.gpu, player.gpu.queue, line_argument(line, 0));
}

static void end_queue_label(const struct line *line)
{
    announce("vkQueueEndDebugUtilsLabelEXT");
    queue_label_end(&player.gpu, player.gpu.queue);
}

/* await_for SEMAPHORE MILLISECONDS: the wait must time out. */
static void await_in_vain(const struct line *line)
{
    VkSemaphoreSubmitInfo use = parse_semaphore(line_argument(line, 0));
    VkSemaphoreWaitInfo info = {
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &use.semaphore, &use.value};
    uint64_t timeout_ns = line_number(line, 1) * UINT64_C(1000000);
    REQUIRE(CALL(vkWaitSemaphores, player.gpu.device, &info, timeout_ns) == VK_TIMEOUT);
}

/* allocate BYTES: of the device's own memory, which is freed at once. */
static void allocate(const struct line *line)
{
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, line_number(line, 0),
                                 0};
    VkDeviceMemory memory;
    VK_CHECK(CALL(vkAllocateMemory, player.gpu.device, &info, NULL, &memory));
    CALL(vkFreeMemory, player.gpu.device, memory, NULL);
}

const struct verb queue_verbs[] = {
    {"queue", choose_queue},
    {"unprotected", drop_protection},
    {"submit", submit_batches},
    {"submit2", submit_batches},
    {"bind_sparse", bind_sparse},
    {"signal", signal_semaphore},
    {"await", await_semaphore},
    {"await_fence", await_fence},
    {"set_event", set_event},
    {"await_event", await_event},
    {"idle", wait_idle},
    {"queue_label", begin_queue_label},
    {"end_queue_label", end_queue_label},
    {"await_for", await_in_vain},
    {"allocate", allocate},
    {0},
};
