/* What happened in chosen frames: the GPU's time by row of the tree, and the host's by thread and
 * call. A frame's rows come from the capture's own trace or, past its end, from a hitch's folder.
 *
 * Begin, mark the frames that are wanted, read, and then use the sums. */
#ifndef VKLAP_CLI_MODEL_VIEW_FRAME_DETAILS_H
#define VKLAP_CLI_MODEL_VIEW_FRAME_DETAILS_H

#include "cli/model/view/frame_times.h"
#include "cli/model/view/hitches.h"
#include "cli/model/view/view.h"
#include "cli/support/names.h"

struct detailed_frame {
    struct paced_frame paced;
    const struct trace_folder *folder;
    bool is_whole; /* the folder has all of its rows */
    bool is_wanted;

    /* Once read. */
    struct range gpu_ns;  /* from the start of its first batch to the end of its last */
    uint64_t thread;      /* the one that presented it, or else submitted its last batch */
    uint64_t pipeline_id; /* of its longest compile, or BLANK */
    uint64_t longest_compile_ns;
};

/* One function, as one thread called it. */
struct host_column {
    uint64_t thread;
    char *call;
    bool is_compile;
    bool works; /* or else it waits, and so is long because something else is */
};

struct frame_details {
    const struct view *view;
    ARRAY(struct detailed_frame) frames; /* all whose rows are kept, in order */
    struct frame_times gpu;              /* a column is an index into the view's tree */
    struct frame_times host;             /* a column is an index into `columns` */
    ARRAY(struct host_column) columns;

    ARRAY(const struct trace_folder *) folders;
    struct names *column_names;
};

/* Lists the frames of the trace, and of the folders near these hitches. Each function is false
 * after a printed fault. Free the details either way. */
bool frame_details_begin(struct frame_details *details, const struct view *view,
                         const struct hitch *hitches, size_t count);
bool frame_details_read(struct frame_details *details);
void frame_details_free(struct frame_details *details);

/* NULL if that frame's rows are not kept. */
struct detailed_frame *frame_details_find(const struct frame_details *details, uint64_t frame);

#endif
