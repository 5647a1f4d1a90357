/* Runs one workload, and prints what a frame cost as `key value` lines:
 *
 *     bench_workload NAME ITEMS FRAMES THREADS none|times|statistics
 *
 * FRAMES are measured after a warm-up, and each figure is their median. Each thread records frames
 * of its own. Only recording and submitting count as CPU time: waiting and resetting do not. */
#include "tests/bench/workloads.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WARM_UP_FRAMES 2 /* as in measure.py */
#define MAX_THREADS 16

enum figure {
    CPU_NS,
    FRAME_NS,
    FIGURES,
};

/* Aligned, so that threads share no cache line. */
struct thread {
    _Alignas(128) struct worker worker;
    pthread_t id;
    uint32_t index;
};

static const struct workload *workload;
static uint32_t frame_count, thread_count;
static pthread_barrier_t frame_start;
static uint64_t *samples[FIGURES]; /* by thread, then by frame */

static void *allocate(size_t count, size_t size_bytes)
{
    void *memory = calloc(count, size_bytes);
    REQUIRE(memory);
    return memory;
}

static uint64_t thread_cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Callgrind counts the instructions under this name. */
static __attribute__((noinline, used)) uint64_t measured_frame(struct worker *worker)
{
    uint64_t start_ns = thread_cpu_ns();
    workload->frame(worker);
    return thread_cpu_ns() - start_ns;
}

static void *run_frames(void *argument)
{
    struct thread *thread = argument;
    struct worker *worker = &thread->worker;
    struct gpu *gpu = &worker->scene->gpu;
    for (; worker->frame < WARM_UP_FRAMES + frame_count; worker->frame++) {
        if (!workload->keeps_recording)
            VK_CHECK(vkResetCommandPool(gpu->device, worker->pool, 0));
        pthread_barrier_wait(&frame_start);
        if (worker->frame < WARM_UP_FRAMES) {
            workload->frame(worker);
            fence_wait_and_reset(gpu, worker->fence);
            continue;
        }
        size_t sample = (size_t)thread->index * frame_count + worker->frame - WARM_UP_FRAMES;
        uint64_t start_ns = monotonic_ns();
        samples[CPU_NS][sample] = measured_frame(worker);
        fence_wait_and_reset(gpu, worker->fence);
        samples[FRAME_NS][sample] = monotonic_ns() - start_ns;
    }
    return NULL;
}

static struct worker worker_create(struct scene *scene, enum floor_kind floor)
{
    struct gpu *gpu = &scene->gpu;
    uint32_t buffers = workload->most_in_buffer ? scene->items : 1;
    uint32_t timed = workload->most_in_buffer ? workload->most_in_buffer : scene->items;
    struct worker worker = {.scene = scene,
                            .buffers = allocate(buffers, sizeof *worker.buffers),
                            .floors = allocate(buffers, sizeof *worker.floors),
                            .fence = fence_create(gpu)};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = gpu->family};
    VK_CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &worker.pool));
    GPU_OWN(gpu, COMMAND_POOL, worker.pool);
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                        worker.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, buffers};
    VK_CHECK(vkAllocateCommandBuffers(gpu->device, &info, worker.buffers));
    for (uint32_t i = 0; i < buffers; i++)
        worker.floors[i] = floor_create(gpu, floor, timed, workload->compute);
    return worker;
}

static int compare_samples(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The threads are averaged first, since some costs fall on one of them: of two that submit at once,
 * only the first pays for waking the driver's thread. A median over both would hide that cost. */
static void print_medians(void)
{
    static const char *const names[FIGURES] = {"cpu_ns", "frame_ns"};
    for (int figure = 0; figure < FIGURES; figure++) {
        uint64_t *sums = samples[figure];
        for (size_t i = frame_count; i < (size_t)thread_count * frame_count; i++)
            sums[i % frame_count] += samples[figure][i];
        qsort(sums, frame_count, sizeof(uint64_t), compare_samples);
        printf("%s %" PRIu64 "\n", names[figure], sums[frame_count / 2] / thread_count);
        free(sums);
    }
}

/* getrusage would also count the process that started this one. */
static void print_peak_memory(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    REQUIRE(status);
    for (char line[256]; fgets(line, sizeof line, status);) {
        if (strncmp(line, "VmHWM:", 6) == 0)
            printf("peak_kib %lu\n", strtoul(line + 6, NULL, 10));
    }
    fclose(status);
}

static enum floor_kind floor_named(const char *name)
{
    static const char *const names[] = {"none", "times", "statistics"};
    for (enum floor_kind kind = 0; kind < COUNT_OF(names); kind++) {
        if (strcmp(names[kind], name) == 0)
            return kind;
    }
    fail("there is no floor '%s'", name);
}

int main(int argc, char **argv)
{
    if (argc != 6 || !(workload = workload_find(argv[1])))
        fail("usage: %s NAME ITEMS FRAMES THREADS none|times|statistics", argv[0]);
    static struct scene scene;
    scene.items = (uint32_t)strtoul(argv[2], NULL, 10);
    frame_count = (uint32_t)strtoul(argv[3], NULL, 10);
    thread_count = (uint32_t)strtoul(argv[4], NULL, 10);
    REQUIRE(scene.items > 0 && frame_count > 0 && thread_count > 0 && thread_count <= MAX_THREADS);
    enum floor_kind floor = floor_named(argv[5]);

    scene_open(&scene, floor == FLOOR_STATISTICS);
    for (int figure = 0; figure < FIGURES; figure++)
        samples[figure] = allocate((size_t)thread_count * frame_count, sizeof(uint64_t));
    REQUIRE(pthread_barrier_init(&frame_start, NULL, thread_count) == 0);
    static struct thread threads[MAX_THREADS];
    for (uint32_t i = 0; i < thread_count; i++)
        threads[i] = (struct thread){.worker = worker_create(&scene, floor), .index = i};
    for (uint32_t i = 1; i < thread_count; i++)
        REQUIRE(pthread_create(&threads[i].id, NULL, run_frames, &threads[i]) == 0);
    run_frames(&threads[0]);
    for (uint32_t i = 1; i < thread_count; i++)
        pthread_join(threads[i].id, NULL);

    gpu_close(&scene.gpu);
    print_medians();
    print_peak_memory();
    return 0;
}
