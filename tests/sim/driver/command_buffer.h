/* Recorded commands, and the checks that need only one command buffer. Recording takes no lock. */
#ifndef VKLAP_TESTS_SIM_DRIVER_COMMAND_BUFFER_H
#define VKLAP_TESTS_SIM_DRIVER_COMMAND_BUFFER_H

#include "tests/sim/driver/device.h"

#define SIM_SHADER_QUEUES (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)
#define SIM_TRANSFER_QUEUES (SIM_SHADER_QUEUES | VK_QUEUE_TRANSFER_BIT)
#define SIM_VIDEO_QUEUES VK_QUEUE_VIDEO_DECODE_BIT_KHR
#define SIM_ALL_QUEUES (SIM_TRANSFER_QUEUES | SIM_VIDEO_QUEUES | VK_QUEUE_OPTICAL_FLOW_BIT_NV)

/* Each kind of command: its name in the log, the families that have it, and where it may be. */
#define SIM_OPERATIONS(X)                                                                          \
    X(ENTER, enter, SIM_ALL_QUEUES, ANYWHERE) /* a command buffer starts */                        \
    X(LEAVE, leave, SIM_ALL_QUEUES, ANYWHERE)                                                      \
    X(EXECUTE, execute, SIM_TRANSFER_QUEUES, ANYWHERE)                                             \
    X(BEGIN_PASS, begin_pass, VK_QUEUE_GRAPHICS_BIT, OUTSIDE_PASS)                                 \
    X(NEXT_SUBPASS, next_subpass, VK_QUEUE_GRAPHICS_BIT, INSIDE_PASS)                              \
    X(END_PASS, end_pass, VK_QUEUE_GRAPHICS_BIT, INSIDE_PASS)                                      \
    X(DRAW, draw, VK_QUEUE_GRAPHICS_BIT, INSIDE_PASS)                                              \
    X(DISPATCH, dispatch, SIM_SHADER_QUEUES, OUTSIDE_PASS)                                         \
    X(TRANSFER, transfer, SIM_TRANSFER_QUEUES, OUTSIDE_PASS)                                       \
    X(FILL, fill, SIM_TRANSFER_QUEUES, OUTSIDE_PASS) /* of one word, which is in `flags` */        \
    X(DECODE, decode, SIM_VIDEO_QUEUES, OUTSIDE_PASS)                                              \
    X(BARRIER, barrier, SIM_ALL_QUEUES, ANYWHERE)                                                  \
    X(SET_EVENT, set_event, SIM_SHADER_QUEUES | SIM_VIDEO_QUEUES, OUTSIDE_PASS)                    \
    X(STAMP, stamp, SIM_ALL_QUEUES, ANYWHERE)                                                      \
    X(BEGIN_QUERY, begin_query, SIM_SHADER_QUEUES | SIM_VIDEO_QUEUES, ANYWHERE)                    \
    X(END_QUERY, end_query, SIM_SHADER_QUEUES | SIM_VIDEO_QUEUES, ANYWHERE)                        \
    X(RESET, reset, SIM_ALL_QUEUES & ~VK_QUEUE_TRANSFER_BIT, OUTSIDE_PASS)                         \
    X(COPY, copy, SIM_SHADER_QUEUES, OUTSIDE_PASS)

enum sim_operation {
#define X(id, name, queues, place) SIM_##id,
    SIM_OPERATIONS(X)
#undef X
};

struct sim_command {
    enum sim_operation operation;
    bool added; /* by a layer */
    uint64_t ticks;
    uint32_t views; /* of the pass that it is in, or else 1 */
    /* Work's shader stages, a stamp's pipeline stage, a barrier's source stages, a pass's
     * VkRenderingFlags, or a copy's VkQueryResultFlags. */
    uint64_t flags;
    bool guards_indirect; /* a barrier before reads of indirect commands */
    bool reaches_host;    /* a barrier from transfer writes to host reads */
    /* The command buffer, event or query pool. */
    struct sim_object *object;
    uint64_t recording; /* which one of a secondary */
    uint32_t first_query, query_count;
    struct sim_buffer *buffer; /* a copy's target, or a draw's vertex buffer */
    VkDeviceSize offset, stride;
    VkDeviceSize instance_bytes; /* what a draw reads of that buffer */
};

struct sim_command_pool {
    struct sim_object object;
    uint32_t family;
    VkCommandPoolCreateFlags flags;
    ARRAY(struct sim_command_buffer *) buffers;
};

enum sim_recording_state {
    SIM_INITIAL,
    SIM_RECORDING,
    SIM_EXECUTABLE,
    SIM_INVALID,
};

struct sim_command_buffer {
    struct sim_object object;
    struct sim_command_pool *pool;
    bool secondary;
    uint64_t recording; /* counts resets */
    enum sim_recording_state state;
    VkCommandBufferUsageFlags usage;
    uint32_t pending; /* executions in flight; under the device's lock */
    ARRAY(struct sim_command) commands;

    /* Where the next command goes. */
    struct sim_scope {
        bool in_pass, secondary_contents, in_video, per_tile;
        uint32_t views;
        VkRenderingFlags rendering_flags;
        VkShaderStageFlags graphics_stages;
        struct sim_buffer *vertex_buffer;
        uint32_t vertex_stride;
        const struct sim_query_pool *statistics; /* of the active query */
        bool statistics_in_pass;
    } scope;
};

static inline struct sim_command_buffer *sim_commands(VkCommandBuffer handle)
{
    return (struct sim_command_buffer *)handle;
}

const char *sim_operation_name(enum sim_operation operation);

/* Checks that the command may go here, and appends it. */
void sim_record(struct sim_command_buffer *buffer, struct sim_command command);

#endif
