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

static bool keep_pace(const struct present_waits *waits, uint64_t stride, uint64_t slack_ns)
{
    uint64_t shown_ns = typical_ns(&waits->wait_ends, stride);
    uint64_t made_ns = typical_ns(&waits->presents, stride);
    return made_ns + slack_ns >= shown_ns && made_ns <= shown_ns + slack_ns;
}

void present_waits_add_present(struct present_waits *waits, uint64_t start_ns)
{
    add_event(&waits->presents, start_ns);
}

struct wait_meaning present_waits_add(struct present_waits *waits, struct interval wait)
{
    add_event(&waits->wait_ends, wait.end_ns);
    struct wait_meaning meaning = {IDLE_HOST_WAITING, typical_ns(&waits->wait_ends, 1)};
    uint64_t slack_ns = meaning.pace_ns / SAME_PACE_PARTS;
    if (meaning.pace_ns == 0)
        meaning.cause = IDLE_CAUSE_COUNT;
    if (waits->wait_ends.events < TELLING_WAITS || meaning.pace_ns == 0)
        return meaning;
    if (!keep_pace(waits, 1, slack_ns) || !keep_pace(waits, LONG_STRIDE, slack_ns))
        meaning.cause = IDLE_CAUSE_COUNT;
    /* A game may also match the pace by chance. One that is held has its next image in line
     * already. */
    else if (wait.start_ns < event_ns(&waits->wait_ends, 1) + slack_ns)
        meaning.cause = IDLE_HOST_PRESENTING;
    return meaning;
}
