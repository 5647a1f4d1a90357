#include "core/writer/summaries.h"

#include <inttypes.h>
#include <stdio.h>

bool write_pipelines_csv(struct capture_folder *folder, struct pipeline_table *pipelines,
                         uint64_t *rows)
{
    static const char *const kinds[] = {"graphics", "compute", "ray_tracing",
                                        "library",  "shader",  "shader_set"};
    static const char *const gaps[] = {"", "shared_call", "deferred"};

    struct summary summary;
    summary_begin_table(&summary, folder, &pipelines_schema);
    struct known_pipeline pipeline;
    for (uint32_t id = 1; !summary.error && pipeline_table_get(pipelines, id, &pipeline); id++) {
        const struct pipeline_facts *facts = &pipeline.facts;
        /* The letter keeps a spreadsheet from taking the hash for a number. */
        char hash[20], stages[STAGES_TEXT_BYTES];
        snprintf(hash, sizeof hash, "h%016" PRIx64, facts->hash);
        stages_text(stages, facts->stages);
        bool compiled = facts->kind != PIPELINE_SHADER_SET;
        struct pipeline_row row = {
            .pipeline_id = id,
            .name = pipeline.name,
            .hash = hash,
            .kind = kinds[facts->kind],
            .stages = stages,
            .compiles = number_if(compiled, pipeline.compiles),
            .compile_ns =
                number_if(compiled && facts->compile_gap == COMPILE_TIMED, facts->compile_ns),
            .note = gaps[facts->compile_gap],
            .title = pipeline.title,
        };
        csv_row(&summary.csv, &pipelines_schema, &row);
        summary_end_row(&summary);
        ++*rows;
    }
    return summary_end(&summary);
}
