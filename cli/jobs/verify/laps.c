#include "cli/jobs/verify/laps.h"

#include "cli/jobs/verify/workshop.h"
#include "core/base/order.h"

#define SIDE_PIXELS 256
#define MAX_STEPS 256
#define COPIED_BYTES_PER_STEP ((VkDeviceSize)64 << 10)
#define MAX_COPIES 256
#define SIZE_CHECKS 3

struct course {
    struct workshop shop;
    struct job_stopwatch stopwatch; /* if a series is timed by hand */
    struct job_buffer source, target;
    struct laps *laps;
};

/* An amount is made up of short invocations, and as many as it takes, so that even the largest GPU
 * is full, and four times the work takes four times as long. */
static void record_item(struct course *course, enum lap_item item, uint64_t amount)
{
    struct workshop *shop = &course->shop;
    const struct job_commands *commands = &shop->commands;
    uint32_t repeats = (uint32_t)((amount + MAX_STEPS - 1) / MAX_STEPS);
    uint32_t steps = (uint32_t)(amount / repeats), units = item == LAP_LONG ? LAP_LONG_UNITS : 1;
    switch (course->laps->work) {
    case WORK_DISPATCHES:
        workshop_bind_compute(shop, commands, 0, steps, false);
        RECORD(commands, vkCmdDispatch, WORKSHOP_MAX_ROW_GROUPS, repeats, units);
        break;
    case WORK_DRAWS:
        workshop_draw(shop, commands, item % WORKSHOP_PIPELINES, steps, repeats * units);
        break;
    case WORK_PASSES:
        workshop_begin_pass(shop, commands);
        workshop_draw(shop, commands, 0, steps, repeats * units);
        canvas_end_pass(commands);
        break;
    case WORK_COPIES:
        for (uint32_t i = 0; i < repeats * units; i++) {
            RECORD(commands, vkCmdCopyBuffer, course->source.handle, course->target.handle, 1,
                   &(VkBufferCopy){.size = steps * COPIED_BYTES_PER_STEP});
            job_commands_barrier(commands);
        }
        break;
    }
}

static void mark(const struct course *course, const struct lap_series *series, uint32_t number)
{
    unsigned allowed = course->laps->work == WORK_DRAWS ? STAMP_TWICE : STAMP_WITH_ALL_CARE;
    if (series->is_by_hand)
        job_stopwatch_mark(&course->stopwatch, number, series->care & allowed);
}

/* Returns the host's time. */
static uint64_t run_batch(struct course *course, const struct lap_series *series, uint64_t amount)
{
    const struct job_commands *commands = &course->shop.commands;
    bool is_in_pass = course->laps->work == WORK_DRAWS;
    job_commands_begin(commands);
    job_commands_barrier(commands);
    if (series->is_by_hand)
        job_stopwatch_reset(&course->stopwatch);
    if (is_in_pass)
        workshop_begin_pass(&course->shop, commands);
    mark(course, series, 0);
    for (enum lap_item item = 0; amount > 0 && item < LAP_COUNT; item++) {
        record_item(course, item, amount);
        mark(course, series, item + 1);
        if (!is_in_pass)
            job_commands_barrier(commands);
    }
    mark(course, series, LAP_COUNT + 1);
    if (is_in_pass)
        canvas_end_pass(commands);
    return job_commands_run(commands);
}

static uint64_t try_amount(void *course, uint64_t amount)
{
    return run_batch(course, &(struct lap_series){0}, amount);
}

/* Whether the work, even at its quickest, takes well over the time of a batch with none. */
static bool is_sized(struct course *course, uint64_t amount)
{
    uint64_t full_ns = UINT64_MAX, empty_ns = UINT64_MAX;
    for (int i = 0; i < SIZE_CHECKS; i++) {
        full_ns = lesser(full_ns, try_amount(course, amount));
        empty_ns = lesser(empty_ns, try_amount(course, 0));
    }
    return (double)full_ns - (double)empty_ns > course->laps->unit_ns;
}

static void run_round(struct course *course, struct lap_series *series, size_t number,
                      uint64_t amount)
{
    struct lap_round *round = &series->rounds[number];
    round->host_ns = (double)run_batch(course, series, series->is_empty ? 0 : amount);
    round->submit = course->shop.vk->job->submits;
    if (series->is_by_hand) {
        for (enum lap_item item = 0; item < LAP_COUNT; item++)
            round->hand_ns[item] = job_stopwatch_lap_ns(&course->stopwatch, item);
        round->stamp_ns = job_stopwatch_lap_ns(&course->stopwatch, LAP_COUNT);
    }
    workshop_show_life(&course->shop);
}

void laps_run(struct job *job)
{
    struct laps *laps = job->data;
    struct course course = {.laps = laps};
    workshop_open(&course.shop, job, laps->family, SIDE_PIXELS);
    const struct vulkan *vk = course.shop.vk;
    bool copies = laps->work == WORK_COPIES, is_by_hand = false;
    for (size_t i = 0; i < laps->series_count; i++)
        is_by_hand |= laps->series[i].is_by_hand;
    if (is_by_hand)
        course.stopwatch = job_stopwatch_open(&course.shop.commands);
    if (copies) {
        course.source = job_buffer_on_device(vk, MAX_STEPS * COPIED_BYTES_PER_STEP);
        course.target = job_buffer_on_device(vk, MAX_STEPS * COPIED_BYTES_PER_STEP);
    }

    uint64_t most = (uint64_t)MAX_STEPS * (copies ? MAX_COPIES : KERNEL_MAX_GROUPS);
    uint64_t amount =
        workshop_find_amount(&course.shop, try_amount, &course, LAPS_UNITS * laps->unit_ns, most);
    laps->is_sized = is_sized(&course, amount);
    for (size_t round = 0; round < LAPS_ROUNDS; round++)
        for (size_t i = 0; i < laps->series_count; i++)
            run_round(&course, &laps->series[i], round, amount);

    if (copies) {
        job_buffer_destroy(vk, &course.source);
        job_buffer_destroy(vk, &course.target);
    }
    if (is_by_hand)
        job_stopwatch_close(&course.stopwatch);
    workshop_close(&course.shop);
}
