/* Any bytes as a module. Whatever the rewriter accepts must come out as whole instructions, with a
 * map that refers only to what it holds. */
#include "core/shader/counting/rewriter.h"
#include "core/shader/spirv_words.h"

#define MAX_ENTRIES_ASKED 4

/* The header's schema word is not read, so it chooses the constants and the options. */
static bool specialize(const void *context, uint32_t constant_id, uint64_t *bits)
{
    *bits = ((const uint32_t *)context)[4] >> 4;
    return constant_id % 2;
}

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_map(const struct block_map *map)
{
    require(map->counters.count > 1 && map->blocks.count > 0 && map->blocks.items[0].counter == 1);
    for (size_t i = 0; i < map->counters.count; i++) {
        const uint32_t *parts = map->counters.items[i].parts;
        require(!parts[0] || (parts[0] < i && parts[1] < map->counters.count &&
                              !map->counters.items[parts[1]].parts[0]));
    }
    for (size_t i = 0; i < map->blocks.count; i++) {
        const struct mapped_block *block = &map->blocks.items[i];
        require(block->counter < map->counters.count && block->function_name < map->texts.count &&
                block->loop <= map->blocks.count && block->outer_loop <= map->blocks.count);
    }
    uint32_t block = 0;
    for (size_t i = 0; i < map->lines.count; i++) {
        const struct mapped_line *line = &map->lines.items[i];
        require((line->block == block || line->block == ++block) &&
                line->file_name < map->texts.count &&
                !strpbrk(map->texts.items + line->file_name, "/\\"));
    }
    require(block == map->blocks.count - 1);
}

static void rewrite(const struct count_request *request)
{
    enum count_note note;
    struct study *study = study_shader(request, &note);
    require(!study == (note != COUNT_NONE));
    if (!study)
        return;
    check_map(study_map(study));
    size_t bytes;
    uint32_t *code = study_rewrite(study, (struct counter_place){0x10100, 0x10000}, &bytes);
    study_free(study);
    require(spirv_has_header(code, bytes));
    struct spirv_instruction at = spirv_start(code, bytes);
    unsigned entries = 0;
    while (spirv_next(&at))
        entries += at.opcode == SpvOpEntryPoint;
    require(at.words == at.end && entries >= 1);
    free(code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t *code = malloc(size);
    if (code && spirv_has_header(memcpy(code, data, size), size)) {
        unsigned asked = 0;
        for (struct spirv_instruction at = spirv_start(code, size);
             asked < MAX_ENTRIES_ASKED && spirv_next(&at);) {
            if (at.opcode != SpvOpEntryPoint || spirv_stage(&at) == SHADER_STAGE_COUNT)
                continue;
            rewrite(&(struct count_request){code, size, spirv_stage(&at), spirv_text(&at, 3),
                                            specialize, code, !(code[4] & 1), !(code[4] & 2),
                                            code[4] & 4, code[4] & 8});
            asked++;
        }
    }
    free(code);
    return 0;
}
