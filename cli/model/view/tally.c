/* A row of the trace is one piece of a timer's call: a call that spans several batches has a row in
 * each, and all but the first are marked `continued`. A tally adds the pieces up in two ways. It
 * joins them into whole calls, for the figures per call, and it sums them by frame, for the figures
 * per frame.
 *
 * Both rely on the order in which the layer wrote the rows, so that memory stays fixed. If someone
 * has sorted the file, the pieces that were joined wrongly are read again, held and put in order.
 */
#include "cli/model/view/tally.h"

#include "cli/model/capture/scan.h"
#include "cli/model/view/timing.h"
#include "cli/support/memory.h"
#include "core/base/log.h"

/* Queues finish at their own pace, so rows of a few neighbouring frames may come mixed. */
#define OPEN_FRAMES 16

struct open_frame {
    uint64_t frame, ns; /* `frame` is BLANK in a free slot */
};

struct whole_calls {
    uint64_t count;
    uint64_t first_ns, last_ns;
    uint64_t first_start_ns, last_start_ns; /* calls of several timers do not close in order */
    struct distribution times;
};

static const struct whole_calls no_calls = {
    .first_ns = BLANK, .last_ns = BLANK, .first_start_ns = BLANK};

struct tally {
    uint64_t total_ns, frames;
    uint64_t statistics[STATISTIC_COUNT];
    struct trace_blanks blanks;
    struct whole_calls calls;
    struct distribution frame_times;
    bool frames_are_scattered; /* further than that, as in a file that someone has sorted */
    struct open_frame open_frames[OPEN_FRAMES];
};

/* What it takes to join a row to its call. */
struct piece {
    uint64_t submit, frame, start_ns, ns;
    uint32_t timer;
    bool is_continued, is_in_scope;
};

/* A timer's latest call, which later batches may continue. */
struct open_call {
    bool is_open;
    uint64_t start_ns, ns;
    struct piece latest;
    bool has_continued, is_shuffled; /* with both, the file's order joins the wrong pieces */
};

struct pass {
    const struct capture *capture;
    const struct scope *scope;
    struct tally **const *maps;
    size_t map_count;
    struct open_call *calls;
    struct range frames; /* those that have ended */
    ARRAY(struct piece) held;
};

struct tally *tally_new(void)
{
    struct tally *tally = must_calloc(1, sizeof *tally);
    tally->total_ns = BLANK;
    tally->calls = no_calls;
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        tally->statistics[i] = BLANK;
    for (size_t i = 0; i < OPEN_FRAMES; i++)
        tally->open_frames[i] = (struct open_frame){BLANK, BLANK};
    return tally;
}

void tally_free(struct tally *tally)
{
    if (!tally)
        return;
    distribution_free(&tally->calls.times);
    distribution_free(&tally->frame_times);
    free(tally);
}

static void close_frame(struct tally *tally, struct open_frame *slot)
{
    tally->frames += known(slot->frame);
    timing_add_call(&tally->frame_times, slot->ns);
    *slot = (struct open_frame){BLANK, BLANK};
}

static void add_to_sums(struct tally *tally, const struct trace_row *row, bool in_frame)
{
    tally->total_ns = known_sum(tally->total_ns, row->duration_ns);
    bool is_counted = false;
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        tally->statistics[i] = known_sum(tally->statistics[i], row->statistics[i]);
        is_counted |= known(row->statistics[i]);
    }
    tally->blanks.has_untimed |= !known(row->duration_ns);
    tally->blanks.has_uncounted |= !is_counted;
    if (!in_frame)
        return;
    struct open_frame *slot = &tally->open_frames[row->frame % OPEN_FRAMES];
    tally->frames_are_scattered |= or_zero(slot->frame) > row->frame;
    if (slot->frame != row->frame)
        close_frame(tally, slot);
    *slot = (struct open_frame){row->frame, known_sum(slot->ns, row->duration_ns)};
}

