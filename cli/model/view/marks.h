/* --mark and --last, which mean other frames in each capture. */
#ifndef VKLAP_CLI_MODEL_VIEW_MARKS_H
#define VKLAP_CLI_MODEL_VIEW_MARKS_H

#include "cli/model/capture/capture.h"
#include "cli/model/view/options.h"

/* The latest mark of that name, or else the one of that number. NULL if there is none, or `name` is
 * NULL. */
const struct kept_mark *mark_named(const struct capture *capture, const char *name);

/* Narrows `frames` and `time_ns` to what --mark and --last choose in this capture. So call it on a
 * copy of the options, which borrows from them. False after a printed fault. */
bool view_options_place(struct view_options *options, const struct capture *capture);

/* Why no gate may pass on what these options choose, or NULL: their mark lacks some of the time
 * that was asked for. They must not have been placed. */
const char *mark_shortfall(const struct view_options *options, const struct capture *capture);

/* Such as "2 (bridge)", for the caller to free. */
char *mark_title(const struct kept_mark *mark);

/* The titles of the capture's marks, or of the latest few. NULL if it has none. */
char *marks_list(const struct capture *capture);

#endif
