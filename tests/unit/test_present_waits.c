/* A helper thread waits for each present of a game, on a 60 Hz display with scripted time. */
#include "core/measure/present_waits.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MS UINT64_C(1000000)
#define REFRESH_NS UINT64_C(16666667)
#define FRAMES 400
#define SETTLED_FRAMES (FRAMES - PACE_EVENTS)

struct game {
    uint64_t cpu_ns, jitter_ns;
    unsigned hitch_every; /* such a frame takes 40 ms; 0 for none */
    unsigned in_flight;   /* it starts no frame while so many are not shown */
    unsigned latency;     /* of the compositor, in refreshes */
};

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* How many of the settled frames' waits are given that cause. */
static unsigned count_waits(struct game game, enum idle_cause cause)
{
    struct present_waits waits = {0};
    uint64_t shown_ns[FRAMES], present_ns = 0, refresh = 0, random = 1;
    unsigned count = 0;
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        random = random * UINT64_C(6364136223846793005) + 1;
        bool is_hitch = game.hitch_every && frame % game.hitch_every == 0;
        present_ns =
            later(present_ns, frame >= game.in_flight ? shown_ns[frame - game.in_flight] : 0) +
            (is_hitch ? 40 * MS : game.cpu_ns) + (random >> 33) % (game.jitter_ns + 1);
        refresh = later(refresh, present_ns / REFRESH_NS) + 1;
        shown_ns[frame] = (refresh + game.latency) * REFRESH_NS;

        present_waits_add_present(&waits, present_ns);
        struct interval wait = {later(present_ns, frame ? shown_ns[frame - 1] : 0),
                                shown_ns[frame]};
        count += present_waits_add(&waits, wait).cause == cause && frame >= PACE_EVENTS;
    }
    return count;
}

static void a_game_that_is_slower_than_the_display_is_never_said_to_wait_for_it(void **state)
{
    (void)state;
    const uint64_t times_ms[] = {17, 18, 20, 22, 25, 28, 30, 32, 34, 37, 45};
    for (size_t i = 0; i < COUNT_OF(times_ms); i++)
        for (unsigned latency = 0; latency < 2; latency++)
            assert_int_equal(count_waits((struct game){times_ms[i] * MS, MS / 2, 0, 4, latency},
                                         IDLE_CAUSE_COUNT),
                             SETTLED_FRAMES);
}

static void a_game_that_the_display_holds_is(void **state)
{
    (void)state;
    for (unsigned in_flight = 2; in_flight < 4; in_flight++)
        assert_int_equal(count_waits((struct game){3 * MS, 2 * MS, 0, in_flight, in_flight - 2},
                                     IDLE_HOST_PRESENTING),
                         SETTLED_FRAMES);
}

static void hitches_do_not_hide_the_display(void **state)
{
    (void)state;
    assert_int_equal(count_waits((struct game){3 * MS, 0, 10, 3, 0}, IDLE_CAUSE_COUNT), 0);
}

static void a_pace_that_matches_by_chance_is_left_open(void **state)
{
    (void)state;
    assert_int_equal(count_waits((struct game){2 * REFRESH_NS, 0, 0, 3, 0}, IDLE_HOST_WAITING),
                     SETTLED_FRAMES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_that_is_slower_than_the_display_is_never_said_to_wait_for_it),
        cmocka_unit_test(a_game_that_the_display_holds_is),
        cmocka_unit_test(hitches_do_not_hide_the_display),
        cmocka_unit_test(a_pace_that_matches_by_chance_is_left_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
