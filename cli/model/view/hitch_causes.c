/* Reads the evidence for some hitches, and gives names to the culprits that core finds in it. */
#include "cli/model/view/frame_details.h"
#include "cli/support/memory.h"

static struct timer_record record_of(const void *context, uint64_t row)
{
    const struct view *view = context;
    const struct timer *timer = &view->tree.items[row].timer;
    return (struct timer_record){timer->parent, timer->frames, scope_frames_of(&view->scope, timer),
                                 timer->gpu_frame_p50_ns, timer->gpu.per_frame_ns};
}

static struct hitch_cause name_culprit(const struct inquiry *inquiry, struct culprit culprit)
{
    const struct view *view = inquiry->context;
    if (culprit.kind == CULPRIT_PROGRAM)
        return (struct hitch_cause){"program", must_strdup(PROGRAM_CULPRIT),
                                    must_strdup(PROGRAM_CULPRIT), culprit};
    if (culprit.kind == CULPRIT_GPU) {
        const struct view_row *row = &view->tree.items[culprit.column];
        return (struct hitch_cause){"gpu", must_strdup(row->timer.path),
                                    view_row_title(view, row, CAPTURE_MAX_DEPTH), culprit};
    }
    const struct host_column *column = &inquiry->evidence->columns.items[culprit.column];
    struct hitch_cause cause = {"host", must_strdup(column->call), must_strdup(column->call),
                                culprit};
    const struct pipeline *pipeline = capture_pipeline(view->capture, inquiry->frame->pipeline_id);
    if (column->is_compile && pipeline) {
        must_append(&cause.name, " ", "(%s)", pipeline->name);
        must_append(&cause.title, " ", "(%s)", pipeline_title(pipeline));
    }
    return cause;
}

static void explain(struct hitch *hitch, struct inquiry *inquiry)
{
    if (!inquiry->frame)
        return;
    blame_find_culprits(inquiry);
    if (inquiry->evidence->failed)
        out_of_memory();
    hitch->detail = inquiry->frame->is_whole ? DETAIL_WHOLE : DETAIL_PARTIAL;
    hitch->has_untimed_work = inquiry->has_untimed_work;
    hitch->unexplained_ns = hitch_excess_ns(hitch);
    for (size_t i = 0; i < inquiry->culprit_count; i++) {
        hitch->causes[hitch->cause_count++] = name_culprit(inquiry, inquiry->culprits[i]);
        hitch->unexplained_ns -= inquiry->culprits[i].extra_ns;
    }
}

bool hitches_explain(struct hitch *hitches, size_t count, const struct capture *capture,
                     const struct view_options *options)
{
    if (count == 0)
        return true;
    struct view_options whole = {
        .groups = options->groups, .keeps_numbers = options->keeps_numbers, .totals_only = true};
    struct view view;
    struct frame_details details = {0};
    struct inquiry *inquiries = must_calloc(count, sizeof *inquiries);
    bool succeeded =
        view_build(&view, capture, &whole) && frame_details_begin(&details, &view, hitches, count);
    for (size_t i = 0; succeeded && i < count; i++) {
        const struct hitch *hitch = &hitches[i];
        inquiries[i] = (struct inquiry){&details.evidence, record_of, &view,
                                        .hitch = {hitch->frame, hitch->start_ns, hitch->duration_ns,
                                                  hitch->gpu_busy_ns, hitch->typical_ns}};
        blame_choose_frames(&inquiries[i]);
    }
    succeeded = succeeded && frame_details_read(&details);
    for (size_t i = 0; succeeded && i < count; i++)
        explain(&hitches[i], &inquiries[i]);
    free(inquiries);
    frame_details_free(&details);
    view_free(&view);
    return succeeded;
}
