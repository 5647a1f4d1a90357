/* Draws, dispatches and the other commands that do work, and the pipelines bound for them. Called
 * on the thread that is recording. */
#ifndef VKLAP_LAYER_RECORDING_WORK_H
#define VKLAP_LAYER_RECORDING_WORK_H

#include "layer/recording/recorder.h"

/* By enum command_id. */
extern const struct command work_commands[];

/* Returns whether to call work_end straight after the command. */
bool work_begin(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y, uint32_t z);
void work_end(struct command_buffer *cb);

/* The same for a draw, which needs nothing after it. */
void work_begin_draw(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y,
                     uint32_t z);

void work_bind(struct command_buffer *cb, VkPipelineBindPoint point, struct binding binding);

/* False if the long way, work_bind, is needed. */
static inline bool work_rebind_graphics(struct command_buffer *cb, struct binding binding)
{
    struct series *series = &cb->state.series;
    if (series->succeeding <= DISPATCH_CLASS || cb->state.has_shaders ||
        binding.stages != cb->state.bound[BIND_GRAPHICS].stages)
        return false;
    cb->state.bound[BIND_GRAPHICS].id = binding.id;
    series->joining = binding.id == cb->state.next_event[-1].pipeline_id ? series->rejoining : 0;
    return true;
}

/* `shaders` may be NULL, to unbind. */
void work_bind_shaders(struct command_buffer *cb, uint32_t count,
                       const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders);

/* Before a command that may bind any pipeline or shader. */
void work_forget_bindings(struct command_buffer *cb);

void work_set_conditional(struct command_buffer *cb, bool conditional);

#endif
