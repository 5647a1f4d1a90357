#include "core/measure/busy_time.h"

#include <string.h>

#define MAX_INTERVALS 16384

static void join(struct interval *into, struct interval other)
{
    if (other.start_ns < into->start_ns)
        into->start_ns = other.start_ns;
    if (other.end_ns > into->end_ns)
        into->end_ns = other.end_ns;
}

static void forget_older_half(struct busy_time *busy)
{
    size_t half = MAX_INTERVALS / 2;
    busy->forgotten_until_ns = busy->recent.items[half - 1].end_ns;
    memmove(busy->recent.items, busy->recent.items + half, half * sizeof(struct interval));
    busy->recent.count = half;
}

void busy_time_add(struct busy_time *busy, struct interval interval, uint32_t queue_id,
                   bool calibrated)
{
    if (!busy->first_queue_id) {
        busy->first_queue_id = queue_id;
        busy->span = interval;
    }
    join(&busy->span, interval);
    if (queue_id != busy->first_queue_id && !calibrated)
        busy->notes |= note_bit(NOTE_ROUGH_CLOCK);
    if (busy->recent.count == MAX_INTERVALS)
        forget_older_half(busy);
    if (interval.start_ns < busy->forgotten_until_ns || !ARRAY_RESERVE(busy->recent, 1)) {
        busy->notes |= note_bit(NOTE_OUT_OF_RESOURCES);
        return;
    }

    /* The new interval replaces those that it touches: nearly always the last one, or none. */
    struct interval *items = busy->recent.items;
    size_t after = busy->recent.count;
    while (after > 0 && items[after - 1].start_ns > interval.end_ns)
        after--;
    size_t first = after;
    for (; first > 0 && items[first - 1].end_ns >= interval.start_ns; first--) {
        busy->busy_ns -= items[first - 1].end_ns - items[first - 1].start_ns;
        join(&interval, items[first - 1]);
    }
    if (after < busy->recent.count)
        memmove(items + first + 1, items + after, (busy->recent.count - after) * sizeof *items);
    busy->recent.count = busy->recent.count + 1 - (after - first);
    items[first] = interval;
    busy->busy_ns += interval.end_ns - interval.start_ns;
}

bool busy_time_within(const struct busy_time *busy, struct interval window, uint64_t *busy_ns)
{
    *busy_ns = 0;
    const struct interval *items = busy->recent.items;
    for (size_t i = busy->recent.count; i-- > 0 && items[i].end_ns > window.start_ns;) {
        uint64_t from = items[i].start_ns > window.start_ns ? items[i].start_ns : window.start_ns;
        uint64_t to = items[i].end_ns < window.end_ns ? items[i].end_ns : window.end_ns;
        *busy_ns += to > from ? to - from : 0;
    }
    return window.start_ns >= busy->forgotten_until_ns;
}

void busy_time_clear(struct busy_time *busy)
{
    *busy = (struct busy_time){.recent = {busy->recent.items, 0, busy->recent.capacity}};
}

void busy_time_free(struct busy_time *busy)
{
    ARRAY_FREE(busy->recent);
}
