/* What the layer remembers of one device's objects, by handle. Any thread may use the maps. */
#ifndef VKLAP_LAYER_OBJECTS_OBJECTS_H
#define VKLAP_LAYER_OBJECTS_OBJECTS_H

#include "layer/support/handle_map.h"

struct objects {
    struct handle_map command_pools;     /* struct command_pool * */
    struct handle_map semaphores;        /* struct semaphore *, under the timeline's lock */
    struct handle_map swapchains;        /* struct swapchain * */
    struct handle_map render_passes;     /* struct render_pass * */
    struct handle_map framebuffers;      /* their layers */
    struct handle_map image_views;       /* their formats */
    struct handle_map other_query_pools; /* 1 for each that is not for pipeline statistics */
    struct handle_map shader_modules;    /* a hash of the code */
    struct handle_map spirv_modules;     /* struct spirv_module *, for those with workgroups */
    struct handle_map pipelines;         /* see binding_find */
    struct handle_map shaders;           /* likewise */
    struct handle_map shader_sets;       /* likewise, by a hash of the members' ids */
    struct handle_map deferred_compiles; /* struct deferred_compile * */
    struct os_lock deferred_lock, shader_set_lock;
};

/* On failure, free them all the same. */
bool objects_init(struct objects *objects);
void objects_free(struct objects *objects);

#endif
