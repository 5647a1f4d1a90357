#include "cli/commands/top/live_view.h"

#include "cli/model/capture/streams.h"
#include "cli/model/view/frame_times.h"
#include "cli/model/view/timing.h"
#include "cli/support/memory.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* The files are replaced one after the other, so the latest of them counts. */
static struct timespec last_written(const char *folder)
{
    static const char *const names[] = {"capture.csv", "timers.csv", "recent.csv"};
    struct timespec latest = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = must_format("%s/%s", folder, names[i]);
        struct stat status;
        if (stat(path, &status) == 0 &&
            (status.st_mtim.tv_sec > latest.tv_sec ||
             (status.st_mtim.tv_sec == latest.tv_sec && status.st_mtim.tv_nsec > latest.tv_nsec)))
            latest = status.st_mtim;
        free(path);
    }
    return latest;
}

bool live_view_is_stale(const struct live_view *live, const char *folder)
{
    if (!live || strcmp(live->capture->folder, folder) != 0)
        return true;
    struct timespec written = last_written(folder);
    return written.tv_sec != live->written.tv_sec || written.tv_nsec != live->written.tv_nsec;
}

struct recent_side {
    struct distribution times;
    uint64_t last_frame, last_ns;
};

struct recent_timer {
    uint64_t frames;
    struct recent_side gpu, cpu;
};

static void add_time(struct recent_side *side, uint64_t frame, uint64_t ns)
{
    timing_add_call(&side->times, ns);
    if (known(ns) && frame >= side->last_frame) {
        side->last_frame = frame;
        side->last_ns = ns;
    }
}

static struct timing finish(struct recent_side *side)
{
    struct timing timing = timing_of(&side->times);
    timing.last_ns = timing.count > 0 ? side->last_ns : BLANK;
    distribution_free(&side->times);
    return timing;
}

/* A row's timers are summed within each frame. Its columns are its GPU time and then its CPU time.
 */
static void add_row(struct live_view *live, struct frame_times *times, const struct recent_row *row)
{
    const struct timer *timer = capture_timer(live->capture, row->timer_id);
    if (!timer)
        return;
    size_t index =
        (size_t)(view_tree_row(&live->view, (size_t)(timer - live->capture->timers.items)) -
                 live->view.tree.items);
    frame_times_add(times, row->frame, 2 * index, row->gpu_ns);
    frame_times_add(times, row->frame, 2 * index + 1, row->cpu_ns);
    range_add(&live->frames, row->frame);
}

static bool read_recent(struct live_view *live)
{
    struct frame_times times = {0};
    struct recent_row row;
    struct stream *stream = stream_summary(live->capture, &recent_schema, &row, false);
    while (stream_next(stream))
        add_row(live, &times, &row);
    frame_times_finish(&times);

    struct recent_timer *recent = must_calloc(live->view.tree.count, sizeof *recent);
    for (size_t i = 0; i < times.sums.count; i++) {
        const struct frame_time *sum = &times.sums.items[i];
        struct recent_timer *figures = &recent[sum->column / 2];
        figures->frames += sum->column % 2;
        add_time(sum->column % 2 ? &figures->cpu : &figures->gpu, sum->frame, sum->ns);
    }
    for (size_t i = 0; live->frames.is_set && i < live->view.tree.count; i++) {
        struct timer *timer = &live->view.tree.items[i].timer;
        timer->frames = recent[i].frames;
        timer->gpu = finish(&recent[i].gpu);
        timer->cpu = finish(&recent[i].cpu);
    }
    free(recent);
    ARRAY_FREE(times.sums);
    return stream_close(stream);
}

/* The bounds' words must outlive their rows. */
static const char *lasting_bound(const char *word)
{
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        if (strcmp(word, bound_name(bound)) == 0)
            return bound_name(bound);
    return "";
}

static bool read_head(struct live_view *live)
{
    const struct capture *capture = live->capture;
    struct recent_frame_row row, rows[RECENT_FRAMES];
    size_t count = 0;
    struct stream *stream = stream_summary(capture, &recent_frames_schema, &row, false);
    while (count < RECENT_FRAMES && stream_next(stream)) {
        rows[count] = row;
        rows[count++].bound = lasting_bound(row.bound);
    }
    live_head_fill(&live->head, rows, capture_is_counted(capture) ? 0 : count);
    live->head.hitch = (struct live_hitch){
        .frame = capture_number(capture, FACT_LAST_HITCH_FRAME),
        .end_ns = capture_number(capture, FACT_LAST_HITCH_END_NS),
        .slow_ns = capture_number(capture, FACT_LAST_HITCH_NS),
        .typical_ns = capture_number(capture, FACT_LAST_HITCH_TYPICAL_NS),
        .cause_ns = capture_number(capture, FACT_LAST_HITCH_CAUSE_NS),
    };
    snprintf(live->head.hitch.cause, LIVE_TEXT_BYTES, "%s",
             capture_text(capture, FACT_LAST_HITCH_CAUSE));
    return stream_close(stream);
}

struct live_view *live_view_load(const char *folder, const struct view_options *options)
{
    struct live_view *live = must_calloc(1, sizeof *live);
    live->written = last_written(folder);
    live->capture = capture_load_summaries(folder);
    if (live->capture && view_build(&live->view, live->capture, options) && read_recent(live) &&
        read_head(live))
        return live;
    live_view_free(live);
    return NULL;
}

void live_view_free(struct live_view *live)
{
    if (!live)
        return;
    view_free(&live->view);
    capture_free(live->capture);
    free(live);
}
