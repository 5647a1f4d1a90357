/* Applies the rules of operations.list to the types of one instruction. */
#include "core/shader/counting/study.h"

#define ADDRESS_BYTES 8
#define BOOL_BYTES 4
#define MAX_TYPE_DEPTH 64
#define PACKED_COMPONENTS 4

uint32_t study_constant(struct study *study, uint32_t id)
{
    struct spirv_instruction constant = definition_of(study, id);
    if (constant.opcode == SpvOpConstant || constant.opcode == SpvOpConstantNull)
        return spirv_word(&constant, 3);
    const struct count_request *request = &study->request;
    if (!study->constants && !study->note)
        study->constants = spirv_constants(request->code, request->code_bytes, request->specialize,
                                           request->context);
    return study_expect(study, study->constants && id < study->id_bound) ? study->constants[id] : 0;
}

/* A scalar, vector or matrix. A vector is one row. */
struct shape {
    uint64_t components;
    uint32_t columns;
    uint32_t scalar_bytes;
    bool is_float, is_per_subgroup;
};

static struct shape shape_of(struct study *study, uint32_t type_id)
{
    struct spirv_instruction type = definition_of(study, type_id);
    struct shape shape = {.components = 1, .columns = 1};
    if (type.opcode == SpvOpTypeStruct) /* the pair that OpIAddCarry or ModfStruct gives */
        type = definition_of(study, spirv_word(&type, 2));
    if (type.opcode == SpvOpTypeCooperativeMatrixNV ||
        type.opcode == NewerOpTypeCooperativeMatrixKHR) {
        shape.is_per_subgroup =
            study_expect(study, study_constant(study, spirv_word(&type, 3)) == SpvScopeSubgroup &&
                                    study->request.has_subgroups);
        shape.columns = (uint16_t)study_constant(study, spirv_word(&type, 5));
        shape.components =
            (uint64_t)shape.columns * (uint16_t)study_constant(study, spirv_word(&type, 4));
        type = definition_of(study, spirv_word(&type, 2));
    }
    if (type.opcode == SpvOpTypeMatrix) {
        shape.components = shape.columns = (uint8_t)spirv_word(&type, 3);
        type = definition_of(study, spirv_word(&type, 2));
    }
    if (type.opcode == SpvOpTypeVector) {
        uint32_t length = (uint16_t)spirv_word(&type, 3);
        shape.columns = shape.columns > 1 ? shape.columns : length;
        shape.components *= length;
        type = definition_of(study, spirv_word(&type, 2));
    }
    shape.is_float = type.opcode == SpvOpTypeFloat;
    if (shape.is_float || type.opcode == SpvOpTypeInt)
        shape.scalar_bytes = (uint8_t)spirv_word(&type, 2) / 8;
    else if (type.opcode == SpvOpTypeBool)
        shape.scalar_bytes = BOOL_BYTES;
    study_expect(study, shape.components > 0 && shape.scalar_bytes > 0);
    return shape;
}

/* Without padding. */
static uint32_t bytes_of(struct study *study, uint32_t type_id, unsigned depth)
{
    struct spirv_instruction type = definition_of(study, type_id);
    if (study->note ||
        !study_expect(study, type.count && depth < MAX_TYPE_DEPTH &&
                                 !facts_of(study, type_id)->type && type.opcode != SpvOpLabel &&
                                 type.opcode != SpvOpString))
        return 0;
    if (study->ids[type_id].number)
        return study->ids[type_id].number;

    uint64_t bytes = 0;
    if (type.opcode == SpvOpTypeStruct) {
        for (uint32_t i = 2; i < type.count; i++)
            bytes += bytes_of(study, type.words[i], depth + 1);
    } else if (type.opcode == SpvOpTypeArray) {
        bytes = bytes_of(study, spirv_word(&type, 2), depth + 1);
        bytes *= study_constant(study, spirv_word(&type, 3));
    } else if (type.opcode == SpvOpTypePointer || type.opcode == NewerOpTypeUntypedPointerKHR) {
        bytes = ADDRESS_BYTES;
    } else {
        struct shape shape = shape_of(study, type_id);
        bytes = shape.components * shape.scalar_bytes;
    }
    study_expect(study, bytes > 0 && bytes <= UINT32_MAX);
    return study->ids[type_id].number = (uint32_t)bytes;
}

static void charge(struct study *study, struct mapped_line *line, enum cost figure, uint64_t amount)
{
    if (study_expect(study, amount <= UINT32_MAX - line->costs[figure]))
        line->costs[figure] += (uint32_t)amount;
}

static struct spirv_instruction pointer_type(const struct study *study, uint32_t pointer)
{
    return definition_of(study, facts_of(study, pointer)->type);
}

