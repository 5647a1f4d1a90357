#include "cli/model/view/gathering.h"

#include "cli/model/view/timing.h"
#include "cli/support/memory.h"

#include <string.h>

#define MOST_UNTIMED_SHARE 0.01

struct gathering gathering_new(const struct view *view, view_rows *rows)
{
    size_t count = view->capture->timers.count;
    struct gathering gathering = {
        .view = view,
        .rows = rows,
        .row_of = must_calloc(count, sizeof(size_t)),
        .is_nested = must_calloc(count, sizeof(bool)),
        .tally_of = must_calloc(count, sizeof(struct tally *)),
    };
    for (size_t i = 0; i < count; i++)
        gathering.row_of[i] = NO_ROW;
    return gathering;
}

void gathering_drop_tallies(struct gathering *gathering)
{
    for (size_t i = 0; gathering->tallies && i < gathering->rows->count; i++) {
        tally_free(gathering->tallies[i]);
        gathering->tallies[i] = NULL;
    }
}

void gathering_free(struct gathering *gathering)
{
    gathering_drop_tallies(gathering);
    free(gathering->tallies);
    free(gathering->tally_of);
    free(gathering->is_nested);
    free(gathering->row_of);
}

bool gathering_plan(struct gathering *gathering)
{
    const struct timer *timers = gathering->view->capture->timers.items;
    size_t count = gathering->view->capture->timers.count;
    size_t *outermost = must_calloc(gathering->rows->count, sizeof *outermost);
    for (size_t i = 0; i < count; i++) {
        size_t row = gathering->row_of[i];
        if (row == NO_ROW)
            continue;
        size_t above = outermost[row] > 0 ? timers[i].parent : NO_PARENT;
        while (above != NO_PARENT && gathering->row_of[above] != row)
            above = timers[above].parent;
        gathering->is_nested[i] = above != NO_PARENT;
        outermost[row] += above == NO_PARENT;
    }

    bool needs_trace = false;
    gathering->tallies = must_calloc(gathering->rows->count, sizeof(struct tally *));
    for (size_t i = 0; i < count; i++) {
        size_t row = gathering->row_of[i];
        if (row == NO_ROW || gathering->is_nested[i] || outermost[row] == 1)
            continue;
        needs_trace = true;
        if (!gathering->tallies[row])
            gathering->tallies[row] = tally_new();
        gathering->tally_of[i] = gathering->tallies[row];
    }
    free(outermost);
    return needs_trace;
}

static void take_first(struct timer *row, const struct timer *member)
{
    struct timer place = *row;
    *row = *member;
    row->name = place.name;
    row->path = place.path;
    row->parent = place.parent;
    row->depth = place.depth;
    row->counters = (counter_list){0};
    counters_add(&row->counters, &member->counters);
}

static void add_member(struct timer *row, const struct timer *member)
{
    if (strcmp(row->kind, member->kind) != 0)
        row->kind = "mixed";
    if (strcmp(row->queue, member->queue) != 0)
        row->queue = "";
    if (row->pipeline_id != member->pipeline_id)
        row->pipeline_id = BLANK;
    if (row->area_pixels != member->area_pixels)
        row->area_pixels =
            known_round((known_real(row->area_pixels) * known_real(row->count) +
                         known_real(member->area_pixels) * known_real(member->count)) /
                        known_real(known_sum(row->count, member->count)));

    /* Whether they ran in the same frames only the trace can tell. */
    row->once = row->once && member->once && or_zero(known_sum(row->frames, member->frames)) < 2;
    row->frames = known_sum(row->frames, member->frames);
    row->gpu_frame_p50_ns = row->gpu_frame_p95_ns = row->gpu_frame_p99_ns = BLANK;
    row->gpu_frame_max_ns = row->gpu_first_ns = BLANK;

    row->count = known_sum(row->count, member->count);
    timing_merge(&row->gpu, &member->gpu);
    timing_merge(&row->cpu, &member->cpu);
    row->gpu_overlap_ns = whole_sum(row->gpu_overlap_ns, member->gpu_overlap_ns);
    counters_add(&row->counters, &member->counters);
    row->draws = known_sum(row->draws, member->draws);
    row->dispatches = known_sum(row->dispatches, member->dispatches);
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        row->statistics[i] = known_sum(row->statistics[i], member->statistics[i]);
}

/* In a range, a timer may not have run. */
static bool takes_part(const struct gathering *gathering, size_t index)
{
    const struct view *view = gathering->view;
    return gathering->row_of[index] != NO_ROW &&
           (view->sources[index].timer->count > 0 || !scope_is_range(&view->scope));
}

