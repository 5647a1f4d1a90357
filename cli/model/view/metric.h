/* The figures of a row, by the names that --sort and --budget take, and those derived from them. */
#ifndef VKLAP_CLI_MODEL_VIEW_METRIC_H
#define VKLAP_CLI_MODEL_VIEW_METRIC_H

#include "cli/model/view/view.h"

/* What budgets and filters call the frames as a whole. */
#define FRAME_TIME "frame_time"

/* A short name such as "p95" means the figure per frame for a row that recurs in frames, and per
 * call for any other. Each numeric column of timers.csv is a metric too, and so is each shader
 * count. */
struct metric {
    const char *name;
    bool is_duration;
    bool is_per_frame_or_call;
    size_t frame_offset, call_offset; /* in struct view_row */
    enum ingredient ingredient;
    bool only_grows; /* more calls could not make it smaller */
};

/* The short names in turn, then NULL. */
const char *metric_name_at(size_t index);

/* By the index of shader_figure_name. */
struct metric metric_of_shaders(size_t index);

static inline bool metric_is_of_shaders(const struct metric *metric)
{
    return metric->ingredient == FROM_SHADERS;
}

/* Returns NULL, or the mistake, which the caller frees. */
char *metric_find(const char *name, struct metric *metric);

uint64_t metric_value(const struct metric *metric, const struct view_row *row);

/* For a figure that only grows: the least that it can be, whatever the row lacks. */
uint64_t metric_least(const struct metric *metric, const struct view_row *row);

/* Why the row has no time or shader count for the figure, or only part of its calls; or NULL. */
const char *metric_lacks_in_row(const struct metric *metric, const struct view *view,
                                const struct view_row *row);

/* Why the row's figure may not be that of all its work, or NULL. */
const char *metric_lacks(const struct metric *metric, const struct view *view,
                         const struct view_row *row);

/* metric_value by a short name such as "p95". */
uint64_t row_figure(const struct view_row *row, const char *short_name);

/* Of all queues' time: per frame if the row recurs in frames, or else in total. */
double row_share(const struct view *view, const struct view_row *row);

/* What its cost would gain if the warm-up that could not be checked were work. */
uint64_t row_unchecked_warm_up_ns(const struct view *view, const struct view_row *row);

/* How often it is called in a frame. NaN if it does not recur in frames, or that is unknown. */
double row_calls_per_frame(const struct view *view, const struct view_row *row);

/* GPU time for each invocation of the shader stage that does a row's work, without warm-up. */
struct rate {
    double ns;        /* NaN for mixed work, or if part of the time or the count is missing */
    const char *unit; /* "invocation", "fragment" or "vertex" */
    const char *short_unit;
};

struct rate row_rate(const struct view_row *row);

/* A pass's fragment invocations for each pixel of its area, or NaN. */
double timer_fragments_per_pixel(const struct timer *timer);

#endif
