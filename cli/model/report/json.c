#include "cli/model/report/json.h"

#include "cli/model/view/marks.h"
#include "cli/model/view/metric.h"
#include "core/format/row_text.h"

static void write_pipeline(struct records *records, const struct pipeline *pipeline)
{
    static const struct pipeline none = {.compiles = BLANK, .compile_ns = BLANK};
    pipeline = pipeline ? pipeline : &none;
    records_text(records, "hash", pipeline->hash);
    records_text(records, "stages", pipeline->stages);
    records_number(records, "compiles", pipeline->compiles);
    records_number(records, "compile_ns", pipeline->compile_ns);
}

static void write_occupancy(struct records *records, const struct shader_row *shader)
{
    char text[OCCUPANCY_TEXT_BYTES];
    records_real(records, "occupancy_pct", shader ? (double)shader->occupancy_bp / 100 : NAN);
    records_text(records, "limiter", shader ? format_limiters(text, shader->limiters) : "");
}

static void write_derived(struct records *records, const struct view *view,
                          const struct view_row *row)
{
    struct rate rate = row_rate(row);
    records_number(records, "depth", row->timer.depth);
    records_number(records, "timers", row->members);
    records_text(records, "cost_per", row->per_frame ? "frame" : "call");
    records_number(records, "cost_ns", row->cost_ns);
    records_number(records, "self_cost_ns", row->self_cost_ns);
    records_number(records, "warm_up_ns", row->warm_up_ns);
    records_real(records, "share_pct", 100 * row_share(view, row));
    records_number(records, "self_ns", row_figure(row, "self"));
    records_number(records, "p50_ns", row_figure(row, "p50"));
    records_number(records, "p95_ns", row_figure(row, "p95"));
    records_number(records, "cpu_ns", row_figure(row, "cpu"));
    records_real(records, "calls_per_frame", row_calls_per_frame(view, row));
    records_text(records, "rate_per", rate.unit);
    records_real(records, "rate_ns", rate.ns);
    records_real(records, "fragments_per_pixel", timer_fragments_per_pixel(&row->timer));
}

void report_write_timer(struct records *records, const struct report *report,
                        const struct view_row *row)
{
    static const struct view_row header;
    const struct view *view = &report->view;
    row = row ? row : &header;
    struct timer_row cells =
        timer_to_row(&row->timer, capture_text(report->capture, FACT_CAPTURE_ID));
    /* The title goes last here too, so that no released column moves. */
    struct file_schema before_title = schema_part(&timers_schema, 0, TIMERS_COLUMN_COUNT - 1);
    records_cells(records, &before_title, &cells);
    if (view->options->by == BY_PIPELINE)
        write_pipeline(records, row->pipeline);
    if (view->options->by == BY_PIPELINE || records->format == FORMAT_JSON)
        write_occupancy(records, shader_rows_lowest(&report->shaders, row->pipeline));
    if (records->format == FORMAT_JSON)
        write_derived(records, view, row);
    records_text(records, "title", cells.title);
    for (size_t i = 0; view->groups && i < SHADER_FIGURE_COUNT; i++)
        records_number(records, shader_figure_name(i), count_totals_figure(&row->counts, i));
    records_end_row(records);
}

static void write_counter(struct records *records, const struct timer *timer,
                          const struct counter *counter)
{
    records_number(records, "timer_id", timer->id);
    records_text(records, "name", timer->name);
    records_text(records, "path", timer->path);
    records_text(records, "counter", counter->name);
    records_number(records, "count", counter->calls);
    records_real(records, "total", (double)counter->total);
    records_real(records, "mean", counter_mean(counter));
    records_real(records, "min", counter->min);
    records_real(records, "max", counter->max);
    records_end_row(records);
}

static void write_facts(struct records *object, const struct capture *capture)
{
    struct records facts = records_begin_member(object, "capture");
    for (size_t i = 0; i < capture->facts.count; i++) {
        const struct fact *fact = &capture->facts.items[i];
        if (fact->type == FACT_TYPE_NUMBER || !*fact->value)
            records_number(&facts, fact->key, fact->number);
        else
            records_text(&facts, fact->key, fact->value);
    }
    records_end(&facts);
}

static void write_summary(struct records *object, const struct report *report)
{
    const struct scope *scope = &report->scope;
    struct records figures = records_begin_member(object, "summary");
    records_number(&figures, "frames", scope->frame_count);
    records_number(&figures, "submits", scope->submit_count);
    records_number(&figures, "frame_mean_ns", scope->frame_mean_ns);
    records_number(&figures, "frame_p50_ns", scope->frame_p50_ns);
    records_number(&figures, "frame_p95_ns", scope->frame_p95_ns);
    records_number(&figures, "frame_p99_ns", scope->frame_p99_ns);
    records_number(&figures, "frame_max_ns", scope->frame_max_ns);
    records_real(&figures, "gpu_busy_pct", 100 * report->busy_share);
    records_number(&figures, "gpu_total_ns", number_if(report->has_timers, report->view.total_ns));
    records_number(&figures, "cost_per_frame_ns",
                   number_if(report->has_timers, report->view.frame_ns));
    records_number(&figures, "warm_up_ns", report->warm_up_ns);
    records_number(&figures, "gpu_span_ns", scope->gpu_span_ns);
    records_number(&figures, "layer_gpu_ns", report->layer_gpu_ns);
    records_number(&figures, "hitches", report->hitch_count);
    records_text(&figures, "hitch_caveat", report->hitch_caveat);
    records_flag(&figures, "slowest_is_start_up", report->slowest_is_start_up);
    records_number(&figures, "first_frame", number_if(scope->frames.is_set, scope->frames.first));
    records_number(&figures, "last_frame", number_if(scope->frames.is_set, scope->frames.last));
    records_number(&figures, "first_submit",
                   number_if(scope->submits.is_set, scope->submits.first));
    records_number(&figures, "last_submit", number_if(scope->submits.is_set, scope->submits.last));
    records_end(&figures);
}