/* Work that took longer than this cannot have been in one frame. */
static uint64_t most_in_one_frame_ns(const struct view *view)
{
    uint64_t most_ns = 0;
    for (size_t i = 0; i < view->capture->timers.count; i++)
        if (view->sources[i].timer->parent == NO_PARENT)
            most_ns = known_sum(most_ns, view->sources[i].timer->gpu_frame_max_ns);
    return most_ns;
}

void gathering_sum(struct gathering *gathering)
{
    const struct view *view = gathering->view;
    bool *is_merged = must_calloc(gathering->rows->count, sizeof *is_merged);
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        if (!takes_part(gathering, i))
            continue;
        const struct timer *member = view->sources[i].timer;
        struct view_row *row = &gathering->rows->items[gathering->row_of[i]];
        lacks_add(&row->lacks, &view->sources[i].lacks);
        row->may_be_one_off = member->once && (row->members == 0 || row->may_be_one_off);
        if (row->members++ == 0) {
            take_first(&row->timer, member);
            continue;
        }
        if (!gathering->is_nested[i]) {
            add_member(&row->timer, member);
            is_merged[gathering->row_of[i]] = true;
        }
        row->timer.gpu_self_ns = known_sum(row->timer.gpu_self_ns, member->gpu_self_ns);
        row->timer.notes |= member->notes;
    }

    uint64_t frames = view->scope.frame_count, one_frame_ns = most_in_one_frame_ns(view);
    for (size_t i = 0; i < gathering->rows->count; i++) {
        struct view_row *row = &gathering->rows->items[i];
        if (is_merged[i] && gathering->tallies[i]) {
            tally_copy_spread(gathering->tallies[i], &row->timer);
            row->timer.once |=
                row->timer.frames < known_min(scope_timers_frames(&view->scope), 2) &&
                !scope_is_range(&view->scope);
        } else if (is_merged[i] && or_zero(row->timer.frames) > 0) {
            row->timer.frames = BLANK;
        }
        row->per_frame = frames > 0 && !row->timer.once;
        row->may_be_one_off &= row->per_frame && is_merged[i] && !gathering->tallies[i] &&
                               or_zero(row->timer.gpu.total_ns) <= one_frame_ns;
        row->pipeline = capture_pipeline(view->capture, row->timer.pipeline_id);
    }
    free(is_merged);
}

/* The time of some calls must not be divided among all frames. A few untimed calls are taken to be
 * like the rest. */
static void allow_for_untimed_calls(struct view_row *row)
{
    double calls_per_timed = known_ratio(row->timer.count, row->timer.gpu.count);
    if (!row->lacks.why[FROM_TIME] || row->timer.gpu.count >= row->timer.count ||
        !(row->timer.notes & notes_costing(COSTS_TIME) & ~note_bit(NOTE_TIMERS_SHED)))
        return;
    double factor = calls_per_timed <= 1 + MOST_UNTIMED_SHARE ? calls_per_timed : NAN;
    row->cost_ns = known_round(known_real(row->cost_ns) * factor);
    row->self_cost_ns = known_round(known_real(row->self_cost_ns) * factor);
}

void gathering_sum_costs(struct gathering *gathering)
{
    const struct view *view = gathering->view;
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        if (!takes_part(gathering, i))
            continue;
        const struct view_source *source = &view->sources[i];
        struct view_row *row = &gathering->rows->items[gathering->row_of[i]];
        row->self_cost_ns = known_sum(row->self_cost_ns, source->self_cost_ns);
        row->self_warm_up_ns = known_sum(row->self_warm_up_ns, source->self_warm_up_ns);
        if (!gathering->is_nested[i]) {
            row->cost_ns = known_sum(row->cost_ns, source->cost_ns);
            row->warm_up_ns = known_sum(row->warm_up_ns, source->warm_up_ns);
            row->unchecked_warm_up_ns += source->unchecked_warm_up_ns;
        }
    }

    for (size_t i = 0; i < gathering->rows->count; i++) {
        struct view_row *row = &gathering->rows->items[i];
        const struct timer *timer = &row->timer;
        if (row->per_frame) {
            allow_for_untimed_calls(row);
            continue;
        }
        /* Where only some calls were timed, the total is not that of all calls. */
        bool is_partial = known(timer->gpu.count) && timer->gpu.count != timer->count;
        row->cost_ns =
            is_partial
                ? known_less(timer->gpu.mean_ns, known_quotient(row->warm_up_ns, timer->gpu.count))
                : known_quotient(known_less(timer->gpu.total_ns, row->warm_up_ns), timer->count);
        row->self_cost_ns =
            is_partial ? BLANK
                       : known_quotient(known_less(timer->gpu_self_ns, row->self_warm_up_ns),
                                        timer->count);
    }
}
