/* Cuts a function into blocks, adds up the costs of their lines, and notes where code may go in. */
#include "core/shader/counting/study.h"

/* Longer names are cut. */
#define MAX_NAME_BYTES 255

struct reading {
    struct study *study;
    uint32_t function_id, function_name;
    struct mapped_line position;     /* with no costs */
    size_t first_line;               /* of the block in hand */
    struct basic_block *basic_block; /* NULL between two */
};

static uint32_t keep_text(struct study *study, const char *text)
{
    size_t bytes = strnlen(text, MAX_NAME_BYTES), place = study->map.texts.count;
    if (!ARRAY_RESERVE(study->map.texts, bytes + 1)) {
        study_fail(study, COUNT_NO_ROOM);
        return 0;
    }
    memcpy(study->map.texts.items + place, text, bytes);
    study->map.texts.items[place + bytes] = '\0';
    study->map.texts.count += bytes + 1;
    return (uint32_t)place;
}

static void move_to(struct reading *reading, uint32_t file_id, uint32_t line)
{
    struct study *study = reading->study;
    struct spirv_instruction path = definition_of(study, file_id);
    reading->position = (struct mapped_line){0};
    if (path.opcode != SpvOpString || line == 0)
        return;
    if (!study->ids[file_id].number)
        study->ids[file_id].number = keep_text(study, spirv_base_name(spirv_text(&path, 2)));
    reading->position = (struct mapped_line){
        .file_id = file_id, .line = line, .file_name = study->ids[file_id].number};
}

/* False if it is no debug instruction. */
static bool follow_debug(struct reading *reading, const struct spirv_instruction *at)
{
    struct study *study = reading->study;
    if (at->opcode == SpvOpLine || at->opcode == SpvOpNoLine) {
        move_to(reading, spirv_word(at, 1), spirv_word(at, 2));
        return true;
    }
    if (at->opcode != SpvOpExtInst || !study->debug_set || spirv_word(at, 3) != study->debug_set)
        return false;
    if (spirv_word(at, 4) == SPIRV_DEBUG_LINE) {
        struct spirv_instruction source = definition_of(study, spirv_word(at, 5));
        move_to(reading, spirv_word(&source, 5), study_constant(study, spirv_word(at, 6)));
    } else if (spirv_word(at, 4) == SPIRV_DEBUG_NO_LINE) {
        move_to(reading, 0, 0);
    }
    return true;
}

static int compare_lines(const void *left, const void *right)
{
    const struct mapped_line *a = left, *b = right;
    if (a->file_id != b->file_id)
        return a->file_id < b->file_id ? -1 : 1;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (int)a->is_per_subgroup - (int)b->is_per_subgroup;
}

static bool has_costs(const struct mapped_line *line)
{
    static const uint32_t none[COST_COUNT];
    return memcmp(line->costs, none, sizeof none) != 0;
}

static void add_costs(struct study *study, struct mapped_line *sum, const struct mapped_line *line)
{
    for (enum cost figure = 0; figure < COST_COUNT; figure++) {
        sum->costs[figure] += line->costs[figure];
        study_expect(study, sum->costs[figure] >= line->costs[figure]);
    }
}

static void add_instruction(struct reading *reading, const struct spirv_instruction *at)
{
    struct study *study = reading->study;
    struct mapped_line line = reading->position;
    line.block = (uint32_t)study->map.blocks.count - 1;
    study_costs(study, at, &line);
    study->has_shared_costs |= line.is_per_subgroup;
    study->has_stores |= line.costs[COST_BUFFER_WRITE_BYTES] || line.costs[COST_IMAGE_WRITES] ||
                         line.costs[COST_ATOMICS];
    study->needs_late_tests |= at->opcode == NewerOpDepthAttachmentReadEXT ||
                               at->opcode == NewerOpStencilAttachmentReadEXT;
    size_t count = study->map.lines.count;
    if (count > reading->first_line &&
        compare_lines(&study->map.lines.items[count - 1], &line) == 0)
        add_costs(study, &study->map.lines.items[count - 1], &line);
    else
        (void)STUDY_PUSH(study, study->map.lines, line);
}

/* Leaves one entry for each line. Code with no line and no cost needs none, unless it is all there
 * is. */
static void end_block(struct reading *reading)
{
    struct study *study = reading->study;
    size_t count = study->map.lines.count - reading->first_line, kept = 0;
    if (count < 2)
        return;
    struct mapped_line *lines = study->map.lines.items + reading->first_line;
    qsort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && compare_lines(&lines[kept - 1], &lines[i]) == 0)
            add_costs(study, &lines[kept - 1], &lines[i]);
        else if (lines[i].line || has_costs(&lines[i]) || (kept == 0 && i == count - 1))
            lines[kept++] = lines[i];
    }
    study->map.lines.count = reading->first_line + kept;
}

