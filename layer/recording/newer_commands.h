/* Commands that are newer than the layer. It knows neither their parameters nor their effects, but
 * Vulkan names commands by strict rules, so a name tells what one may do. */
#ifndef VKLAP_LAYER_RECORDING_NEWER_COMMANDS_H
#define VKLAP_LAYER_RECORDING_NEWER_COMMANDS_H

#include "layer/recording/command_buffer.h"

enum newer_effect {
    NEWER_WORK = 1,
    NEWER_SCOPE = 2, /* it may begin, end, suspend or resume a pass, or forbid queries otherwise */
    NEWER_BINDS_SHADERS = 4,
    NEWER_SIGNALS = 8,
    NEWER_BEGINS_CONDITION = 16,
    NEWER_ENDS_CONDITION = 32,
};

/* The effects of a function that has no hook, or 0 if it needs none. `is_known` says that the
 * registry has it, and so that it is no work. Any thread may call it. */
unsigned newer_command_effects(const char *name, bool is_known);

/* Before the command, on the thread that is recording. Returns whether to cut the lap after it. */
bool newer_command_begin(struct command_buffer *cb, unsigned effects);

#endif
