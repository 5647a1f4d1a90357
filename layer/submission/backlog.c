#include "layer/submission/backlog.h"

#include "layer/submission/queue.h"

#define CAUGHT_UP_BYTES (UINT64_C(6) << 20)
#define SHED_TRACE_BYTES (UINT64_C(16) << 20)
#define SHED_TIMERS_BYTES (UINT64_C(24) << 20)
#define FULL_BYTES (UINT64_C(40) << 20)

static bool has_too_much_ahead(const struct backlog *backlog)
{
    return backlog->checkpoint.ahead_bytes > backlog->taken_bytes + FULL_BYTES;
}

bool backlog_is_full(struct queue *queue)
{
    const struct backlog *backlog = &queue->backlog;
    return has_too_much_ahead(backlog) &&
           finish_is_known_reached(queue, backlog->checkpoint.finish);
}

void backlog_add(struct submission *submission)
{
    struct backlog *backlog = &submission->queue->backlog;
    if (submission->will_signal && !has_too_much_ahead(backlog)) {
        backlog->checkpoint.ahead_bytes = backlog->posted_bytes;
        backlog->checkpoint.finish = submission->finish;
    }
    backlog->posted_bytes += submission->results.size_words * sizeof(uint64_t);
    for (size_t i = 0; i < submission->flights.count; i++) {
        const struct recording *recording = submission->flights.items[i].recording;
        if (recording)
            backlog->posted_bytes +=
                recording->list.events.count * sizeof(struct event) + recording->list.names.count;
    }
    submission->backlog_end_bytes = backlog->posted_bytes;
}

/* The driver is asked only if enough has been submitted to matter. */
static uint64_t finished_behind_bytes(const struct submission *submission)
{
    struct backlog *backlog = &submission->queue->backlog;
    uint64_t taken_bytes = submission->backlog_end_bytes;
    if (submission->queue->last_pending->backlog_end_bytes - taken_bytes < CAUGHT_UP_BYTES)
        return 0;
    const struct submission *last =
        backlog->finished_bytes > taken_bytes ? backlog->last_finished : submission;
    while (last->next && submission_is_finished(last->next))
        last = last->next;
    backlog->last_finished = last;
    backlog->finished_bytes = last->backlog_end_bytes;
    return last->backlog_end_bytes - taken_bytes;
}

/* Once shedding starts, it goes on until the collector has caught up, so that the frames after that
 * are whole again. */
enum shedding backlog_take(const struct submission *submission, uint64_t other_bytes)
{
    struct backlog *backlog = &submission->queue->backlog;
    uint64_t bytes = finished_behind_bytes(submission);
    backlog->taken_bytes = submission->backlog_end_bytes;
    if (bytes < CAUGHT_UP_BYTES)
        backlog->shedding = SHED_NOTHING;
    else if (bytes >= SHED_TIMERS_BYTES)
        backlog->shedding = SHED_TIMERS;
    else if (bytes >= SHED_TRACE_BYTES && backlog->shedding == SHED_NOTHING)
        backlog->shedding = SHED_TRACE;
    return other_bytes >= FULL_BYTES ? SHED_TIMERS : backlog->shedding;
}
