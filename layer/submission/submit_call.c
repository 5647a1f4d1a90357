#include "layer/submission/submit_call.h"

#include "layer/support/chain.h"

#define GROUP_SUBMIT VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO
#define TIMELINE_SUBMIT VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO

static const VkSubmitInfo *first_form(const struct submit_call *call, uint32_t batch)
{
    return (const VkSubmitInfo *)call->batches + batch;
}

static const VkSubmitInfo2 *second_form(const struct submit_call *call, uint32_t batch)
{
    return (const VkSubmitInfo2 *)call->batches + batch;
}

static struct batch_view view_first_form(const VkSubmitInfo *info)
{
    struct batch_view view = {
        .chain = info->pNext,
        .command_buffers = info->commandBufferCount,
        .wait_semaphores = info->waitSemaphoreCount,
        .signal_semaphores = info->signalSemaphoreCount,
    };
    if (info->pNext) {
        const VkProtectedSubmitInfo *protection =
            chain_find(info->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
        view.is_protected = protection && protection->protectedSubmit;
        view.is_rigid = !chain_is_editable(info->pNext, GROUP_SUBMIT);
    }
    return view;
}

static struct batch_view view_second_form(const VkSubmitInfo2 *info)
{
    struct batch_view view = {
        .chain = info->pNext,
        .command_buffers = info->commandBufferInfoCount,
        .wait_semaphores = info->waitSemaphoreInfoCount,
        .signal_semaphores = info->signalSemaphoreInfoCount,
        .is_protected = info->flags & VK_SUBMIT_PROTECTED_BIT,
    };
    for (uint32_t i = 0; i < info->signalSemaphoreInfoCount; i++)
        view.signals_early |=
            !(info->pSignalSemaphoreInfos[i].stageMask &
              (VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT));
    return view;
}

struct batch_view submit_call_view(const struct submit_call *call, uint32_t batch)
{
    return call->submit ? view_first_form(first_form(call, batch))
                        : view_second_form(second_form(call, batch));
}

VkCommandBuffer submit_call_command_buffer(const struct submit_call *call, uint32_t batch,
                                           uint32_t index)
{
    return call->submit ? first_form(call, batch)->pCommandBuffers[index]
                        : second_form(call, batch)->pCommandBufferInfos[index].commandBuffer;
}

struct semaphore_use submit_call_semaphore(const struct submit_call *call, uint32_t batch,
                                           bool signalled, uint32_t index)
{
    if (call->submit2) {
        const VkSubmitInfo2 *info = second_form(call, batch);
        const VkSemaphoreSubmitInfo *list =
            signalled ? info->pSignalSemaphoreInfos : info->pWaitSemaphoreInfos;
        return (struct semaphore_use){list[index].semaphore, list[index].value};
    }
    const VkSubmitInfo *info = first_form(call, batch);
    struct semaphore_use use = {
        (signalled ? info->pSignalSemaphores : info->pWaitSemaphores)[index], 0};
    const VkTimelineSemaphoreSubmitInfo *timeline = chain_find(info->pNext, TIMELINE_SUBMIT);
    if (!timeline)
        return use;
    const uint64_t *values =
        signalled ? timeline->pSignalSemaphoreValues : timeline->pWaitSemaphoreValues;
    if (values && index < (signalled ? timeline->signalSemaphoreValueCount
                                     : timeline->waitSemaphoreValueCount))
        use.value = values[index];
    return use;
}

bool submit_call_begin_copy(struct submit_call *copy, const struct submit_call *call,
                            struct arena *arena)
{
    *copy = (struct submit_call){
        .submit = call->submit, .submit2 = call->submit2, .fence = call->fence};
    copy->batches = arena_take(arena, (size_t)call->count + 1,
                               call->submit ? 2 * sizeof(VkSubmitInfo) : sizeof(VkSubmitInfo2));
    return copy->batches != NULL;
}

/* Commands are added only where the group has a single device. */
static bool extend_masks(VkSubmitInfo *info, const struct entry *entries, struct arena *arena)
{
    if (!chain_find(info->pNext, GROUP_SUBMIT))
        return true;
    VkDeviceGroupSubmitInfo *group = chain_edit(arena, &info->pNext, GROUP_SUBMIT);
    uint32_t *masks = arena_take(arena, info->commandBufferCount, sizeof *masks);
    if (!group || !masks)
        return false;
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        uint32_t source = entries[i].source;
        masks[i] =
            source < group->commandBufferCount ? group->pCommandBufferDeviceMasks[source] : 1;
    }
    group->commandBufferCount = info->commandBufferCount;
    group->pCommandBufferDeviceMasks = masks;
    return true;
}

static const void **copy_first_form(struct submit_call *copy, const VkSubmitInfo *original,
                                    const struct entry *entries, uint32_t count,
                                    struct arena *arena)
{
    VkSubmitInfo *info = (VkSubmitInfo *)first_form(copy, copy->count++);
    *info = *original;
    if (count == original->commandBufferCount)
        return &info->pNext;