static void add_call(struct whole_calls *calls, const struct open_call *call)
{
    calls->count++;
    timing_add_call(&calls->times, call->ns);
    if (known(call->ns) && call->start_ns < calls->first_start_ns) {
        calls->first_start_ns = call->start_ns;
        calls->first_ns = call->ns;
    }
    if (known(call->ns) && call->start_ns >= calls->last_start_ns) {
        calls->last_start_ns = call->start_ns;
        calls->last_ns = call->ns;
    }
}

static void close_call(struct pass *pass, size_t timer)
{
    struct open_call *call = &pass->calls[timer];
    for (size_t i = 0; call->is_open && i < pass->map_count; i++)
        if (pass->maps[i][timer])
            add_call(&pass->maps[i][timer]->calls, call);
    call->is_open = false;
}

static void join(struct pass *pass, const struct piece *piece)
{
    struct open_call *call = &pass->calls[piece->timer];
    if (!piece->is_in_scope) {
        if (piece->is_continued)
            call->ns = BLANK;
        close_call(pass, piece->timer);
        return;
    }
    if (!piece->is_continued || !call->is_open) {
        close_call(pass, piece->timer);
        call->is_open = true;
        call->start_ns = or_zero(piece->start_ns);
        /* A call that began before the range has time in it, but was not timed in full. */
        call->ns = piece->is_continued ? BLANK : 0;
    }
    call->ns = whole_sum(call->ns, piece->ns);
}

/* With no range, the totals are those of timers.csv, and the trace may go on past them. */
static bool is_in_scope(const struct scope *scope, const struct trace_row *row)
{
    return scope_is_range(scope) ? scope_holds(scope, row->frame, row->submit)
                                 : or_zero(row->submit) < scope->trace->timers_end_submit;
}

static struct piece piece_of(const struct scope *scope, const struct trace_row *row, size_t timer)
{
    return (struct piece){row->submit,
                          row->frame,
                          row->start_ns,
                          row->duration_ns,
                          (uint32_t)timer,
                          .is_continued = row->continued == 1,
                          .is_in_scope = is_in_scope(scope, row)};
}

/* A piece with no time is taken for its batch's first if it continues a call, or else its last. */
static uint64_t place_in_batch(const struct piece *piece)
{
    return piece->is_continued ? or_zero(piece->start_ns) : piece->start_ns;
}

/* The order in which the layer writes a timer's rows. */
static int compare_pieces(const void *first, const void *second)
{
    const struct piece *a = first, *b = second;
    int order = compare_numbers(a->submit, b->submit);
    order = order ? order : compare_numbers(a->frame, b->frame);
    order = order ? order : compare_numbers(place_in_batch(a), place_in_batch(b));
    order = order ? order : b->is_continued - a->is_continued;
    return order ? order : compare_numbers(a->ns, b->ns);
}

static void watch_order(struct open_call *call, const struct piece *piece)
{
    const struct piece *latest = &call->latest;
    call->is_shuffled |=
        piece->submit < latest->submit ||
        (piece->submit == latest->submit &&
         (piece->frame < latest->frame || piece->start_ns < or_zero(latest->start_ns)));
    call->has_continued |= piece->is_continued;
    call->latest = *piece;
}

static bool is_misjoined(const struct open_call *call)
{
    return call->has_continued && call->is_shuffled;
}

static void take_frame(void *context, const struct frame_row *row)
{
    struct pass *pass = context;
    if (row->frame < pass->scope->trace->timers_end_frame)
        range_add(&pass->frames, row->frame);
}

static void take_piece(void *context, const struct trace_row *row, size_t timer)
{
    struct pass *pass = context;
    struct piece piece = piece_of(pass->scope, row, timer);
    watch_order(&pass->calls[timer], &piece);
    join(pass, &piece);
    bool in_frame = pass->frames.is_set && range_holds(pass->frames, row->frame);
    for (size_t i = 0; piece.is_in_scope && i < pass->map_count; i++)
        if (pass->maps[i][timer])
            add_to_sums(pass->maps[i][timer], row, in_frame);
}

