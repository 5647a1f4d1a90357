/* One pass over the module, and then a walk through the calls from its entry point. */
#include "core/shader/counting/study.h"

/* NULL, and a fault, for an id that is out of bounds. */
static struct id_facts *edit(struct study *study, uint32_t id)
{
    return study_expect(study, id > 0 && id < study->id_bound) ? &study->ids[id] : NULL;
}

/* The id that a type, variable or pointer is derived from, or 0. */
static uint32_t base_of(const struct spirv_instruction *at)
{
    switch (at->opcode) {
    case SpvOpVariable:
    case SpvOpFunctionParameter:
        return spirv_word(at, 1);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return spirv_word(at, 2);
    case SpvOpTypePointer:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpCopyObject:
        return spirv_word(at, 3);
    default:
        return 0;
    }
}

static void define(struct study *study, const struct spirv_instruction *at,
                   struct spirv_operation operation)
{
    struct id_facts *facts = edit(study, spirv_word(at, 1 + operation.has_type));
    if (!facts || !study_expect(study, !facts->place))
        return;
    facts->place = place_of(study, at);
    facts->type = operation.has_type ? at->words[1] : 0;
    facts->is_buffer |= facts_of(study, base_of(at))->is_buffer;
}

static void read_mode(struct study *study, uint32_t mode)
{
    study->tests_early |= mode == SpvExecutionModeEarlyFragmentTests ||
                          mode == SpvExecutionModeEarlyAndLateFragmentTestsAMD;
    study->exports_depth |=
        mode == SpvExecutionModeDepthReplacing || mode == SpvExecutionModeStencilRefReplacingEXT;
    study->bounds_depth |=
        mode >= SpvExecutionModeDepthGreater && mode <= SpvExecutionModeDepthUnchanged;
}

static void read_decoration(struct study *study, const struct spirv_instruction *at)
{
    struct id_facts *facts = edit(study, spirv_word(at, 1));
    if (facts && spirv_word(at, 2) == SpvDecorationBuiltIn)
        facts->built_in = spirv_word(at, 3) + 1;
    else if (facts && spirv_word(at, 2) == SpvDecorationBufferBlock)
        facts->is_buffer = true;
}

static void read_group(struct study *study, const struct spirv_instruction *at)
{
    const struct id_facts *group = facts_of(study, spirv_word(at, 1));
    struct id_facts *facts;
    for (uint32_t i = 2; i < at->count && (facts = edit(study, at->words[i])); i++) {
        facts->is_buffer |= group->is_buffer;
        facts->built_in = group->built_in ? group->built_in : facts->built_in;
    }
}

static bool is_for_subgroups(uint32_t capability)
{
    return (capability >= SpvCapabilityGroupNonUniform &&
            capability <= SpvCapabilityGroupNonUniformQuad) ||
           capability == SpvCapabilityGroups || capability == SpvCapabilitySubgroupBallotKHR ||
           capability == SpvCapabilitySubgroupVoteKHR ||
           capability == SpvCapabilityGroupNonUniformPartitionedNV;
}

/* False for what comes after the annotations. */
static bool read_preamble(struct study *study, const struct spirv_instruction *at)
{
    switch (at->opcode) {
    case SpvOpExtInstImport:
        if (spirv_imports(at, "NonSemantic.Shader.DebugInfo."))
            study->debug_set = spirv_word(at, 1);
        else if (spirv_imports(at, "GLSL.std.450"))
            study->glsl_set = spirv_word(at, 1);
        return true;
    case SpvOpMemoryModel:
        study_expect(study, at->count == 3);
        study->has_vulkan_memory_model = spirv_word(at, 2) == SpvMemoryModelVulkan;
        return true;
    case SpvOpEntryPoint:
        if (spirv_stage(at) == study->request.stage && at->count > 3 &&
            strcmp(spirv_text(at, 3), study->request.entry_name) == 0) {
            study->entry_place = place_of(study, at);
            study->entry_function_id = at->words[2];
        }
        return true;
    case SpvOpExecutionMode:
        if (spirv_word(at, 1) == study->entry_function_id)
            read_mode(study, spirv_word(at, 2));
        return true;
    case SpvOpName:
        if (edit(study, spirv_word(at, 1)))
            study->ids[at->words[1]].name_place = place_of(study, at);
        return true;
    case SpvOpDecorate:
        read_decoration(study, at);
        return true;
    case SpvOpGroupDecorate:
        read_group(study, at);
        return true;
    case SpvOpCapability:
        study->sees_subgroups |= is_for_subgroups(spirv_word(at, 1));
        return true;
    case SpvOpExtension:
    case SpvOpSamplerImageAddressingModeNV:
    case SpvOpExecutionModeId:
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
    case SpvOpMemberDecorate:
    case SpvOpDecorationGroup:
    case SpvOpGroupMemberDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
    case NewerOpMemberDecorateIdEXT:
        return true;
    default:
        return false;
    }
}

