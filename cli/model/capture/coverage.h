/* How much of a run a capture holds: which frames, batches and timers, and in which folder. This is
 * worked out once, as the capture is loaded, and nothing else decides it.
 *
 * A capture can fall short of the run in four ways:
 *
 * - It is not complete, as the program still runs or was killed. Each file may end anywhere.
 * - A summary is stale, as the disk was full. timers.csv then covers fewer frames than capture.csv.
 *   So may that of a large tree until the capture is complete, but it lacks no timer and no note,
 *   and is not called stale.
 * - Timers were shed, as the layer fell behind. Queues have all of their time, but their children
 *   miss some frames.
 * - The trace stopped at a limit. After that, only marks and the frames around some hitches are
 *   kept, each in a folder of its own.
 *
 * One kind of damage is found later. If someone has removed rows from a complete capture's trace,
 * only reading it to the end can show that, and the reader then fails. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_COVERAGE_H
#define VKLAP_CLI_MODEL_CAPTURE_COVERAGE_H

#include "cli/support/range.h"
#include "core/base/array.h"
#include "core/format/stream_files.h"

struct capture;

/* A folder with the four files of enum stream_id: the capture's own, a hitch's or a mark's. */
struct trace_folder {
    const struct capture *capture;
    char *path;
    bool has_file[STREAM_COUNT];
    uint64_t least_rows[STREAM_COUNT]; /* a file with fewer has been damaged */

    bool is_whole;         /* trace.csv has every timer's calls, as far as the folder goes */
    bool frames_are_whole; /* and the same of frames.csv */

    /* The first frame and batch that trace.csv may not hold in full; BLANK if it holds all. */
    uint64_t end_frame, end_submit;
    bool end_is_unknown; /* as a file could not be read; trace_check_end says why */

    /* The first frame and batch that are newer than timers.csv; BLANK if none is known to be. */
    uint64_t timers_end_frame, timers_end_submit;
};

enum kept_detail {
    DETAIL_NONE,
    DETAIL_PARTIAL,
    DETAIL_WHOLE,
};

/* A row of hitches.csv. */
struct slow_frame {
    uint64_t frame, start_ns, duration_ns, gpu_busy_ns, typical_ns;
    uint64_t is_hitch;         /* 0, 1, or BLANK from a release that did not say */
    enum kept_detail detail;   /* as the layer left it */
    bool has_folder;           /* with all of its files, whatever `detail` says */
    struct trace_folder trace; /* of this frame and its two neighbours */
};

/* A row of marks.csv. */
struct kept_mark {
    uint64_t number;
    char *name, *short_by;
    struct range frames;
    uint64_t start_ns, duration_ns; /* either may be BLANK */
    struct trace_folder trace;      /* whole, unless someone has removed a file */
};

struct coverage {
    bool is_complete; /* false while the program runs, and if it was killed */
    bool timers_are_stale;
    bool timers_are_cut;                /* someone has removed rows from timers.csv */
    uint64_t stale_frames;              /* those that timers.csv misses */
    uint64_t shed_frames, shed_submits; /* those that the timers under a queue miss */
    bool totals_are_whole;              /* none of the above, and all work was timed */
    bool timers_are_newer;              /* than capture.csv, which is replaced after it */
    struct trace_folder trace;
    ARRAY(struct slow_frame) slow_frames;
    ARRAY(struct kept_mark) marks;
};

/* Whether the summary of that name is older than capture.csv. */
bool coverage_is_stale(const struct capture *capture, const char *file_name);

/* The latest mark that has all of those frames on disk, or NULL. */
const struct kept_mark *coverage_mark_with(const struct coverage *coverage, struct range frames);

/* The folder to read those frames from: a mark's or a hitch's, if it has them all and the capture's
 * own files may not; or else the capture's own. */
const struct trace_folder *coverage_trace_for(const struct coverage *coverage, struct range frames);

/* Whether `end_frame` and `end_submit` are known. If not, it prints the fault. */
bool trace_check_end(const struct trace_folder *trace);

/* The longer of a frame's duration and its GPU time. */
static inline uint64_t slow_frame_ns(const struct slow_frame *frame)
{
    return or_zero(known_max(frame->duration_ns, frame->gpu_busy_ns));
}

#endif
