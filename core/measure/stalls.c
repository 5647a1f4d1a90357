/* A gap is the time between two batches on a queue. The part before the second was submitted is
 * blamed on the host calls that overlap it, and otherwise on the program's own code. The part
 * after is blamed on whatever the batch waited for. Recent host calls and the ends of recent
 * batches are remembered for that. docs/numbers.md gives the order of the causes. */
#include "core/measure/stalls.h"

#include "core/base/order.h"

#include <string.h>

/* A long call of another thread's can begin inside a gap and end well after it. */
#define LATER_CALLS_SEEN 64

/* How many batches back the work of a presented frame is looked for. */
#define FRAME_BATCHES_SEEN 64

/* A semaphore can be signalled by an early stage, but not this long before its batch ends. */
#define LATEST_PRODUCER_NS 1000000

static uint64_t within(uint64_t ns, struct interval interval)
{
    return ns > interval.end_ns ? interval.end_ns : greater(ns, interval.start_ns);
}

void stalls_add_host_call(struct stalls *stalls, const struct host_call *call)
{
    static const enum idle_cause causes[] = {
        [HOST_SUBMIT] = IDLE_HOST_SUBMITTING,  [HOST_PRESENT] = IDLE_HOST_PRESENTING,
        [HOST_ACQUIRE] = IDLE_HOST_PRESENTING, [HOST_WAIT] = IDLE_HOST_WAITING,
        [HOST_COMPILE] = IDLE_HOST_COMPILING,  [HOST_ALLOCATION] = IDLE_HOST_ALLOCATING,
    };
    struct host_span span = {
        .time = {call->start_ns, call->start_ns + call->duration_ns},
        .function = call->function,
        .thread = call->thread,
        .pipeline_id = call->pipeline_id,
        .kind = call->kind,
        .cause = causes[call->kind],
        /* Some thread is always waiting, so of other threads only work counts. */
        .others_cause = call->kind == HOST_WAIT || call->kind == HOST_SUBMIT ? IDLE_CAUSE_COUNT
                                                                             : causes[call->kind],
    };
    if (call->kind == HOST_PRESENT)
        present_waits_add_present(&stalls->present_waits, call->start_ns);
    if (call->kind == HOST_WAIT && strstr(call->function, "Present")) {
        struct wait_meaning meaning = present_waits_add(&stalls->present_waits, span.time);
        span.cause = IDLE_HOST_PRESENTING;
        span.others_cause = meaning.cause;
        span.pace_ns = meaning.pace_ns;
    }
    if (stalls->host.count == STALLS_HOST_CALLS)
        stalls->host.items[stalls->host_count++ % STALLS_HOST_CALLS] = span;
    else if (ARRAY_PUSH(stalls->host, span))
        stalls->host_count++;
}