static void begin_block(struct reading *reading, const struct spirv_instruction *after)
{
    struct study *study = reading->study;
    reading->first_line = study->map.lines.count;
    reading->basic_block->last_block = (uint32_t)study->map.blocks.count;
    (void)STUDY_PUSH(
        study, study->insertions,
        (struct insertion){.place = place_of(study, after) + after->count, .kind = INSERT_COUNT});
    (void)STUDY_PUSH(study, study->map.blocks,
                     (struct mapped_block){.function_id = reading->function_id,
                                           .function_name = reading->function_name});
}

static void begin_basic_block(struct reading *reading, const struct spirv_instruction *label)
{
    struct study *study = reading->study;
    struct basic_block block = {.first_block = (uint32_t)study->map.blocks.count,
                                .first_insertion = (uint32_t)study->insertions.count};
    if (!study_expect(study, !reading->basic_block) ||
        !STUDY_PUSH(study, study->basic_blocks, block))
        return;
    study->ids[label->words[1]].number = (uint32_t)study->basic_blocks.count;
    reading->basic_block = &study->basic_blocks.items[study->basic_blocks.count - 1];
    move_to(reading, 0, 0);
    begin_block(reading, label);
}

static bool is_terminator(uint32_t opcode)
{
    return opcode == SpvOpBranch || opcode == SpvOpBranchConditional || opcode == SpvOpSwitch ||
           opcode == SpvOpReturn || opcode == SpvOpReturnValue || opcode == SpvOpUnreachable;
}

/* Whether the invocation may end in the function that it calls. */
static bool add_call(struct reading *reading, const struct spirv_instruction *at)
{
    struct study *study = reading->study;
    const struct function *callee = function_of(study, spirv_word(at, 3));
    return callee &&
           STUDY_PUSH(study, study->calls,
                      (struct call){(uint32_t)(callee - study->functions.items),
                                    reading->basic_block->last_block}) &&
           callee->may_end;
}

static void read_in_block(struct reading *reading, const struct spirv_instruction *at)
{
    struct study *study = reading->study;
    struct basic_block *block = reading->basic_block;
    if (at->opcode == SpvOpPhi || at->opcode == SpvOpVariable ||
        at->opcode == NewerOpUntypedVariableKHR) {
        study_expect(study, block->first_insertion == study->insertions.count - 1);
        study->insertions.items[block->first_insertion].place = place_of(study, at) + at->count;
        return;
    }
    if (at->opcode == SpvOpLoopMerge || at->opcode == SpvOpSelectionMerge) {
        block->merge_place = place_of(study, at);
        return;
    }

    add_instruction(reading, at);
    enum cost_rule rule = core_operation(at->opcode).rule;
    bool may_end = rule == RULE_ENDS || rule == RULE_MAY_END;
    if (may_end) {
        study->flush_count++;
        study->needs_late_tests = true;
        (void)STUDY_PUSH(study, study->insertions,
                         (struct insertion){.place = place_of(study, at),
                                            .kind = at->opcode == SpvOpDemoteToHelperInvocation
                                                        ? INSERT_DEMOTE
                                                        : INSERT_FLUSH});
    }
    may_end |= at->opcode == SpvOpFunctionCall && add_call(reading, at);
    block->may_end |= may_end;
    if (rule == RULE_ENDS || is_terminator(at->opcode)) {
        end_block(reading);
        block->end_place = place_of(study, at);
        reading->basic_block = NULL;
    } else if (may_end) {
        end_block(reading);
        begin_block(reading, at);
    }
}

static const char *name_of(const struct study *study, uint32_t function_id)
{
    struct spirv_instruction name = instruction_at(study, facts_of(study, function_id)->name_place);
    if (function_id == study->entry_function_id)
        return study->request.entry_name;
    return study->request.keeps_names ? spirv_text(&name, 2) : "";
}

void study_blocks(struct study *study, const struct function *function)
{
    struct reading reading = {.study = study,
                              .function_id = function->id,
                              .function_name = keep_text(study, name_of(study, function->id))};
    study->basic_blocks.count = study->calls.count = 0;
    struct spirv_instruction at = instruction_at(study, function->place);
    while (!study->note && spirv_next(&at) && at.opcode != SpvOpFunctionEnd) {
        if (at.opcode == SpvOpLabel)
            begin_basic_block(&reading, &at);
        else if (follow_debug(&reading, &at) || at.opcode == SpvOpFunctionParameter)
            continue;
        else if (study_expect(study, reading.basic_block && at.opcode != SpvOpFunction))
            read_in_block(&reading, &at);
    }
    study_expect(study, at.opcode == SpvOpFunctionEnd && study->basic_blocks.count > 0 &&
                            !reading.basic_block);
}
