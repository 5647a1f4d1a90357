/* A submit leaves a submission in the collector's mail. Here it waits in its queue's list until
 * the GPU has finished it. Its results are then read, it is replayed, and its
 * resources go back for reuse. Each queue is replayed in order, and a batch that waited on
 * another queue is held back briefly for the batch that it waited on. */
#include "layer/collection/results.h"

#include "layer/collection/own_costs.h"
#include "layer/collection/readings.h"
#include "layer/device/process.h"
#include "layer/submission/queue.h"

/* How long finished work waits for the work that it depends on, whose fence may come later. */
#define HOLD_NS (20 * MILLISECOND_NS)

/* How long before its mail a batch can have started: the length of a slow submit call. */
#define MAIL_DELAY_NS (20 * MILLISECOND_NS)

#define OVERDUE_NS (300 * MILLISECOND_NS)

/* A backlog is worked off in turns, so that new mail is weighed and summaries are written on time.
 */
#define TURN_NS (20 * MILLISECOND_NS)

static void read_letters(struct collector *collector)
{
    struct measurements *measurements = &collector->measurements;
    const struct mail *mail = &collector->mail;
    if (mail->window.state != WINDOW_WAITING)
        frames_begin(&measurements->frames, mail->window.opened_frame, mail->window.opened_ns);
    if (mail->lost_batches)
        measurements_lose_batches(measurements, mail->lost_batches, mail->lost_first_frame,
                                  mail->lost_last_frame);
    for (size_t i = 0; i < mail->frame_ends.count; i++)
        frames_end(&measurements->frames, mail->frame_ends.items[i].frame,
                   mail->frame_ends.items[i].end_ns);
    for (size_t i = 0; i < mail->host_calls.count; i++)
        measurements_add_host_call(measurements, &mail->host_calls.items[i]);
    measurements->unmeasured[NOTE_HOST_CALLS_DROPPED] += mail->dropped_host_calls;
}

bool results_read_mail(struct device *device)
{
    struct collector *collector = &device->collector;
    struct mail *mail = &collector->mail;
    enum window_state before = mail->window.state;
    uint64_t frame_before = mail->window.frame;
    timeline_take_mail(device, mail);
    for (struct submission *submission = mail->first, *next; submission; submission = next) {
        struct queue *queue = submission->queue;
        next = submission->next;
        submission->next = NULL;
        *(queue->first_pending ? &queue->last_pending->next : &queue->first_pending) = submission;
        queue->last_pending = submission;
        if (submission->batches.count > 0)
            measurements_join(&collector->measurements, &queue->replay.queue);
    }
    if (collector->writing && mail->window.frame != frame_before &&
        mail->window.state != WINDOW_WAITING)
        readings_take_heaps(device);
    if (collector->writing)
        read_letters(collector);
    bool any =
        mail->first || mail->frame_ends.count || mail->host_calls.count || mail->lost_batches;
    collector->has_news |=
        mail->window.state != before || (any && mail->window.state != WINDOW_WAITING);
    return any;
}

static void attach_results(struct submission *submission, size_t index, enum note lost)
{
    const struct flight *flight = &submission->flights.items[index];
    struct execution *execution = &submission->executions.items[index];
    struct recording *recording = flight->recording;
    if (!recording && !flight->is_own)
        return;
    if (recording) {
        execution->newly_recorded = !recording->replayed;
        execution->record_ns = recording->stopwatch.elapsed_ns;
        recording->replayed = true;
    }
    /* Invocations that were counted from a launch need no query, but they too are void if the work
     * may not have run. */
    if (lost != NOTE_NONE && execution->void_note == NOTE_NONE)
        execution->void_note = lost;
    if (!flight->copied)
        return;

    const struct readback_slice *slice = &submission->results;
    execution->results = slice->block->buffer.words + slice->offset_words + flight->offset_words;
    execution->offsets_words = flight->offsets_words;
    if (!recording || lost != NOTE_NONE)
        return;
    if (flight->use <= recording->use.raced_through)
        execution->void_note = NOTE_QUEUE_RACE;
    else if (recording->family->on_host)
        family_read_on_host(recording, execution->results);
}

static void shed(struct submission *submission)
{
    struct collector *collector = &submission->queue->family->device->collector;
    const struct measurements *measurements = &collector->measurements;
    enum shedding shedding = backlog_take(submission, frames_pending_bytes(&measurements->frames));
    if (collector_haste(collector) != HASTE_NONE)
        shedding = SHED_TIMERS;
    bool lacks_timers = false;
    for (size_t i = 0; i < submission->batches.count; i++) {
        struct batch *batch = &submission->batches.items[i];
        if (shedding == SHED_TIMERS && batch->shed_note == NOTE_NONE &&
            measurements->detail != DETAIL_SUBMIT)
            batch->shed_note = NOTE_TIMERS_SHED;
        lacks_timers |= batch->shed_note == NOTE_TIMERS_SHED;
    }
    submission->skips_trace = lacks_timers || shedding != SHED_NOTHING;
}