static void write_leaders(struct records *object, const char *name, const struct leaders *leaders)
{
    struct records list = records_begin_list(object, name);
    for (size_t i = 0; i < leaders->count; i++) {
        records_text(&list, "name", leaders->rows[i]->timer.name);
        records_text(&list, "path", leaders->rows[i]->timer.path);
        records_flag(&list, "is_self", leader_is_self(leaders->rows[i]));
        records_number(&list, "ns", leaders->ns[i]);
        records_real(&list, "share_pct", 100 * known_ratio(leaders->ns[i], leaders->whole_ns));
        records_end_row(&list);
    }
    records_end(&list);
}

static void write_gaps(struct records *object, const struct report *report)
{
    struct records list = records_begin_list(object, "unmeasured");
    for (size_t i = 0; i < report->gaps.count; i++) {
        const struct gap *gap = &report->gaps.items[i];
        records_text(&list, "reason", gap->reason);
        records_number(&list, "count", gap->count);
        records_text(&list, "explanation", gap->explanation);
        records_end_row(&list);
    }
    records_end(&list);
    records_text(object, "missed_window", report->missed_window);
    records_texts(object, "caveats", &report->caveats);
}

static void write_idle(struct records *object, const struct idle *idle)
{
    records_text(object, "bound", bound_name(idle->bound));
    struct records frames = records_begin_member(object, "bound_frames");
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        records_number(&frames, bound_name(bound), idle->frames[bound]);
    records_end(&frames);
    records_text(object, "advice", idle->advice);

    struct records list = records_begin_list(object, "idle");
    for (size_t i = 0; i < idle->stalls.count; i++) {
        const struct stall *stall = &idle->stalls.items[i];
        records_text(&list, "queue", stall->queue);
        records_text(&list, "cause", stall->cause);
        records_number(&list, "idle_ns", stall->idle_ns);
        records_number(&list, "gaps", stall->gaps);
        records_number(&list, "longest_ns", stall->longest_ns);
        records_real(&list, "share_pct", 100 * stall->share);
        records_end_row(&list);
    }
    records_end(&list);
}

static void write_causes(struct records *records, const struct hitch *hitch)
{
    struct records list = records_begin_list(records, "causes");
    for (size_t i = 0; i < hitch->cause_count; i++) {
        const struct hitch_cause *cause = &hitch->causes[i];
        records_text(&list, "kind", cause->kind);
        records_text(&list, "name", cause->name);
        records_text(&list, "title", cause->title);
        records_flag(&list, "is_self", cause->culprit.is_self);
        records_number(&list, "extra_ns", cause->culprit.extra_ns);
        records_number(&list, "frames_before", cause->culprit.frames_before);
        records_end_row(&list);
    }
    records_end(&list);
}

static void write_hitch(struct records *records, const struct hitch *hitch, bool is_explained)
{
    const struct hitch_cause *culprit = hitch->cause_count ? hitch->causes : NULL;
    records_number(records, "frame", hitch->frame);
    records_number(records, "start_ns", hitch->start_ns);
    records_number(records, "duration_ns", hitch->duration_ns);
    records_number(records, "gpu_busy_ns", hitch->gpu_busy_ns);
    records_number(records, "typical_ns", hitch->typical_ns);
    records_text(records, "culprit_kind", culprit ? culprit->kind : "");
    records_text(records, "culprit", culprit ? culprit->name : "");
    records_number(records, "culprit_extra_ns", culprit ? culprit->culprit.extra_ns : BLANK);
    write_causes(records, hitch);
    records_number(records, "unexplained_ns", hitch->unexplained_ns);
    records_text(records, "caveat",
                 is_explained ? hitch_caveat(hitch) : "--by frame gives its causes");
    records_end_row(records);
}

static void write_marks(struct records *object, const struct report *report)
{
    const struct coverage *coverage = &report->capture->coverage;
    const struct kept_mark *chosen = mark_named(report->capture, report->options.mark);
    struct records list = records_begin_list(object, "marks");
    for (size_t i = 0; i < coverage->marks.count; i++) {
        const struct kept_mark *mark = &coverage->marks.items[i];
        records_number(&list, "mark", mark->number);
        records_text(&list, "name", mark->name);
        records_number(&list, "first_frame", mark->frames.first);
        records_number(&list, "last_frame", mark->frames.last);
        records_number(&list, "start_ns", mark->start_ns);
        records_number(&list, "duration_ns", mark->duration_ns);
        records_text(&list, "short_by", mark->short_by);
        records_flag(&list, "is_chosen", mark == chosen);
        records_end_row(&list);
    }
    records_end(&list);
}

void report_write_fields(struct records *object, const struct report *report)
{
    write_facts(object, report->capture);
    write_summary(object, report);
    write_leaders(object, "costliest", &report->costliest);
    write_leaders(object, "warm_up", &report->warmed_up);
    write_gaps(object, report);
    write_idle(object, &report->idle);
    sensors_write(&report->sensors, object);
    write_marks(object, report);
    records_texts(object, "hints", &report->hints);

    struct records list = records_begin_list(object, "hitches");
    for (size_t i = 0; i < report->hitches.count; i++)
        write_hitch(&list, &report->hitches.items[i], i < report->hitches_explained);
    records_end(&list);

    if (!capture_is_imported(report->capture))
        return;
    list = records_begin_list(object, "counters");
    for (size_t i = 0; i < report->counters.count; i++)
        write_counter(&list, report->counters.items[i].timer, report->counters.items[i].counter);
    records_end(&list);
}
