#include "core/measure/last_hitch.h"

#include "core/measure/blame.h"
#include "core/measure/recent_tree.h"

#include <stdio.h>
#include <string.h>

/* How many frames before the hitch are still there when it is explained at the latest. */
#define FRAMES_BEFORE 32
#define TITLE_BYTES (LIVE_TEXT_BYTES - BLAME_WORDS_BYTES + 24)

static struct timer_record record_of(const void *context, uint64_t node)
{
    const struct recent_tree *tree = context;
    const struct measured_timer *timer = tree->nodes[node].timer;
    uint64_t frames = tree->measurements->frames.count;
    struct distribution in_frame = follower_view(&timer->gpu_in_frame, &timer->gpu);
    bool is_ranked = distribution_has_percentiles(&in_frame);
    return (struct timer_record){tree->nodes[node].parent, timer->frames, frames,
                                 is_ranked ? distribution_percentile_ns(&in_frame, 50) : BLANK,
                                 divide_rounded(timer->frames_gpu_ns, frames)};
}

static void list_frames(struct evidence *evidence, const struct recent_tree *tree)
{
    const struct stalls *stalls = &tree->measurements->stalls;
    uint64_t forgotten = stalls->host_count - stalls->host.count;
    uint64_t calls_from_ns = forgotten ? stalls_host_span(stalls, forgotten)->time.end_ns : 0;
    for (size_t i = 0; i < tree->frame_count; i++) {
        const struct frame *frame = tree->frames[i];
        if (frame->start_ns == TIME_UNKNOWN || frame->end_ns == TIME_UNKNOWN)
            continue;
        struct detailed_frame detailed = {
            .paced = paced_frame_of(frame),
            .is_whole = !frame->shed_notes && frame->start_ns >= calls_from_ns,
            .gpu_start_ns = frame->batches.start_ns,
            .gpu_end_ns = frame->batches.end_ns,
            .thread = frame->last_thread,
            .pipeline_id = BLANK,
        };
        evidence->failed |= !ARRAY_PUSH(evidence->frames, detailed);
    }
}

static bool is_read(const struct evidence *evidence, const struct frame *frame)
{
    return evidence_is_read(evidence_frame(evidence, frame->number), NULL);
}

static void add_timers(struct evidence *evidence, const struct recent_tree *tree)
{
    size_t count = 1;
    for (size_t i = 0; i < tree->frame_count; i++)
        count += is_read(evidence, tree->frames[i]) ? tree->frames[i]->packed_count : 0;
    ARRAY_FIT(evidence->gpu.sums, count); /* as doubling could waste megabytes */
    for (size_t i = 0; i < tree->frame_count; i++) {
        const struct frame *frame = tree->frames[i];
        if (!is_read(evidence, frame))
            continue;
        for (struct entry_reader entry = frame_read_entries(frame); entry_read(&entry);)
            if (!entry.gpu_partial)
                evidence->failed |= !frame_times_try_add(
                    &evidence->gpu, frame->number, tree->node_of[entry.timer_id], entry.gpu_ns);
    }
}

static void add_call(struct evidence *evidence, const struct host_span *span)
{
    struct host_row call = {
        .thread = span->thread,
        .start_ns = span->time.start_ns,
        .duration_ns = span->time.end_ns - span->time.start_ns,
        .pipeline_id = number_if(span->pipeline_id, span->pipeline_id),
    };
    if (!evidence_wants_call(evidence, NULL, &call))
        return;
    size_t column = 0;
    while (column < evidence->columns.count &&
           (evidence->columns.items[column].thread != span->thread ||
            strcmp(evidence->columns.items[column].call, span->function) != 0))
        column++;
    if (column < evidence->columns.count ||
        ARRAY_PUSH(evidence->columns,
                   host_column_of(span->thread, host_kind_name(span->kind), span->function)))
        evidence_add_call(evidence, NULL, &call, column);
    else
        evidence->failed = true;
}

/* The calls are in the order in which they ended. */
static void add_calls(struct evidence *evidence, const struct stalls *stalls)
{
    uint64_t first = stalls->host_count, from_ns = evidence->frames.items[0].paced.start_ns;
    while (first > stalls->host_count - stalls->host.count &&
           stalls_host_span(stalls, first - 1)->time.end_ns >= from_ns)
        first--;
    for (; first < stalls->host_count; first++)
        add_call(evidence, stalls_host_span(stalls, first));
}

