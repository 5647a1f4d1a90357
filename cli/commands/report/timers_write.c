#include "cli/commands/report/timers.h"
#include "cli/model/view/metric.h"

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

static void write_derived(struct records *records, const struct view_row *row)
{
    struct rate rate = row_rate(row);
    records_number(records, "depth", row->timer.depth);
    records_number(records, "timers", row->members);
    records_text(records, "cost_per", row->per_frame ? "frame" : "call");
    records_number(records, "cost_ns", row->cost_ns);
    records_number(records, "self_cost_ns", row->self_cost_ns);
    records_number(records, "warm_up_ns", row->warm_up_ns);
    records_text(records, "rate_per", rate.unit);
    records_real(records, "rate_ns", rate.ns);
    records_real(records, "fragments_per_pixel", timer_fragments_per_pixel(&row->timer));
}

static void write_row(struct records *records, const struct view *view, const shader_rows *shaders,
                      const char *capture_id, const struct view_row *row)
{
    struct timer_row cells = timer_to_row(&row->timer, capture_id);
    records_cells(records, &timers_schema, &cells);
    if (view->options->by == BY_PIPELINE)
        write_pipeline(records, row->pipeline);
    if (view->options->by == BY_PIPELINE || records->format == FORMAT_JSON)
        write_occupancy(records, shader_rows_lowest(shaders, row->pipeline));
    if (records->format == FORMAT_JSON)
        write_derived(records, row);
    records_end_row(records);
}

void timers_write(const struct view *view, const shader_rows *shaders, enum format format,
                  FILE *out)
{
    const char *capture_id = capture_text(view->capture, FACT_CAPTURE_ID);
    struct records records = records_begin(out, format);
    write_row(&records, view, shaders, capture_id, &(struct view_row){0});
    for (size_t i = 0; i < view->rows.count; i++)
        write_row(&records, view, shaders, capture_id, view->rows.items[i]);
    records_end(&records);
}