static void begin_replay(struct submission *submission)
{
    struct replay *replay = &submission->queue->replay;
    struct device *device = submission->queue->family->device;
    submission->replay_begun = true;
    shed(submission);
    own_costs_add(&device->collector.costs, submission);
    if (submission->after_gap)
        replay_gap(replay);
    if (submission->label.events.count > 0)
        replay_queue_label(replay, &submission->label, submission->first_frame,
                           submission->label_measured);
}

/* A batch that waited on another queue's is replayed after that one, so that its idle time can be
 * explained. It is held back for HOLD_NS at most. If that time runs out, the queue's later batches
 * are not held either, until one comes whose producer has been replayed. Otherwise every batch
 * would wait the full time for a queue that has stalled. */
static bool must_hold(struct queue *queue, const struct batch *batch, uint64_t now_ns)
{
    const struct measurements *measurements = queue->replay.calls.measurements;
    if (!stalls_await_producer(&measurements->stalls, batch, queue->replay.queue.number)) {
        queue->held_since_ns = 0;
        return false;
    }
    if (!queue->held_since_ns)
        queue->held_since_ns = now_ns;
    return now_ns < queue->held_since_ns + HOLD_NS;
}

/* Says that its batches were never seen, which takes no time. */
static void lose_submission(struct submission *submission)
{
    struct queue *queue = submission->queue;
    struct collector *collector = &queue->family->device->collector;
    replay_gap(&queue->replay);
    for (size_t i = submission->batches_replayed; i < submission->batches.count; i++) {
        const struct batch *batch = &submission->batches.items[i];
        if (batch->measured_from == UINT64_MAX)
            continue;
        measurements_lose_batches(&collector->measurements, 1, batch->first_frame,
                                  batch->last_frame);
        for (uint64_t frame = batch->first_frame; frame < batch->last_frame; frame++)
            frames_end(&collector->measurements.frames, frame, TIME_UNKNOWN);
        queue->lost_batches = true;
    }
}

/* Replays its batches below `end`. `lost` says why their results are not to be read, or is
 * NOTE_NONE. False if some are held. */
static bool replay_submission(struct submission *submission, size_t end, enum note lost,
                              uint64_t seen_ns)
{
    struct queue *queue = submission->queue;
    struct collector *collector = &queue->family->device->collector;
    collector->has_news |= collector->mail.window.state != WINDOW_WAITING;
    if (collector_haste(collector) == HASTE_COUNTS_ONLY) {
        lose_submission(submission);
        return true;
    }
    if (!submission->replay_begun)
        begin_replay(submission);
    if (submission->finish.serial && lost == NOTE_NONE)
        readings_calibrate(queue->family->device, seen_ns);
    for (; submission->batches_replayed < end; submission->batches_replayed++) {
        const struct batch *batch = &submission->batches.items[submission->batches_replayed];
        if (lost == NOTE_NONE && must_hold(queue, batch, seen_ns))
            return false;
        for (uint32_t i = batch->first_execution; i < batch->end_execution; i++)
            attach_results(submission, i, lost);
        /* Outside the window no rows are made, so there is no reason to stop the trace. */
        streams_skip_trace(&collector->streams,
                           submission->skips_trace && batch->measured_from != UINT64_MAX);
        replay_batch(&queue->replay, batch, submission->executions.items, submission->slices.items,
                     idle_wait_bound_ns(&queue->idle_wait, batch, seen_ns));
    }
    return true;
}

/* How many of its batches have begun their last copy of results. */
static size_t count_copied(const struct submission *submission)
{
    const struct readback_slice *slice = &submission->results;
    for (size_t count = submission->batches.count; count > submission->batches_replayed; count--) {
        const struct batch *batch = &submission->batches.items[count - 1];
        for (uint32_t i = batch->end_execution; i-- > batch->first_execution;) {
            const struct flight *flight = &submission->flights.items[i];
            if (!flight->is_own)
                continue;
            const volatile uint64_t *start =
                slice->block->buffer.words + slice->offset_words + flight->offset_words +
                own_stamps_number(&submission->queue->own_stamps, OWN_START) *
                    query_words(QUERY_STAMP);
            if (start[1])
                return count;
            break;
        }
    }
    return submission->batches_replayed;
}

/* A call's one finish says nothing of its earlier batches while a later one waits, perhaps until
 * the program is killed. Their results show it, and are given ample time to arrive in full. */
