/* Turns a module's words into the graph. Every word is reached through spirv_word. */
#include "core/shader/spirv_graph.h"
#include "core/shader/spirv_operands.h"
#include "core/shader/spirv_words.h"

#include <newer_opcodes.h>
#include <string.h>

/* Entry points may share one large call tree, which is walked for each of them. */
#define MAX_WALK_STEPS (1U << 22)

struct decoration {
    uint32_t target, member, kind, value;
};

/* A function, or a variable in shared memory. */
struct symbol {
    bool is_variable;
    uint32_t type_node;
    size_t first_use, use_count;
    size_t last_walk;
};

#define SYMBOL_BIT (1U << 31)

struct reader {
    struct spirv_instruction start;
    struct spirv_module *module;
    bool failed;

    uint32_t id_bound;
    uint32_t *by_id; /* a node's index, or SYMBOL_BIT and a symbol's */
    ARRAY(struct decoration) decorations;
    ARRAY(struct symbol) symbols;
    ARRAY(uint32_t) uses; /* ids that may be callees or pointers, function by function */
    ARRAY(const struct symbol *) walk;
    size_t walk_steps;
};

#define PUSH(reader, array, ...) ((reader)->failed |= !ARRAY_PUSH(array, __VA_ARGS__))

static bool next_instruction(struct reader *reader, struct spirv_instruction *at)
{
    if (!reader->failed && spirv_next(at))
        return true;
    reader->failed |= at->words != at->end;
    return false;
}

static uint32_t meaning_of(const struct reader *reader, uint32_t id)
{
    return id < reader->id_bound ? reader->by_id[id] : 0;
}

static uint32_t node_of(const struct reader *reader, uint32_t id)
{
    return meaning_of(reader, id) & SYMBOL_BIT ? 0 : meaning_of(reader, id);
}

static struct symbol *symbol_of(const struct reader *reader, uint32_t id)
{
    uint32_t index = meaning_of(reader, id) ^ SYMBOL_BIT;
    return index < reader->symbols.count ? &reader->symbols.items[index] : NULL;
}

static void define(struct reader *reader, uint32_t id, uint32_t meaning)
{
    reader->failed |= id == 0 || id >= reader->id_bound || reader->by_id[id] != 0;
    if (!reader->failed)
        reader->by_id[id] = meaning;
}

static void read_entry_point(struct reader *reader, const struct spirv_instruction *instruction)
{
    struct spirv_entry entry = {.stage = spirv_stage(instruction),
                                .function_id = spirv_word(instruction, 2)};
    if (!(SHADERS_WITH_WORKGROUPS >> entry.stage & 1))
        return;
    if (instruction->count > 3 && ARRAY_RESERVE(reader->module->entries, 1))
        entry.name = strndup((const char *)(instruction->words + 3),
                             (instruction->count - 3) * sizeof(uint32_t));
    if (entry.name)
        reader->module->entries.items[reader->module->entries.count++] = entry;
    else
        reader->failed = true;
}

/* Most modules are graphics shaders, and reading them ends here, a few words in. */
static void read_entry_points(struct reader *reader)
{
    for (struct spirv_instruction instruction = reader->start;
         next_instruction(reader, &instruction);) {
        if (instruction.opcode == SpvOpEntryPoint)
            read_entry_point(reader, &instruction);
        else if (instruction.opcode == SpvOpDecorate || instruction.opcode == SpvOpFunction)
            return;
    }
}

static int compare_decorations(const void *left, const void *right)
{
    const struct decoration *a = left, *b = right;
    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    if (a->member != b->member)
        return a->member < b->member ? -1 : 1;
    return (a->kind > b->kind) - (a->kind < b->kind);
}

static uint32_t decoration_of(const struct reader *reader, uint32_t id, uint32_t member,
                              SpvDecoration kind)
{
    if (reader->decorations.count == 0)
        return SPIRV_ABSENT;
    const struct decoration *found =
        bsearch(&(struct decoration){id, member, kind, 0}, reader->decorations.items,
                reader->decorations.count, sizeof *found, compare_decorations);
    return found ? found->value : SPIRV_ABSENT;
}

