#include "core/measure/present_waits.h"

#define TELLING_WAITS 10
#define LONG_STRIDE 8 /* over so many frames, a slight difference in pace adds up */

static void add_event(struct pace *pace, uint64_t ns)
{
    pace->times_ns[pace->events++ % PACE_EVENTS] = ns;
}

/* Age 0 is the latest. */
static uint64_t event_ns(const struct pace *pace, uint64_t age)
{
    return pace->times_ns[(pace->events - 1 - age) % PACE_EVENTS];
}

static int compare_times(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* The median time from an event to the one `stride` later, which a hitch or a late wake-up does not
 * move. 0 if there are too few events. */
static uint64_t typical_ns(const struct pace *pace, uint64_t stride)
{
    uint64_t sorted_ns[PACE_EVENTS] = {0};
    size_t count = 0;
    for (; count + stride < PACE_EVENTS && count + stride < pace->events; count++) {
        uint64_t to_ns = event_ns(pace, count), from_ns = event_ns(pace, count + stride);
        sorted_ns[count] = to_ns > from_ns ? to_ns - from_ns : 0;
    }
    qsort(sorted_ns, count, sizeof *sorted_ns, compare_times);
    return sorted_ns[count / 2];
}

static bool are_within(uint64_t a_ns, uint64_t b_ns, uint64_t slack_ns)
{
    return a_ns + slack_ns >= b_ns && a_ns <= b_ns + slack_ns;
}

/* Whether the presents come at the pace of the waits' ends, which is `pace_ns`. */
static bool keep_pace(const struct present_waits *waits, uint64_t pace_ns, uint64_t slack_ns)
{
    return are_within(typical_ns(&waits->presents, 1), pace_ns, slack_ns) &&
           are_within(typical_ns(&waits->presents, LONG_STRIDE),
                      typical_ns(&waits->wait_ends, LONG_STRIDE), slack_ns);
}

void present_waits_add_present(struct present_waits *waits, uint64_t start_ns)
{
    add_event(&waits->presents, start_ns);
}

struct wait_meaning present_waits_add(struct present_waits *waits, struct interval wait)
{
    add_event(&waits->wait_ends, wait.end_ns);
    uint64_t pace_ns = typical_ns(&waits->wait_ends, 1), slack_ns = pace_ns / SAME_PACE_PARTS;
    if (pace_ns == 0)
        return (struct wait_meaning){IDLE_CAUSE_COUNT, pace_ns};
    if (waits->wait_ends.events < TELLING_WAITS)
        return (struct wait_meaning){IDLE_HOST_WAITING, pace_ns};
    if (!keep_pace(waits, pace_ns, slack_ns))
        return (struct wait_meaning){IDLE_CAUSE_COUNT, pace_ns};

    /* A game may also match the pace by chance. One that is held has its next image in line
     * already. */
    bool was_in_line = wait.start_ns < event_ns(&waits->wait_ends, 1) + slack_ns;
    return (struct wait_meaning){was_in_line ? IDLE_HOST_PRESENTING : IDLE_HOST_WAITING, pace_ns};
}
