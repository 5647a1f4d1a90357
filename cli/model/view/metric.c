#include "cli/model/view/metric.h"

#include "cli/model/capture/withheld_times.h"
#include "cli/support/memory.h"
#include "core/base/spelling.h"

#include <string.h>

#define AT(member) offsetof(struct view_row, member)

static const struct metric short_names[] = {
    {"mean", true, true, AT(cost_ns), AT(cost_ns), FROM_TIME, false},
    {"self", true, true, AT(self_cost_ns), AT(timer.gpu_self_ns), FROM_SELF_TIME, false},
    {"total", true, false, AT(timer.gpu.total_ns), AT(timer.gpu.total_ns), FROM_TIME, true},
    {"p50", true, true, AT(timer.gpu_frame_p50_ns), AT(timer.gpu.p50_ns), FROM_TIME, false},
    {"median", true, true, AT(timer.gpu_frame_p50_ns), AT(timer.gpu.p50_ns), FROM_TIME, false},
    {"p95", true, true, AT(timer.gpu_frame_p95_ns), AT(timer.gpu.p95_ns), FROM_TIME, false},
    {"p99", true, true, AT(timer.gpu_frame_p99_ns), AT(timer.gpu.p99_ns), FROM_TIME, false},
    {"max", true, true, AT(timer.gpu_frame_max_ns), AT(timer.gpu.max_ns), FROM_TIME, true},
    {"cpu", true, true, AT(timer.cpu.per_frame_ns), AT(timer.cpu.mean_ns), FROM_CALLS, false},
    {"calls", false, false, AT(timer.count), AT(timer.count), FROM_CALLS, true},
};

static enum ingredient ingredient_of(size_t offset)
{
    if (offset - AT(timer.statistics) < STATISTIC_COUNT * sizeof(uint64_t))
        return FROM_STATISTICS;
    if (offset == AT(timer.draws) || offset == AT(timer.dispatches))
        return FROM_COMMANDS;
    if (offset == AT(timer.gpu_self_ns))
        return FROM_SELF_TIME;
    bool is_of_calls = offset - AT(timer.cpu) < sizeof(struct timing) ||
                       offset == AT(timer.count) || offset == AT(timer.frames) ||
                       offset == AT(timer.area_pixels);
    return is_of_calls ? FROM_CALLS : FROM_TIME;
}

static struct metric column_metric(const struct number_column *column)
{
    size_t offset = AT(timer) + column->offset;
    struct metric metric = {column->name, strstr(column->name, "_ns") != NULL,
                            false,        offset,
                            offset,       ingredient_of(offset),
                            false};
    metric.only_grows = metric.is_duration
                            ? strstr(column->name, "_total_") || strstr(column->name, "_max_")
                            : offset != AT(timer.area_pixels) && offset != AT(timer.pipeline_id);
    return metric;
}

struct metric metric_of_shaders(size_t index)
{
    size_t offset =
        index == 0 ? AT(counts.executions) : AT(counts.costs) + (index - 1) * sizeof(uint64_t);
    return (struct metric){.name = shader_figure_name(index),
                           .frame_offset = offset,
                           .call_offset = offset,
                           .ingredient = FROM_SHADERS,
                           .only_grows = true};
}

const char *metric_name_at(size_t index)
{
    return index < COUNT_OF(short_names) ? short_names[index].name : NULL;
}

char *metric_find(const char *name, struct metric *metric)
{
    struct spelling spelling = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(short_names); i++) {
        if (spelling_equal(name, short_names[i].name)) {
            *metric = short_names[i];
            return NULL;
        }
        spelling_offer(&spelling, short_names[i].name);
    }
    for (const struct number_column *column = timer_columns; column->name; column++) {
        if (spelling_equal(name, column->name)) {
            *metric = column_metric(column);
            return NULL;
        }
        spelling_offer(&spelling, column->name);
    }
    for (size_t i = 0; i < SHADER_FIGURE_COUNT; i++) {
        if (spelling_equal(name, metric_of_shaders(i).name)) {
            *metric = metric_of_shaders(i);
            return NULL;
        }
        spelling_offer(&spelling, metric_of_shaders(i).name);
    }
    if (spelling_is_close(&spelling))
        return must_format("there is no figure '%s'; did you mean '%s'?", name, spelling.nearest);
    return must_format("there is no figure '%s'; use mean, self, total, p50, p95, p99, max, cpu, "
                       "calls, a column of timers.csv, or a shader count such as flops",
                       name);
}

