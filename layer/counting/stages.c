#include "layer/counting/stages.h"

#include "layer/device/device.h"
#include "layer/objects/modules.h"
#include "layer/occupancy/declared.h"

static struct study *study_stage(struct device *device, const struct stage_source *source,
                                 bool forbids_early_tests, enum count_note *note)
{
    const struct counting_state *counting = &device->counting;
    const struct module_code *kept =
        source->module
            ? handle_map_pointer(&device->objects.module_codes, HANDLE_KEY(source->module))
            : NULL;
    if (!(counting->abilities.stages & source->stage))
        *note = COUNT_NO_SUPPORT;
    else if (source->module ? !kept : !source->code)
        *note = source->module ? COUNT_NO_ROOM : COUNT_NO_SPIRV;
    if (*note)
        return NULL;
    struct count_request request = {
        .code = kept ? kept->words : source->code,
        .code_bytes = kept ? kept->bytes : source->code_bytes,
        .stage = (enum shader_stage)__builtin_ctz(source->stage),
        .entry_name = source->entry,
        .specialize = specialized_bits,
        .context = source->constants,
        .has_subgroups = counting->abilities.subgroup_stages & source->stage,
        .has_loop_budget = device->quirks & QUIRK_LOOP_BUDGET,
        .keeps_names = device->settings.shaders & SHADERS_SAVE,
        .forbids_early_tests = forbids_early_tests,
    };
    return study_shader(&request, note);
}

bool stage_rewrite(struct device *device, const struct stage_source *source,
                   bool forbids_early_tests, struct counted_stage *stage,
                   VkShaderModuleCreateInfo *module)
{
    struct study *study = study_stage(device, source, forbids_early_tests, &stage->note);
    if (!study)
        return false;
    uint32_t *code = NULL;
    if (counters_take(device, study_map(study)->counters.count, &stage->range))
        code = study_rewrite(study, stage->range.place, &module->codeSize);
    stage->arithmetic = study_arithmetic(study);
    stage->delays_depth = study_delays_depth(study);
    stage->wants_true_subgroup_size = device->counting.abilities.can_vary_subgroups &&
                                      study_map(study)->has_lanes && !study_sees_subgroups(study) &&
                                      !required_subgroup_size(source->chain);
    stage->counts.counters = stage->range.counters;
    if (code)
        stage->counts.owner.map =
            count_table_keep_map(&device->counting.table, study_map(study), &stage->note);
    else
        stage->note = COUNT_NO_ROOM;
    study_free(study);
    if (stage->note) {
        free(code);
        stage_release(device, stage);
        return false;
    }
    module->pCode = code;
    return true;
}

void stage_release(struct device *device, struct counted_stage *stage)
{
    if (stage->counts.owner.pipeline_id)
        count_table_retire(&device->counting.table, &stage->counts);
    counters_give_back(device, stage->range);
    *stage = (struct counted_stage){.note = stage->note};
}
