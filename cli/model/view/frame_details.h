/* Reads what happened in chosen frames. A frame's rows come from the capture's own trace or, past
 * its end, from the folder of a hitch or a mark.
 *
 * Begin, mark the frames that are wanted, read, and then use the evidence. */
#ifndef VKLAP_CLI_MODEL_VIEW_FRAME_DETAILS_H
#define VKLAP_CLI_MODEL_VIEW_FRAME_DETAILS_H

#include "cli/model/view/frame_times.h"
#include "cli/model/view/hitches.h"
#include "cli/model/view/view.h"
#include "cli/support/names.h"

struct listed_folder {
    const struct trace_folder *folder;
    struct range frames; /* that it has */
};

struct frame_details {
    const struct view *view;
    struct evidence evidence; /* a timer's column is its index in the view's tree */

    ARRAY(struct listed_folder) folders;
    struct names *column_names;
};

/* Lists the frames of the trace, and of the folders near these hitches. Each function is false
 * after a printed fault. Free the details either way. */
bool frame_details_begin(struct frame_details *details, const struct view *view,
                         const struct hitch *hitches, size_t count);
bool frame_details_read(struct frame_details *details);
void frame_details_free(struct frame_details *details);

#endif
