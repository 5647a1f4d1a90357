#include "core/writer/occupancy_files.h"

#include <string.h>

/* A pipeline's shaders. If there was no memory to keep them, one blank shader stands for all. */
struct pipeline_shaders {
    uint32_t id;
    struct known_pipeline row;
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

#define X(id, name, text) #name " "
enum {
    NOTES_TEXT_BYTES = sizeof(SHADER_NOTES(X))
};
#undef X

static const char *format_notes(char text[NOTES_TEXT_BYTES], shader_note_set notes)
{
    char *end = stpcpy(text, "");
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (notes >> note & 1)
            end = stpcpy(stpcpy(end, end > text ? " " : ""), shader_note_name(note));
    return text;
}

static void put_shader(struct csv_writer *csv, const struct occupancy_sources *sources,
                       const struct pipeline_shaders *pipeline, const struct shader_entry *entry)
{
    const struct shader *shader = &entry->shader;
    const struct gpu *gpu = sources->device->gpu;
    struct launch_range launches = launch_list_range(sources->launches, pipeline->id);
    struct assessment assessment = shader_assess_compiled(shader, gpu);
    bool paired_units = gpu && gpu->pairs_units && shader->paired_units;
    uint32_t units = sources->device->units / (paired_units ? 2 : 1);

    char stages[STAGES_TEXT_BYTES], limiters[OCCUPANCY_TEXT_BYTES], step[OCCUPANCY_TEXT_BYTES];
    char notes[NOTES_TEXT_BYTES];
    stages_text(stages, shader->stages);
    struct occupancy_row row = {
        .pipeline_id = pipeline->id,
        .name = pipeline->row.name,
        .stage = stages,
        .executable = pipeline->record.text + entry->text_offset,
        .occupancy_bp = assessment.known ? occupancy_basis_points(&assessment.result) : BLANK,
        .limiter = assessment.known ? format_limiters(limiters, assessment.result.limiters) : "",
        .next_step = format_step(step, &assessment.step),
        .gpu_model = gpu ? gpu->name : "",
        .unit = gpu ? occupancy_unit_name(gpu, paired_units) : "",
        .units = number_if(units > 0, units),
        .min_launch_workgroups = number_if(launches.max_workgroups > 0, launches.min_workgroups),
        .max_launch_workgroups = number_if(launches.max_workgroups > 0, launches.max_workgroups),
        .statistics_asked = shader->flag_added,
        .note = format_notes(notes, assessment.notes),
    };
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        row.figures[figure] = number_if(shader_has(shader, figure), shader->figures[figure]);
    csv_row(csv, &occupancy_schema, &row);
}

bool write_occupancy_csv(struct capture_folder *folder, const struct occupancy_sources *sources,
                         uint64_t *rows)
{
    struct summary summary;
    summary_begin_table(&summary, folder, &occupancy_schema);
    summary.csv.failed |= sources->launches->failed;

    struct pipeline_shaders pipeline;
    for (uint32_t id = 1; !summary.error && find_shaders(&pipeline, sources, id); id++) {
        for (size_t i = 0; i < pipeline.record.count; i++) {
            put_shader(&summary.csv, sources, &pipeline, &pipeline.record.entries[i]);
            summary_end_row(&summary);
            ++*rows;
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
    char stages[STAGES_TEXT_BYTES];
    stages_text(stages, entry->shader.stages);
    struct compiler_statistic_row row = {.pipeline_id = pipeline->id,
                                         .name = pipeline->row.name,
                                         .stage = stages,
                                         .executable = text};
    for (uint32_t i = 0; i < entry->statistic_count; i++) {
        row.statistic = next_string(text);
        row.value = text = next_string(row.statistic);
        csv_row(&summary->csv, &compiler_statistics_schema, &row);
        summary_end_row(summary);
    }
}

bool write_compiler_statistics_csv(struct capture_folder *folder,
                                   const struct occupancy_sources *sources)
{
    struct summary summary;
    summary_begin_table(&summary, folder, &compiler_statistics_schema);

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