static void read_decorations(struct reader *reader)
{
    for (struct spirv_instruction at = reader->start;
         next_instruction(reader, &at) && at.opcode != SpvOpFunction;) {
        struct decoration decoration = {.target = spirv_word(&at, 1), .member = SPIRV_ABSENT};
        uint32_t kind_at = 2;
        if (at.opcode == SpvOpMemberDecorate)
            decoration.member = spirv_word(&at, kind_at++);
        else if (at.opcode != SpvOpDecorate)
            continue;
        decoration.kind = spirv_word(&at, kind_at);
        decoration.value = spirv_word(&at, kind_at + 1);
        PUSH(reader, reader->decorations, decoration);
    }
    if (reader->decorations.count > 0)
        qsort(reader->decorations.items, reader->decorations.count, sizeof(struct decoration),
              compare_decorations);
}

/* Decoration groups are deprecated, and are not followed. One that could change a fact costs it. */
static bool group_matters(const struct reader *reader, uint32_t group_id)
{
    static const SpvDecoration kinds[] = {SpvDecorationSpecId,     SpvDecorationBuiltIn,
                                          SpvDecorationBlock,      SpvDecorationOffset,
                                          SpvDecorationRowMajor,   SpvDecorationMatrixStride,
                                          SpvDecorationArrayStride};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (decoration_of(reader, group_id, SPIRV_ABSENT, kinds[i]) != SPIRV_ABSENT)
            return true;
    return false;
}

static struct spirv_node begin_node(const struct reader *reader, uint32_t opcode)
{
    return (struct spirv_node){.opcode = (uint16_t)opcode,
                               .decoration = SPIRV_ABSENT,
                               .first_word = (uint32_t)reader->module->words.count};
}

static void add_input(struct reader *reader, struct spirv_node *node, uint32_t input_node)
{
    PUSH(reader, reader->module->words, input_node);
    node->input_count++;
}

static void add_literal(struct reader *reader, struct spirv_node *node, uint32_t literal)
{
    PUSH(reader, reader->module->words, literal);
    node->literal_count++;
}

/* The operands from `first` on: up to `id_count` ids, then literals. */
static void add_operands(struct reader *reader, struct spirv_node *node,
                         const struct spirv_instruction *instruction, uint32_t first,
                         uint32_t id_count)
{
    for (uint32_t i = first; i < instruction->count; i++) {
        if (i - first < id_count)
            add_input(reader, node, node_of(reader, spirv_word(instruction, i)));
        else
            add_literal(reader, node, spirv_word(instruction, i));
    }
}

static uint32_t end_node(struct reader *reader, const struct spirv_node *node)
{
    PUSH(reader, reader->module->nodes, *node);
    return reader->failed ? 0 : (uint32_t)reader->module->nodes.count - 1;
}

static void read_type(struct reader *reader, const struct spirv_instruction *instruction,
                      uint32_t id_count)
{
    uint32_t id = spirv_word(instruction, 1);
    struct spirv_node node = begin_node(reader, instruction->opcode);
    add_operands(reader, &node, instruction, 2, id_count);
    if (node.opcode == SpvOpTypeArray)
        node.decoration = decoration_of(reader, id, SPIRV_ABSENT, SpvDecorationArrayStride);
    if (node.opcode == SpvOpTypeStruct) {
        node.decoration = decoration_of(reader, id, SPIRV_ABSENT, SpvDecorationBlock);
        for (uint32_t i = 0; i < node.input_count; i++) {
            add_literal(reader, &node, decoration_of(reader, id, i, SpvDecorationOffset));
            add_literal(reader, &node, decoration_of(reader, id, i, SpvDecorationMatrixStride));
            add_literal(reader, &node, decoration_of(reader, id, i, SpvDecorationRowMajor));
        }
    }
    define(reader, id, end_node(reader, &node));
}

/* A pointer is defined where it is first declared. A variable's points to its input 0. */
static void read_pointer(struct reader *reader, const struct spirv_instruction *instruction)
{
    uint32_t id = spirv_word(instruction, 1);
    if (node_of(reader, id) != 0)
        return;
    struct spirv_node node = begin_node(reader, SpvOpTypePointer);
    if (spirv_word(instruction, 2) == SpvStorageClassWorkgroup)
        add_input(reader, &node, node_of(reader, spirv_word(instruction, 3)));
    add_literal(reader, &node, spirv_word(instruction, 2));
    define(reader, id, end_node(reader, &node));
}

