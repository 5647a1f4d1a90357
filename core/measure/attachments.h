/* The attachments of one pass as it begins, and of all the calls of a pass's timer. Their texts are
 * borrowed, and last as long as the device's capture. A history belongs to the collector's thread.
 */
#ifndef VKLAP_CORE_MEASURE_ATTACHMENTS_H
#define VKLAP_CORE_MEASURE_ATTACHMENTS_H

#include "core/base/array.h"

#include <stdint.h>

#define PASS_MAX_ATTACHMENTS 24

enum attachment_role {
    ATTACHMENT_COLOR,
    ATTACHMENT_DEPTH,
    ATTACHMENT_STENCIL,
    ATTACHMENT_RESOLVE,
    ATTACHMENT_OTHER, /* such as one that is only read */
};

enum load_operation {
    LOAD_LOAD,
    LOAD_CLEAR,
    LOAD_DONT_CARE,
    LOAD_NONE
};
enum store_operation {
    STORE_STORE,
    STORE_DONT_CARE,
    STORE_NONE
};

struct attachment {
    const char *name;    /* pooled, so that equal names have one address; NULL if it has none */
    const char *format;  /* NULL if it is not known */
    uint8_t load, store; /* of the two enums above */
    uint8_t role;
    uint8_t index; /* in the render pass, or counting colours, depth and stencil if it is dynamic */
};

struct attachment_list {
    size_t count;
    struct attachment items[PASS_MAX_ATTACHMENTS];
};

/* The calls that had one attachment in the same place, with the same format and operations. */
struct attachment_use {
    struct attachment attachment; /* with no name if they differ in it */
    bool names_differ;
    uint64_t calls;
};

struct pass_history {
    bool has_calls;
    uint64_t area_pixels; /* a total */
    const char *title;    /* the name on which all calls agree, or NULL */
    ARRAY(struct attachment_use) uses;
    bool lacks_uses; /* for want of room or memory */
};

/* `history` starts as zeros, and its owner frees `uses`. */
void pass_history_add(struct pass_history *history, const struct attachment_list *attachments,
                      bool has_debug_name);

#endif
