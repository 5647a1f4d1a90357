#include "cli/model/annotation/json.h"

/* Six decimals hide the errors of arithmetic, and leave the rounding to whoever shows it. */
static void write_percent(struct records *row, const char *name, double share)
{
    records_real(row, name, round(1e8 * share) / 1e6);
}

static void write_costs(struct records *row, const uint64_t costs[COST_COUNT])
{
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        records_number(row, shader_cost_name(cost), costs[cost]);
}

static void write_roofline(struct records *row, const struct roofline *roofline)
{
    for (enum roof roof = 0; roof < ROOF_COUNT; roof++)
        records_real(row, roof_words[roof].rate_column, roofline->per_second[roof] / 1e9);
    for (enum roof roof = 0; roof < ROOF_COUNT; roof++)
        write_percent(row, roof_words[roof].share_column, roofline->share[roof]);
    records_text(row, "bound", roofline->bound);
    records_text(row, "verdict", roofline->verdict);
    records_text(row, "why_no_rates", roofline->why_no_rates);
}

static void write_shader(struct records *row, const struct annotation *annotation,
                         const struct annotated_pipeline *pipeline,
                         const struct annotated_stage *stage)
{
    records_text(row, "name", pipeline->pipeline->name);
    records_text(row, "title", pipeline_title(pipeline->pipeline));
    records_text(row, "hash", pipeline->pipeline->hash);
    if (row->format == FORMAT_JSON)
        records_numbers(row, "pipeline_ids", pipeline->ids.items, pipeline->ids.count);
    records_number(row, "shader", stage->number);
    records_text(row, "stage", stage->shader->stage);
    records_number(row, "executions", stage->totals.executions);
    write_percent(row, "lane_use_pct", stage->breakdown.lane_use);
    write_percent(row, "busy_lanes_pct", stage->breakdown.busy_lanes);
    write_costs(row, stage->totals.costs);
    write_percent(row, "work_pct", stage->work / annotation->work);

    char *kinds = NULL;
    for (size_t i = 0; i < stage->findings.count; i++)
        must_append(&kinds, " ", "%s", stage->findings.items[i].kind);
    records_own_text(row, "findings", kinds);
    records_text(row, "count_note", stage->shader->count_note);
    records_text(row, "note", stage_note(stage));
    records_number(row, "gpu_ns", pipeline->gpu_ns);
    write_roofline(row, &pipeline->roofline);
    records_end_row(row);
}

void annotation_write_shaders(struct records *rows, const struct annotation *annotation,
                              const struct annotated_pipeline *pipelines, size_t count)
{
    if (rows->format == FORMAT_CSV)
        write_shader(
            rows, annotation, &(struct annotated_pipeline){.pipeline = &(struct pipeline){0}},
            &(struct annotated_stage){.shader = &(struct counted_shader){.is_counted = true}});
    for (const struct annotated_pipeline *at = pipelines; count-- > 0; at++)
        for (size_t i = 0; i < at->stages.count; i++)
            write_shader(rows, annotation, at, &at->stages.items[i]);
}

void annotation_write_context(struct records *object, const struct annotation *annotation)
{
    struct records peaks = records_begin_member(object, "peaks");
    for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        records_real(&peaks, peak_names[kind], annotation->peaks.of[kind].per_second);
    records_end(&peaks);
    records_texts(object, "caveats", &annotation->caveats);
}

static void write_place(struct records *row, const struct annotation *annotation,
                        const struct shader_count_row *place)
{
    records_own_text(row, "file", annotation_file_name(annotation, place));
    records_number(row, "line", place->line);
    records_own_text(row, "function", annotation_function_name(annotation, place));
    records_number(row, "loop", place->loop);
    records_number(row, "block", place->block);
}

static const struct shader_count_row nowhere = {
    .block = BLANK, .function_id = BLANK, .loop = BLANK, .line = BLANK};

static void write_line(struct records *row, const struct annotation *annotation,
                       const struct annotated_stage *stage, const struct listed_line *line)
{
    records_number(row, "shader", stage->number);
    records_text(row, "stage", stage->shader->stage);
    write_place(row, annotation, &line->row);
    records_number(row, "executions", line->row.executions);
    write_percent(row, "lane_use_pct", lane_use_of(&line->row));
    write_costs(row, line->row.costs);
    write_percent(row, "work_pct", line->share);
    records_number(row, "hot", line->is_hot);
    records_text(row, "source", line->text);
    records_end_row(row);
}

bool line_is_chosen(const struct listed_line *line, enum line_choice choice)
{
    return line_has_code(line) || choice == LINES_ALL ||
           (choice == LINES_WITH_CODE_OR_UNFOLDED && !line->is_folded);
}

void listed_pipeline_write_lines(struct records *rows, const struct listed_pipeline *listed,
                                 enum line_choice choice)
{
    if (rows->format == FORMAT_CSV)
        write_line(rows, listed->annotation,
                   &(struct annotated_stage){.shader = &(struct counted_shader){0}},
                   &(struct listed_line){.row = nowhere});
    for (size_t stage = 0; stage < listed->pipeline->stages.count; stage++) {
        const struct listing *listing = &listed->listings[stage];
        for (size_t i = 0; i < listing->lines.count; i++) {
            const struct listed_line *line = &listing->lines.items[i];
            if (line_is_chosen(line, choice))
                write_line(rows, listed->annotation, &listed->pipeline->stages.items[stage], line);
        }
    }
}

static void write_findings(struct records *list, const struct annotation *annotation,
                           const struct annotated_stage *stage)
{
    for (size_t i = 0; i < stage->findings.count; i++) {
        const struct finding *finding = &stage->findings.items[i];
        records_number(list, "shader", stage->number);
        records_text(list, "kind", finding->kind);
        write_place(list, annotation, finding->place ? finding->place : &nowhere);
        records_text(list, "text", finding->text);
        records_end_row(list);
    }
}

void listed_pipeline_write_fields(struct records *object, const struct listed_pipeline *listed,
                                  enum line_choice choice)
{
    const struct annotated_pipeline *pipeline = listed->pipeline;
    struct records list = records_begin_list(object, "findings");
    for (size_t i = 0; i < pipeline->stages.count; i++)
        write_findings(&list, listed->annotation, &pipeline->stages.items[i]);
    records_end(&list);

    list = records_begin_list(object, "remarks");
    for (size_t stage = 0; stage < pipeline->stages.count; stage++) {
        for (size_t i = 0; i < listed->listings[stage].remarks.count; i++) {
            records_number(&list, "shader", pipeline->stages.items[stage].number);
            records_text(&list, "text", listed->listings[stage].remarks.items[i]);
            records_end_row(&list);
        }
    }
    records_end(&list);

    list = records_begin_list(object, "lines");
    listed_pipeline_write_lines(&list, listed, choice);
    records_end(&list);
}
