#include "core/measure/overlap.h"

#include <string.h>

#define MAX_WAITING_LAPS 262144
#define MAX_BUSY_INTERVALS 65536

#define DROP_FIRST(array, dropped)                                                                 \
    do {                                                                                           \
        (array).count -= (dropped);                                                                \
        if (dropped)                                                                               \
            memmove((array).items, (array).items + (dropped),                                      \
                    (array).count * sizeof *(array).items);                                        \
    } while (0)

void overlap_join(struct overlap *overlap, struct queue_overlap *queue)
{
    queue->next = overlap->queues;
    overlap->queues = queue;
}

void overlap_add_lap(struct queue_overlap *queue, struct measured_timer *timer,
                     struct interval time)
{
    if (!queue->laps_lost && (queue->laps.count == MAX_WAITING_LAPS ||
                              !ARRAY_PUSH(queue->laps, (struct waiting_lap){time, timer}))) {
        queue->laps_lost = true;
        ARRAY_FREE(queue->laps);
    }
}

void overlap_add_busy(struct queue_overlap *queue, struct interval time)
{
    if (queue->busy.count == MAX_BUSY_INTERVALS || !ARRAY_PUSH(queue->busy, time))
        queue->busy_lost = true;
}

static int compare_starts(const void *first, const void *second)
{
    const struct interval *a = first, *b = second;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

/* Leaves the other queues' busy time in the scratch array, in order and apart. */
static bool gather_others(struct overlap *overlap, const struct queue_overlap *queue)
{
    overlap->others.count = 0;
    for (const struct queue_overlap *other = overlap->queues; other; other = other->next)
        for (size_t i = 0; other != queue && i < other->busy.count; i++)
            if (!ARRAY_PUSH(overlap->others, other->busy.items[i]))
                return false;
    if (overlap->others.count == 0)
        return true;

    struct interval *items = overlap->others.items, *last = items;
    qsort(items, overlap->others.count, sizeof *items, compare_starts);
    for (const struct interval *next = items + 1; next < items + overlap->others.count; next++) {
        if (next->start_ns > last->end_ns)
            *++last = *next;
        else if (next->end_ns > last->end_ns)
            last->end_ns = next->end_ns;
    }
    overlap->others.count = (size_t)(last - items) + 1;
    return true;
}

static void settle_lap(const struct overlap *overlap, const struct waiting_lap *lap, size_t *cursor)
{
    const struct interval *others = overlap->others.items;
    while (*cursor < overlap->others.count && others[*cursor].end_ns <= lap->time.start_ns)
        ++*cursor;
    uint64_t shared_ns = 0;
    for (size_t i = *cursor; i < overlap->others.count && others[i].start_ns < lap->time.end_ns;
         i++)
        shared_ns +=
            (others[i].end_ns < lap->time.end_ns ? others[i].end_ns : lap->time.end_ns) -
            (others[i].start_ns > lap->time.start_ns ? others[i].start_ns : lap->time.start_ns);
    for (struct measured_timer *timer = lap->timer; shared_ns && timer->id; timer = timer->parent)
        timer->gpu_overlap_ns += shared_ns;
}

static void settle_queue(struct overlap *overlap, struct queue_overlap *queue)
{
    uint64_t known_until_ns = UINT64_MAX;
    for (const struct queue_overlap *other = overlap->queues; other; other = other->next)
        if (other != queue && other->known_until_ns < known_until_ns)
            known_until_ns = other->known_until_ns;
    if (queue->laps.count == 0 || queue->laps.items[0].time.end_ns > known_until_ns)
        return;
    if (!gather_others(overlap, queue))
        queue->laps_lost = true;

    size_t settled = 0, cursor = 0;
    while (settled < queue->laps.count && queue->laps.items[settled].time.end_ns <= known_until_ns)
        settle_lap(overlap, &queue->laps.items[settled++], &cursor);
    DROP_FIRST(queue->laps, settled);
}

/* Busy time is kept while another queue has, or may yet have, a lap that starts before its end. */
static void forget_busy(const struct overlap *overlap, struct queue_overlap *queue)
{
    uint64_t needed_from_ns = UINT64_MAX;
    for (const struct queue_overlap *other = overlap->queues; other; other = other->next) {
        uint64_t from_ns =
            other->laps.count ? other->laps.items[0].time.start_ns : other->known_until_ns;
        if (other != queue && from_ns < needed_from_ns)
            needed_from_ns = from_ns;
    }
    size_t old = 0;
    while (old < queue->busy.count && queue->busy.items[old].end_ns <= needed_from_ns)
        old++;
    DROP_FIRST(queue->busy, old);
}

void overlap_settle(struct overlap *overlap)
{
    for (struct queue_overlap *queue = overlap->queues; queue; queue = queue->next)
        settle_queue(overlap, queue);
    for (struct queue_overlap *queue = overlap->queues; queue; queue = queue->next)
        forget_busy(overlap, queue);
}

bool overlap_is_known(const struct overlap *overlap, const struct queue_overlap *queue)
{
    for (const struct queue_overlap *other = overlap->queues; other; other = other->next)
        if (other == queue ? other->laps_lost : other->busy_lost)
            return false;
    return true;
}

void overlap_free(struct overlap *overlap)
{
    for (struct queue_overlap *queue = overlap->queues; queue; queue = queue->next) {
        ARRAY_FREE(queue->laps);
        ARRAY_FREE(queue->busy);
    }
    ARRAY_FREE(overlap->others);
}
