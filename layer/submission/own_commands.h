/* What one of the layer's own command buffers holds, as plain records. Equal records give equal
 * commands, so a buffer that has them already can be submitted again. */
#ifndef VKLAP_LAYER_SUBMISSION_OWN_COMMANDS_H
#define VKLAP_LAYER_SUBMISSION_OWN_COMMANDS_H

#include "layer/submission/readback.h"

enum own_verb {
    VERB_RESET,
    VERB_STAMP,
    VERB_STAMP_AFTER_WORK,
    VERB_HOLD_WORK,     /* until all before it is done */
    VERB_FOLLOW_COPIES, /* the next copies wait for earlier ones to the same place */
    VERB_COPY,
    VERB_COPY_UNWAITED,
    VERB_SHOW_RESULTS, /* to the host */
};

/* It has no padding, and what a verb does not use is 0. */
struct own_command {
    VkQueryPool pool;
    uint32_t first, count; /* queries */
    uint32_t offset_words; /* in the results */
    uint8_t verb, kind;
    uint16_t ends_buffer;
};

/* Records the commands up to the one that ends a buffer, and returns the next. NULL if the driver
 * has no memory. The caller serialises its use of the buffer's pool. */
const struct own_command *own_commands_record(const struct family *family, VkCommandBuffer handle,
                                              VkCommandBufferUsageFlags usage,
                                              const struct own_command *commands,
                                              const struct readback_slice *results);

#endif
