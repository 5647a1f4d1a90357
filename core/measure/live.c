#include "core/measure/live.h"

#include "core/format/blank.h"
#include "core/measure/recent_tree.h"

#include <stdio.h>

struct making {
    struct recent_tree tree;
    uint32_t *places; /* by node: its index in the result plus 1, or 0 if it is left out */
    struct live *live;
};

/* Of one timer. */
struct tally {
    uint64_t frames, total_ns;
    bool ran; /* in the frame at hand, for as long as `ns` */
    uint64_t ns;
};

static int compare_falling(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* The greatest time that is too small for a place, and how many of exactly that time still fit. A
 * parent has at least its child's time and comes first, so it is never the one to be left out. */
static bool find_cut(const struct recent_tree *tree, uint64_t *cut_ns, size_t *ties)
{
    size_t count = tree->node_count - 1;
    *cut_ns = 0;
    *ties = count;
    if (count <= LIVE_MAX_TIMERS)
        return true;
    uint64_t *times_ns = malloc(count * sizeof *times_ns);
    if (!times_ns)
        return false;
    for (size_t i = 0; i < count; i++)
        times_ns[i] = tree->nodes[i + 1].gpu_ns;
    qsort(times_ns, count, sizeof *times_ns, compare_falling);
    *cut_ns = times_ns[LIVE_MAX_TIMERS];
    *ties = 0;
    for (size_t i = 0; i < LIVE_MAX_TIMERS; i++)
        *ties += times_ns[i] == *cut_ns;
    free(times_ns);
    return true;
}

static void place_timers(struct making *making, uint64_t cut_ns, size_t ties)
{
    static const struct live_figures blank = {BLANK, BLANK, BLANK, BLANK, BLANK};
    struct live *live = making->live;
    for (uint32_t at = 0; (at = recent_tree_next(&making->tree, at));) {
        const struct recent_node *node = &making->tree.nodes[at];
        uint32_t above = making->places[node->parent];
        if (node->gpu_ns < cut_ns || (node->gpu_ns == cut_ns && !ties) || (node->parent && !above))
            continue;
        ties -= node->gpu_ns == cut_ns;
        struct live_timer *row = &live->timers[live->timer_count++];
        making->places[at] = (uint32_t)live->timer_count;
        row->id = node->timer->id;
        row->parent = above ? above - 1 : LIVE_NO_PARENT;
        row->depth = above ? live->timers[above - 1].depth + 1 : 0;
        row->kind = node->timer->key.kind;
        row->gpu = row->cpu = blank;
        char title[NAME_BYTES];
        recent_tree_title(&making->tree, at, title);
        snprintf(row->title, sizeof row->title, "%.*s", LIVE_TEXT_BYTES - 1, title);
    }
    live->timers_left_out = making->tree.node_count - 1 - live->timer_count;
}

static void add_time(struct tally *tally, uint64_t ns)
{
    tally->ns = whole_sum(tally->ran ? tally->ns : 0, ns);
    tally->ran = true;
}

static void end_frame(struct live_figures *figures, struct tally *tally)
{
    if (tally->ran && known(tally->ns)) {
        figures->last_ns = tally->ns;
        figures->min_ns = known_min(figures->min_ns, tally->ns);
        figures->max_ns = known_max(figures->max_ns, tally->ns);
        tally->frames++;
        tally->total_ns += tally->ns;
    }
    tally->ran = false;
}

static void finish(struct live_figures *figures, const struct tally *tally, uint64_t frames)
{
    figures->mean_ns = number_if(tally->frames, divide_rounded(tally->total_ns, tally->frames));
    figures->per_frame_ns = number_if(tally->frames, divide_rounded(tally->total_ns, frames));
}

static void add_figures(const struct making *making)
{
    struct live *live = making->live;
    struct tally gpu[LIVE_MAX_TIMERS] = {0}, cpu[LIVE_MAX_TIMERS] = {0};
    for (size_t i = 0; i < making->tree.frame_count; i++) {
        const struct frame *frame = making->tree.frames[i];
        for (struct entry_reader entry = frame_read_entries(frame); entry_read(&entry);) {
            uint32_t place = making->places[making->tree.node_of[entry.timer_id]];
            if (!place)
                continue;
            add_time(&gpu[place - 1], number_if(!entry.gpu_partial, entry.gpu_ns));
            add_time(&cpu[place - 1], number_if(entry.cpu_ns, entry.cpu_ns));
        }
        for (size_t at = 0; at < live->timer_count; at++) {
            struct live_timer *row = &live->timers[at];
            if (frame->shed_notes && row->depth > 0)
                add_time(&gpu[at], BLANK);
            if (gpu[at].ran)
                row->gpu_history_ns[i] = known(gpu[at].ns) ? (float)gpu[at].ns : -1;
            end_frame(&row->gpu, &gpu[at]);
            end_frame(&row->cpu, &cpu[at]);
        }
    }
    for (size_t at = 0; at < live->timer_count; at++) {
        uint64_t timed_frames = 0;
        for (size_t i = 0; i < making->tree.frame_count; i++)
            timed_frames += live->timers[at].gpu_history_ns[i] >= 0;
        finish(&live->timers[at].gpu, &gpu[at], timed_frames);
        finish(&live->timers[at].cpu, &cpu[at], making->tree.frame_count);
    }
}

size_t live_list_frames(const struct measurements *measurements,
                        struct recent_frame_row rows[RECENT_FRAMES])
{
    const struct frame *frames[RECENT_FRAMES];
    size_t count = frames_list_recent(&measurements->frames, frames);
    for (size_t i = 0; i < count; i++) {
        struct frame_row row = frame_as_row(frames[i], false);
        rows[i] = (struct recent_frame_row){row.frame,       row.start_ns,      row.duration_ns,
                                            row.gpu_busy_ns, row.gpu_active_ns, row.bound};
    }
    return count;
}

struct live *live_make(const struct measurements *measurements)
{
    struct making making = {0};
    uint64_t cut_ns = 0;
    size_t ties = 0;
    if (recent_tree_build(&making.tree, measurements) && find_cut(&making.tree, &cut_ns, &ties)) {
        size_t room = LESSER(making.tree.node_count - 1, LIVE_MAX_TIMERS);
        making.places = calloc(making.tree.node_count, sizeof *making.places);
        if (making.places)
            making.live = calloc(1, sizeof(struct live) + room * sizeof(struct live_timer));
    }
    if (making.places && making.live) {
        struct recent_frame_row frames[RECENT_FRAMES];
        live_head_fill(&making.live->head, frames, live_list_frames(measurements, frames));
        place_timers(&making, cut_ns, ties);
        add_figures(&making);
    }
    free(making.places);
    recent_tree_free(&making.tree);
    return making.live;
}
