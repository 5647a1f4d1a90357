/* Replays scripted batches into a sink that keeps the rows. A tick is 1 ns and the two clocks
 * agree, so every expected time can be read off the script. */
#include "core/measure/replay.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MAX_ROWS 32
#define MAIN_THREAD 1
#define HELPER_THREAD 2

struct kept_trace {
    const char *name;
    uint64_t frame, start_ns, gpu_ns;
    bool continued;
    note_set time_lost;
};

struct kept_frame {
    uint64_t duration_ns, busy_ns, active_ns, dispatches;
    enum bound bound;
};

struct scene {
    struct measurements measurements;
    struct replay queues[2];
    uint64_t frame, submits;

    /* The command buffer that is being scripted. */
    struct event_list list;
    uint64_t results[2 * MAX_ROWS];
    uint32_t stamps;

    struct kept_trace trace[MAX_ROWS];
    struct batch_times batches[MAX_ROWS];
    struct kept_frame frames[MAX_ROWS];
    size_t trace_rows, batch_rows, frame_rows;
};

static void keep_trace(void *context, uint64_t frame, uint64_t submit,
                       const struct timer_call *call)
{
    (void)submit;
    struct scene *scene = context;
    const struct segment *part = &call->segment;
    scene->trace[scene->trace_rows++] = (struct kept_trace){
        call->timer->name, frame, part->start_ns, part->gpu_ns, call->continued, part->time_lost};
}

static void keep_batch(void *context, const struct batch *batch, const char *queue_name,
                       const struct batch_times *times)
{
    (void)batch, (void)queue_name;
    struct scene *scene = context;
    scene->batches[scene->batch_rows++] = *times;
}

static void ignore_host_call(void *context, const struct host_call *call)
{
    (void)context, (void)call;
}

static void keep_frame(void *context, const struct frame *frame, bool commands_counted)
{
    (void)commands_counted;
    struct scene *scene = context;
    scene->frames[scene->frame_rows++] =
        (struct kept_frame){frame->end_ns - frame->start_ns, frame->busy.busy_ns, frame->active_ns,
                            frame->dispatches, frame->bound};
}

static int open_scene(void **state)
{
    static const struct command dispatch = {"vkCmdDispatch", TIMER_DISPATCH, QUERY_NONE, 3, false};
    struct scene *scene = *state = calloc(1, sizeof *scene);
    if (!scene)
        return -1;
    struct measurements *measurements = &scene->measurements;
    measurements->detail = DETAIL_PASS;
    measurements->commands = &dispatch;
    measurements->sink =
        (struct row_sink){scene, keep_trace, keep_batch, ignore_host_call, keep_frame, NULL};
    measurements->clock.period_ns = 1;
    gpu_clock_calibrate(&measurements->clock, (struct clock_pair){0, 0}, 0);
    frames_begin(&measurements->frames, 0, 0);
    replay_init(&scene->queues[0], measurements, 1, "graphics", 64);
    replay_init(&scene->queues[1], measurements, 2, "compute", 64);
    return 0;
}

static int close_scene(void **state)
{
    struct scene *scene = *state;
    measurements_free(&scene->measurements);
    event_list_free(&scene->list);
    free(scene);
    return 0;
}

static struct event *add(struct scene *scene, struct event event)
{
    assert_true(ARRAY_PUSH(scene->list.events, event));
    return &scene->list.events.items[scene->list.events.count - 1];
}

static void stamp(struct scene *scene, enum event_type type, uint64_t ns)
{
    scene->results[2 * (size_t)scene->stamps] = ns;
    scene->results[2 * (size_t)scene->stamps + 1] = ns != TIME_UNKNOWN;
    add(scene, (struct event){.type = type, .query = scene->stamps++});
}

/* One dispatch, and the timestamp after it. */
static void work_until(struct scene *scene, uint64_t ns)
{
    add(scene, (struct event){.type = EVENT_WORK, .work = {.count = 1}});
    stamp(scene, EVENT_STAMP, ns);
}

static void open_label(struct scene *scene, const char *name)
{
    assert_true(
        event_list_name(&scene->list, add(scene, (struct event){.type = EVENT_LABEL_BEGIN}), name));
}

static void close_label(struct scene *scene)
{
    add(scene, (struct event){.type = EVENT_LABEL_END});
}

/* Replays what has been scripted as one batch. `wait` may be NULL. */
static void submit(struct scene *scene, size_t queue, uint64_t submit_ns,
                   const struct signaller *wait)
{
    struct execution execution = {
        .list = &scene->list, .results = scene->results, .void_note = NOTE_NONE, .primary = true};
    struct slice slice = {0, 0, (uint32_t)scene->list.events.count};
    struct batch batch = {
        .submit = ++scene->submits,
        .thread = MAIN_THREAD,
        .command_buffers = 1,
        .wait_semaphores = wait != NULL,
        .waits = wait,
        .submit_ns = submit_ns,
        .submit_end_ns = submit_ns,
        .void_note = NOTE_NONE,
        .shed_note = NOTE_NONE,
        .first_frame = scene->frame,
        .last_frame = scene->frame,
        .measured_until = UINT64_MAX,
        .end_execution = 1,
        .end_slice = 1,
    };
    measurements_join(&scene->measurements, &scene->queues[queue].queue);
    replay_batch(&scene->queues[queue], &batch, &execution, &slice, submit_ns + 1000000);
    scene->list.events.count = scene->list.names.count = scene->stamps = 0;
}

