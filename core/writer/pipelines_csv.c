#include "core/writer/summaries.h"

#include <inttypes.h>
#include <stdio.h>

bool write_pipelines_csv(struct capture_folder *folder, struct pipeline_table *pipelines)
{
    static const char *const kinds[] = {"graphics", "compute", "ray_tracing",
                                        "library",  "shader",  "shader_set"};
    static const char *const gaps[] = {"", "shared_call", "deferred"};

    struct summary summary;
    summary_begin(&summary, folder, "pipelines.csv");
    struct csv_writer *csv = &summary.csv;
    csv_cells(csv, "pipeline_id,name,hash,kind,stages,compiles,compile_ns,note");
    summary_end_row(&summary);

    struct pipeline_row row;
    for (uint32_t id = 1; !summary.error && pipeline_table_get(pipelines, id, &row); id++) {
        /* The letter keeps a spreadsheet from taking the hash for a number. */
        char hash[20], stages[STAGES_TEXT_BYTES];
        snprintf(hash, sizeof hash, "h%016" PRIx64, row.facts.hash);
        stages_text(stages, row.facts.stages);
        bool compiled = row.facts.kind != PIPELINE_SHADER_SET;
        csv_number(csv, id);
        csv_quoted_text(csv, row.name);
        csv_cells(csv, hash);
        csv_cells(csv, kinds[row.facts.kind]);
        csv_cells(csv, stages);
        csv_number_if(csv, compiled, row.compiles);
        csv_number_if(csv, compiled && row.facts.compile_gap == COMPILE_TIMED,
                      row.facts.compile_ns);
        csv_cells(csv, gaps[row.facts.compile_gap]);
        summary_end_row(&summary);
    }
    return summary_end(&summary);
}