static void read_constant(struct reader *reader, const struct spirv_instruction *instruction,
                          uint32_t id_count)
{
    uint32_t id = spirv_word(instruction, 2), first = 3;
    struct spirv_node node = begin_node(reader, instruction->opcode);
    node.decoration = decoration_of(reader, id, SPIRV_ABSENT, SpvDecorationSpecId);
    if (node.opcode == SpvOpSpecConstantOp) {
        node.operation = (uint16_t)spirv_word(instruction, first++);
        id_count = operation_id_count(node.operation);
    }
    add_input(reader, &node, node_of(reader, spirv_word(instruction, 1)));
    add_operands(reader, &node, instruction, first, id_count);

    uint32_t index = end_node(reader, &node);
    define(reader, id, index);
    if (decoration_of(reader, id, SPIRV_ABSENT, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize)
        PUSH(reader, reader->module->builtin_sizes, index);
}

static void add_symbol(struct reader *reader, uint32_t id, struct symbol symbol)
{
    define(reader, id, SYMBOL_BIT | (uint32_t)reader->symbols.count);
    PUSH(reader, reader->symbols, symbol);
}

static void read_variable(struct reader *reader, const struct spirv_instruction *instruction)
{
    if (spirv_word(instruction, 3) != SpvStorageClassWorkgroup)
        return;
    const struct spirv_node *pointer =
        &reader->module->nodes.items[node_of(reader, spirv_word(instruction, 1))];
    struct symbol variable = {.is_variable = true};
    if (instruction->opcode == NewerOpUntypedVariableKHR)
        variable.type_node = node_of(reader, spirv_word(instruction, 4));
    else if (pointer->opcode == SpvOpTypePointer)
        variable.type_node = spirv_input(reader->module, pointer, 0);
    add_symbol(reader, spirv_word(instruction, 2), variable);
}

static void read_declaration(struct reader *reader, const struct spirv_instruction *instruction)
{
    switch (instruction->opcode) {
    case SpvOpDecorationGroup:
        reader->failed |= group_matters(reader, spirv_word(instruction, 1));
        break;
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        read_type(reader, instruction, 0);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        read_type(reader, instruction, 1);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
        read_type(reader, instruction, UINT32_MAX);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeForwardPointer:
        read_pointer(reader, instruction);
        break;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantNull:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
    case SpvOpUndef:
        read_constant(reader, instruction, 0);
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpSpecConstantOp:
        read_constant(reader, instruction, UINT32_MAX);
        break;
    case SpvOpVariable:
    case NewerOpUntypedVariableKHR:
        read_variable(reader, instruction);
        break;
    default:
        break;
    }
}

static bool is_variable(const struct reader *reader, uint32_t id)
{
    const struct symbol *symbol = symbol_of(reader, id);
    return symbol && symbol->is_variable;
}

/* Reads up to the function's end, and leaves `instruction` there. */
static void read_function(struct reader *reader, struct spirv_instruction *instruction)
{
    uint32_t id = spirv_word(instruction, 2);
    struct symbol function = {.first_use = reader->uses.count};
    while (next_instruction(reader, instruction) && instruction->opcode != SpvOpFunctionEnd) {
        struct operand_range range = pointer_operands(instruction->opcode);
        for (uint32_t i = range.first; i < range.end && i < instruction->count; i++) {
            bool is_callee = instruction->opcode == SpvOpFunctionCall && i == range.first;
            if (is_callee || is_variable(reader, spirv_word(instruction, i)))
                PUSH(reader, reader->uses, spirv_word(instruction, i));
        }
    }
    reader->failed |= instruction->opcode != SpvOpFunctionEnd;
    function.use_count = reader->uses.count - function.first_use;
    add_symbol(reader, id, function);
}

static void read_definitions(struct reader *reader)
{
    for (struct spirv_instruction instruction = reader->start;
         next_instruction(reader, &instruction);) {
        if (instruction.opcode == SpvOpFunction)
            read_function(reader, &instruction);
        else
            read_declaration(reader, &instruction);
    }
}

static void take_steps(struct reader *reader, size_t steps)
{
    reader->walk_steps += steps;
    reader->failed |= reader->walk_steps > MAX_WALK_STEPS;
}

/* These come before the constants that they name, so they need a pass of their own. */
static void read_execution_modes(struct reader *reader)
{
    for (struct spirv_instruction at = reader->start;
         next_instruction(reader, &at) && at.opcode != SpvOpFunction;) {
        bool by_id = at.opcode == SpvOpExecutionModeId;
        if ((!by_id && at.opcode != SpvOpExecutionMode) || at.count != 6 ||
            spirv_word(&at, 2) != (by_id ? SpvExecutionModeLocalSizeId : SpvExecutionModeLocalSize))
            continue;
        struct spirv_node node = begin_node(reader, at.opcode);
        add_operands(reader, &node, &at, 3, by_id ? 3 : 0);
        uint32_t index = end_node(reader, &node);
        for (size_t i = 0; i < reader->module->entries.count; i++)
            if (reader->module->entries.items[i].function_id == spirv_word(&at, 1))
                reader->module->entries.items[i].size_node = index;
        take_steps(reader, reader->module->entries.count);
    }
}

static void visit(struct reader *reader, uint32_t id, size_t walk)
{
    struct symbol *symbol = symbol_of(reader, id);
    reader->failed |= !symbol;
    if (!symbol || symbol->last_walk == walk)
        return;
    symbol->last_walk = walk;
    PUSH(reader, reader->walk, symbol);
}

/* An entry point's interface will not do: it lacks these before SPIR-V 1.4, and may list spares. */
static void find_shared_variables(struct reader *reader, struct spirv_entry *entry, size_t walk)
{
    visit(reader, entry->function_id, walk);
    while (reader->walk.count > 0 && !reader->failed) {
        const struct symbol *user = reader->walk.items[--reader->walk.count];
        for (size_t i = 0; i < user->use_count; i++)
            visit(reader, reader->uses.items[user->first_use + i], walk);
        take_steps(reader, user->use_count);
    }

    struct spirv_node node = begin_node(reader, SpvOpEntryPoint);
    for (size_t i = 0; i < reader->symbols.count && reader->symbols.items[i].is_variable; i++) {
        if (reader->symbols.items[i].last_walk == walk)
            add_input(reader, &node, reader->symbols.items[i].type_node);
        take_steps(reader, 1);
    }
    entry->shared_node = end_node(reader, &node);
}

static bool read_graph(struct reader *reader)
{
    reader->by_id = calloc(reader->id_bound, sizeof *reader->by_id);
    if (!reader->by_id || !ARRAY_PUSH(reader->module->nodes, begin_node(reader, SpvOpNop)))
        return false;
    read_decorations(reader);
    read_definitions(reader);
    return !reader->failed;
}

static bool read_module(struct reader *reader)
{
    read_entry_points(reader);
    if (reader->failed || reader->module->entries.count == 0 || !read_graph(reader))
        return false;
    read_execution_modes(reader);
    for (size_t i = 0; i < reader->module->entries.count && !reader->failed; i++)
        find_shared_variables(reader, &reader->module->entries.items[i], i + 1);
    return !reader->failed && spirv_prune(reader->module);
}

static bool begin_reading(struct reader *reader, const uint32_t *code, size_t code_bytes)
{
    *reader = (struct reader){0};
    if (!spirv_has_header(code, code_bytes))
        return false;
    reader->start = spirv_start(code, code_bytes);
    reader->id_bound = code[SPIRV_HEADER_ID_BOUND];
    return (reader->module = calloc(1, sizeof *reader->module));
}

static struct spirv_module *end_reading(struct reader *reader, bool whole)
{
    free(reader->by_id);
    ARRAY_FREE(reader->decorations);
    ARRAY_FREE(reader->symbols);
    ARRAY_FREE(reader->uses);
    ARRAY_FREE(reader->walk);
    if (whole)
        return reader->module;
    spirv_free(reader->module);
    return NULL;
}

struct spirv_module *spirv_read(const uint32_t *code, size_t code_bytes)
{
    struct reader reader;
    bool whole = begin_reading(&reader, code, code_bytes) && read_module(&reader);
    return end_reading(&reader, whole);
}

struct spirv_module *spirv_read_graph(const uint32_t *code, size_t code_bytes,
                                      uint32_t *nodes_by_id)
{
    struct reader reader;
    bool whole = begin_reading(&reader, code, code_bytes) && read_graph(&reader);
    for (uint32_t id = 0; whole && id < reader.id_bound; id++)
        nodes_by_id[id] = node_of(&reader, id);
    return end_reading(&reader, whole);
}
