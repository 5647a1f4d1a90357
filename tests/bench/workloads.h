/* The benchmark's workloads. A frame has `items` of something: draws, dispatches, submits... */
#ifndef VKLAP_TESTS_BENCH_WORKLOADS_H
#define VKLAP_TESTS_BENCH_WORKLOADS_H

#include "tests/bench/floor.h"

#include <pthread.h>

/* What the threads share. They only read it, the queue aside. */
struct scene {
    struct gpu gpu;
    pthread_mutex_t queue_lock;
    uint32_t items;
    struct canvas canvas;
    struct brush brushes[2];
    struct kernel kernel;
    VkPipelineShaderStageCreateInfo empty_stage;
    PFN_vkCmdDraw draw;
    PFN_vkCmdDispatch dispatch;
    PFN_vkCmdBindPipeline bind_pipeline;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label;
};

/* What one thread has to itself. */
struct worker {
    struct scene *scene;
    uint32_t frame;
    VkCommandPool pool;
    VkCommandBuffer *buffers;
    VkFence fence;
    struct floor *floors; /* one for each buffer */
};

struct workload {
    const char *name;
    void (*frame)(struct worker *worker); /* records and submits; the last submit has the fence */
    bool compute;
    uint32_t most_in_buffer; /* timed commands, if each item is a buffer of its own; else 0 */
    bool keeps_recording;    /* its pool is not reset between frames */
};

/* NULL if there is none of that name. */
const struct workload *workload_find(const char *name);

void scene_open(struct scene *scene, bool statistics);

#endif