static void begin_function(struct study *study, const struct spirv_instruction *at)
{
    uint32_t callees = (uint32_t)study->callees.count;
    struct function function = {.id = spirv_word(at, 2),
                                .place = place_of(study, at),
                                .first_callee = callees,
                                .end_callee = callees};
    if (!study->functions_place)
        study->functions_place = function.place;
    if (!study->note && STUDY_PUSH(study, study->functions, function))
        study->ids[function.id].number = (uint32_t)study->functions.count;
}

static void read_in_function(struct study *study, const struct spirv_instruction *at,
                             enum cost_rule rule)
{
    struct function *function = &study->functions.items[study->functions.count - 1];
    function->may_end |= rule == RULE_ENDS || rule == RULE_MAY_END;
    if (at->opcode == SpvOpFunctionCall && STUDY_PUSH(study, study->callees, spirv_word(at, 3)))
        function->end_callee++;
}

static void read_instructions(struct study *study)
{
    struct spirv_instruction at = study->start;
    while (!study->note && spirv_next(&at)) {
        struct spirv_operation operation = core_operation(at.opcode);
        if (operation.has_result)
            define(study, &at, operation);
        if (!study->declarations_place && !read_preamble(study, &at))
            study->declarations_place = place_of(study, &at);
        if (at.opcode == SpvOpFunction)
            begin_function(study, &at);
        else if (study->functions.count > 0)
            read_in_function(study, &at, operation.rule);
        else /* An unknown declaration could be one that must come before ours. */
            study_expect(study, operation.rule != RULE_UNKNOWN);
        study->needs_late_tests |=
            at.opcode == SpvOpTypeImage && spirv_word(&at, 3) == SpvDimSubpassData;
    }
    study_expect(study, at.words == at.end && study->entry_place);
}

/* Depth first. Each function's `first_callee` moves on as its calls are followed. */
static void order_functions(struct study *study)
{
    ARRAY(struct function *) path = {0};
    struct function *entry = function_of(study, study->entry_function_id);
    if (entry && STUDY_PUSH(study, path, entry))
        entry->state = FUNCTION_ON_PATH;
    while (path.count > 0 && !study->note) {
        struct function *caller = path.items[path.count - 1];
        if (caller->first_callee == caller->end_callee) {
            caller->state = FUNCTION_REACHED;
            (void)STUDY_PUSH(study, study->order, (uint32_t)(caller - study->functions.items));
            path.count--;
            continue;
        }
        struct function *callee = function_of(study, study->callees.items[caller->first_callee]);
        if (!callee || !study_expect(study, callee->state != FUNCTION_ON_PATH))
            break;
        if (callee->state == FUNCTION_REACHED) {
            caller->may_end |= callee->may_end;
            caller->first_callee++;
        } else if (STUDY_PUSH(study, path, callee)) {
            callee->state = FUNCTION_ON_PATH;
        }
    }
    ARRAY_FREE(path);
}

static void read_interface(struct study *study)
{
    struct spirv_instruction entry = instruction_at(study, study->entry_place);
    for (uint32_t i = interface_start(&entry); i < entry.count; i++) {
        struct spirv_instruction variable = definition_of(study, entry.words[i]);
        study->needs_late_tests |=
            facts_of(study, entry.words[i])->built_in == SpvBuiltInSampleMask + 1 &&
            spirv_word(&variable, 3) == SpvStorageClassOutput;
    }
}

void study_index(struct study *study)
{
    read_instructions(study);
    if (study->note)
        return;
    order_functions(study);
    read_interface(study);
}
