#include "cli/model/view/frame_details.h"

#include "cli/model/capture/scan.h"
#include "cli/support/memory.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <stdlib.h>

/* The scan of one folder. */
struct pass {
    struct frame_details *details;
    const struct trace_folder *folder;
};

static void list_frame(void *context, const struct frame_row *row)
{
    const struct pass *pass = context;
    if (row->frame < pass->folder->end_frame && known(row->start_ns) && known(row->duration_ns))
        MUST_PUSH(
            pass->details->frames,
            (struct detailed_frame){
                {row->frame, row->start_ns, row->duration_ns, row->gpu_busy_ns, 0},
                pass->folder,
                pass->folder->is_whole || pass->folder == &pass->folder->capture->coverage.trace,
                .pipeline_id = BLANK});
}

static bool list_folder(struct frame_details *details, const struct trace_folder *folder)
{
    MUST_PUSH(details->folders, folder);
    struct consumer consumer = {&(struct pass){details, folder}, .take_frame = list_frame};
    return scan_trace(folder, &consumer, 1, NULL);
}

static int compare_frames(const void *a, const void *b)
{
    return compare_numbers(((const struct detailed_frame *)a)->paced.frame,
                           ((const struct detailed_frame *)b)->paced.frame);
}

static void keep_best_of_each_frame(struct frame_details *details)
{
    struct detailed_frame *frames = details->frames.items;
    if (details->frames.count > 0)
        qsort(frames, details->frames.count, sizeof *frames, compare_frames);
    size_t kept = 0;
    for (size_t i = 0; i < details->frames.count; i++) {
        if (kept == 0 || frames[kept - 1].paced.frame != frames[i].paced.frame)
            frames[kept++] = frames[i];
        else if (frames[i].is_whole && !frames[kept - 1].is_whole)
            frames[kept - 1] = frames[i];
    }
    details->frames.count = kept;
}

static bool is_near(uint64_t frame, const struct hitch *hitches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (range_holds(range_around(hitches[i].frame, HITCH_REACH_FRAMES), frame))
            return true;
    return false;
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
    for (size_t i = 0; succeeded && i < coverage->slow_frames.count; i++) {
        const struct slow_frame *slow = &coverage->slow_frames.items[i];
        if (slow->has_folder && slow->frame + 1 >= end_frame &&
            is_near(slow->frame, hitches, count))
            succeeded = list_folder(details, &slow->trace);
    }
    keep_best_of_each_frame(details);
    return succeeded;
}

struct detailed_frame *frame_details_find(const struct frame_details *details, uint64_t frame)
{
    if (details->frames.count == 0)
        return NULL;
    return bsearch(&(struct detailed_frame){.paced.frame = frame}, details->frames.items,
                   details->frames.count, sizeof(struct detailed_frame), compare_frames);
}

static bool is_read_here(const struct pass *pass, const struct detailed_frame *frame)
{
    return frame && frame->is_wanted && frame->folder == pass->folder;
}

static void take_batch(void *context, const struct submit_row *row)
{
    const struct pass *pass = context;
    struct detailed_frame *frame = frame_details_find(pass->details, row->frame);
    if (!is_read_here(pass, frame))
        return;
    frame->thread = row->thread;
    if (known(row->start_ns) && known(row->end_ns)) {
        range_add(&frame->gpu_ns, row->start_ns);
        range_add(&frame->gpu_ns, row->end_ns);
    }
}

static size_t column_of(struct frame_details *details, const struct host_row *row)
{
    char *key = must_format("%" PRIu64 " %s", row->thread, row->call);
    size_t column = names_add(&details->column_names, key, details->columns.count);
    free(key);
    bool is_compile = spelling_equal(row->kind, "compile");
    if (column == details->columns.count)
        MUST_PUSH(details->columns,
                  (struct host_column){row->thread, must_strdup(row->call), is_compile,
                                       is_compile || spelling_equal(row->kind, "allocation")});
    return column;
}

/* The first frame that ends after that time. */
static size_t find_frame_at(const struct frame_details *details, uint64_t ns)
{
    size_t low = 0, high = details->frames.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct paced_frame *frame = &details->frames.items[middle].paced;
        if (frame->start_ns + frame->duration_ns <= ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A call counts for the part of it that lies in each frame. */
static void take_host_call(void *context, const struct host_row *row)
{
    const struct pass *pass = context;
    struct frame_details *details = pass->details;
    uint64_t end_ns = whole_sum(row->start_ns, row->duration_ns);
    for (size_t i = find_frame_at(details, row->start_ns);
         known(end_ns) && i < details->frames.count; i++) {
        struct detailed_frame *frame = &details->frames.items[i];
        if (frame->paced.start_ns >= end_ns)
            break;
        if (!is_read_here(pass, frame))
            continue;
        uint64_t ns = known_less(lesser(end_ns, frame->paced.start_ns + frame->paced.duration_ns),
                                 greater(row->start_ns, frame->paced.start_ns));
        size_t column = column_of(details, row);
        frame_times_add(&details->host, frame->paced.frame, column, ns);
        if (spelling_equal(row->kind, "present"))
            frame->thread = row->thread;
        if (details->columns.items[column].is_compile && ns > frame->longest_compile_ns) {
            frame->longest_compile_ns = ns;
            frame->pipeline_id = row->pipeline_id;
        }
    }
}

static void take_timer_call(void *context, const struct trace_row *row, size_t timer)
{
    const struct pass *pass = context;
    const struct view *view = pass->details->view;
    if (known(row->duration_ns) &&
        is_read_here(pass, frame_details_find(pass->details, row->frame)))
        frame_times_add(&pass->details->gpu, row->frame,
                        (uint64_t)(view_tree_row(view, timer) - view->tree.items),
                        row->duration_ns);
}

static bool is_needed(const struct frame_details *details, const struct trace_folder *folder)
{
    for (size_t i = details->frames.count; i-- > 0;)
        if (details->frames.items[i].is_wanted && details->frames.items[i].folder == folder)
            return true;
    return false;
}

bool frame_details_read(struct frame_details *details)
{
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < details->folders.count; i++) {
        struct pass pass = {details, details->folders.items[i]};
        struct consumer consumer = {&pass, .take_batch = take_batch,
                                    .take_host_call = take_host_call,
                                    .take_timer_call = take_timer_call};
        succeeded = !is_needed(details, pass.folder) || scan_trace(pass.folder, &consumer, 1, NULL);
    }
    frame_times_finish(&details->gpu);
    frame_times_finish(&details->host);
    return succeeded;
}

void frame_details_free(struct frame_details *details)
{
    for (size_t i = 0; i < details->columns.count; i++)
        free(details->columns.items[i].call);
    ARRAY_FREE(details->columns);
    ARRAY_FREE(details->frames);
    ARRAY_FREE(details->folders);
    ARRAY_FREE(details->gpu.sums);
    ARRAY_FREE(details->host.sums);
    names_free(&details->column_names);
}