static uint64_t first_span_after(const struct stalls *stalls, uint64_t ns)
{
    uint64_t low = stalls->host_count - stalls->host.count;
    for (uint64_t high = stalls->host_count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (stalls_host_span(stalls, middle)->time.end_ns <= ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether a wait for a present ended when some batch did. If so, the wait was for the GPU, and the
 * display added nothing. */
static bool ends_with_work(const struct stalls *stalls, const struct host_span *wait,
                           uint64_t submit)
{
    for (uint64_t age = 1; age <= FRAME_BATCHES_SEEN && age < submit; age++) {
        uint64_t end_ns = stalls->finished[(submit - age) % STALLS_BATCHES].end_ns;
        if (end_ns <= wait->time.end_ns &&
            wait->time.end_ns - end_ns <= wait->pace_ns / SAME_PACE_PARTS)
            return true;
    }
    return false;
}

/* What a call explains of the gap before a batch, or IDLE_CAUSE_COUNT for nothing. `own` says
 * whether this round is for the calls of the batch's own thread. */
static enum idle_cause cause_of(const struct stalls *stalls, const struct host_span *span,
                                struct interval gap, const struct batch *batch, bool own)
{
    if ((span->thread == batch->thread) != own)
        return IDLE_CAUSE_COUNT;
    if (own || !span->pace_ns)
        return own ? span->cause : span->others_cause;
    /* A program that went on before a wait for a present was over was not held by it. A gap that is
     * much longer than the pace belongs to a slow frame, whatever the display did. */
    bool is_unrelated =
        span->time.end_ns > gap.end_ns || gap.end_ns - gap.start_ns > span->pace_ns / 4 * 5 ||
        (span->others_cause == IDLE_HOST_WAITING && ends_with_work(stalls, span, batch->submit));
    return is_unrelated ? IDLE_CAUSE_COUNT : span->others_cause;
}

/* The submitting thread's own calls come first; other threads' explain what is left. */
static void split_by_host(struct stalls *stalls, struct interval gap, const struct batch *batch,
                          uint64_t parts[IDLE_CAUSE_COUNT])
{
    struct busy_time *explained = &stalls->explained;
    busy_time_clear(explained);
    uint64_t first = first_span_after(stalls, gap.start_ns);
    uint64_t end = first_span_after(stalls, gap.end_ns) + LATER_CALLS_SEEN;
    for (int own = 1; own >= 0; own--) {
        for (uint64_t number = first; number < end && number < stalls->host_count; number++) {
            const struct host_span *span = stalls_host_span(stalls, number);
            struct interval part = {within(span->time.start_ns, gap),
                                    within(span->time.end_ns, gap)};
            enum idle_cause cause = part.start_ns == part.end_ns
                                        ? IDLE_CAUSE_COUNT
                                        : cause_of(stalls, span, gap, batch, own);
            if (cause == IDLE_CAUSE_COUNT)
                continue;
            uint64_t before_ns = explained->busy_ns;
            busy_time_add(explained, part, 1, true);
            parts[cause] += explained->busy_ns - before_ns;
        }
    }
    parts[IDLE_NOT_SUBMITTED] += gap.end_ns - gap.start_ns - explained->busy_ns;
}

bool stalls_await_producer(const struct stalls *stalls, const struct batch *batch,
                           uint32_t queue_number)
{
    for (uint32_t i = 0; i < batch->wait_semaphores; i++) {
        const struct signaller *wait = &batch->waits[i];
        if (wait->kind == SIGNALLED_BY_BATCH && wait->queue_number != queue_number &&
            stalls->finished[wait->submit % STALLS_BATCHES].submit < wait->submit)
            return true;
    }
    return false;
}

static void add_producer(struct blockers *blockers, const struct stalls *stalls,
                         const struct signaller *wait, bool comparable, uint64_t latest_ns)
{
    const struct finished_batch *producer = &stalls->finished[wait->submit % STALLS_BATCHES];
    if (producer->submit > wait->submit)
        return; /* thousands of batches ago */
    if (!comparable || producer->submit < wait->submit || producer->end_ns == TIME_UNKNOWN ||
        producer->end_ns > latest_ns) {
        blockers->unknown = true;
    } else if (producer->end_ns > blockers->queue_ns) {
        blockers->queue_ns = producer->end_ns;
        blockers->copies_ns = producer->copies_ns;
    }
}

static struct blockers find_blockers(const struct stalls *stalls, uint32_t queue_number,
                                     const struct gpu_clock *clock, const struct batch *batch,
                                     const struct batch_times *times, struct blockers blockers)
{
    for (uint32_t i = 0; i < batch->wait_semaphores; i++) {
        const struct signaller *wait = &batch->waits[i];
        uint64_t latest_ns = times->end_ns == TIME_UNKNOWN
                                 ? TIME_UNKNOWN
                                 : times->end_ns + clock->error_ns + LATEST_PRODUCER_NS;
        if (wait->kind == SIGNALLED_BY_BATCH)
            add_producer(&blockers, stalls, wait,
                         clock->calibrated || wait->queue_number == queue_number, latest_ns);
        else if (wait->kind == SIGNALLED_BY_HOST)
            blockers.host_ns = greater(blockers.host_ns, wait->host_ns);
        else if (wait->kind == SIGNALLED_LONG_AGO && wait->submit)
            add_producer(&blockers, stalls, wait, true, batch->submit_ns);
        blockers.swapchain |= wait->kind == SIGNALLED_BY_SWAPCHAIN;
        blockers.unknown |= wait->kind == SIGNALLED_UNSEEN;
    }
    return blockers;
}

static void split_gap(struct stalls *stalls, struct interval gap, const struct batch *batch,
                      struct blockers blockers, uint64_t parts[IDLE_CAUSE_COUNT])
{
    uint64_t submit_ns = within(batch->submit_ns, gap);
    if (submit_ns > gap.start_ns)
        split_by_host(stalls, (struct interval){gap.start_ns, submit_ns}, batch, parts);

    gap.start_ns = submit_ns;
    uint64_t free_ns = within(greater(blockers.queue_ns, blockers.host_ns), gap);
    parts[blockers.queue_ns > blockers.host_ns ? IDLE_OTHER_QUEUE : IDLE_HOST_SIGNAL] +=
        free_ns - submit_ns;

    gap.start_ns = free_ns;
    uint64_t copied_ns = within(blockers.queue_ns + blockers.copies_ns, gap);
    parts[IDLE_LAYER] += copied_ns - free_ns;

    /* Vulkan does not say when the swapchain gives an image back, so the swapchain is blamed for
     * the rest of the gap. */
    gap.start_ns = copied_ns;
    uint64_t returned_ns = within(batch->submit_end_ns, gap);
    parts[IDLE_HOST_SUBMITTING] += returned_ns - copied_ns;
    parts[blockers.swapchain && !blockers.unknown ? IDLE_SWAPCHAIN : IDLE_UNKNOWN] +=
        gap.end_ns - returned_ns;
}

/* The gap begins with the layer's copies and ends with its resets. Returns what lies between. */
static struct interval take_out_layer(struct interval gap, const struct batch_times *times)
{
    gap.start_ns = within(gap.start_ns + times->earlier_copies_ns, gap);
    gap.end_ns = within(gap.end_ns > times->resets_ns ? gap.end_ns - times->resets_ns : 0, gap);
    return gap;
}

static enum idle_cause add_to_totals(struct queue_stalls *queue,
                                     const uint64_t parts[IDLE_CAUSE_COUNT])
{
    enum idle_cause main = 0;
    for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++) {
        queue->totals[cause].idle_ns += parts[cause];
        queue->totals[cause].longest_ns = greater(queue->totals[cause].longest_ns, parts[cause]);
        if (parts[cause] > parts[main])
            main = cause;
    }
    queue->totals[main].gaps++;
    return main;
}

void stalls_explain(struct stalls *stalls, struct queue_stalls *queue, uint32_t queue_number,
                    const struct gpu_clock *clock, const struct batch *batch,
                    struct batch_times *times)
{
    struct blockers blockers =
        find_blockers(stalls, queue_number, clock, batch, times, queue->carried);
    times->free_ns = greater(batch->submit_ns, greater(blockers.queue_ns, blockers.host_ns));
    if (blockers.swapchain || blockers.unknown)
        times->free_ns = TIME_UNKNOWN;
    else if (times->free_ns > times->start_ns)
        times->free_ns = times->start_ns;
    times->idle_ns = TIME_UNKNOWN;

    struct finished_batch *finished = &stalls->finished[batch->submit % STALLS_BATCHES];
    *finished = (struct finished_batch){batch->submit, times->end_ns, times->earlier_copies_ns};
    if (batch->command_buffers == 0) {
        /* A batch with no commands signals as soon as its waits are over and the queue is idle. */
        if (queue->after_timed || !queue->last_end_ns)
            finished->end_ns = greater(times->free_ns, queue->last_end_ns);
        queue->carried = blockers;
        return;
    }

    if (queue->after_timed && times->start_ns != TIME_UNKNOWN) {
        struct interval gap = {queue->last_end_ns, greater(times->start_ns, queue->last_end_ns)};
        times->idle_ns = gap.end_ns - gap.start_ns;
        uint64_t parts[IDLE_CAUSE_COUNT] = {0};
        if (times->idle_ns > 0) {
            gap = take_out_layer(gap, times);
            parts[IDLE_LAYER] = times->idle_ns - (gap.end_ns - gap.start_ns);
            split_gap(stalls, gap, batch, blockers, parts);
            times->idle_cause = add_to_totals(queue, parts);
            for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++)
                idle_blame_add(&times->blame, cause, parts[cause]);
        }
    }
    queue->carried = (struct blockers){0};
    queue->after_timed = times->end_ns != TIME_UNKNOWN;
    queue->last_end_ns = times->end_ns;
}

void stalls_free(struct stalls *stalls)
{
    ARRAY_FREE(stalls->host);
    busy_time_free(&stalls->explained);
}
