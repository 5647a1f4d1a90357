/* One device's thread, which watches our fences and semaphores, replays finished work and hands the
 * results to the writer's thread. It touches no file, no queue and none of the program's objects,
 * and has all signals blocked. */
#ifndef VKLAP_LAYER_COLLECTION_COLLECTOR_H
#define VKLAP_LAYER_COLLECTION_COLLECTOR_H

#include "core/base/os/thread.h"
#include "core/measure/live_board.h"
#include "core/writer/streams.h"
#include "core/writer/writer.h"
#include "layer/device/instance.h"
#include "layer/submission/timeline.h"

enum stop {
    STOP_NOT_YET,
    STOP_AT_EXIT,    /* the program's work may never finish */
    STOP_AT_DESTROY, /* the program has seen all its work finish */
};

/* What is left out because the program is waiting to end. */
enum haste {
    HASTE_NONE,
    HASTE_WHOLE_BATCHES,
    HASTE_COUNTS_ONLY,
};

struct collector {
    /* Under the device's life lock. */
    struct os_thread thread;
    bool joined;

    atomic_bool wanted, started;
    _Atomic enum stop stop;

    /* Monotonic: when it was told to stop, plus the time that it has waited for the GPU since. The
     * time that the layer may keep the program waiting is counted from here. */
    _Atomic uint64_t stop_ns;

    atomic_bool dozing;
    struct os_alarm alarm;

    /* Held around any look at a fence or semaphore of ours, and the program's vkSignalSemaphore.
     * Validation beneath us stalls or reports false hazards if it sees a batch done before the
     * signal that released it has returned. */
    struct os_lock signal_lock;

    struct live_board live_board; /* stays empty with the overlay off */
    atomic_bool wants_mark;

    /* The thread's own. */
    struct capture_facts facts;
    struct measurements measurements;
    bool writing; /* what is replayed will be written */
    struct writer writer;
    struct snapshot running_snapshot, last_snapshot;
    struct streams streams;
    struct mail mail;
    struct own_costs costs;
    bool has_news;
    uint64_t snapshot_ns, snapshot_table_changes;
    uint64_t live_ns, live_version, looked_ns;
    struct live_mark last_mark;
    uint64_t calibrated_ns, heaps_due_ns;
};

/* The device's facts are already in `facts`. */
void collector_init(struct device *device, const struct instance *instance);

/* Makes the thread, which does nothing until it is started. A thread takes its maker's priority and
 * cores for good, so this is called with the device: the first to use that may be a background
 * compiler, or a thread that has one core to itself. */
void collector_make_thread(struct device *device);

/* Starts it unless it has been. Any thread may call these two. */
void collector_start(struct device *device);
void collector_wake(struct collector *collector);

/* Asks for a mark of the seconds up to now, as the mark key does. Any thread may call it, and it
 * takes no lock. The live result says what came of it. */
void collector_ask_for_mark(struct device *device);

/* On the collector's thread. */
enum haste collector_haste(const struct collector *collector);

/* Tells it to complete the capture. The caller of these two holds the life lock. */
void collector_ask_to_stop(struct device *device, enum stop stop);

/* Waits for that: a bounded time for the GPU, and 2 s at most for the layer. False if the
 * collector's thread is stuck, and so still uses the device. The writer's may go on afterwards. */
bool collector_wait(struct device *device);

/* Once the writer is done too. */
void collector_free(struct collector *collector);

#endif