/* A batch of one dispatch. */
static void run(struct scene *scene, size_t queue, uint64_t submit_ns, struct interval running)
{
    stamp(scene, EVENT_START, running.start_ns);
    work_until(scene, running.end_ns);
    submit(scene, queue, submit_ns, NULL);
}

static void call(struct scene *scene, enum host_kind kind, uint32_t thread, struct interval time)
{
    struct host_call made = {.kind = kind,
                             .thread = thread,
                             .function = "vkAny",
                             .start_ns = time.start_ns,
                             .duration_ns = time.end_ns - time.start_ns};
    measurements_add_host_call(&scene->measurements, &made);
}

static void end_frame(struct scene *scene, uint64_t ns)
{
    frames_end(&scene->measurements.frames, scene->frame++, ns);
    measurements_complete_frames(&scene->measurements, scene->frame);
}

static void assert_trace(const struct scene *scene, size_t row, const char *name, uint64_t start_ns,
                         uint64_t gpu_ns)
{
    assert_in_range(row, 0, scene->trace_rows - 1);
    assert_string_equal(scene->trace[row].name, name);
    assert_int_equal(scene->trace[row].start_ns, start_ns);
    assert_int_equal(scene->trace[row].gpu_ns, gpu_ns);
    assert_int_equal(scene->trace[row].time_lost, 0);
}

static uint64_t idle_ns(const struct scene *scene, size_t queue, enum idle_cause cause)
{
    return scene->queues[queue].queue.stalls.totals[cause].idle_ns;
}

static void each_lap_goes_to_the_deepest_open_label(void **state)
{
    struct scene *scene = *state;
    stamp(scene, EVENT_START, 100);
    work_until(scene, 110);
    open_label(scene, "outer");
    work_until(scene, 130);
    open_label(scene, "inner");
    work_until(scene, 170);
    close_label(scene);
    close_label(scene);
    submit(scene, 0, 90, NULL);

    assert_int_equal(scene->trace_rows, 3);
    assert_trace(scene, 0, "inner", 130, 40);
    assert_trace(scene, 1, "outer", 110, 60);
    assert_trace(scene, 2, "graphics", 100, 70);
    const struct measured_timer *queue = scene->measurements.tree.root.first_child;
    assert_int_equal(queue->gpu_self_ns, 10);
    assert_int_equal(queue->first_child->gpu_self_ns, 20);
}

static void a_label_over_two_batches_leaves_out_the_gap(void **state)
{
    struct scene *scene = *state;
    stamp(scene, EVENT_START, 100);
    open_label(scene, "long");
    work_until(scene, 130);
    submit(scene, 0, 100, NULL);
    stamp(scene, EVENT_START, 500);
    work_until(scene, 505);
    close_label(scene);
    submit(scene, 0, 500, NULL);

    assert_trace(scene, 0, "long", 100, 30);
    assert_trace(scene, 2, "long", 500, 5);
    assert_true(!scene->trace[0].continued && scene->trace[2].continued);
    const struct measured_timer *label = scene->measurements.tree.root.first_child->first_child;
    assert_int_equal(label->count, 1);
    assert_int_equal(label->gpu.max_ns, 35);
}

static void a_missing_timestamp_blanks_its_neighbours_and_keeps_their_time_above(void **state)
{
    struct scene *scene = *state;
    stamp(scene, EVENT_START, 100);
    const uint64_t ends_ns[] = {TIME_UNKNOWN, 150, 157};
    const char *const names[] = {"a", "b", "c"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        open_label(scene, names[i]);
        work_until(scene, ends_ns[i]);
        close_label(scene);
    }
    submit(scene, 0, 100, NULL);

    assert_int_equal(scene->trace[0].time_lost, note_bit(NOTE_BAD_TIMESTAMP));
    assert_int_equal(scene->trace[1].time_lost, note_bit(NOTE_BAD_TIMESTAMP));
    assert_trace(scene, 2, "c", 150, 7);
    assert_trace(scene, 3, "graphics", 100, 57);
}

