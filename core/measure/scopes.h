/* Keeps a queue's open calls in step with its labels and its pass, which need not nest. Part of the
 * replay. */
#ifndef VKLAP_CORE_MEASURE_SCOPES_H
#define VKLAP_CORE_MEASURE_SCOPES_H

#include "core/measure/replay.h"

/* Moves to a frame, which may be outside the measuring window. */
void scopes_enter_frame(struct replay *replay, uint64_t frame, bool measuring);

/* Opens whatever began before the measuring did. False if nothing is being measured. */
bool scopes_resume(struct replay *replay);

/* Between these two only the queue's timer is open. Each does nothing if that is so already. */
void scopes_begin_shedding(struct replay *replay);
void scopes_end_shedding(struct replay *replay);

/* `stack` is one of the replay's two. The end returns whether it ends a frame. */
void scopes_begin_label(struct replay *replay, struct label_stack *stack,
                        const struct event_list *list, const struct event *event);
bool scopes_end_label(struct replay *replay, struct label_stack *stack);

/* `lasting_labels` of the open labels stay open to the end of the pass. */
void scopes_begin_pass(struct replay *replay, const struct event_list *list,
                       const struct event *event, uint64_t lasting_labels);
void scopes_return_to_pass(struct replay *replay);
void scopes_end_pass(struct replay *replay);

/* Drops the pass and the labels of command buffers. */
void scopes_forget(struct replay *replay);

#endif
