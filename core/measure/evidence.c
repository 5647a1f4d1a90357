#include "core/measure/evidence.h"

#include "core/base/spelling.h"

struct host_column host_column_of(uint64_t thread, const char *kind, const char *call)
{
    bool is_compile = spelling_equal(kind, "compile");
    return (struct host_column){thread, call, spelling_equal(kind, "present"), is_compile,
                                is_compile || spelling_equal(kind, "allocation")};
}

static int compare_with_frame(const void *number, const void *frame)
{
    return compare_numbers(*(const uint64_t *)number,
                           ((const struct detailed_frame *)frame)->paced.frame);
}

struct detailed_frame *evidence_frame(const struct evidence *evidence, uint64_t frame)
{
    if (evidence->frames.count == 0)
        return NULL;
    return bsearch(&frame, evidence->frames.items, evidence->frames.count,
                   sizeof(struct detailed_frame), compare_with_frame);
}

/* The index of the first frame that ends after that time. */
static size_t find_frame_at(const struct evidence *evidence, uint64_t ns)
{
    size_t low = 0, high = evidence->frames.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct paced_frame *frame = &evidence->frames.items[middle].paced;
        if (frame->start_ns + frame->duration_ns <= ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The next frame from `*index` on that is read and holds some of the call, or NULL. */
static struct detailed_frame *next_frame_of(const struct evidence *evidence, const void *source,
                                            const struct host_row *call, size_t *index)
{
    uint64_t end_ns = or_zero(whole_sum(call->start_ns, call->duration_ns));
    while (*index < evidence->frames.count &&
           evidence->frames.items[*index].paced.start_ns < end_ns) {
        struct detailed_frame *frame = &evidence->frames.items[(*index)++];
        if (evidence_is_read(frame, source))
            return frame;
    }
    return NULL;
}

bool evidence_wants_call(const struct evidence *evidence, const void *source,
                         const struct host_row *call)
{
    size_t index = find_frame_at(evidence, call->start_ns);
    return next_frame_of(evidence, source, call, &index) != NULL;
}

void evidence_add_call(struct evidence *evidence, const void *source, const struct host_row *call,
                       size_t column)
{
    size_t index = find_frame_at(evidence, call->start_ns);
    for (struct detailed_frame *frame; (frame = next_frame_of(evidence, source, call, &index));) {
        const struct paced_frame *paced = &frame->paced;
        uint64_t ns = known_less(
            lesser(call->start_ns + call->duration_ns, paced->start_ns + paced->duration_ns),
            greater(call->start_ns, paced->start_ns));
        evidence->failed |= !frame_times_try_add(&evidence->host, paced->frame, column, ns);
        if (evidence->columns.items[column].is_present)
            frame->thread = call->thread;
        if (evidence->columns.items[column].is_compile && ns > frame->longest_compile_ns) {
            frame->longest_compile_ns = ns;
            frame->pipeline_id = call->pipeline_id;
        }
    }
}

void evidence_finish(struct evidence *evidence)
{
    frame_times_finish(&evidence->gpu);
    frame_times_finish(&evidence->host);
}

void evidence_free(struct evidence *evidence)
{
    ARRAY_FREE(evidence->columns);
    ARRAY_FREE(evidence->frames);
    ARRAY_FREE(evidence->gpu.sums);
    ARRAY_FREE(evidence->host.sums);
}
