/* The live result that the overlay draws, from frames that are made by hand. */
#include "core/measure/live_board.h"
#include "core/measure/measurements.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define MS UINT64_C(1000000)

static struct measurements *measured;
static struct measured_timer *queue;

static struct measured_timer *label(struct measured_timer *parent, const char *name)
{
    enum note why_not = NOTE_NONE;
    return timer_by_name(&measured->tree, parent, TIMER_LABEL, name, strlen(name), &why_not);
}

static int begin(void **state)
{
    (void)state;
    enum note why_not = NOTE_NONE;
    measured = calloc(1, sizeof *measured);
    if (!measured)
        return -1;
    frames_begin(&measured->frames, 0, 0);
    queue = timer_by_number(&measured->tree, &measured->tree.root, TIMER_QUEUE, 1, "q", &why_not);
    return 0;
}

static int end(void **state)
{
    (void)state;
    measurements_free(measured);
    free(measured);
    return 0;
}

static struct frame *open_frame(void)
{
    return frames_find(&measured->frames, measured->frames.next_number);
}

/* Its time counts for those above it too. */
static void run(struct measured_timer *timer, uint64_t ns)
{
    for (; timer->id; timer = timer->parent) {
        struct frame_entry *entry = frame_entry(&measured->frames, open_frame(), timer);
        entry->ran = true;
        entry->gpu_ns += ns;
    }
}

static void end_frame(uint64_t duration_ns)
{
    struct frames *frames = &measured->frames;
    frames_end(frames, frames->next_number, frames->next_start_ns + duration_ns);
    assert_non_null(frames_complete(frames, UINT64_MAX));
}

static void a_large_tree_is_live_over_as_many_frames_as_fit(void **state)
{
    (void)state;
    for (uint64_t frame = 0; frame < 50; frame++) {
        for (unsigned item = 0; item < 4950; item++) {
            char group[16], name[16];
            snprintf(group, sizeof group, "g%u", item / 99);
            snprintf(name, sizeof name, "m%u", item % 99);
            run(label(label(queue, group), name), frame << 32);
        }
        end_frame(8 * MS);
    }
    struct live *live = live_make(measured);
    assert_int_equal(live->head.frame_count, RECENT_MAX_ENTRIES / 5001);
    assert_int_equal(live->timer_count + live->timers_left_out, 5001);
    assert_int_equal(live->timers[0].gpu.last_ns, (UINT64_C(4950) * 49) << 32);
    assert_int_equal(live->timers[1].gpu.min_ns, (99 * (50 - (uint64_t)live->head.frame_count))
                                                     << 32);
    free(live);
}

static void figures_are_of_the_last_128_frames(void **state)
{
    (void)state;
    for (uint64_t frame = 0; frame < 200; frame++) {
        if (frame < 72)
            run(label(queue, "loading"), MS);
        run(label(label(queue, "scene"), "lit"), frame);
        if (frame % 4 == 0)
            run(label(queue, "shadows"), 400);
        end_frame(frame < 72 ? 100 * MS : 8 * MS);
    }
    struct live *live = live_make(measured);
    assert_int_equal(live->head.fps_tenths, 1250);
    assert_int_equal(live->head.last_frame, 199);
    assert_int_equal(live->timer_count, 4);
    const struct live_timer *lit = &live->timers[2], *shadows = &live->timers[3];
    assert_string_equal(lit->title, "lit");
    assert_true(lit->parent == 1 && lit->depth == 2 && shadows->parent == 0);
    assert_true(lit->gpu.min_ns == 72 && lit->gpu.max_ns == 199 && lit->gpu.last_ns == 199);
    assert_true(lit->gpu_history_ns[0] == 72 && lit->gpu_history_ns[127] == 199);
    assert_true(shadows->gpu.mean_ns == 400 && shadows->gpu.per_frame_ns == 100);
    assert_true(shadows->gpu_history_ns[1] == 0 && shadows->cpu.mean_ns == BLANK);
    free(live);
}

static void labels_that_do_not_recur_are_gathered(void **state)
{
    (void)state;
    for (int frame = 0; frame < 10; frame++) {
        char name[32];
        snprintf(name, sizeof name, "Frame %d", frame);
        run(label(label(queue, name), "layer 1"), 10);
        run(label(label(queue, name), "layer 2"), 20);
        end_frame(MS);
    }
    struct live *live = live_make(measured);
    assert_int_equal(live->timer_count, 4);
    assert_string_equal(live->timers[1].title, "Frame #");
    assert_string_equal(live->timers[3].title, "layer 2");
    assert_int_equal(live->timers[1].gpu.per_frame_ns, 30);
    free(live);
}

static void the_cheapest_are_left_out(void **state)
{
    (void)state;
    for (int frame = 0; frame < 2; frame++) {
        for (uint64_t i = 0; i < 400; i++) {
            char name[32];
            snprintf(name, sizeof name, "part %d", (int)i);
            run(label(label(queue, i % 2 ? "odd" : "even"), name), 1 + i);
        }
        end_frame(MS);
    }
    struct live *live = live_make(measured);
    assert_int_equal(live->timer_count, LIVE_MAX_TIMERS);
    assert_int_equal(live->timers_left_out, 403 - LIVE_MAX_TIMERS);
    for (size_t i = 0; i < live->timer_count; i++)
        assert_true(live->timers[i].gpu.mean_ns > live->timers_left_out);
    free(live);
}

static void a_shed_frame_does_not_count_as_a_cheap_one(void **state)
{
    (void)state;
    for (int frame = 0; frame < 4; frame++) {
        run(frame == 2 ? queue : label(queue, "scene"), 100);
        open_frame()->shed_notes = frame == 2 ? note_bit(NOTE_TIMERS_SHED) : 0;
        end_frame(MS);
    }
    struct live *live = live_make(measured);
    assert_int_equal(live->timers[1].gpu.per_frame_ns, 100);
    assert_true(live->timers[1].gpu_history_ns[2] == -1);
    free(live);
}

static void a_few_timed_frames_give_no_verdict(void **state)
{
    (void)state;
    struct recent_frame_row rows[] = {
        {0, 0, 10, 9, 9, "gpu"}, {1, 10, 10, BLANK, BLANK, ""}, {2, 20, 10, BLANK, BLANK, ""}};
    struct live_head head;
    live_head_fill(&head, rows, 3);
    assert_true(head.gpu_busy_pct == BLANK && head.bound == BOUND_COUNT);
    rows[1] = (struct recent_frame_row){1, 10, 10, 1, 1, "cpu"};
    live_head_fill(&head, rows, 3);
    assert_true(head.gpu_busy_pct == 50 && head.bound == BOUND_UNCLEAR);
}

static void the_board_gives_the_latest_once(void **state)
{
    (void)state;
    static struct live_board board;
    live_board_post(&board, live_make(measured));
    end_frame(MS);
    live_board_post(&board, live_make(measured));
    struct live *live = live_board_take(&board);
    assert_true(live && live->head.frame_count == 1);
    free(live);
    assert_null(live_board_take(&board));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_large_tree_is_live_over_as_many_frames_as_fit),
        TEST(figures_are_of_the_last_128_frames),
        TEST(labels_that_do_not_recur_are_gathered),
        TEST(the_cheapest_are_left_out),
        TEST(a_shed_frame_does_not_count_as_a_cheap_one),
        TEST(a_few_timed_frames_give_no_verdict),
        TEST(the_board_gives_the_latest_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
