#include "layer/submission/steps.h"

#include "core/base/order.h"
#include "layer/recording/stamps.h"
#include "layer/submission/queue.h"

enum verb {
    VERB_RESET,
    VERB_COPY,
    VERB_COPY_UNWAITED,
};

/* Queries that one command can reset or copy. */
struct span {
    enum verb verb;
    enum query_kind kind;
    VkQueryPool pool;
    uint32_t first, count;
    size_t offset_words; /* in the results; 0 for a reset */
};

struct step {
    const struct queue *queue;
    const struct device *device;
    const struct group *group;
    const struct run *runs, *end_run;
    const struct readback_slice *results;
    VkCommandBuffer handle;
    struct span span; /* not yet recorded, as the next may go on from it */
};

static void record_copy(const struct step *step, const struct span *span)
{
    bool must_be_short = (step->device->quirks & QUIRK_DRAWN_COPIES) &&
                         !(step->queue->family->flags & VK_QUEUE_GRAPHICS_BIT);
    uint32_t most = must_be_short ? UNDRAWN_COPY_MAX_QUERIES : span->count;
    VkDeviceSize stride = query_words(span->kind) * sizeof(uint64_t);
    VkDeviceSize offset = (step->results->offset_words + span->offset_words) * sizeof(uint64_t);
    for (uint32_t done = 0; done < span->count; done += most)
        step->device->next.CmdCopyQueryPoolResults(
            step->handle, span->pool, span->first + done, LESSER(most, span->count - done),
            step->results->block->buffer.handle, offset + done * stride, stride,
            RESULT_FLAGS | (span->verb == VERB_COPY ? VK_QUERY_RESULT_WAIT_BIT : 0));
}

static void end_span(struct step *step)
{
    struct span *span = &step->span;
    if (span->count > 0 && span->verb == VERB_RESET)
        step->device->next.CmdResetQueryPool(step->handle, span->pool, span->first, span->count);
    else if (span->count > 0)
        record_copy(step, span);
    span->count = 0;
}

static void add_span(struct step *step, struct span span)
{
    struct span *open = &step->span;
    size_t words = span.verb == VERB_RESET ? 0 : open->count * query_words(span.kind);
    if (open->pool == span.pool && open->verb == span.verb &&
        open->first + open->count == span.first &&
        open->offset_words + words == span.offset_words) {
        open->count += span.count;
        return;
    }
    end_span(step);
    *open = span;
}

static void add_resets(struct step *step)
{
    for (const struct run *run = step->runs; run < step->end_run; run++) {
        for (size_t i = 0; run->reset && i < run->set->pieces.count; i++) {
            const struct query_piece *piece = &run->set->pieces.items[i];
            if (piece->chunk->kind == run->first->kind)
                add_span(step, (struct span){VERB_RESET, piece->chunk->kind, piece->chunk->pool,
                                             piece->first, piece->count, 0});
        }
    }
}

static void add_copies(struct step *step, enum verb verb)
{
    for (const struct run *run = step->runs; run < step->end_run; run++) {
        const struct query_range *end = run->set->ranges.items + run->set->ranges.count;
        enum query_kind kind = run->first->kind;
        for (const struct query_range *range = run->first; run->copied && range < end; range++)
            if (range->kind == kind && range->may_stay_unwritten == (verb == VERB_COPY_UNWAITED))
                add_span(step, (struct span){
                                   verb, kind, range->first.pool, range->first.query, range->count,
                                   run->offset_words + range->first.number * query_words(kind)});
    }
}

/* For the group's own timestamps from `first_stamp` on. */
static void add_own_spans(struct step *step, enum verb verb, uint32_t first_stamp)
{
    const struct group *group = step->group;
    for (uint32_t stamp = first_stamp; stamp < group->end_stamp; stamp++) {
        struct query_slot slot = own_stamps_slot(&step->queue->own_stamps, group->batch, stamp);
        size_t offset_words = group->offset_words + slot.number * query_words(QUERY_STAMP);
        add_span(step,
                 (struct span){verb, QUERY_STAMP, slot.pool, slot.query,
                               step->device->stamp_repeats, verb == VERB_RESET ? 0 : offset_words});
    }
}

