#include "core/writer/shader_files.h"

#include <inttypes.h>
#include <stdio.h>

#define CODE_FOLDER "shaders"
#define FILE_BYTES sizeof(CODE_FOLDER "/0123456789abcdef.spv")

static const char *file_of(char file[FILE_BYTES], const struct kept_code *kept)
{
    snprintf(file, FILE_BYTES, CODE_FOLDER "/%016" PRIx64 ".%s", kept->hash,
             kept->kind == CODE_SPIRV ? "spv" : "txt");
    return file;
}

static enum code_note write_code(struct capture_folder *folder, const struct kept_code *kept)
{
    if (kept->store->saved_bytes + kept->bytes > kept->store->limit_bytes)
        return CODE_DISK_LIMIT;
    if (!capture_folder_take_room(folder, ROOM_FOR_DETAIL, kept->bytes))
        return CODE_OUTPUT_LIMIT;
    char file[FILE_BYTES];
    struct summary summary;
    os_folder_make_inner(&folder->place, CODE_FOLDER);
    summary_begin(&summary, folder, file_of(file, kept));
    summary_add_rows(&summary, kept->data, kept->bytes);
    return summary_end(&summary) ? CODE_NONE : CODE_WRITE_FAILED;
}

/* False if it is worth another try. */
static bool save(struct capture_folder *folder, struct kept_code *kept)
{
    if (!kept || !kept->data)
        return true;
    kept->failure = capture_folder_is_late(folder) ? CODE_WRITE_FAILED : write_code(folder, kept);
    if (!kept->failure)
        code_mark_saved(kept);
    return kept->failure != CODE_WRITE_FAILED;
}

static bool save_what_ran(struct capture_folder *folder, struct pipeline_table *pipelines,
                          const struct timer_rows *timers, enum code_kind kind)
{
    bool saved = true;
    for (size_t i = 0; i < timers->all.count; i++) {
        const struct timer_key *key = &timers->all.items[i].timer->key;
        struct makeup *makeup =
            key->kind == TIMER_PIPELINE ? pipeline_table_makeup(pipelines, key->number) : NULL;
        if (makeup && kind == CODE_DISASSEMBLY)
            saved &= save(folder, makeup->disassembly.kept);
        for (size_t at = 0; makeup && kind == CODE_SPIRV && at < makeup->stages.count; at++)
            saved &= save(folder, makeup->stages.items[at].module->spirv.kept);
        makeup_release(makeup);
    }
    return saved;
}

static void put_row(struct summary *summary, struct shader_file_row row, uint32_t stages,
                    struct code code)
{
    static const char *const notes[] = {
#define X(id, name, text) name,
        CODE_NOTES(X)
#undef X
    };
    char file[FILE_BYTES], stage[STAGES_TEXT_BYTES];
    if (code.kept && code.kept->data)
        code.note = code.kept->failure ? code.kept->failure : CODE_NOT_RUN;
    stages_text(stage, stages);
    row.stage = stage;
    row.file = code.kept && !code.note ? file_of(file, code.kept) : "";
    row.note = notes[code.note];
    csv_row(&summary->csv, &shaders_schema, &row);
    summary_end_row(summary);
}

static void add_counting(struct shader_file_row *row, const struct stage_counting *counting,
                         bool tests_depth)
{
    static const char *const notes[] = {
#define X(id, name, text) name,
        COUNT_NOTES(X)
#undef X
    };
    static const char *const kinds[] = {"",       "fp16",        "fp64",        "fp16 fp64",
                                        "matrix", "fp16 matrix", "fp64 matrix", "fp16 fp64 matrix"};
    row->count_note = notes[counting->note];
    if (counting->note)
        return;
    row->counted_in = counting->owner_id ? counting->owner_id : row->pipeline_id;
    row->counted_as = counting->shader;
    row->arithmetic = kinds[counting->arithmetic];
    row->late_depth = counting->delays_depth && tests_depth;
}

static void put_pipeline(struct summary *summary, uint32_t id, uint32_t stages,
                         const struct makeup *makeup, enum shaders_mode mode)
{
    struct shader_file_row whole = {.pipeline_id = id,
                                    .kind = "spirv",
                                    .entry_point = "",
                                    .module_name = "",
                                    .source_file = "",
                                    .specialization = "",
                                    .counted_in = BLANK,
                                    .counted_as = BLANK,
                                    .count_note = "",
                                    .arithmetic = "",
                                    .late_depth = BLANK};
    if (!makeup) {
        if (mode & SHADERS_COUNT)
            add_counting(&whole, &(struct stage_counting){.note = COUNT_NO_ROOM}, false);
        put_row(summary, whole, stages, (struct code){.note = CODE_NO_ROOM});
        return;
    }
    for (size_t i = 0; i < makeup->stages.count; i++) {
        const struct makeup_stage *stage = &makeup->stages.items[i];
        struct shader_file_row row = whole;
        row.entry_point = stage->entry_point;
        row.specialization = stage->specialization;
        row.module_name = stage->module->name;
        row.source_file = stage->module->source_file;
        if (mode & SHADERS_COUNT)
            add_counting(&row, &stage->counting, !makeup->lacks_depth && !makeup->skips_tests);
        put_row(summary, row, stage->stage, stage->module->spirv);
    }
    whole.kind = "disassembly";
    if ((mode & SHADERS_SAVE) && stages)
        put_row(summary, whole, stages, makeup->disassembly);
}

uint64_t count_pipeline_timers(const struct timer_rows *timers)
{
    uint64_t count = 0;
    for (size_t i = 0; i < timers->all.count; i++)
        count += timers->all.items[i].timer->key.kind == TIMER_PIPELINE;
    return count;
}

bool write_shader_files(struct capture_folder *folder, struct pipeline_table *pipelines,
                        const struct timer_rows *timers, enum shaders_mode mode)
{
    bool saves = mode & SHADERS_SAVE, saved = true;
    for (enum code_kind kind = CODE_SPIRV; saves && kind <= CODE_DISASSEMBLY; kind++)
        saved &= save_what_ran(folder, pipelines, timers, kind);

    struct summary summary;
    summary_begin_table(&summary, folder, &shaders_schema);
    summary.csv.failed |= saves && timers->failed;
    struct known_pipeline pipeline;
    for (uint32_t id = 1; !summary.error && pipeline_table_get(pipelines, id, &pipeline); id++) {
        struct makeup *makeup = pipeline_table_makeup(pipelines, id);
        put_pipeline(&summary, id, pipeline.facts.stages, makeup, mode);
        makeup_release(makeup);
    }
    return summary_end(&summary) && saved;
}
