#include "cli/model/view/lacks.h"

#include "cli/model/view/source.h"
#include "cli/support/memory.h"

#include <stdlib.h>

/* With these, the layer may not have seen which timers the work belonged to. */
#define HIDING_NOTES (note_bit(NOTE_RECORDED_EARLY) | note_bit(NOTE_OUT_OF_RESOURCES))

void lacks_add(struct lacks *lacks, const struct lacks *more)
{
    for (size_t i = 0; i < INGREDIENT_COUNT; i++)
        lacks->why[i] = lacks->why[i] ? lacks->why[i] : more->why[i];
}

bool notes_are_by_design(note_set notes)
{
    note_set by_design = note_bit(NOTE_SIMULTANEOUS_USE) | note_bit(NOTE_TILER) |
                         note_bit(NOTE_NO_LEGAL_TIMESTAMP) | note_bit(NOTE_NO_TIMESTAMPS) |
                         note_bit(NOTE_PROTECTED) | note_bit(NOTE_DEVICE_GROUP) |
                         note_bit(NOTE_PERFORMANCE_QUERY);
    notes &= notes_costing(COSTS_TIME);
    return notes && !(notes & ~by_design);
}

static const char *explain(note_set notes)
{
    return notes ? note_explanation(__builtin_ctz(notes)) : NULL;
}

/* Why any timer may miss calls. A range is read from the trace, which stops before any timer is
 * shed, and has the rows that a stale timers.csv does not count. */
static const char *lacks_of_all(const struct view *view, bool is_queue)
{
    const struct capture *capture = view->capture;
    const struct scope *scope = &view->scope;
    if (scope->is_cut)
        return "the trace stops before the range does";
    bool has_every_timer = capture->timers.count >= capture_number(capture, FACT_TIMERS);
    if (capture->coverage.timers_are_stale && !(scope_is_range(scope) && has_every_timer))
        return "timers.csv is stale";
    if (capture->coverage.timers_are_cut)
        return "timers.csv has lost rows";
    if (or_zero(capture_keyed_number(capture, "imported_rows_lost")) > 0)
        return "some rows of the file could not be read";
    if (or_zero(capture_number(capture, FACT_BATCHES_UNSEEN)) > 0 && !scope->is_all_counted)
        return "the layer ran out of memory, and kept no record of some batches";
    if (capture->coverage.shed_submits > 0 && !is_queue && !scope_is_range(scope))
        return "the layer fell behind, and shed the timers of some submits";
    return NULL;
}

const char *lacks_of_absent(const struct view *view, bool is_queue)
{
    const char *why = lacks_of_all(view, is_queue);
    return why || is_queue ? why : explain(view->hiding_notes);
}

const char *lacks_of_sums(const struct view *view)
{
    if (view->scope.ends_early)
        return "the run was killed, or is still running, before the range's end";
    bool is_open_ended = view->scope.frame_count == 0 && !scope_is_range(&view->scope);
    return is_open_ended && !view->capture->coverage.is_complete
               ? "the program is still running or was killed, and it has no frames"
               : NULL;
}

/* Notes are inherited, so one is a timer's own for certain only if no child has it. The caller
 * frees the array. */
static note_set *find_own_hiding_notes(const struct view *view)
{
    const struct timer *timers = view->capture->timers.items;
    note_set *own = must_calloc(view->capture->timers.count, sizeof *own);
    for (size_t i = 0; i < view->capture->timers.count && !view->scope.is_all_counted; i++) {
        own[i] = timers[i].notes & HIDING_NOTES;
        /* A timer that merely got no timestamps was seen, with all that is in it. */
        if (timers[i].gpu.count != timers[i].count)
            own[i] &= ~note_bit(NOTE_OUT_OF_RESOURCES);
        if (timers[i].parent != NO_PARENT)
            own[timers[i].parent] &= ~timers[i].notes;
    }
    return own;
}

static struct lacks lacks_of_source(const struct view *view, const struct view_source *source,
                                    const char *why_calls)
{
    const struct timer *timer = source->timer;
    bool is_range = scope_is_range(&view->scope);
    note_set notes = timer->notes & ~(is_range ? note_bit(NOTE_TIMERS_SHED) : 0);
    note_set time_notes = notes & notes_costing(COSTS_TIME);
    /* A label that is still open at the end has no whole call either, but it has no note. */
    bool has_untimed = is_range ? source->blanks.has_untimed
                                : timer->gpu.count < timer->count || !known(timer->gpu.total_ns);
    bool has_uncounted = source->has_untimed_below || source->blanks.has_uncounted;
    /* A stale summary lacks the notes of later calls too. */
    if (view->capture->coverage.timers_are_stale && !why_calls && !time_notes &&
        (has_untimed || source->has_untimed_below))
        why_calls = "some calls were not timed";
    struct lacks lacks = {{
        [FROM_TIME] = explain(has_untimed ? time_notes : 0),
        [FROM_SELF_TIME] = explain(has_untimed || source->has_untimed_below ? time_notes : 0),
        [FROM_STATISTICS] =
            explain(has_uncounted ? time_notes | (notes & notes_costing(COSTS_STATISTICS)) : 0),
        [FROM_COMMANDS] =
            explain(notes & (note_bit(NOTE_RECORDED_EARLY) | note_bit(NOTE_NEWER_VULKAN))),
    }};
    for (size_t i = 0; why_calls && i < INGREDIENT_COUNT; i++)
        lacks.why[i] = why_calls;
    return lacks;
}

void sources_find_lacks(struct view *view)
{
    const struct capture *capture = view->capture;
    const char *why_queues = lacks_of_all(view, true), *why_others = lacks_of_all(view, false);
    for (size_t i = capture->timers.count; i-- > 0;) {
        struct view_source *source = &view->sources[i];
        source->has_untimed_below |= !scope_is_range(&view->scope);
        if (source->timer->parent != NO_PARENT)
            view->sources[source->timer->parent].has_untimed_below |=
                source->blanks.has_untimed || source->has_untimed_below;
    }

    note_set *hiding = find_own_hiding_notes(view);
    for (size_t i = 0; i < capture->timers.count; i++) {
        struct view_source *source = &view->sources[i];
        size_t parent = source->timer->parent;
        note_set hidden = parent == NO_PARENT ? 0 : hiding[parent];
        hiding[i] |= hidden;
        view->hiding_notes |= hiding[i];
        const char *why = parent == NO_PARENT ? why_queues : why_others;
        source->lacks = lacks_of_source(view, source, why ? why : explain(hidden));
    }
    free(hiding);
}
