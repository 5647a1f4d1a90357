#include "core/measure/measurements.h"

#include "core/base/order.h"

void measurements_join(struct measurements *measurements, struct measured_queue *queue)
{
    if (queue->joined)
        return;
    queue->joined = true;
    struct measured_queue **link = &measurements->queues;
    while (*link && (*link)->number < queue->number)
        link = &(*link)->next;
    queue->next = *link;
    *link = queue;
    overlap_join(&measurements->overlap, &queue->overlap);
}

void measurements_add_host_call(struct measurements *measurements, const struct host_call *call)
{
    stalls_add_host_call(&measurements->stalls, call);
    measurements->sink.add_host_call(measurements->sink.context, call);
}

void measurements_add_activity(struct measurements *measurements, struct measured_queue *queue,
                               uint64_t submit_ns, struct interval running)
{
    struct frames *frames = &measurements->frames;
    /* An earlier batch was not timed, so the GPU may have been busy with it for all the time that
     * this batch waited to start. */
    if (queue->untimed_notes && submit_ns < running.start_ns) {
        busy_time_add(&frames->doubt, (struct interval){submit_ns, running.start_ns}, 1, true);
        frames->doubt_notes = queue->untimed_notes;
    }
    queue->untimed_notes = 0;
    busy_time_add(&frames->activity, running, 1, true);
}

static void add_batch_to_frame(struct frame *frame, const struct batch *batch,
                               const struct batch_times *times)
{
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        frame->idle.ns[bound] += times->blame.ns[bound];
    frame->last_thread = batch->thread;
    if (times->start_ns == TIME_UNKNOWN || times->end_ns == TIME_UNKNOWN)
        return;
    struct interval *span = &frame->batches;
    span->start_ns = span->end_ns ? lesser(span->start_ns, times->start_ns) : times->start_ns;
    span->end_ns = greater(span->end_ns, times->end_ns);
}

void measurements_end_batch(struct measurements *measurements, struct measured_queue *queue,
                            const struct batch *batch, struct batch_times *times, bool measured)
{
    stalls_explain(&measurements->stalls, &queue->stalls, queue->number, &measurements->clock,
                   batch, times);
    if (!measured)
        return;
    queue->overlap.busy_lost |= times->notes != 0;
    struct frame *frame = frames_find(&measurements->frames, batch->first_frame);
    if (frame)
        add_batch_to_frame(frame, batch, times);
    measurements->submits++;
    measurements->layer_gpu_ns += times->earlier_copies_ns + times->resets_ns + times->inside_ns;
    measurements->sink.add_submit(measurements->sink.context, batch, queue->name, times);
}

bool measurements_know_overlap(const struct measurements *measurements, uint32_t queue_number)
{
    if (overlap_is_possible(&measurements->overlap) && !measurements->clock.calibrated)
        return false;
    const struct measured_queue *queue = measurements->queues;
    while (queue && queue->number != queue_number)
        queue = queue->next;
    return overlap_is_known(&measurements->overlap, queue ? &queue->overlap : NULL);
}

void measurements_complete_frames(struct measurements *measurements, uint64_t working_from)
{
    struct frames *frames = &measurements->frames;
    for (const struct frame *frame; (frame = frames_complete(frames, working_from));) {
        /* The other reasons were counted where the time was lost. */
        note_set rough = note_bit(NOTE_ROUGH_CLOCK);
        note_set uncounted = (frame->busy.notes & rough) | (frame->doubt_notes & ~rough);
        for (; uncounted; uncounted &= uncounted - 1)
            measurements->unmeasured[__builtin_ctz(uncounted)]++;
        measurements->sink.add_frame(measurements->sink.context, frame,
                                     measurements->detail != DETAIL_SUBMIT);
    }
    measurements->unmeasured[NOTE_OUT_OF_RESOURCES] += frames->lost;
    frames->lost = 0;
}

void measurements_lose_batches(struct measurements *measurements, uint64_t count,
                               uint64_t first_frame, uint64_t last_frame)
{
    measurements->unmeasured[NOTE_OUT_OF_RESOURCES] += count;
    measurements->batches_unseen += count ? count : 1;
    for (uint64_t number = first_frame; number <= last_frame; number++) {
        struct frame *frame = frames_find(&measurements->frames, number);
        if (frame) {
            frame->busy.notes |= note_bit(NOTE_OUT_OF_RESOURCES);
            frame->batches_lost = true;
        }
    }
}

void measurements_free(struct measurements *measurements)
{
    launches_free(&measurements->launches);
    frames_free(&measurements->frames);
    timer_tree_free(&measurements->tree);
    busy_time_free(&measurements->busy);
    stalls_free(&measurements->stalls);
    overlap_free(&measurements->overlap);
}