static void collect_overdue(struct device *device, struct submission *submission)
{
    uint64_t now_ns = device_now_ns(device);
    if (!submission || submission->batches.count < 2 || !submission->results.block ||
        submission->queue->family->on_host || !device->collector.writing || device->lost ||
        now_ns < submission->batches.items[0].submit_ns + OVERDUE_NS ||
        now_ns < submission->looked_ns + OVERDUE_NS)
        return;
    if (submission->batches_copied > submission->batches_replayed) {
        semaphores_close_waits(submission);
        replay_submission(submission, submission->batches_copied, NOTE_NONE, now_ns);
    }
    submission->batches_copied = count_copied(submission);
    submission->looked_ns = now_ns;
}

static uint64_t first_pending_frame(const struct submission *submission)
{
    size_t next = submission->batches_replayed;
    return next < submission->batches.count ? submission->batches.items[next].first_frame
                                            : submission->first_frame;
}

/* Returns whether it replayed anything, and there is more that may now be free to follow. */
static bool collect_queue(struct device *device, struct queue *queue, uint64_t turn_end_ns)
{
    static atomic_ulong collected;
    bool advanced = false;
    for (struct submission *submission;
         (submission = queue->first_pending) && submission_is_finished(submission);) {
        uint64_t seen_ns = device_now_ns(device);
        size_t replayed = submission->batches_replayed;
        semaphores_close_waits(submission);
        /* After a loss, a fence can be signalled for work that never ran. */
        if (device->collector.writing &&
            !replay_submission(submission, submission->batches.count,
                               device->lost ? NOTE_DEVICE_LOST : NOTE_NONE, seen_ns))
            return advanced || submission->batches_replayed > replayed;
        queue->first_pending = submission->next;
        uint64_t serial = submission->finish.serial;
        submission_recycle(submission);
        if (serial)
            atomic_store_explicit(&queue->collected_serial, serial, memory_order_release);
        process_watch_again(&collected);
        advanced = true;
        if (seen_ns > turn_end_ns)
            break;
    }
    return advanced;
}

/* No work of the queue's that is yet to be replayed can have started before this. */
static uint64_t known_until_ns(const struct queue *queue, uint64_t mail_ns)
{
    const struct submission *pending = queue->first_pending;
    uint64_t ns = mail_ns > MAIL_DELAY_NS ? mail_ns - MAIL_DELAY_NS : 0;
    if (pending)
        ns = pending->batches.count ? pending->batches.items[0].submit_ns : 0;
    return ns > queue->replay.clock.last_end_ns ? ns : queue->replay.clock.last_end_ns;
}

static void note_lost_batches(struct queue *queue)
{
    struct measured_timer *timer = queue->replay.calls.open[0].timer;
    if (timer && queue->lost_batches)
        timer->short_notes |= note_bit(NOTE_OUT_OF_RESOURCES);
}

enum progress results_collect(struct device *device)
{
    struct collector *collector = &device->collector;
    uint64_t turn_end_ns = device_now_ns(device) + TURN_NS;
    bool has_advanced = false;
    for (bool advanced = true, held = true; advanced && held;) {
        advanced = held = false;
        for (struct queue *queue = device->queues; queue < device->queues + device->queue_count;
             queue++) {
            advanced |= queue->first_pending && collect_queue(device, queue, turn_end_ns);
            held |= queue->first_pending && queue->first_pending->replay_begun;
        }
        has_advanced |= advanced;
        held = held && device_now_ns(device) < turn_end_ns;
    }

    uint64_t working_from = UINT64_MAX;
    for (struct queue *queue = device->queues; queue < device->queues + device->queue_count;
         queue++) {
        collect_overdue(device, queue->first_pending);
        if (queue->first_pending && first_pending_frame(queue->first_pending) < working_from)
            working_from = first_pending_frame(queue->first_pending);
        note_lost_batches(queue);
        if (queue->last_pending)
            queue->replay.queue.overlap.known_until_ns =
                known_until_ns(queue, collector->mail.taken_ns);
    }
    if (collector->writing) {
        measurements_complete_frames(&collector->measurements, working_from);
        overlap_settle(&collector->measurements.overlap);
    }
    if (working_from == UINT64_MAX)
        return ALL_COLLECTED;
    return device_now_ns(device) > turn_end_ns && has_advanced ? BEHIND : WAITING_FOR_GPU;
}

void results_give_up(struct device *device)
{
    for (struct queue *queue = device->queues; queue < device->queues + device->queue_count;
         queue++) {
        if (!queue->last_pending)
            continue;
        for (struct submission *left = queue->first_pending; left; left = left->next) {
            semaphores_close_waits(left);
            replay_submission(left, left->batches.count, NOTE_UNFINISHED, device_now_ns(device));
        }
        replay_finish(&queue->replay);
        queue->replay.queue.overlap.known_until_ns = UINT64_MAX;
    }
    measurements_complete_frames(&device->collector.measurements, UINT64_MAX);
    overlap_settle(&device->collector.measurements.overlap);
}