    VkCommandBuffer *handles = arena_take(arena, count, sizeof *handles);
    if (!handles)
        return NULL;
    bool rigid = original->pNext && !chain_is_editable(original->pNext, GROUP_SUBMIT);
    if (rigid)
        *info = (VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO};
    info->pCommandBuffers = handles;
    info->commandBufferCount = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!rigid || entries[i].source >= ENTRY_STEP)
            handles[info->commandBufferCount++] = entries[i].handle;
    if (rigid)
        return copy_first_form(copy, original, NULL, original->commandBufferCount, arena);
    return !info->pNext || extend_masks(info, entries, arena) ? &info->pNext : NULL;
}

static const void **copy_second_form(struct submit_call *copy, const VkSubmitInfo2 *original,
                                     const struct entry *entries, uint32_t count,
                                     struct arena *arena)
{
    VkSubmitInfo2 *info = (VkSubmitInfo2 *)second_form(copy, copy->count++);
    *info = *original;
    if (count == original->commandBufferInfoCount)
        return &info->pNext;

    VkCommandBufferSubmitInfo *buffers = arena_take(arena, count, sizeof *buffers);
    if (!buffers)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        VkCommandBufferSubmitInfo ours = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                          .commandBuffer = entries[i].handle};
        uint32_t source = entries[i].source;
        buffers[i] = source >= ENTRY_STEP ? ours : original->pCommandBufferInfos[source];
    }
    info->pCommandBufferInfos = buffers;
    info->commandBufferInfoCount = count;
    return &info->pNext;
}

bool submit_call_copy_batch(struct submit_call *copy, const struct submit_call *call,
                            uint32_t batch, const struct entry *entries, uint32_t entry_count,
                            bool strips_frame_boundary, struct arena *arena)
{
    const void **chain =
        call->submit
            ? copy_first_form(copy, first_form(call, batch), entries, entry_count, arena)
            : copy_second_form(copy, second_form(call, batch), entries, entry_count, arena);
    if (chain && strips_frame_boundary)
        chain_remove(arena, chain, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    return chain != NULL;
}

/* Other structures in a batch's chain can have an array with a member for each signal. So if there
 * are any, the signal goes in a batch of its own. */
static bool signal_in_first_form(struct submit_call *copy, struct semaphore_use signal,
                                 struct arena *arena)
{
    VkSubmitInfo *info = (VkSubmitInfo *)first_form(copy, copy->count - 1);
    const VkTimelineSemaphoreSubmitInfo *given = chain_find(info->pNext, TIMELINE_SUBMIT);
    bool fits = info->pNext == given && !(given && given->pNext);
    size_t count = fits ? info->signalSemaphoreCount : 0;
    VkSemaphore *handles = arena_take(arena, count + 1, sizeof *handles);
    uint64_t *values = arena_take(arena, count + 1, sizeof *values);
    VkTimelineSemaphoreSubmitInfo *timeline = arena_take(arena, 1, sizeof *timeline);
    if (!handles || !values || !timeline)
        return false;
    for (uint32_t i = 0; i <= count; i++) {
        struct semaphore_use use =
            i < count ? submit_call_semaphore(copy, copy->count - 1, true, i) : signal;
        handles[i] = use.handle;
        values[i] = use.value;
    }
    if (!fits) {
        *++info = (VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO};
        copy->count++;
    }
    *timeline = fits && given ? *given : (VkTimelineSemaphoreSubmitInfo){.sType = TIMELINE_SUBMIT};
    timeline->signalSemaphoreValueCount = info->signalSemaphoreCount = (uint32_t)count + 1;
    timeline->pSignalSemaphoreValues = values;
    info->pSignalSemaphores = handles;
    info->pNext = timeline;
    return true;
}

static bool signal_in_second_form(struct submit_call *copy, struct semaphore_use signal,
                                  struct arena *arena)
{
    VkSubmitInfo2 *info = (VkSubmitInfo2 *)second_form(copy, copy->count - 1);
    size_t count = info->signalSemaphoreInfoCount;
    VkSemaphoreSubmitInfo *signals = arena_take(arena, count + 1, sizeof *signals);
    if (!signals)
        return false;
    for (size_t i = 0; i < count; i++)
        signals[i] = info->pSignalSemaphoreInfos[i];
    signals[count] = (VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                             .semaphore = signal.handle,
                                             .value = signal.value,
                                             .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    info->pSignalSemaphoreInfos = signals;
    info->signalSemaphoreInfoCount++;
    return true;
}

bool submit_call_add_signal(struct submit_call *copy, struct semaphore_use signal,
                            struct arena *arena)
{
    return copy->submit ? signal_in_first_form(copy, signal, arena)
                        : signal_in_second_form(copy, signal, arena);
}

VkResult submit_call_make(const struct submit_call *call, VkQueue queue)
{
    return call->submit ? call->submit(queue, call->count, call->batches, call->fence)
                        : call->submit2(queue, call->count, call->batches, call->fence);
}
