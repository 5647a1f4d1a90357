#include "cli/commands/top/live_view.h"

#include "cli/model/capture/streams.h"
#include "cli/model/view/timing.h"
#include "cli/support/memory.h"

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

static bool read_recent(struct live_view *live)
{
    const struct capture *capture = live->capture;
    struct recent_timer *recent = must_calloc(capture->timers.count, sizeof *recent);
    struct recent_row row;
    struct stream *stream = stream_summary(capture, &recent_schema, &row, false);
    while (stream_next(stream)) {
        const struct timer *timer = capture_timer(capture, row.timer_id);
        if (!timer)
            continue;
        struct recent_timer *figures = &recent[timer - capture->timers.items];
        figures->frames++;
        add_time(&figures->gpu, row.frame, row.gpu_ns);
        add_time(&figures->cpu, row.frame, row.cpu_ns);
        range_add(&live->frames, row.frame);
    }

    for (size_t i = 0; live->frames.is_set && i < capture->timers.count; i++) {
        struct timer *timer = &live->view.tree.items[i].timer; /* as nothing is grouped */
        timer->frames = recent[i].frames;
        timer->gpu = finish(&recent[i].gpu);
        timer->cpu = finish(&recent[i].cpu);
    }
    free(recent);
    return stream_close(stream);
}

struct live_view *live_view_load(const char *folder, const struct view_options *options)
{
    struct live_view *live = must_calloc(1, sizeof *live);
    live->written = last_written(folder);
    live->capture = capture_load_summaries(folder);
    if (live->capture && view_build(&live->view, live->capture, options) && read_recent(live))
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
