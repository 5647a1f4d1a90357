/* A Vulkan program that does what a script says, so that a test has its commands beside its
 * expected times. Each file lists its verbs, with their syntax. An object is made when a script
 * first names it. */
#ifndef VKLAP_TESTS_SIM_PLAYER_PLAYER_H
#define VKLAP_TESTS_SIM_PLAYER_PLAYER_H

#include "tests/sim/driver/public.h"
#include "tests/sim/player/line.h"
#include "tests/support/gpu.h"

struct verb {
    const char *name; /* NULL ends a list */
    void (*run)(const struct line *line);
};

extern const struct verb device_verbs[], recording_verbs[], work_verbs[], query_verbs[],
    queue_verbs[], swapchain_verbs[], blocking_verbs[];

extern struct player {
    struct gpu gpu; /* with the queue and family that the script last chose */
    bool protected_queue;
    VkCommandBuffer commands; /* the one that was begun last */
    /* What a graphics pipeline made now must fit. */
    VkRenderPass render_pass;
    uint32_t subpass, view_mask;
    bool in_pass;
} player;

/* Tells the driver which call is the program's. On a line that starts with `+`, none is: the script
 * plays a layer. */
void announce(const char *function);
#define CALL(function, ...) (announce(#function), function(__VA_ARGS__))
#define CALL_EXTENSION(function, ...)                                                              \
    (announce(#function), DEVICE_FN(&player.gpu, function)(__VA_ARGS__))

/* Where the handle of that name is kept; it holds 0 at first. */
uint64_t *named(const char *kind, const char *name);
void forget_names(void);

/* Creates the named object from `info`, unless it exists. The GPU owns it. */
#define CREATE_ONCE(handle, TYPE, Type, info)                                                      \
    do {                                                                                           \
        if (!*(handle)) {                                                                          \
            VK_CHECK(CALL(vkCreate##Type, player.gpu.device, info, NULL, (Vk##Type *)(handle)));   \
            GPU_OWN(&player.gpu, TYPE, *(handle));                                                 \
        }                                                                                          \
    } while (0)

/* A buffer with memory of those properties. */
VkBuffer named_buffer(const char *name, VkDeviceSize size, VkMemoryPropertyFlags properties);

/* A pipeline for the current pass, with stages such as "vert,frag". */
VkPipeline named_pipeline(const struct line *line, const char *default_stages);

void destroy_swapchains(void);

#endif
