#include "core/measure/live.h"

#include "core/base/order.h"
#include "core/measure/measurements.h"

/* For each timer of the tree, by its id. */
struct standing {
    uint64_t weight; /* its GPU time plus 1, or 0 if it did not run */
    uint32_t place;  /* in the result, from 1; 0 if it is left out */
};

struct making {
    struct measurements *measurements;
    const struct frame *frames[RECENT_FRAMES];
    size_t frame_count;
    struct standing *standings;
};

static int compare_weights(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* Returns how many timers ran. */
static size_t weigh_timers(struct making *making)
{
    size_t count = 0;
    for (size_t i = 0; i < making->frame_count; i++) {
        const struct frame *frame = making->frames[i];
        for (size_t j = 0; j < frame->entries.count; j++) {
            const struct frame_entry *entry = &frame->entries.items[j];
            if (!frame_entry_is_whole(frame, entry))
                continue;
            uint64_t *weight = &making->standings[entry->timer->id].weight;
            count += *weight == 0;
            *weight += entry->gpu_ns + (*weight == 0);
        }
    }
    return count;
}

/* The least weight that gets a place, or 0 if there is no memory to find it. */
static uint64_t least_weight(const struct making *making, size_t ran)
{
    if (ran <= LIVE_MAX_TIMERS)
        return 1;
    uint64_t *weights = malloc(ran * sizeof *weights), least = 0;
    if (weights) {
        for (size_t id = 0, count = 0; count < ran; id++)
            if (making->standings[id].weight)
                weights[count++] = making->standings[id].weight;
        qsort(weights, ran, sizeof *weights, compare_weights);
        least = weights[LIVE_MAX_TIMERS - 1];
    }
    free(weights);
    return least;
}

static void place_timers(struct making *making, struct live *live, uint64_t least, size_t room)
{
    static const struct live_figures blank = {BLANK, BLANK, BLANK, BLANK, BLANK};
    for (const struct measured_timer *timer = &making->measurements->tree.root;
         live->timer_count < room && (timer = timer_next(timer));) {
        uint32_t above = making->standings[timer->key.parent_id].place;
        if (making->standings[timer->id].weight < least || (timer->key.parent_id && !above))
            continue;
        struct live_timer *row = &live->timers[live->timer_count++];
        making->standings[timer->id].place = (uint32_t)live->timer_count;
        row->id = timer->id;
        row->parent = above ? above - 1 : LIVE_NO_PARENT;
        row->depth = above ? live->timers[above - 1].depth + 1 : 0;
        row->kind = timer->key.kind;
        row->gpu = row->cpu = blank;
        measurements_title(making->measurements, timer, row->title, sizeof row->title);
    }
}

struct tally {
    uint64_t frames, total_ns;
};

static void add_time(struct live_figures *figures, struct tally *tally, uint64_t ns)
{
    figures->last_ns = ns;
    figures->min_ns = lesser(figures->min_ns, ns);
    figures->max_ns = tally->frames++ ? greater(figures->max_ns, ns) : ns;
    tally->total_ns += ns;
}

static void finish(struct live_figures *figures, struct tally tally, uint64_t frames)
{
    figures->mean_ns = number_if(tally.frames, divide_rounded(tally.total_ns, tally.frames));
    figures->per_frame_ns = number_if(tally.frames, divide_rounded(tally.total_ns, frames));
}

static void add_figures(const struct making *making, struct live *live)
{
    struct tally gpu[LIVE_MAX_TIMERS] = {0}, cpu[LIVE_MAX_TIMERS] = {0};
    for (size_t i = 0; i < making->frame_count; i++) {
        const struct frame *frame = making->frames[i];
        for (size_t at = 0; frame->shed_notes && at < live->timer_count; at++)
            live->timers[at].gpu_history_ns[i] = live->timers[at].depth > 0 ? -1 : 0;
        for (size_t j = 0; j < frame->entries.count; j++) {
            const struct frame_entry *entry = &frame->entries.items[j];
            uint32_t place = making->standings[entry->timer->id].place;
            if (!place || !frame_entry_is_whole(frame, entry))
                continue;
            struct live_timer *row = &live->timers[place - 1];
            row->gpu_history_ns[i] = entry->gpu_partial ? -1 : (float)entry->gpu_ns;
            if (!entry->gpu_partial)
                add_time(&row->gpu, &gpu[place - 1], entry->gpu_ns);
            if (entry->cpu_ns)
                add_time(&row->cpu, &cpu[place - 1], entry->cpu_ns);
        }
    }
    for (size_t at = 0; at < live->timer_count; at++) {
        uint64_t timed_frames = 0;
        for (size_t i = 0; i < making->frame_count; i++)
            timed_frames += live->timers[at].gpu_history_ns[i] >= 0;
        finish(&live->timers[at].gpu, gpu[at], timed_frames);
        finish(&live->timers[at].cpu, cpu[at], making->frame_count);
    }
}

static bool fill_head(const struct making *making, struct live_head *head)
{
    struct frame_row *rows = malloc(RECENT_FRAMES * sizeof *rows);
    if (!rows)
        return false;
    for (size_t i = 0; i < making->frame_count; i++)
        rows[i] = frame_as_row(making->frames[i], false);
    live_head_fill(head, rows, making->frame_count);
    head->hitch.frame = BLANK;
    free(rows);
    return true;
}

struct live *live_make(struct measurements *measurements)
{
    struct making making = {
        .measurements = measurements,
        .standings = calloc((size_t)measurements->tree.count + 1, sizeof *making.standings),
    };
    if (!making.standings)
        return NULL;
    making.frame_count = frames_list_recent(&measurements->frames, making.frames);
    size_t ran = weigh_timers(&making), room = LESSER(ran, LIVE_MAX_TIMERS);
    uint64_t least = least_weight(&making, ran);
    struct live *live = least ? calloc(1, sizeof *live + room * sizeof *live->timers) : NULL;
    if (live && fill_head(&making, &live->head)) {
        place_timers(&making, live, least, room);
        live->timers_left_out = ran - live->timer_count;
        add_figures(&making, live);
    } else {
        free(live);
        live = NULL;
    }
    free(making.standings);
    return live;
}
