#include "cli/jobs/verify/scene.h"

#include <string.h>

#define ROW_VALUES ((size_t)SCENE_ROW_GROUPS * CHURN_GROUP_SIZE)
#define PICTURE_BYTES ((size_t)SCENE_SIDE_PIXELS * SCENE_SIDE_PIXELS * CANVAS_CHANNELS)

struct scene {
    struct workshop shop;
    struct job_buffer launch, rows[SCENE_DISPATCHES], copied_picture, picture;
    struct scene_outcome *outcome;
};

bool scene_has_draws(const struct job *job)
{
    return job->families[workshop_main_family(job)].queueFlags & VK_QUEUE_GRAPHICS_BIT;
}

static uint32_t churn(uint32_t value)
{
    uint32_t i;
    CHURN(value, SCENE_STEPS, i)
    return value;
}

/* Each dispatch and draw has the pipeline of its own number. */
static void record_dispatches(struct scene *scene)
{
    const struct job_commands *commands = &scene->shop.commands;
    for (uint32_t i = 0; i < SCENE_DISPATCHES; i++) {
        job_commands_barrier(commands);
        workshop_bind_compute(&scene->shop, commands, i, SCENE_STEPS, true);
        if (i == 0)
            RECORD(commands, vkCmdDispatch, SCENE_ROW_GROUPS, SCENE_ROWS, 1);
        else
            RECORD(commands, vkCmdDispatchIndirect, scene->launch.handle, 0);
        job_buffer_download(commands, &scene->shop.results, &scene->rows[i]);
    }
}

static void record_draws(struct scene *scene)
{
    const struct job_commands *commands = &scene->shop.commands;
    workshop_begin_pass(&scene->shop, commands);
    for (uint32_t i = 0; i < SCENE_DRAWS; i++)
        workshop_draw(&scene->shop, commands, i, SCENE_STEPS, SCENE_INSTANCES);
    canvas_end_pass(commands);
    canvas_copy(&scene->shop.canvas, commands, &scene->copied_picture);
    job_buffer_download(commands, &scene->copied_picture, &scene->picture);
}

static void tally(struct scene *scene, bool is_right)
{
    scene->outcome->values++;
    scene->outcome->wrong_values += !is_right;
}

static void compare_rows(struct scene *scene)
{
    for (uint32_t i = 0; i < SCENE_DISPATCHES; i++) {
        uint32_t *row = scene->rows[i].mapped;
        for (uint32_t x = 0; x < ROW_VALUES; x++)
            tally(scene, row[x] == churn(x + i + 1));
        memset(row, 0, scene->rows[i].bytes);
    }
}

static void compare_picture(struct scene *scene)
{
    const uint8_t *channels = scene->picture.mapped;
    for (uint32_t y = 0; y < SCENE_SIDE_PIXELS; y++)
        for (uint32_t x = 0; x < SCENE_SIDE_PIXELS; x++) {
            uint32_t lit = 0;
            for (uint32_t i = 0; i < SCENE_DRAWS; i++)
                lit |= churn((y << 16) + x + i + 1);
            bool is_right = true;
            for (uint32_t channel = 0; channel < CANVAS_CHANNELS; channel++)
                is_right &= *channels++ == (lit >> channel & 1) * UINT8_MAX;
            tally(scene, is_right);
        }
    memset(scene->picture.mapped, 0, PICTURE_BYTES);
}

void scene_run(struct job *job)
{
    struct scene scene = {.outcome = job->data};
    workshop_open(&scene.shop, job, workshop_main_family(job), SCENE_SIDE_PIXELS);
    const struct vulkan *vk = scene.shop.vk;
    VkDispatchIndirectCommand launch = {SCENE_ROW_GROUPS, SCENE_ROWS, 1};
    scene.launch = job_buffer_on_host(vk, sizeof launch);
    memcpy(scene.launch.mapped, &launch, sizeof launch);
    for (size_t i = 0; i < SCENE_DISPATCHES; i++)
        scene.rows[i] = job_buffer_on_host(vk, ROW_VALUES * sizeof(uint32_t));
    scene.copied_picture = job_buffer_on_device(vk, PICTURE_BYTES);
    scene.picture = job_buffer_on_host(vk, PICTURE_BYTES);

    for (int batch = 0; batch < SCENE_BATCHES; batch++) {
        job_commands_begin(&scene.shop.commands);
        record_dispatches(&scene);
        if (scene_has_draws(job))
            record_draws(&scene);
        job_commands_run(&scene.shop.commands);
        compare_rows(&scene);
        if (scene_has_draws(job))
            compare_picture(&scene);
        workshop_show_life(&scene.shop);
    }

    job_buffer_destroy(vk, &scene.launch);
    for (size_t i = 0; i < SCENE_DISPATCHES; i++)
        job_buffer_destroy(vk, &scene.rows[i]);
    job_buffer_destroy(vk, &scene.copied_picture);
    job_buffer_destroy(vk, &scene.picture);
    workshop_close(&scene.shop);
}
