/* What was counted inside a run's shaders, by pipeline. docs/counting.md says what the counts mean.
 *
 *     struct shader_counts counts;
 *     if (shader_counts_load(&counts, capture, COUNTS_WITH_ROWS))
 *         for (size_t i = 0; i < counts.pipelines.count; i++)
 *             use(&counts.pipelines.items[i]);
 *     shader_counts_free(&counts);
 *
 * Pipelines that are linked from one library, and sets that have one shader object, share that
 * stage's counts. Such a shader is listed once, and belongs to none of them alone. So add up
 * `shaders` for the whole run, never `pipelines`.
 *
 * The result is constant, owns its text, and borrows from the capture, which must outlive it. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_SHADER_COUNTS_H
#define VKLAP_CLI_MODEL_CAPTURE_SHADER_COUNTS_H

#include "cli/model/capture/capture.h"
#include "cli/model/capture/count_totals.h"
#include "cli/support/memory.h"

/* No text is NULL but `spirv_path`. */
struct counted_shader {
    const char *stage, *entry_point, *module_name, *source_file;
    const char *spirv_path; /* NULL if the code was not saved, or has been removed */
    bool is_counted;
    const char *count_note; /* if it is not; count_note_explanation puts that in words */
    bool late_depth;        /* hidden fragments may be among its counts */
    unsigned arithmetic;    /* bits of enum arithmetic_kind */

    ARRAY(size_t) users; /* indices among `pipelines`; never empty. With several, it is shared */

    /* Blank if it is not counted. A stage that never ran has zeros, and no rows. */
    struct count_totals totals;
    ARRAY(struct shader_count_row) rows; /* in order of block; only for COUNTS_WITH_ROWS */
};

struct counted_pipeline {
    /* The given capture's, so that its id is that of the timers. If only the counted capture of the
     * run has it, then it is that one's, and `is_counted_only`. */
    const struct pipeline *pipeline;
    bool is_counted_only;

    /* False if no timer says that it ran and none would, as at `detail = submit`, and it has only
     * uncounted or shared shaders to go by. */
    bool surely_ran;

    ARRAY(size_t) shaders;      /* indices among `shaders`, in the order of its stages */
    struct count_totals totals; /* blank if one of those is shared or not counted */

    uint64_t counted_calls; /* in the counted capture; blank unless each has a timer */

    /* In the timed capture, whatever work that did. Blank unless all of its calls were timed;
     * `least_gpu_ns` is then of those that were. */
    uint64_t gpu_ns, least_gpu_ns;

    /* NULL if `gpu_ns` is seen to be the time of the work that was counted. Else a phrase, such as
     * "the two runs did different work: ...". */
    const char *why_no_rates;
    bool is_unchecked; /* the only doubt is that no more than its commands could be compared */
    bool has_same_fragments; /* in both runs, so that counting added no hidden ones */
};

struct shader_counts {
    /* The capture that they come from, or NULL if the run has none. All else is then empty. */
    const struct capture *counted;
    const char
        *why_not_whole; /* NULL if they are of exactly the measured work; else a constant phrase */
    bool may_be_too_high; /* otherwise, counts that are not whole can only be short */
    ARRAY(struct counted_pipeline) pipelines; /* those that ran or may have, oldest first */
    ARRAY(struct counted_shader) shaders;
    text_list texts;
};

#define RUN_HAS_NO_COUNTS "the run has no shader counts; 'vklap run --shaders count' takes them"
#define COUNTS_HAVE_NO_RANGE                                                                       \
    "shader counts are of the whole measuring window, and cannot be cut to a range or a mark; "    \
    "set skip_frames and frames for the run"

enum counts_depth {
    COUNTS_TOTALS,
    COUNTS_WITH_ROWS,
};

/* Takes any capture from capture_load or capture_load_summaries, and reads shader_counts.csv once.
 * False after a printed fault; free `counts` either way. */
bool shader_counts_load(struct shader_counts *counts, const struct capture *capture,
                        enum counts_depth depth);
void shader_counts_free(struct shader_counts *counts);

#endif
