#include "core/measure/present_waits.h"

#include <string.h>

#define TELLING_WAITS 10
#define SAME_PACE_PARTS 16 /* two paces within one part in this are the same */

static void add_event(struct pace *pace, uint64_t ns)
{
    if (pace->events++ > 0)
        pace->intervals_ns[(pace->events - 2) % PACE_INTERVALS] = ns > pace->last_ns ? ns - pace->last_ns : 0;
    pace->last_ns = ns;
}

static int compare_times(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* The median, which a hitch or a late wake-up does not move. 0 if there is no interval yet. */
static uint64_t typical_ns(const struct pace *pace)
{
    uint64_t sorted_ns[PACE_INTERVALS];
    size_t count = pace->events > PACE_INTERVALS ? PACE_INTERVALS : (size_t)pace->events - (pace->events > 0);
    memcpy(sorted_ns, pace->intervals_ns, sizeof sorted_ns);
    qsort(sorted_ns, count, sizeof *sorted_ns, compare_times);
    return sorted_ns[count / 2];
}

void present_waits_add_present(struct present_waits *waits, uint64_t start_ns)
{
    add_event(&waits->presents, start_ns);
}

struct wait_meaning present_waits_add(struct present_waits *waits, struct interval wait)
{
    uint64_t last_end_ns = waits->wait_ends.last_ns;
    add_event(&waits->wait_ends, wait.end_ns);
    uint64_t shown_ns = typical_ns(&waits->wait_ends), made_ns = typical_ns(&waits->presents);
    uint64_t slack_ns = shown_ns / SAME_PACE_PARTS;
    struct wait_meaning meaning = {IDLE_HOST_WAITING, shown_ns + shown_ns / 4};
    if (waits->wait_ends.events < TELLING_WAITS)
        return meaning;
    if (made_ns + slack_ns < shown_ns || made_ns > shown_ns + slack_ns)
        meaning.cause = IDLE_CAUSE_COUNT;
    /* A game may also match the pace by chance. One that is held has its next image in line already. */
    else if (wait.start_ns < last_end_ns + slack_ns)
        meaning.cause = IDLE_HOST_PRESENTING;
    return meaning;
}
