/* The result of `show` as one JSON object. */
#include "cli/commands/show/details.h"

#include "cli/model/capture/shader_records.h"
#include "core/format/row_text.h"

/* The cells of a capture's row, without the id that comes first. */
static void write_cells(struct records *records, const struct file_schema *schema, const void *row)
{
    struct file_schema rest = schema_part(schema, 1, schema->column_count);
    records_cells(records, &rest, row);
}

static void write_pipeline(struct records *object, const struct details *details)
{
    const struct pipeline *pipeline = details->subject.pipeline;
    records_number(object, "pipeline_id", pipeline->id);
    records_text(object, "hash", pipeline->hash);
    records_text(object, "stages", pipeline->stages);
    write_cells(object, &pipeline_states_schema, &details->state);

    struct records list = records_begin_list(object, "shaders");
    for (size_t i = 0; i < details->shaders.count; i++) {
        write_cells(&list, &shaders_schema, &details->shaders.items[i]);
        records_end_row(&list);
    }
    records_end(&list);

    list = records_begin_list(object, "launches");
    for (size_t i = 0; i < details->launches.count; i++) {
        records_numbers(&list, "size", details->launches.items[i].size, 3);
        records_number(&list, "calls", details->launches.items[i].calls);
        records_end_row(&list);
    }
    records_end(&list);

    list = records_begin_list(object, "occupancy");
    for (size_t i = details->first_occupancy; i < details->end_occupancy; i++) {
        shader_write_fields(&list, &details->all_occupancy.items[i], false);
        records_end_row(&list);
    }
    records_end(&list);
}

static void write_pass(struct records *object, const struct details *details)
{
    struct records list = records_begin_list(object, "attachments");
    for (size_t i = 0; i < details->attachments.count; i++) {
        write_cells(&list, &attachments_schema, &details->attachments.items[i]);
        records_end_row(&list);
    }
    records_end(&list);
}

void details_write_json(const struct details *details)
{
    const struct subject *subject = &details->subject;
    struct records object = records_begin_object(stdout);
    records_text(&object, "kind", subject->pipeline ? subject->pipeline->kind : "pass");
    records_text(&object, "name", subject->name);
    records_text(&object, "title", subject->title);
    (subject->pipeline ? write_pipeline : write_pass)(&object, details);

    struct records list = records_begin_list(&object, "places");
    for (size_t i = 0; i < subject->places.count; i++) {
        const struct timer *timer = subject->places.items[i];
        records_text(&list, "path", timer->path);
        records_number(&list, "count", timer->count);
        records_number(&list, "gpu_total_ns", timer->gpu.total_ns);
        records_notes(&list, "note", timer->notes);
        records_end_row(&list);
    }
    records_end(&list);
    records_texts(&object, "caveats", &details->caveats);
    records_end_output(&object);
}
