#include "cli/model/view/frame_details.h"

#include "cli/model/capture/scan.h"
#include "cli/support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* The scan of one folder. */
struct pass {
    struct frame_details *details;
    const struct trace_folder *folder;
    struct range frames; /* that have been listed */
};

static void list_frame(void *context, const struct frame_row *row)
{
    struct pass *pass = context;
    if (row->frame >= pass->folder->end_frame || !known(row->start_ns) || !known(row->duration_ns))
        return;
    range_add(&pass->frames, row->frame);
    MUST_PUSH(pass->details->evidence.frames,
              (struct detailed_frame){
                  {row->frame, row->start_ns, row->duration_ns, row->gpu_busy_ns, 0},
                  pass->folder,
                  pass->folder->is_whole || pass->folder == &pass->folder->capture->coverage.trace,
                  .pipeline_id = BLANK});
}

static bool list_folder(struct frame_details *details, const struct trace_folder *folder)
{
    struct pass pass = {details, .folder = folder};
    bool succeeded =
        scan_trace(folder, &(struct consumer){&pass, .take_frame = list_frame}, 1, NULL);
    if (pass.frames.is_set)
        MUST_PUSH(details->folders, (struct listed_folder){folder, pass.frames});
    return succeeded;
}

static int compare_frames(const void *a, const void *b)
{
    return compare_numbers(((const struct detailed_frame *)a)->paced.frame,
                           ((const struct detailed_frame *)b)->paced.frame);
}

static void keep_best_of_each_frame(struct frame_details *details)
{
    struct detailed_frame *frames = details->evidence.frames.items;
    if (details->evidence.frames.count > 0)
        qsort(frames, details->evidence.frames.count, sizeof *frames, compare_frames);
    size_t kept = 0;
    for (size_t i = 0; i < details->evidence.frames.count; i++) {
        if (kept == 0 || frames[kept - 1].paced.frame != frames[i].paced.frame)
            frames[kept++] = frames[i];
        else if (frames[i].is_whole && !frames[kept - 1].is_whole)
            frames[kept - 1] = frames[i];
    }
    details->evidence.frames.count = kept;
}

static int compare_frame_numbers(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* In order. The caller frees the array. */
static uint64_t *frames_of(const struct hitch *hitches, size_t count)
{
    uint64_t *frames = must_calloc(count, sizeof *frames);
    for (size_t i = 0; i < count; i++)
        frames[i] = hitches[i].frame;
    qsort(frames, count, sizeof *frames, compare_frame_numbers);
    return frames;
}

static int compare_with_reach(const void *range, const void *hitch_frame)
{
    const struct range *frames = range;
    uint64_t frame = *(const uint64_t *)hitch_frame;
    return (frames->first > frame + HITCH_REACH_FRAMES) -
           (frames->last + HITCH_REACH_FRAMES < frame);
}

static bool is_near(struct range frames, const uint64_t *hitch_frames, size_t count)
{
    return bsearch(&frames, hitch_frames, count, sizeof *hitch_frames, compare_with_reach);
}

bool frame_details_begin(struct frame_details *details, const struct view *view,
                         const struct hitch *hitches, size_t count)
{
    *details = (struct frame_details){.view = view};
    const struct coverage *coverage = &view->capture->coverage;
    const struct trace_folder *own = &coverage->trace;
    bool has_trace = own->has_file[STREAM_TRACE] && own->has_file[STREAM_FRAMES];
    bool succeeded = !has_trace || (trace_check_end(own) && list_folder(details, own));
    uint64_t end_frame = has_trace ? own->end_frame : 0;
    uint64_t *hitch_frames = frames_of(hitches, count);
    for (size_t i = 0; succeeded && i < coverage->slow_frames.count; i++) {
        const struct slow_frame *slow = &coverage->slow_frames.items[i];
        if (slow->has_folder && slow->frame + 1 >= end_frame &&
            is_near(range_around(slow->frame, 0), hitch_frames, count))
            succeeded = list_folder(details, &slow->trace);
    }
    for (size_t i = 0; succeeded && i < coverage->marks.count; i++) {
        const struct kept_mark *mark = &coverage->marks.items[i];
        if (mark->trace.is_whole && mark->frames.last >= end_frame &&
            is_near(mark->frames, hitch_frames, count))
            succeeded = list_folder(details, &mark->trace);
    }
    free(hitch_frames);
    keep_best_of_each_frame(details);
    return succeeded;
}

static void take_batch(void *context, const struct submit_row *row)
{
    const struct pass *pass = context;
    struct detailed_frame *frame = evidence_frame(&pass->details->evidence, row->frame);
    if (!evidence_is_read(frame, pass->folder))
        return;
    frame->thread = row->thread;
    if (known(row->start_ns) && known(row->end_ns)) {
        frame->gpu_start_ns =
            lesser(frame->gpu_end_ns ? frame->gpu_start_ns : BLANK, row->start_ns);
        frame->gpu_end_ns = greater(frame->gpu_end_ns, row->end_ns);
    }
}

static void take_host_call(void *context, const struct host_row *row)
{
    const struct pass *pass = context;
    struct evidence *evidence = &pass->details->evidence;
    if (!evidence_wants_call(evidence, pass->folder, row))
        return;
    char *key = must_format("%" PRIu64 " %s", row->thread, row->call);
    size_t column = names_add(&pass->details->column_names, key, evidence->columns.count);
    free(key);
    if (column == evidence->columns.count)
        MUST_PUSH(evidence->columns,
                  host_column_of(row->thread, row->kind, must_strdup(row->call)));
    evidence_add_call(evidence, pass->folder, row, column);
}

static void take_timer_call(void *context, const struct trace_row *row, size_t timer)
{
    const struct pass *pass = context;
    const struct view *view = pass->details->view;
    if (known(row->duration_ns) &&
        evidence_is_read(evidence_frame(&pass->details->evidence, row->frame), pass->folder))
        frame_times_add(&pass->details->evidence.gpu, row->frame,
                        (uint64_t)(view_tree_row(view, timer) - view->tree.items),
                        row->duration_ns);
}

static bool is_needed(const struct evidence *evidence, const struct listed_folder *listed)
{
    const struct detailed_frame *last = evidence_frame(evidence, listed->frames.last);
    for (const struct detailed_frame *frame = evidence_frame(evidence, listed->frames.first);
         frame <= last; frame++)
        if (evidence_is_read(frame, listed->folder))
            return true;
    return false;
}

bool frame_details_read(struct frame_details *details)
{
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < details->folders.count; i++) {
        struct pass pass = {details, .folder = details->folders.items[i].folder};
        struct consumer consumer = {&pass, .take_batch = take_batch,
                                    .take_host_call = take_host_call,
                                    .take_timer_call = take_timer_call};
        succeeded = !is_needed(&details->evidence, &details->folders.items[i]) ||
                    scan_trace(pass.folder, &consumer, 1, NULL);
    }
    evidence_finish(&details->evidence);
    return succeeded;
}

void frame_details_free(struct frame_details *details)
{
    for (size_t i = 0; i < details->evidence.columns.count; i++)
        free((char *)details->evidence.columns.items[i].call);
    evidence_free(&details->evidence);
    ARRAY_FREE(details->folders);
    names_free(&details->column_names);
}
