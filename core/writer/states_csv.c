/* pipeline_states.csv and attachments.csv. */
#include "core/writer/summaries.h"

#define RASTER_STAGES                                                                              \
    (STAGE_VERTEX | STAGE_TESS_CONTROL | STAGE_TESS_EVALUATION | STAGE_GEOMETRY | STAGE_FRAGMENT | \
     STAGE_TASK | STAGE_MESH)

static const char *or_blank(const char *text)
{
    return text ? text : "";
}

static struct pipeline_state_row state_of(enum pipeline_kind kind, const struct makeup *makeup)
{
    const char *all = kind == PIPELINE_SHADER || kind == PIPELINE_SHADER_SET ? "dynamic"
                      : !makeup                                              ? ""
                      : makeup->discards                                     ? "rasterizer discard"
                                                                             : NULL;
    if (all)
        return (struct pipeline_state_row){.blend = all, .depth = all, .samples = all};
    return (struct pipeline_state_row){.blend = or_blank(makeup->blend),
                                       .depth = makeup->lacks_depth ? "no depth attachment"
                                                                    : or_blank(makeup->depth),
                                       .samples = or_blank(makeup->samples)};
}

bool write_pipeline_states_csv(struct capture_folder *folder, struct pipeline_table *pipelines)
{
    struct summary summary;
    summary_begin_table(&summary, folder, &pipeline_states_schema);
    struct known_pipeline pipeline;
    for (uint32_t id = 1; !summary.error && pipeline_table_get(pipelines, id, &pipeline); id++) {
        if (pipeline.facts.stages & ~(uint32_t)RASTER_STAGES)
            continue;
        struct makeup *makeup = pipeline_table_makeup(pipelines, id);
        struct pipeline_state_row row = state_of(pipeline.facts.kind, makeup);
        makeup_release(makeup);
        row.pipeline_id = id;
        csv_row(&summary.csv, &pipeline_states_schema, &row);
        summary_end_row(&summary);
    }
    return summary_end(&summary);
}

static struct attachment_row row_of(const struct measured_timer *timer,
                                    const struct attachment_use *use)
{
    static const char *const roles[] = {"color", "depth", "stencil", "resolve", "other"};
    static const char *const loads[] = {"load", "clear", "dont_care", "none"};
    static const char *const stores[] = {"store", "dont_care", "none"};
    const struct attachment *attachment = &use->attachment;
    return (struct attachment_row){
        .timer_id = timer->id,
        .index = attachment->index,
        .role = roles[attachment->role],
        .format = or_blank(attachment->format),
        .load = loads[attachment->load],
        .store = stores[attachment->store],
        .name = or_blank(attachment->name),
        .calls = use->calls,
        .note = use->names_differ ? "names_differ" : "",
    };
}

void format_attachments(struct csv_writer *csv, const struct measurements *measurements)
{
    csv_header(csv, &attachments_schema);
    csv_end_row(csv);
    for (const struct measured_timer *timer = &measurements->tree.root;
         (timer = timer_next(timer));) {
        for (size_t i = 0; timer->pass && i < timer->pass->uses.count + timer->pass->lacks_uses;
             i++) {
            struct attachment_row row = {timer->id, BLANK, "", "", "", "", "", BLANK, "no_room"};
            if (i < timer->pass->uses.count)
                row = row_of(timer, &timer->pass->uses.items[i]);
            csv_row(csv, &attachments_schema, &row);
            csv_end_row(csv);
        }
    }
}
