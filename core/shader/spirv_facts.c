/* Lays out types, and answers for one entry point. */
#include "core/shader/rounding.h"
#include "core/shader/spirv_graph.h"
#include "core/shader/spirv_words.h"

#include <string.h>

#define BOOL_BITS 32 /* as Vulkan counts it against maxComputeSharedMemorySize */
#define ADDRESS_BITS 64

static const struct spirv_value unknown;

static struct spirv_value sized(uint64_t bytes, uint32_t alignment)
{
    if (bytes > UINT32_MAX)
        return unknown;
    return (struct spirv_value){.bytes = (uint32_t)bytes, .alignment = alignment};
}

static bool has_size(const struct spirv_value *type)
{
    return type->alignment > 0;
}

static struct spirv_value vector_type(uint32_t lane_bits, uint32_t lane_count)
{
    if (lane_bits < 8 || lane_bits > 64 || !is_power_of_two(lane_bits) || lane_count < 1 ||
        lane_count > SPIRV_MAX_LANES)
        return unknown;
    uint32_t lane_bytes = lane_bits / 8;
    struct spirv_value type =
        sized(lane_bytes * lane_count, lane_bytes * (lane_count == 3 ? 4 : lane_count));
    type.lane_bits = (uint8_t)lane_bits;
    type.lane_count = (uint8_t)lane_count;
    return type;
}

static struct spirv_value matrix_type(const struct spirv_value *column, uint32_t columns)
{
    if (!has_size(column) || column->lane_count == 0 || columns < 1 || columns > SPIRV_MAX_LANES)
        return unknown;
    struct spirv_value type = sized((uint64_t)column->alignment * columns, column->alignment);
    type.matrix_columns = (uint8_t)columns;
    type.matrix_rows = column->lane_count;
    return type;
}

static struct spirv_value array_type(const struct spirv_evaluation *run,
                                     const struct spirv_node *node)
{
    const struct spirv_value *element = spirv_operand(run, node, 0);
    const struct spirv_value *length = spirv_operand(run, node, 1);
    if (!has_size(element) || !spirv_lane_known(length, 0) || length->lanes[0] > INT32_MAX)
        return unknown;
    uint64_t stride = node->decoration != SPIRV_ABSENT
                          ? node->decoration
                          : round_up(element->bytes, element->alignment);
    return sized(stride * length->lanes[0], element->alignment);
}

static uint64_t member_bytes(const struct spirv_module *module, const struct spirv_node *structure,
                             uint32_t member, const struct spirv_value *type)
{
    uint32_t first = member * MEMBER_LITERALS;
    uint64_t stride = spirv_literal(module, structure, first + MEMBER_MATRIX_STRIDE);
    if (type->matrix_columns == 0 || stride == SPIRV_ABSENT)
        return type->bytes;
    bool by_row = spirv_literal(module, structure, first + MEMBER_ROW_MAJOR) != SPIRV_ABSENT;
    return stride * (by_row ? type->matrix_rows : type->matrix_columns);
}

/* An entry point's variables are laid out like members, except that blocks all start at 0. */
static struct spirv_value structure_type(const struct spirv_evaluation *run,
                                         const struct spirv_node *node)
{
    uint64_t end = 0;
    uint32_t alignment = 1;
    for (uint32_t i = 0; i < node->input_count; i++) {
        const struct spirv_value *type = spirv_operand(run, node, i);
        const struct spirv_node *type_node =
            &run->module->nodes.items[spirv_input(run->module, node, i)];
        if (!has_size(type))
            return unknown;
        uint64_t offset = spirv_literal(run->module, node, i * MEMBER_LITERALS + MEMBER_OFFSET);
        if (node->opcode == SpvOpEntryPoint && type_node->opcode == SpvOpTypeStruct &&
            type_node->decoration != SPIRV_ABSENT)
            offset = 0;
        else if (offset == SPIRV_ABSENT)
            offset = round_up(end, type->alignment);
        end = GREATER(end, offset + member_bytes(run->module, node, i, type));
        alignment = GREATER(alignment, type->alignment);
    }
    bool is_padded = node->opcode == SpvOpTypeStruct &&
                     spirv_literal(run->module, node, MEMBER_OFFSET) == SPIRV_ABSENT;
    return sized(is_padded ? round_up(end, alignment) : end, alignment);
}

static struct spirv_value execution_size(const struct spirv_evaluation *run,
                                         const struct spirv_node *node)
{
    struct spirv_value size = {.lane_count = 3, .lane_bits = 32};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const struct spirv_value *constant = spirv_operand(run, node, axis);
        if (node->opcode == SpvOpExecutionMode)
            size.lanes[axis] = spirv_literal(run->module, node, axis);
        else if (spirv_lane_known(constant, 0))
            size.lanes[axis] = constant->lanes[0];
        else
            continue;
        size.known_lanes |= 1U << axis;
    }
    return size;
}

