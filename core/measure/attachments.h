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

struct attachment {
    const char *name; /* pooled, so that equal names have one address; NULL if it has none */
    uint8_t role;
    uint8_t index; /* in the render pass, or counting colours, depth and stencil if it is dynamic */
};

struct attachment_list {
    size_t count;
    struct attachment items[PASS_MAX_ATTACHMENTS];
};

struct pass_history {
    bool has_calls;
    const char *title; /* the name on which all calls agree, or NULL */
};

/* `history` starts as zeros. */
void pass_history_add(struct pass_history *history, const struct attachment_list *attachments,
                      bool has_debug_name);

#endif
