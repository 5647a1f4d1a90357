/* A capture as it stood at one moment, with each timer's figures taken from the recent frames. */
#ifndef VKLAP_CLI_COMMANDS_TOP_LIVE_VIEW_H
#define VKLAP_CLI_COMMANDS_TOP_LIVE_VIEW_H

#include "cli/model/view/view.h"
#include "core/measure/live.h"

#include <time.h>

/* With frames, a row's `gpu` and `cpu` describe its time per frame over the recent frames in
 * which it ran, and `frames` counts those. With none, they are the capture's, per call. */
struct live_view {
    const struct capture *capture;
    struct view view;
    struct range frames;   /* not set if there are none */
    struct live_head head; /* with no frames if the capture has no recent_frames.csv */
    struct timespec written;
};

/* NULL after a printed fault. The options must outlive it. */
struct live_view *live_view_load(const char *folder, const struct view_options *options);

/* Accepts NULL. */
void live_view_free(struct live_view *live);

/* Whether loading that folder would give something else. Accepts a NULL live. */
bool live_view_is_stale(const struct live_view *live, const char *folder);

#endif
