/* How much device memory a program had, which bounds the distinct bytes that its shaders used. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_MEMORY_USE_H
#define VKLAP_CLI_MODEL_ANNOTATION_MEMORY_USE_H

#include "cli/model/capture/capture.h"

/* All that it allocated, or else the most that its heaps held at the end of a frame. BLANK if the
 * capture has neither in full. False after a printed fault. */
bool memory_use_read(const struct capture *capture, uint64_t *most_bytes);

#endif
