/* Queues, and the running of their work. There is no thread: whoever asks about the GPU first
 * brings it up to the present, one command at a time, always on the queue that is furthest behind.
 * So results do not depend on when the host looks. */
#ifndef VKLAP_TESTS_SIM_DRIVER_QUEUE_H
#define VKLAP_TESTS_SIM_DRIVER_QUEUE_H

#include "tests/sim/driver/command_buffer.h"
#include "tests/sim/driver/display.h"
#include "tests/sim/driver/sync.h"

struct sim_semaphore_use {
    struct sim_signal *semaphore;
    uint64_t value;
};

struct sim_batch {
    struct sim_batch *prev, *next;
    uint64_t submitted_ticks;
    ARRAY(struct sim_semaphore_use) waits, signals;
    ARRAY(struct sim_command) commands; /* copies, with secondaries in place */
    struct sim_signal *fence;
    struct sim_present present;
    bool protected_work, loses_device;

    bool started;
    size_t next_command;
    bool time_spent; /* that of the next command, whose effect is still to come */
};

struct sim_queue {
    uintptr_t loader_data;
    struct sim_device *device;
    uint32_t family, index;
    VkDeviceQueueCreateFlags flags;
    struct sim_batch *batches;

    uint64_t ticks; /* when all that has started will be complete */
    uint64_t work_start_ticks, pass_start_ticks, rewound_ticks, leapt_ticks;
    bool in_pass, can_overlap, host_lacks_barrier;
    bool work_running;   /* nothing has waited for the latest work */
    bool after_dispatch; /* that work is a dispatch, and the command streamer has not stalled since
                          */
    enum {
        SIM_NO_QUERY,
        SIM_PROGRAMS_QUERY,
        SIM_ADDED_QUERY
    } last_query;                  /* in this command buffer */
    struct sim_command statistics; /* the one that began the active query, or zeros */
};

/* These need the device's lock. */
void sim_advance(struct sim_device *device);
bool sim_queue_will_write(const struct sim_queue *queue, const struct sim_object *pool,
                          uint32_t index);

/* Waits until `done`, which is called under the lock. */
VkResult sim_wait(struct sim_device *device, const char *function, uint64_t timeout_ns,
                  bool (*done)(const struct sim_device *device, const void *context),
                  const void *context);

/* Queues a present behind its semaphores. Takes the lock. */
VkResult sim_submit_present(VkQueue handle, const VkPresentInfoKHR *info,
                            struct sim_present present);

void sim_free_batch(struct sim_batch *batch);
void sim_free_queue(struct sim_queue *queue);

#endif