/* With as many of the timers above it as fit. */
static void name_timer(const struct recent_tree *tree, uint32_t node, char title[TITLE_BYTES])
{
    char name[NAME_BYTES], longer[NAME_BYTES + TITLE_BYTES + 4];
    recent_tree_title(tree, node, name);
    snprintf(title, TITLE_BYTES, "%.*s", TITLE_BYTES - 1, name);
    while ((node = tree->nodes[node].parent) && tree->nodes[node].parent) {
        recent_tree_title(tree, node, name);
        if (snprintf(longer, sizeof longer, "%s > %s", name, title) >= TITLE_BYTES)
            return;
        stpcpy(title, longer);
    }
}

static void name_culprit(const struct inquiry *inquiry, char title[TITLE_BYTES])
{
    const struct recent_tree *tree = inquiry->context;
    const struct culprit *culprit = &inquiry->culprits[0];
    if (culprit->kind == CULPRIT_PROGRAM) {
        stpcpy(title, PROGRAM_CULPRIT);
        return;
    }
    if (culprit->kind == CULPRIT_GPU) {
        name_timer(tree, (uint32_t)culprit->column, title);
        return;
    }
    const struct host_column *column = &inquiry->evidence->columns.items[culprit->column];
    struct known_pipeline pipeline;
    if (column->is_compile && known(inquiry->frame->pipeline_id) &&
        pipeline_table_get(tree->measurements->pipelines, (uint32_t)inquiry->frame->pipeline_id,
                           &pipeline))
        snprintf(title, TITLE_BYTES, "%.48s (%.96s)", column->call, pipeline.title);
    else
        snprintf(title, TITLE_BYTES, "%s", column->call);
}

static void inquire(struct inquiry *inquiry, const struct recent_tree *tree)
{
    list_frames(inquiry->evidence, tree);
    blame_choose_frames(inquiry);
    if (!inquiry->frame)
        return;
    add_timers(inquiry->evidence, tree);
    add_calls(inquiry->evidence, &tree->measurements->stalls);
    evidence_finish(inquiry->evidence);
    blame_find_culprits(inquiry);
}

static bool is_recent(const struct frames *frames, uint64_t number)
{
    const struct frame *list[RECENT_FRAMES];
    return frames_list_recent(frames, list) > 0 && list[0]->number <= number;
}

static struct live_hitch explain(const struct measurements *measurements,
                                 const struct paced_frame *frame)
{
    struct live_hitch hitch = {frame->frame, frame->start_ns + frame->duration_ns,
                               paced_frame_ns(frame), frame->typical_ns, .cause_ns = BLANK};
    struct recent_tree tree = {0};
    struct evidence evidence = {0};
    struct inquiry inquiry = {&evidence, record_of, &tree, .hitch = *frame};
    if (is_recent(&measurements->frames, frame->frame) && recent_tree_build(&tree, measurements))
        inquire(&inquiry, &tree);

    /* There is no room to add a caveat to a cause, so a cause needs all of the frame's detail. */
    bool is_whole = inquiry.frame && inquiry.frame->is_whole && !evidence.failed;
    if (is_whole && inquiry.culprit_count > 0) {
        char title[TITLE_BYTES];
        name_culprit(&inquiry, title);
        culprit_words(&inquiry.culprits[0], title, hitch.cause, sizeof hitch.cause);
        hitch.cause_ns = inquiry.culprits[0].extra_ns;
    } else {
        snprintf(hitch.cause, sizeof hitch.cause, "%s",
                 blame_caveat(is_whole, inquiry.has_untimed_work, 0));
    }
    evidence_free(&evidence);
    recent_tree_free(&tree);
    return hitch;
}

static void settle(struct last_hitch *last, const struct measurements *measurements)
{
    if (last->unexplained.frame)
        last->settled = explain(measurements, &last->unexplained);
    last->unexplained.frame = 0;
}

void last_hitch_follow(struct last_hitch *last, const struct measurements *measurements,
                       const struct paced_frame *found)
{
    if (found)
        last->unexplained = *found;
    if (measurements->frames.next_number - last->unexplained.frame >= RECENT_FRAMES - FRAMES_BEFORE)
        settle(last, measurements);
}

struct live_hitch last_hitch_get(struct last_hitch *last, const struct measurements *measurements,
                                 const struct hitch_finder *finder, bool is_thorough)
{
    struct hitch_finder ending = *finder;
    struct paced_frame latest = {0};
    for (struct paced_frame found; hitch_finder_drain(&ending, &found);)
        latest = found;
    if (latest.frame) {
        if (is_thorough || latest.frame != last->early.frame)
            last->early = explain(measurements, &latest);
        return last->early;
    }
    settle(last, measurements);
    return last->settled.frame ? last->settled : NO_LIVE_HITCH;
}