static void a_gap_is_split_among_the_hosts_calls(void **state)
{
    struct scene *scene = *state;
    run(scene, 0, 0, (struct interval){0, 100});
    call(scene, HOST_WAIT, MAIN_THREAD, (struct interval){50, 130});
    call(scene, HOST_ALLOCATION, MAIN_THREAD, (struct interval){300, 320});
    call(scene, HOST_COMPILE, HELPER_THREAD, (struct interval){200, 600});
    call(scene, HOST_WAIT, HELPER_THREAD, (struct interval){600, 690});
    run(scene, 0, 700, (struct interval){705, 800});

    assert_int_equal(scene->batches[0].idle_ns, TIME_UNKNOWN);
    assert_int_equal(scene->batches[1].idle_ns, 605);
    assert_int_equal(scene->batches[1].idle_cause, IDLE_HOST_COMPILING);
    assert_int_equal(idle_ns(scene, 0, IDLE_HOST_WAITING), 30);
    assert_int_equal(idle_ns(scene, 0, IDLE_HOST_ALLOCATING), 20);
    assert_int_equal(idle_ns(scene, 0, IDLE_HOST_COMPILING), 400 - 20);
    assert_int_equal(idle_ns(scene, 0, IDLE_NOT_SUBMITTED), 70 + 100);
    assert_int_equal(idle_ns(scene, 0, IDLE_UNKNOWN), 5);
}

static void a_wait_for_another_queue_lasts_until_its_batch_ends(void **state)
{
    struct scene *scene = *state;
    run(scene, 0, 0, (struct interval){0, 100});
    run(scene, 1, 50, (struct interval){50, 400});
    stamp(scene, EVENT_START, 410);
    work_until(scene, 500);
    submit(scene, 0, 120, &(struct signaller){SIGNALLED_BY_BATCH, 2, .submit = 2});

    assert_int_equal(scene->batches[2].free_ns, 400);
    assert_int_equal(idle_ns(scene, 0, IDLE_NOT_SUBMITTED), 20);
    assert_int_equal(idle_ns(scene, 0, IDLE_OTHER_QUEUE), 280);
    assert_int_equal(idle_ns(scene, 0, IDLE_UNKNOWN), 10);
}

static void the_layers_own_commands_are_taken_out_of_the_gap(void **state)
{
    struct scene *scene = *state;
    run(scene, 0, 0, (struct interval){0, 100});
    stamp(scene, EVENT_AFTER_COPIES, 130);
    stamp(scene, EVENT_BEFORE_RESETS, 300);
    run(scene, 0, 300, (struct interval){307, 400});

    assert_int_equal(scene->measurements.layer_gpu_ns, 30 + 7);
    assert_int_equal(idle_ns(scene, 0, IDLE_LAYER), 30 + 7);
    assert_int_equal(idle_ns(scene, 0, IDLE_NOT_SUBMITTED), 170);
    assert_int_equal(scene->batches[1].gpu_ns, 93);
}

static void a_frames_busy_time_counts_overlap_once(void **state)
{
    struct scene *scene = *state;
    run(scene, 0, 0, (struct interval){100, 400});
    run(scene, 1, 0, (struct interval){300, 1200});
    end_frame(scene, 1000);

    assert_int_equal(scene->frame_rows, 1);
    assert_int_equal(scene->frames[0].duration_ns, 1000);
    assert_int_equal(scene->frames[0].busy_ns, 1100);
    assert_int_equal(scene->frames[0].active_ns, 900);
    assert_int_equal(scene->frames[0].dispatches, 2);
}

static void a_frame_is_bound_by_what_kept_the_gpu_idle(void **state)
{
    struct scene *scene = *state;
    run(scene, 0, 0, (struct interval){0, 1000});
    end_frame(scene, 1000);
    run(scene, 0, 1800, (struct interval){1800, 2000});
    end_frame(scene, 2000);
    call(scene, HOST_ACQUIRE, MAIN_THREAD, (struct interval){2000, 2700});
    run(scene, 0, 2800, (struct interval){2800, 3000});
    end_frame(scene, 3000);
    call(scene, HOST_WAIT, MAIN_THREAD, (struct interval){3000, 3700});
    run(scene, 0, 3800, (struct interval){3800, 4000});
    end_frame(scene, 4000);

    const enum bound bounds[] = {BOUND_GPU, BOUND_CPU, BOUND_DISPLAY, BOUND_UNCLEAR};
    assert_int_equal(scene->frame_rows, COUNT_OF(bounds));
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        assert_int_equal(scene->frames[i].bound, bounds[i]);
}

#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, open_scene, close_scene)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(each_lap_goes_to_the_deepest_open_label),
        SCENE_TEST(a_label_over_two_batches_leaves_out_the_gap),
        SCENE_TEST(a_missing_timestamp_blanks_its_neighbours_and_keeps_their_time_above),
        SCENE_TEST(a_gap_is_split_among_the_hosts_calls),
        SCENE_TEST(a_wait_for_another_queue_lasts_until_its_batch_ends),
        SCENE_TEST(the_layers_own_commands_are_taken_out_of_the_gap),
        SCENE_TEST(a_frames_busy_time_counts_overlap_once),
        SCENE_TEST(a_frame_is_bound_by_what_kept_the_gpu_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
