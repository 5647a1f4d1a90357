/* Programs that make more than the layer, its disk or its folder can easily take. The arguments
 * after the scenario are words such as `frames=60`; each scenario names its own. */
#include "tests/rough/obstacles.h"
#include "tests/rough/worker.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define GROUP_LABELS 100

static struct worker worker;
static struct canvas canvas;
static struct brush brush;

static uint32_t word(const char *key, uint32_t fallback)
{
    size_t length = strlen(key);
    const char *text;
    for (int i = 0; (text = scenario_text(i, NULL)); i++)
        if (strncmp(text, key, length) == 0 && text[length] == '=')
            return (uint32_t)strtoul(text + length + 1, NULL, 10);
    return fallback;
}

/* Any scenario: [disk_mb_per_s=N] [old_kernel=1] [no_attributes=1] [exit=1] [wait=1] */
static void begin(void)
{
    obstacles.disk_mb_per_s = word("disk_mb_per_s", 0);
    obstacles.refuses_close_range = word("old_kernel", 0);
    obstacles.refuses_attributes = word("no_attributes", 0);
    worker_open(&worker);
    if (word("draws", 0)) {
        canvas = canvas_create(&worker.gpu, &(struct canvas_options){.width = 4, .height = 4});
        brush = brush_create(&worker.gpu, &canvas, &(struct brush_options){0});
    }
}

static void end(void)
{
    if (word("wait", 0)) {
        puts("waiting");
        fflush(stdout);
        getchar();
    }
    printf("ending_ns %" PRIu64 "\n", monotonic_ns());
    if (!word("exit", 0))
        worker_close(&worker);
}

/* After the layer's own exit hook, which was added later. */
static void print_figures(void)
{
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0);
    printf("ended_ns %" PRIu64 "\npeak_kib %ld\nfolders_listed %u\n", monotonic_ns(),
           usage.ru_maxrss, obstacles.folders_listed);
}

/* Looking the functions up for each label would take ten times as long as the labels. */
static void record_labels(VkCommandBuffer commands, uint32_t labels, bool distinct)
{
    PFN_vkCmdBeginDebugUtilsLabelEXT open_label =
        INSTANCE_FN(&worker.gpu, vkCmdBeginDebugUtilsLabelEXT);
    PFN_vkCmdEndDebugUtilsLabelEXT close_label =
        INSTANCE_FN(&worker.gpu, vkCmdEndDebugUtilsLabelEXT);
    char name[32];
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT};
    if (brush.pipeline) {
        canvas_begin(commands, &canvas, 0);
        brush_bind(commands, &brush, 0);
    }
    for (uint32_t i = 0; i < labels; i++) {
        uint32_t item = i % GROUP_LABELS;
        if (distinct)
            snprintf(name, sizeof name, item ? "Mesh SM_Rock_%u" : "Group %u",
                     item ? item : i / GROUP_LABELS);
        label.pLabelName = distinct ? name : item ? "item" : "group";
        open_label(commands, &label);
        if (brush.pipeline)
            vkCmdDraw(commands, 3, 1, 0, 0);
        if (item)
            close_label(commands);
        if (item == GROUP_LABELS - 1)
            close_label(commands);
    }
    if (brush.pipeline)
        canvas_end(commands, &canvas);
}

/* One dispatch after that many labels, which are empty unless `draws=1` gives each a draw. With
 * `split=1` they are inside the label "frame", which ends after a second dispatch in a second
 * submit. */
static void run_frame(VkCommandBuffer commands)
{
    bool split = word("split", 0);
    commands_restart(commands, 0);
    if (split)
        label_begin(&worker.gpu, commands, "frame");
    record_labels(commands, word("labels", 0), word("distinct", 0));
    for (int part = 0; part <= split; part++) {
        if (part)
            commands_restart(commands, 0);
        kernel_dispatch(commands, &worker.kernel, 1, 1);
        if (part)
            label_end(&worker.gpu, commands);
        commands_end(commands);
        submit_and_wait(&worker.gpu, commands);
    }
}

/* labels=N frames=N [fps=N] [distinct=1] [draws=1] [split=1]: as fast as it can, whatever the layer
 * does. */
static void flood(void)
{
    begin();
    VkCommandBuffer commands = commands_allocate(&worker.gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    uint64_t start_ns = monotonic_ns(), fps = word("fps", 0);
    for (uint64_t frame = 1; frame <= word("frames", 1); frame++) {
        run_frame(commands);
        uint64_t due_ns = start_ns + (fps ? frame * 1000000000 / fps : 0), now_ns = monotonic_ns();
        if (due_ns > now_ns)
            usleep((useconds_t)((due_ns - now_ns) / 1000));
    }
    end();
}

static void run_frames_in_step(VkCommandBuffer commands, uint32_t frames)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        run_frame(commands);
        if (!obstacles.holds_collector)
            obstacles_await_collector();
    }
}

/* labels=N frames=N collector=1|disk=1 [for_good=1]: two frames, then that many while the collector
 * or the disk is held, then three more. The program waits for the collector unless that is held. */
static void held(void)
{
    begin();
    VkCommandBuffer commands = commands_allocate(&worker.gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    run_frames_in_step(commands, 2);
    obstacles.holds_disk = word("disk", 0);
    if (word("collector", 0))
        obstacles_hold_collector();
    run_frames_in_step(commands, word("frames", 0));
    if (!word("for_good", 0)) {
        obstacles.holds_collector = obstacles.holds_disk = false;
        obstacles_await_collector();
        run_frames_in_step(commands, 3);
    }
    end();
}

/* The device is destroyed while the disk is held, and the program lives on once it is not. */
static void outlives(void)
{
    begin();
    obstacles.holds_disk = true;
    worker_run(&worker, 5);
    worker_close(&worker);
    obstacles.holds_disk = false;
    puts("waiting");
    fflush(stdout);
    getchar();
}

/* buffers=N: keeps that many, each with two dispatches, and submits the first and the last five
 * times. */
static void many_buffers(void)
{
    begin();
    VkCommandBuffer ends[2] = {0};
    for (uint32_t i = 0; i < word("buffers", 2); i++) {
        ends[i > 0] = commands_begin(&worker.gpu, 0);
        kernel_dispatch(ends[i > 0], &worker.kernel, 1, 1);
        kernel_dispatch(ends[i > 0], &worker.kernel, 1, 1);
        commands_end(ends[i > 0]);
    }
    for (int i = 0; i < 10; i++)
        submit_and_wait(&worker.gpu, ends[i % 2]);
    end();
}

/* spare=N: after one submit, it can open only so many more descriptors. It makes four more submits.
 */
static void few_descriptors(void)
{
    begin();
    VkCommandBuffer commands = worker_record(&worker);
    submit_and_wait(&worker.gpu, commands);
    struct rlimit limit;
    REQUIRE(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, limit.rlim_max}) == 0);
    while (dup(STDIN_FILENO) >= 0)
        continue;
    for (uint32_t i = 0; i < word("spare", 0); i++)
        close(63 - (int)i);
    for (int i = 0; i < 4; i++)
        submit_and_wait(&worker.gpu, commands);
    end();
    REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0); /* for the leak checker */
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"flood", flood},
        {"held", held},
        {"outlives", outlives},
        {"many_buffers", many_buffers},
        {"few_descriptors", few_descriptors},
    };
    REQUIRE(atexit(print_figures) == 0);
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