static struct spirv_value evaluate(const struct spirv_evaluation *run, uint32_t node_index)
{
    const struct spirv_node *node = &run->module->nodes.items[node_index];
    uint32_t literal = spirv_literal(run->module, node, 0);
    switch (node->opcode) {
    case SpvOpNop:
        return unknown;
    case SpvOpTypeBool:
        return vector_type(BOOL_BITS, 1);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return vector_type(literal, 1);
    case SpvOpTypePointer:
        return literal == SpvStorageClassPhysicalStorageBuffer ? vector_type(ADDRESS_BITS, 1)
                                                               : unknown;
    case SpvOpTypeVector:
        return vector_type(spirv_operand(run, node, 0)->lane_bits, literal);
    case SpvOpTypeMatrix:
        return matrix_type(spirv_operand(run, node, 0), literal);
    case SpvOpTypeArray:
        return array_type(run, node);
    case SpvOpTypeStruct:
    case SpvOpEntryPoint:
        return structure_type(run, node);
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return execution_size(run, node);
    default:
        return spirv_constant(run, node_index);
    }
}

/* The caller frees the values, which are NULL if memory ran out. */
static struct spirv_evaluation evaluate_all(const struct spirv_module *module,
                                            spirv_specializer *specialize, const void *context)
{
    struct spirv_evaluation run = {module, calloc(module->nodes.count, sizeof *run.values),
                                   specialize, context};
    for (uint32_t i = 0; run.values && i < module->nodes.count; i++)
        run.values[i] = evaluate(&run, i);
    return run;
}

static bool take_workgroup(const struct spirv_value *size, uint32_t workgroup[3])
{
    uint64_t invocations = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!spirv_lane_known(size, axis) || size->lanes[axis] == 0 ||
            size->lanes[axis] > UINT32_MAX / invocations)
            return false;
        workgroup[axis] = (uint32_t)size->lanes[axis];
        invocations *= workgroup[axis];
    }
    return true;
}

/* The built-in overrides the execution modes. Linked modules can have several, which must agree. */
static bool find_workgroup(const struct spirv_evaluation *run, const struct spirv_entry *entry,
                           uint32_t workgroup[3])
{
    const uint32_t *builtins = run->module->builtin_sizes.items;
    size_t count = run->module->builtin_sizes.count;
    if (!take_workgroup(&run->values[count > 0 ? builtins[0] : entry->size_node], workgroup))
        return false;
    for (size_t i = 1; i < count; i++) {
        uint32_t other[3];
        if (!take_workgroup(&run->values[builtins[i]], other) ||
            memcmp(other, workgroup, sizeof other) != 0)
            return false;
    }
    return true;
}

static const struct spirv_entry *find_entry(const struct spirv_module *module,
                                            enum shader_stage stage, const char *name)
{
    for (size_t i = 0; module && name && i < module->entries.count; i++) {
        const struct spirv_entry *entry = &module->entries.items[i];
        if (entry->stage == stage && strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

struct spirv_facts spirv_facts(const struct spirv_module *module, enum shader_stage stage,
                               const char *entry_name, spirv_specializer *specialize,
                               const void *context)
{
    struct spirv_facts facts = {0};
    const struct spirv_entry *entry = find_entry(module, stage, entry_name);
    if (!entry)
        return facts;
    struct spirv_evaluation run = evaluate_all(module, specialize, context);
    if (!run.values)
        return facts;
    facts.has_workgroup = find_workgroup(&run, entry, facts.workgroup);
    facts.has_shared_bytes = has_size(&run.values[entry->shared_node]);
    facts.shared_bytes = run.values[entry->shared_node].bytes;
    free(run.values);
    return facts;
}

uint32_t *spirv_constants(const uint32_t *code, size_t code_bytes, spirv_specializer *specialize,
                          const void *context)
{
    uint32_t id_bound = spirv_has_header(code, code_bytes) ? code[SPIRV_HEADER_ID_BOUND] : 0;
    uint32_t *by_id = id_bound ? calloc(id_bound, sizeof *by_id) : NULL;
    struct spirv_module *module = by_id ? spirv_read_graph(code, code_bytes, by_id) : NULL;
    struct spirv_value *values = module ? evaluate_all(module, specialize, context).values : NULL;
    spirv_free(module);
    if (!values) {
        free(by_id);
        return NULL;
    }
    for (uint32_t id = 0; id < id_bound; id++) {
        const struct spirv_value *value = &values[by_id[id]];
        by_id[id] = spirv_lane_known(value, 0) && value->lanes[0] <= UINT32_MAX
                        ? (uint32_t)value->lanes[0]
                        : 0;
    }
    free(values);
    return by_id;
}
