#include "core/writer/occupancy_files.h"

#include <string.h>

/* A pipeline's shaders, or one that stands for them if they could not be kept. */
struct pipeline_shaders {
    uint32_t id;
    struct pipeline_row row;
    struct shader_record record;
    struct shader_entry stand_in;
};

/* False past the last pipeline. A set of shader objects has none: each is a pipeline itself. */
static bool find_shaders(struct pipeline_shaders *found, const struct occupancy_sources *sources,
                         uint32_t id)
{
    if (!pipeline_table_get(sources->pipelines, id, &found->row))
        return false;
    const struct shader_record *record = shader_table_get(sources->shaders, id).shown;
    const struct pipeline_facts *facts = &found->row.facts;
    found->id = id;
    found->stand_in = (struct shader_entry){.shader = shader_blank(facts->stages)};
    found->stand_in.shader.notes = SHADER_NOTE(NO_ROOM);
    found->record = (struct shader_record){&found->stand_in,
                                           facts->stages && facts->kind != PIPELINE_SHADER_SET, ""};
    if (record)
        found->record = *record;
    return true;
}

static void put_identity(struct csv_writer *csv, const struct pipeline_shaders *pipeline,
                         const struct shader_entry *entry)
{
    char stages[STAGES_TEXT_BYTES];
    stages_text(stages, entry->shader.stages);
    csv_number(csv, pipeline->id);
    csv_quoted_text(csv, pipeline->row.name);
    csv_cells(csv, stages);
    csv_text(csv, pipeline->record.text + entry->text_offset);
}

static void put_notes(struct csv_writer *csv, shader_note_set notes)
{
#define X(id, name, text) #name " "
    char names[sizeof(SHADER_NOTES(X))] = "", *end = names;
#undef X
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (notes >> note & 1)
            end = stpcpy(stpcpy(end, end > names ? " " : ""), shader_note_name(note));
    csv_cells(csv, names);
}

static void put_shader(struct csv_writer *csv, const struct shader *shader,
                       const struct occupancy_device *device, struct launch_range launches)
{
    const struct gpu *gpu = device->gpu;
    struct assessment assessment = shader_assess_compiled(shader, gpu);
    bool paired_units = gpu && gpu->pairs_units && shader->paired_units;
    uint32_t units = device->units / (paired_units ? 2 : 1);
    char text[OCCUPANCY_TEXT_BYTES];

    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        csv_number_if(csv, shader_has(shader, figure), shader->figures[figure]);
    csv_cells(csv, assessment.known
                       ? format_basis_points(text, occupancy_basis_points(&assessment.result))
                       : "");
    csv_cells(csv, assessment.known ? format_limiters(text, assessment.result.limiters) : "");
    csv_cells(csv, format_step(text, &assessment.step));
    csv_text(csv, gpu ? gpu->name : "");
    csv_cells(csv, gpu ? occupancy_unit_name(gpu, paired_units) : "");
    csv_number_if(csv, units > 0, units);
    csv_number_if(csv, launches.max_workgroups > 0, launches.min_workgroups);
    csv_number_if(csv, launches.max_workgroups > 0, launches.max_workgroups);
    csv_number(csv, shader->flag_added);
    put_notes(csv, assessment.notes);
}

bool write_occupancy_csv(struct capture_folder *folder, const struct occupancy_sources *sources)
{
    struct summary summary;
    summary_begin(&summary, folder, "occupancy.csv");
    struct csv_writer *csv = &summary.csv;
    csv->failed = sources->launches->failed;
    csv_cells(csv, "pipeline_id,name,stage,executable");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        csv_cells(csv, figure_name(figure));
    csv_cells(csv, "occupancy_pct,limiter,next_step,gpu_model,unit,units,min_launch_workgroups,"
                   "max_launch_workgroups,statistics_asked,note");
    summary_end_row(&summary);

    struct pipeline_shaders pipeline;
    for (uint32_t id = 1; !summary.error && find_shaders(&pipeline, sources, id); id++) {
        for (size_t i = 0; i < pipeline.record.count; i++) {
            put_identity(csv, &pipeline, &pipeline.record.entries[i]);
            put_shader(csv, &pipeline.record.entries[i].shader, sources->device,
                       launch_list_range(sources->launches, id));
            summary_end_row(&summary);
        }
    }
    return summary_end(&summary);
}

static const char *next_string(const char *text)
{
    return text + strlen(text) + 1;
}

static void put_statistics(struct summary *summary, const struct pipeline_shaders *pipeline,
                           const struct shader_entry *entry)
{
    const char *text = pipeline->record.text + entry->text_offset;
    for (uint32_t i = 0; i < entry->statistic_count; i++) {
        put_identity(&summary->csv, pipeline, entry);
        text = next_string(text);
        csv_text(&summary->csv, text);
        text = next_string(text);
        csv_cells(&summary->csv, text);
        summary_end_row(summary);
    }
}

bool write_compiler_statistics_csv(struct capture_folder *folder,
                                   const struct occupancy_sources *sources)
{
    struct summary summary;
    summary_begin(&summary, folder, "compiler_statistics.csv");
    csv_cells(&summary.csv, "pipeline_id,name,stage,executable,statistic,value");
    summary_end_row(&summary);

    struct pipeline_shaders pipeline;
    for (uint32_t id = 1; !summary.error && find_shaders(&pipeline, sources, id); id++)
        for (size_t i = 0; i < pipeline.record.count; i++)
            put_statistics(&summary, &pipeline, &pipeline.record.entries[i]);
    return summary_end(&summary);
}

bool write_kernels_occupancy(struct capture_folder *folder, const struct occupancy_sources *sources)
{
    struct summary summary;
    summary_begin(&summary, folder, "kernels.occupancy");
    const struct launch_list *launches = sources->launches;
    summary.csv.failed = launches->failed;
    rcp_write_header(&summary.csv, sources->program, launches->keys.count);
    summary_end_row(&summary);

    struct pipeline_shaders pipeline;
    for (size_t i = 0; !summary.error && i < launches->keys.count; i++) {
        const struct launch_key *launch = &launches->keys.items[i];
        if (!find_shaders(&pipeline, sources, launch->pipeline_id))
            continue;
        const struct shader_entry *entry =
            pipeline.record.count > 0 ? pipeline.record.entries : &pipeline.stand_in;
        struct rcp_launch row = {launch->thread, pipeline.row.name, &entry->shader,
                                 launch->workgroups};
        rcp_write_launch(&summary.csv, sources->device, &row);
        summary_end_row(&summary);
    }
    return summary_end(&summary);
}
