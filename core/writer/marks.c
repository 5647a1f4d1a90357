#include "core/writer/marks.h"

#include "core/base/quantity.h"

#include <stdio.h>

#define PATIENCE_NS SECOND_NS
#define MALLOC_BYTES 16 /* that the heap adds to a block */

static size_t footprint_bytes(const struct frame_rows *rows)
{
    size_t bytes = sizeof *rows + MALLOC_BYTES;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        bytes += rows->text[id].capacity + MALLOC_BYTES;
    return bytes;
}

/* An array grows in large steps, whose slack would cut the seconds that fit. A little room is left,
 * since the arrays go on to a later frame that is much like this one. */
static void trim(struct frame_rows *rows)
{
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        size_t bytes = rows->text[id].count, roomy_bytes = bytes + bytes / 8 + 32;
        if (rows->text[id].capacity > roomy_bytes + bytes / 8 + 32)
            ARRAY_FIT(rows->text[id], roomy_bytes);
    }
}

static void forget_oldest(struct marks *marks, enum mark_edge why)
{
    struct frame_rows *rows = marks->oldest;
    marks->oldest = rows->later;
    marks->memory_bytes -= footprint_bytes(rows);
    marks->hitches->marks_bytes -= rows->bytes;
    marks->edge = why;
    hitches_release(marks->hitches, &rows);
}

static void forget_all(struct marks *marks, enum mark_edge why)
{
    while (marks->oldest)
        forget_oldest(marks, why);
    marks->edge = why;
}

void marks_add_frame(struct marks *marks, const struct frame *frame)
{
    if (marks->limit_bytes == 0)
        return;
    struct frame_rows *rows = marks->hitches->previous;
    bool is_whole = rows && !rows->partial && marks->hitches->keeps_rows &&
                    frame->start_ns != TIME_UNKNOWN && frame->end_ns != TIME_UNKNOWN;
    if (!is_whole || (marks->oldest && marks->newest->frame + 1 != frame->number))
        forget_all(marks, EDGE_LOST_ROWS);
    if (!is_whole)
        return;

    trim(rows);
    rows->time = (struct interval){frame->start_ns, frame->end_ns};
    rows->later = NULL;
    *(marks->oldest ? &marks->newest->later : &marks->oldest) = frame_rows_hold(rows);
    marks->newest = rows;
    marks->memory_bytes += footprint_bytes(rows);
    marks->hitches->marks_bytes += rows->bytes;
    while (marks->oldest && marks->memory_bytes > marks->limit_bytes)
        forget_oldest(marks, EDGE_MEMORY);
}

void marks_ask(struct marks *marks, const struct mark_request *request, uint64_t end_frame,
               uint64_t now_ns)
{
    marks->mark = (struct mark){.request = *request};
    if (request->last_ns == BLANK)
        marks->mark.request.last_ns = marks->default_last_ns;
    marks->stage = MARK_ASKED;
    marks->end_frame = end_frame;
    marks->give_up_ns = now_ns + PATIENCE_NS;
}

/* NULL if there is something to cut. */
static const char *why_nothing_is_held(const struct marks *marks)
{
    if (marks->limit_bytes == 0)
        return "mark_memory_mb is 0";
    if (!marks->hitches->keeps_rows)
        return "this capture keeps summaries only; see trace_limit_mb and output_limit_mb";
    if (marks->oldest)
        return NULL;
    if (marks->edge == EDGE_START)
        return "no frame has been measured yet. If the program has none, the setting 'frame' "
               "can define them";
    return marks->edge == EDGE_MEMORY ? "one frame is more than mark_memory_mb holds"
                                      : "the latest frame is not whole; try a lower 'detail'";
}

/* False if there is no memory. */
static bool cut(struct marks *marks)
{
    struct mark *mark = &marks->mark;
    const struct frame_rows *last = marks->oldest;
    while (last->later && last->later->frame < marks->end_frame)
        last = last->later;
    uint64_t last_ns = mark->request.last_ns ? mark->request.last_ns : UINT64_MAX;
    struct frame_rows *rows = marks->oldest;
    while (last->time.end_ns - rows->time.end_ns >= last_ns)
        rows = rows->later;
    if (!ARRAY_RESERVE(mark->frames, (size_t)(last->frame - rows->frame) + 1))
        return false;
    mark->edge = last->time.end_ns - rows->time.start_ns >= last_ns ? EDGE_NONE : marks->edge;
    for (; rows != last->later; rows = rows->later) {
        mark->frames.items[mark->frames.count++] = frame_rows_hold(rows);
        mark->text_bytes += rows->bytes;
    }
    marks->hitches->marks_bytes += mark->text_bytes;
    return true;
}

void marks_cut_if_ready(struct marks *marks, uint64_t now_ns)
{
    if (marks->stage != MARK_ASKED ||
        (marks->hitches->next_frame < marks->end_frame && now_ns < marks->give_up_ns))
        return;
    const char *refusal = why_nothing_is_held(marks);
    if (refusal || !cut(marks))
        snprintf(marks->mark.answer.text, MARK_TEXT_BYTES, "no mark: %s",
                 refusal ? refusal : "the layer is out of memory");
    marks->stage = MARK_CUT;
}

void marks_take_back(struct marks *marks)
{
    if (marks->stage != MARK_CUT)
        return;
    for (size_t i = 0; i < marks->mark.frames.count; i++)
        hitches_release(marks->hitches, &marks->mark.frames.items[i]);
    ARRAY_FREE(marks->mark.frames);
    marks->hitches->marks_bytes -= marks->mark.text_bytes;
    marks->stage = MARK_NONE;
}

void marks_close(struct marks *marks)
{
    marks_take_back(marks);
    forget_all(marks, EDGE_START);
}
