/* The inside of a twin, shared by twins.c and the file that creates them, twin_making.c. */
#ifndef VKLAP_LAYER_COUNTING_TWIN_H
#define VKLAP_LAYER_COUNTING_TWIN_H

#include "layer/counting/stages.h"
#include "layer/counting/twins.h"

struct twin {
    struct device *device;
    atomic_uint holders;  /* the program's handle, and each twin that was linked from it */
    enum count_note note; /* why none of its stages is counted, those of libraries included */
    uint64_t counting;    /* the driver's handle, or 0 */
    uint64_t hidden;      /* the one of the two that the program does not have, if it is kept */
    bool is_library;
    ARRAY(struct twin *) libraries;
    uint32_t stage_count;
    struct counted_stage stages[];
};

/* Each leaves `counting` 0 if there is nothing to count, or sets `note`. */
void twin_make_pipeline(struct twin *twin, const struct compile *compile, const void *info);

/* For shader objects that are made together. The twins are those of the infos. */
void twin_make_shaders(struct twin *const *twins, VkShaderCreateInfoEXT *infos, uint32_t count,
                       const VkAllocationCallbacks *allocator);

#endif