/* `figure` is the one for a buffer. */
static void charge_access(struct study *study, struct mapped_line *line, enum cost figure,
                          uint32_t pointer, uint32_t value_type)
{
    struct spirv_instruction type = pointer_type(study, pointer);
    study_expect(study,
                 type.opcode == SpvOpTypePointer || type.opcode == NewerOpTypeUntypedPointerKHR);
    uint32_t storage = spirv_word(&type, 2);
    if (storage == SpvStorageClassWorkgroup)
        figure = COST_SHARED_ACCESS_BYTES;
    else if (storage != SpvStorageClassStorageBuffer &&
             storage != SpvStorageClassPhysicalStorageBuffer &&
             !(storage == SpvStorageClassUniform && facts_of(study, pointer)->is_buffer))
        return;
    charge(study, line, figure, bytes_of(study, value_type, 0));
}

static void charge_copy(struct study *study, struct mapped_line *line, uint32_t target,
                        uint32_t source)
{
    struct spirv_instruction to = pointer_type(study, target), from = pointer_type(study, source);
    uint32_t value_type = spirv_word(to.opcode == SpvOpTypePointer ? &to : &from, 3);
    charge_access(study, line, COST_BUFFER_READ_BYTES, source, value_type);
    charge_access(study, line, COST_BUFFER_WRITE_BYTES, target, value_type);
}

static uint64_t determinant_flops(uint32_t order)
{
    uint64_t flops = 0;
    for (uint64_t size = 2; size <= order && size <= 4; size++)
        flops = size * flops + 2 * size - 1;
    return flops;
}

/* The n of operations.list. */
static uint64_t size_by_rule(struct study *study, enum cost_rule rule, uint32_t operand)
{
    struct shape shape = shape_of(study, facts_of(study, operand)->type);
    switch (rule) {
    case RULE_PRODUCT:
        return shape.columns;
    case RULE_DETERMINANT:
        return determinant_flops(shape.columns);
    case RULE_INVERSE:
        return shape.components * (determinant_flops(shape.columns - 1) + 1) +
               determinant_flops(shape.columns);
    default:
        return rule == RULE_PACKED_OPERAND && shape.components == 1 ? PACKED_COMPONENTS
                                                                    : shape.components;
    }
}

static void charge_arithmetic(struct study *study, struct mapped_line *line,
                              struct spirv_operation operation, uint32_t result_type,
                              uint32_t first_operand)
{
    struct shape result = shape_of(study, result_type);
    uint64_t size = operation.rule == RULE_RESULT
                        ? result.components
                        : size_by_rule(study, operation.rule, first_operand);
    uint64_t amount = (uint64_t)operation.times * size + (uint64_t)operation.plus;
    if (operation.rule == RULE_PRODUCT)
        amount *= result.components;
    /* Cooperative matrices have the same operations for integers. */
    charge(study, line,
           operation.figure == COST_FLOPS && !result.is_float ? COST_INTEGER_OPS : operation.figure,
           amount);
    charge(study, line, COST_SPECIAL_OPS, (uint64_t)operation.specials);
    line->is_per_subgroup = result.is_per_subgroup;
    if (result.is_per_subgroup)
        study->arithmetic |= ARITHMETIC_MATRIX;
    else if (result.is_float && result.scalar_bytes != sizeof(float))
        study->arithmetic |=
            result.scalar_bytes < sizeof(float) ? ARITHMETIC_FP16 : ARITHMETIC_FP64;
}

static struct spirv_operation extended_operation(const struct study *study,
                                                 const struct spirv_instruction *at)
{
    struct spirv_instruction set = definition_of(study, spirv_word(at, 3));
    if (spirv_word(at, 3) == study->glsl_set)
        return glsl_operation(spirv_word(at, 4));
    return (struct spirv_operation){.rule = spirv_imports(&set, "NonSemantic.") ? RULE_FIXED
                                                                                : RULE_UNKNOWN};
}

void study_costs(struct study *study, const struct spirv_instruction *at, struct mapped_line *line)
{
    bool is_extended = at->opcode == SpvOpExtInst;
    struct spirv_operation operation =
        is_extended ? extended_operation(study, at) : core_operation(at->opcode);
    switch (operation.rule) {
    case RULE_UNKNOWN:
        study_fail(study, COUNT_UNKNOWN_CODE);
        break;
    case RULE_FIXED:
    case RULE_ENDS:
    case RULE_MAY_END:
        line->costs[operation.figure] = (uint32_t)operation.plus;
        break;
    case RULE_LOAD:
        charge_access(study, line, COST_BUFFER_READ_BYTES, spirv_word(at, 3), spirv_word(at, 1));
        line->is_per_subgroup = at->opcode != SpvOpLoad;
        break;
    case RULE_STORE:
        charge_access(study, line, COST_BUFFER_WRITE_BYTES, spirv_word(at, 1),
                      facts_of(study, spirv_word(at, 2))->type);
        line->is_per_subgroup = at->opcode != SpvOpStore;
        break;
    case RULE_COPY:
        charge_copy(study, line, spirv_word(at, 1), spirv_word(at, 2));
        break;
    default:
        charge_arithmetic(study, line, operation, spirv_word(at, 1),
                          spirv_word(at, is_extended ? 5 : 3));
    }
}