uint64_t metric_value(const struct metric *metric, const struct view_row *row)
{
    struct number_column member = {.offset =
                                       row->per_frame ? metric->frame_offset : metric->call_offset};
    return column_get(&member, row);
}

uint64_t metric_least(const struct metric *metric, const struct view_row *row)
{
    if (!metric_is_of_shaders(metric))
        return metric_value(metric, row);
    return column_get(&(struct number_column){.offset = metric->call_offset - AT(counts)},
                      &row->least_counts);
}

const char *metric_lacks_in_row(const struct metric *metric, const struct view *view,
                                const struct view_row *row)
{
    const char *why = row->lacks.why[metric->ingredient];
    if (metric->is_duration && capture_is_counted(view->capture))
        return TIMES_ARE_WITHHELD;
    if (!metric_is_of_shaders(metric))
        return why;
    return known(metric_value(metric, row)) ? NULL
           : why                            ? why
                                            : "shader_counts.csv has blank cells";
}

const char *metric_lacks(const struct metric *metric, const struct view *view,
                         const struct view_row *row)
{
    const char *why = metric_lacks_in_row(metric, view, row);
    if (why || metric_is_of_shaders(metric))
        return why;
    bool is_sum = metric->ingredient == FROM_SELF_TIME ||
                  (metric->only_grows && !strstr(metric->name, "max"));
    return is_sum ? lacks_of_sums(view) : NULL;
}

uint64_t row_figure(const struct view_row *row, const char *short_name)
{
    for (size_t i = 0; i < COUNT_OF(short_names); i++)
        if (strcmp(short_name, short_names[i].name) == 0)
            return metric_value(&short_names[i], row);
    return BLANK;
}

double row_share(const struct view *view, const struct view_row *row)
{
    return row->per_frame ? known_ratio(row->cost_ns, view->frame_ns)
                          : known_ratio(row->timer.gpu.total_ns, view->total_ns);
}

uint64_t row_unchecked_warm_up_ns(const struct view *view, const struct view_row *row)
{
    return or_zero(known_quotient(row->unchecked_warm_up_ns,
                                  row->per_frame ? scope_frames_of(&view->scope, &row->timer)
                                                 : row->timer.count));
}

double row_calls_per_frame(const struct view *view, const struct view_row *row)
{
    return row->per_frame
               ? known_ratio(row->timer.count, scope_counted_frames_of(&view->scope, &row->timer))
               : NAN;
}

struct rate row_rate(const struct view_row *row)
{
    const struct timer *timer = &row->timer;
    uint64_t ns = known_less(timer->gpu.total_ns, row->warm_up_ns);
    uint64_t compute = or_zero(timer->statistics[STATISTIC_CS_INVOCATIONS]);
    uint64_t fragments = or_zero(timer->statistics[STATISTIC_FS_INVOCATIONS]);
    uint64_t vertices = or_zero(timer->statistics[STATISTIC_VS_INVOCATIONS]);
    if (!timer_is_counted_in_full(timer) || (compute && (fragments || vertices)))
        return (struct rate){NAN, "", ""};
    if (fragments)
        return (struct rate){known_ratio(ns, fragments), "fragment", "frag"};
    if (vertices)
        return (struct rate){known_ratio(ns, vertices), "vertex", "vert"};
    return (struct rate){known_ratio(ns, compute), compute ? "invocation" : "", "inv"};
}

double timer_fragments_per_pixel(const struct timer *timer)
{
    if (!timer_is_counted_in_full(timer) || timer->count == 0)
        return NAN;
    return known_ratio(timer->statistics[STATISTIC_FS_INVOCATIONS], timer->area_pixels) /
           known_real(timer->count);
}