static void forget_calls(struct pass *pass)
{
    for (size_t timer = 0; timer < pass->capture->timers.count; timer++) {
        pass->calls[timer].is_open = false;
        for (size_t i = 0; i < pass->map_count; i++) {
            struct tally *tally = pass->maps[i][timer];
            if (tally) {
                distribution_free(&tally->calls.times);
                tally->calls = no_calls;
            }
        }
    }
}

static void take_piece_again(void *context, const struct trace_row *row, size_t timer)
{
    struct pass *pass = context;
    struct piece piece = piece_of(pass->scope, row, timer);
    if (is_misjoined(&pass->calls[timer]))
        MUST_PUSH(pass->held, piece);
    else
        join(pass, &piece);
}

static bool join_again(struct pass *pass)
{
    forget_calls(pass);
    struct consumer consumer = {pass, .take_timer_call = take_piece_again};
    bool succeeded = scan_trace(pass->scope->trace, &consumer, 1, NULL);
    if (pass->held.count > 0)
        qsort(pass->held.items, pass->held.count, sizeof *pass->held.items, compare_pieces);
    for (size_t i = 0; i < pass->held.count; i++)
        join(pass, &pass->held.items[i]);
    ARRAY_FREE(pass->held);
    return succeeded;
}

bool tally_trace(const struct scope *scope, struct tally **const *maps, size_t map_count,
                 bool *lost_rows)
{
    const struct capture *capture = scope->trace->capture;
    struct pass pass = {capture, scope, maps, map_count, .frames = scope->frames};
    pass.calls = must_calloc(capture->timers.count, sizeof *pass.calls);
    struct consumer consumer = {&pass, .take_frame = scope_is_range(scope) ? NULL : take_frame,
                                .take_timer_call = take_piece};
    bool succeeded = scan_trace(scope->trace, &consumer, 1, lost_rows), any_is_misjoined = false;
    for (size_t i = 0; i < capture->timers.count; i++)
        any_is_misjoined |= is_misjoined(&pass.calls[i]);
    if (succeeded && any_is_misjoined && !(lost_rows && *lost_rows))
        succeeded = join_again(&pass);
    for (size_t i = 0; i < capture->timers.count; i++)
        close_call(&pass, i);
    free(pass.calls);
    return succeeded;
}

struct trace_blanks tally_blanks(const struct tally *tally)
{
    return tally->blanks;
}

void tally_copy_spread(struct tally *tally, struct timer *timer)
{
    for (size_t i = 0; i < OPEN_FRAMES; i++)
        close_frame(tally, &tally->open_frames[i]);
    struct timing calls = timing_of(&tally->calls.times);
    calls.total_ns = timer->gpu.total_ns;
    calls.per_frame_ns = timer->gpu.per_frame_ns;
    timer->gpu = calls;
    timer->gpu_first_ns = tally->calls.first_ns;
    timer->gpu.last_ns = tally->calls.last_ns;

    static bool has_warned;
    if (tally->frames_are_scattered && !has_warned)
        log_line("warning: trace.csv is not in the order of its frames, so percentiles per frame "
                 "are blank");
    has_warned |= tally->frames_are_scattered;
    struct timing frames =
        tally->frames_are_scattered ? timer_blank().gpu : timing_of(&tally->frame_times);
    timer->frames = tally->frames_are_scattered ? BLANK : tally->frames;
    timer->gpu_frame_p50_ns = frames.p50_ns;
    timer->gpu_frame_p95_ns = frames.p95_ns;
    timer->gpu_frame_p99_ns = frames.p99_ns;
    timer->gpu_frame_max_ns = frames.max_ns;
}

void tally_copy_all(struct tally *tally, const struct scope *scope, struct timer *timer)
{
    tally_copy_spread(tally, timer);
    timer->count = tally->calls.count;
    timer->gpu.total_ns = tally->total_ns;
    timer->gpu.per_frame_ns = known_quotient(tally->total_ns, scope->frame_count);
    timer->cpu = timer_blank().cpu;
    timer->draws = timer->dispatches = timer->gpu_overlap_ns = BLANK;
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        timer->statistics[i] = tally->statistics[i];
}
