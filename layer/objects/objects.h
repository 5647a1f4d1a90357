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
    struct handle_map framebuffer_views; /* struct framebuffer_views * */
    struct handle_map view_images;       /* the image of each view */
    struct handle_map view_names;        /* pooled texts, for those that were given one */
    struct handle_map image_names;       /* likewise */
    struct handle_map other_query_pools; /* 1 for each that is not for pipeline statistics */
    struct handle_map shader_modules;    /* a hash of the code */
    struct handle_map modules;           /* struct module * */
    struct handle_map module_codes;      /* struct module_code * */
    struct handle_map spirv_modules;     /* struct spirv_module *, for those with workgroups */
    struct handle_map pipelines;         /* see binding_find */
    struct handle_map shaders;           /* likewise */
    struct handle_map shader_sets;       /* likewise, by a hash of the members' ids */
    struct handle_map pipeline_twins;    /* struct twin * */
    struct handle_map shader_twins;      /* likewise */
    struct handle_map deferred_compiles; /* struct deferred_compile * */
    struct os_lock deferred_lock, shader_set_lock;
    atomic_bool names_attachments; /* the program has named some image or view */
};

/* On failure, free them all the same. */
bool objects_init(struct objects *objects);
void objects_free(struct objects *objects);

#endif