static void reset_sides(struct step *step)
{
    const struct own_stamps *own = &step->queue->own_stamps;
    add_span(step, (struct span){VERB_RESET, QUERY_STAMP, own->pool, own->first_query,
                                 OWN_SIDES * own->side_queries, 0});
}

static void write_stamp(struct step *step, VkQueryPool pool, uint32_t query)
{
    end_span(step);
    stamp_write(&step->device->next, step->handle, pool, query, step->device->stamp_repeats, 1);
    stamp_isolate(step->device, step->handle);
}

static void write_own_stamp(struct step *step, uint64_t batch, uint32_t stamp)
{
    struct query_slot slot = own_stamps_slot(&step->queue->own_stamps, batch, stamp);
    if (step->queue->family->on_host)
        write_stamp(step, step->group->start.pool, step->group->start.query + slot.number);
    else
        write_stamp(step, slot.pool, slot.query);
}

/* The barrier covers only our buffer, so that it orders none of the program's own writes. */
static void follow_copies(struct step *step, VkPipelineStageFlags stage, VkAccessFlags access)
{
    VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = access,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .buffer = step->results->block->buffer.handle,
        .offset = step->results->offset_words * sizeof(uint64_t),
        .size = step->results->size_words * sizeof(uint64_t),
    };
    end_span(step);
    step->device->next.CmdPipelineBarrier(step->handle, VK_PIPELINE_STAGE_TRANSFER_BIT, stage, 0, 0,
                                          NULL, 1, &barrier, 0, NULL);
}

static void open_group(struct step *step)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const struct group *group = step->group;
    if (!step->queue->family->on_host) {
        if (group->first_stamp != OWN_AFTER_COPIES)
            reset_sides(step);
        write_own_stamp(step, group->batch, OWN_BEFORE_RESETS);
        add_own_spans(step, VERB_RESET, OWN_SIDE_STAMPS);
        add_resets(step);
    }
    write_own_stamp(step, group->batch, OWN_START);
    /* Work that began before a group's first timestamp would be in no lap. Little overlap is lost,
     * as the copy before has waited for the earlier work. */
    if (step->device->quirks & QUIRK_EAGER_WORK)
        step->device->next.CmdPipelineBarrier(step->handle, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
}

static void close_group(struct step *step)
{
    const struct group *group = step->group;
    /* The results' last use is over, but validation beneath us loses track of that once a batch has
     * waited before its signal. */
    if (step->queue->has_waited_before_signal)
        follow_copies(step, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    add_own_spans(step, VERB_COPY, group->first_stamp);
    /* Queries that may never be written cannot be waited for. They are copied last, when the waits
     * for the others have given them time to arrive. */
    add_copies(step, VERB_COPY);
    add_copies(step, VERB_COPY_UNWAITED);
    follow_copies(step, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    if (step->device->counting.abilities.stages)
        counters_show_to_host(step->device, step->handle);

    reset_sides(step);
    write_own_stamp(step, group->batch + group->ends_batch, OWN_AFTER_COPIES);
}

bool step_record(const struct queue *queue, const struct groups *groups, const struct group *group,
                 uint32_t number, VkCommandBuffer handle, VkCommandBufferUsageFlags usage,
                 const struct readback_slice *results)
{
    const struct device *device = queue->family->device;
    struct step step = {
        .queue = queue, .device = device, .group = group, .results = results, .handle = handle};
    if (group->end_run > group->first_run) {
        step.runs = groups->runs.items + group->first_run;
        step.end_run = groups->runs.items + group->end_run;
    }
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = usage};
    if (device->next.BeginCommandBuffer(handle, &begin) != VK_SUCCESS)
        return false;
    if (number == 0) {
        open_group(&step);
    } else if (OWN_START + number < group->end_stamp) {
        stamp_await_dispatches(queue->family, handle);
        write_own_stamp(&step, group->batch, OWN_START + number);
    }
    if (number + 1 == group->step_count && !queue->family->on_host)
        close_group(&step);
    return device->next.EndCommandBuffer(handle) == VK_SUCCESS;
}
