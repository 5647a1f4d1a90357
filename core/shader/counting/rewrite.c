/* Puts a studied module together again, with the counting code in it. Other entry points are left
 * out, since they may share functions that now suit only this one's stage. */
#include "core/shader/counting/runtime.h"

#define SUBGROUPS_VERSION 0x10300
#define ADDRESSES_VERSION 0x10500

static void copy(struct builder *builder, word_array *to, uint32_t first_place, uint32_t end_place)
{
    builder_append(builder, to, builder->study->request.code + first_place,
                   end_place - first_place);
}

static void write_functions(struct builder *builder, const struct runtime *runtime)
{
    const struct study *study = builder->study;
    uint32_t place = study->functions_place;
    for (size_t i = 0; i < study->insertions.count; i++) {
        const struct insertion *insertion = &study->insertions.items[i];
        copy(builder, &builder->code, place, insertion->place);
        place = insertion->place;
        runtime_insert(runtime, insertion);
    }
    copy(builder, &builder->code, place, (uint32_t)(study->start.end - study->request.code));
}

/* The module may have some of these already, and SPIR-V lets them repeat. */
static void write_needs(struct builder *builder, word_array *out)
{
    static const char extension[32] = "SPV_KHR_physical_storage_buffer";
    static const uint32_t capabilities[] = {
        SpvCapabilityPhysicalStorageBufferAddresses, SpvCapabilityGroupNonUniform,
        SpvCapabilityGroupNonUniformBallot, SpvCapabilityGroupNonUniformArithmetic};
    for (size_t i = 0; i < (builder->study->request.has_subgroups ? COUNT_OF(capabilities) : 1);
         i++)
        builder_put(builder, out, SpvOpCapability, &capabilities[i], 1);
    uint32_t words[sizeof extension / sizeof(uint32_t)];
    memcpy(words, extension, sizeof words);
    if (builder->version < ADDRESSES_VERSION)
        builder_put(builder, out, SpvOpExtension, words, COUNT_OF(words));
}

static void write_entry_point(struct builder *builder, word_array *out,
                              const struct spirv_instruction *at, uint32_t function)
{
    uint32_t count = at->count + (uint32_t)builder->interface.count;
    builder_append(builder, out,
                   WORDS(count << SpvWordCountShift | SpvOpEntryPoint, at->words[1], function));
    builder_append(builder, out, at->words + 3, at->count - 3);
    builder_append(builder, out, builder->interface.items, builder->interface.count);
    if (study_forces_early_tests(builder->study))
        builder_put(builder, out, SpvOpExecutionMode,
                    WORDS(function, SpvExecutionModeEarlyFragmentTests));
}

static void write_preamble(struct builder *builder, word_array *out, uint32_t entry_function)
{
    const struct study *study = builder->study;
    bool has_needs = false;
    for (struct spirv_instruction at = study->start;
         spirv_next(&at) && place_of(study, &at) < study->declarations_place;) {
        if (at.opcode != SpvOpCapability && !has_needs) {
            write_needs(builder, out);
            has_needs = true;
        }
        if (at.opcode == SpvOpMemoryModel) {
            builder_put(builder, out, SpvOpMemoryModel,
                        WORDS(SpvAddressingModelPhysicalStorageBuffer64, at.words[2]));
        } else if (place_of(study, &at) == study->entry_place) {
            write_entry_point(builder, out, &at, entry_function);
        } else if (at.opcode != SpvOpExecutionMode && at.opcode != SpvOpExecutionModeId) {
            builder_append(builder, out, at.words, at.opcode == SpvOpEntryPoint ? 0 : at.count);
        } else if (spirv_word(&at, 1) == study->entry_function_id) {
            builder_append(builder, out, WORDS(at.words[0], entry_function));
            builder_append(builder, out, at.words + 2, at.count - 2);
        }
    }
}

uint32_t *study_rewrite(const struct study *study, struct counter_place place, size_t *code_bytes)
{
    const uint32_t *header = study->request.code;
    struct builder builder = {
        .study = study, .version = header[SPIRV_HEADER_VERSION], .id_bound = study->id_bound};
    if (study->request.has_subgroups && builder.version < SUBGROUPS_VERSION)
        builder.version = SUBGROUPS_VERSION;
    struct runtime runtime = runtime_build(&builder, place);
    if (!builder.failed)
        write_functions(&builder, &runtime);
    free(runtime.variables);

    word_array out = {0};
    builder_append(&builder, &out,
                   WORDS(header[0], builder.version, header[2], builder.id_bound, header[4]));
    write_preamble(&builder, &out, runtime.entry);
    builder_append(&builder, &out, builder.annotations.items, builder.annotations.count);
    copy(&builder, &out, study->declarations_place, study->functions_place);
    builder_append(&builder, &out, builder.declarations.items, builder.declarations.count);
    builder_append(&builder, &out, builder.code.items, builder.code.count);
    if (builder.failed)
        ARRAY_FREE(out);
    builder_free(&builder);
    *code_bytes = out.count * sizeof *out.items;
    return out.items;
}
