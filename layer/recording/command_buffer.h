/* The program's command buffers and pools. Vulkan makes the program serialise its use of a pool and
 * its buffers, so they need no lock. */
#ifndef VKLAP_LAYER_RECORDING_COMMAND_BUFFER_H
#define VKLAP_LAYER_RECORDING_COMMAND_BUFFER_H

#include "core/base/os/quick_clock.h"
#include "layer/device/device.h"

#define COMMAND_BUFFER_BUCKET_BITS 12

/* What has been recorded since the last timestamp. */
enum pending {
    PENDING_NOTHING,
    PENDING_BARRIER, /* charged to the work that waits for it, if that comes next */
    PENDING_WORK,
};

enum opening {
    OPENS_WITH_NOTHING, /* so far, so it may yet resume a pass */
    OPENS_AFRESH,
    OPENS_BY_RESUMING,
};

enum bind_point {
    BIND_GRAPHICS,
    BIND_COMPUTE,
    BIND_RAY_TRACING,
    BIND_POINT_COUNT,
};

enum descriptor_heaps {
    SAMPLER_HEAP = 1,
    RESOURCE_HEAP = 2,
    ALL_HEAPS = SAMPLER_HEAP | RESOURCE_HEAP,
};

struct pass_state {
    bool inside;
    bool just_ended; /* so the lap that is being cut holds nothing but the pass */
    bool takes_only_secondaries;
    bool suspends; /* when it ends */
    bool per_tile;
    bool unknown; /* so the number of views is too */
    uint32_t views;
    const struct render_pass *render_pass;
    uint32_t subpass;
};

struct open_statistics {
    enum query_kind kind; /* QUERY_NONE if none is open */
    struct query_slot slot;
};

/* The draws, or the dispatches, that follow one that took the long way, for as long as nothing else
 * happens. The recording's cursors lag until it ends: see series.h. All zeros is none.
 */
struct series {
    uint16_t joining;       /* the classes of draw, a bit for each, that need only be counted */
    uint16_t rejoining;     /* what `joining` is while the last draw's pipeline is bound */
    uint16_t succeeding;    /* the classes that can start the next lap */
    bool counted;           /* each lap has a statistics query */
    uint8_t dispatch_flags; /* enum event_flag */
    uint32_t stamp_step;
    uint32_t stamp_query;
    VkQueryPool stamp_pool;
    struct event *first, *end;
};

/* Cleared at each begin. After the end it says how the buffer fits between its neighbours. */
struct recorder {
    /* The room in the recording's list, whose count lags: see recorder_count_events. */
    struct event *next_event, *events_end;
    struct series series;
    uint8_t detail; /* enum detail, and the next two, as the settings have them */
    bool wants_statistics, labels_end_frames;
    bool idle;             /* it is outside the measuring window, so its work is not noted down */
    uint32_t unseen_count; /* of the events, up to the last that says so */

    bool in_stretch;
    uint32_t stretch_pipeline_id;

    enum pending pending;
    bool uncut;           /* something is pending that no cut, even a missed one, has followed */
    enum note no_queries; /* why the buffer gets none */
    bool simultaneous;
    uint8_t inherited_heaps; /* enum descriptor_heaps */

    enum opening opening;
    bool suspended;
    bool shapeless;      /* it may begin or end in a suspended pass, for all that we can tell */
    bool lost_scope;     /* see recorder_lose_scope */
    bool continues_pass; /* it is a secondary that is wholly inside one */
    bool after_event;    /* the program may take the event as proof that the buffer is done */
    bool sets_events;
    bool conditional;
    struct pass_state pass;
    struct frame_labels labels; /* those that this buffer began */

    struct open_statistics statistics;
    uint32_t program_queries;

    struct binding bound[BIND_POINT_COUNT];
    struct binding shaders[SHADER_SET_MAX_MEMBERS];
    bool has_shaders, shaders_changed;
    bool has_graphics_state; /* or may have, for QUIRK_EARLY_STATE */
};

struct command_buffer {
    const struct device_functions *next;
    struct recorder state;
    struct recording *recording; /* NULL if there was no memory, or it is not begun */

    VkCommandBuffer handle;
    struct device *device;
    struct command_pool *pool;
    bool secondary;
    bool is_reset;
    struct event idle_event; /* for draws to be counted into, once the recording is given up */
    struct command_buffer *previous_in_pool, *next_in_pool;
};

struct command_pool {
    struct family *family;
    bool is_protected;
    struct command_buffer *buffers;
    struct quick_clock clock;
};

/* One table serves all devices, as that is the shortest way from a handle. */
extern struct handle_node command_buffer_buckets[1 << COMMAND_BUFFER_BUCKET_BITS]
    __attribute__((visibility("hidden")));

/* NULL if there was no memory to keep a record of it. */
static inline struct command_buffer *command_buffer_find(VkCommandBuffer handle)
{
    uint64_t key = (uintptr_t)handle;
    size_t bucket = handle_bucket(key, COMMAND_BUFFER_BUCKET_BITS);
    return (void *)(uintptr_t)handle_chain_get(&command_buffer_buckets[bucket], key);
}

void command_buffer_add(struct command_pool *pool, VkCommandBuffer handle, bool secondary);
void command_buffer_reset(struct command_buffer *cb);
void command_buffer_remove(struct command_buffer *cb);

/* Takes a struct command_pool, and removes its buffers too. */
void command_pool_free(void *pool);

/* For the child of a fork, in which a lock may have been left taken. */
void command_buffers_forget_all(void);

#endif
