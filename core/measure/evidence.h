/* What happened in some frames: the GPU's time by timer, and the host's by thread and call. A
 * hitch's causes are found from this. The command reads it from a capture, and the layer takes it
 * from its recent frames.
 *
 * List the frames, mark those that are wanted, add their rows, finish it, and then use the sums.
 * All zeros is empty. It belongs to one thread. */
#ifndef VKLAP_CORE_MEASURE_EVIDENCE_H
#define VKLAP_CORE_MEASURE_EVIDENCE_H

#include "core/measure/frame_times.h"
#include "core/measure/hitch_finder.h"

struct detailed_frame {
    struct paced_frame paced;
    const void *source; /* the one place whose rows of it count */
    bool is_whole;      /* that has all of its rows */
    bool is_wanted;

    /* From its rows. */
    uint64_t gpu_start_ns, gpu_end_ns; /* of its batches; the end is 0 if none was timed */
    uint64_t thread;                   /* the one that presented it, or else submitted last */
    uint64_t pipeline_id;              /* of its longest compile; start it as BLANK */
    uint64_t longest_compile_ns;
};

/* One function, as one thread called it. */
struct host_column {
    uint64_t thread;
    const char *call; /* borrowed */
    bool is_present, is_compile;
    bool works; /* or else it waits, and so is long because something else is */
};

struct evidence {
    ARRAY(struct detailed_frame) frames; /* in order */
    struct frame_times gpu;              /* a column is a timer, and is above its parent's */
    struct frame_times host;             /* a column is an index into `columns` */
    ARRAY(struct host_column) columns;
    bool failed; /* for want of memory */
};

/* `kind` is as in host.csv. */
struct host_column host_column_of(uint64_t thread, const char *kind, const char *call);

/* NULL if that frame is not listed. */
struct detailed_frame *evidence_frame(const struct evidence *evidence, uint64_t frame);

static inline bool evidence_is_read(const struct detailed_frame *frame, const void *source)
{
    return frame && frame->is_wanted && frame->source == source;
}

/* Whether any part of a host call lies in a frame that is read from that source. */
bool evidence_wants_call(const struct evidence *evidence, const void *source,
                         const struct host_row *call);

/* The call counts for the part of it that lies in each frame. Add calls after batches. */
void evidence_add_call(struct evidence *evidence, const void *source, const struct host_row *call,
                       size_t column);

void evidence_finish(struct evidence *evidence);
void evidence_free(struct evidence *evidence);

#endif
