/* Works out constants and the integer operations that a shader may apply to them. Whatever SPIR-V
 * leaves undefined, such as a division by zero, is unknown. */
#include "core/shader/spirv_graph.h"

static uint64_t truncated(uint64_t bits, unsigned width)
{
    return width < 64 ? bits & (((uint64_t)1 << width) - 1) : bits;
}

static int64_t as_signed(uint64_t bits, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)((bits ^ sign) - sign);
}

static void set_lane(struct spirv_value *value, uint32_t lane, uint64_t bits)
{
    if (lane >= value->lane_count)
        return;
    value->lanes[lane] = truncated(bits, value->lane_bits);
    value->known_lanes |= 1U << lane;
}

static void copy_lane(struct spirv_value *to, uint32_t to_lane, const struct spirv_value *from,
                      uint32_t from_lane)
{
    if (spirv_lane_known(from, from_lane))
        set_lane(to, to_lane, from->lanes[from_lane]);
}

static bool unary(uint32_t operation, uint64_t a, unsigned width, uint64_t *result)
{
    switch (operation) {
    case SpvOpUConvert:
        *result = a;
        return true;
    case SpvOpSConvert:
        *result = (uint64_t)as_signed(a, width);
        return true;
    case SpvOpSNegate:
        *result = -a;
        return true;
    case SpvOpNot:
        *result = ~a;
        return true;
    case SpvOpLogicalNot:
        *result = !a;
        return true;
    default:
        return false;
    }
}

static bool divide(uint32_t operation, uint64_t a, uint64_t b, unsigned width, uint64_t *result)
{
    if (b == 0)
        return false;
    if (operation == SpvOpUDiv || operation == SpvOpUMod) {
        *result = operation == SpvOpUDiv ? a / b : a % b;
        return true;
    }
    int64_t dividend = as_signed(a, width), divisor = as_signed(b, width);
    if (divisor == -1 && a == (uint64_t)1 << (width - 1))
        return false;
    int64_t remainder = dividend % divisor;
    if (operation == SpvOpSMod && remainder != 0 && (remainder < 0) != (divisor < 0))
        remainder += divisor;
    *result = (uint64_t)(operation == SpvOpSDiv ? dividend / divisor : remainder);
    return true;
}

static bool shift(uint32_t operation, uint64_t a, uint64_t b, unsigned width, uint64_t *result)
{
    if (b >= width)
        return false;
    if (operation == SpvOpShiftLeftLogical)
        *result = a << b;
    else if (operation == SpvOpShiftRightLogical)
        *result = a >> b;
    else
        *result = (uint64_t)as_signed(a >> b, width - (unsigned)b);
    return true;
}

#define GIVES(opcode, expression)                                                                  \
    case SpvOp##opcode:                                                                            \
        *result = (expression);                                                                    \
        return true

static bool binary(uint32_t operation, uint64_t a, uint64_t b, unsigned width, uint64_t *result)
{
    switch (operation) {
        GIVES(IAdd, a + b);
        GIVES(ISub, a - b);
        GIVES(IMul, a * b);
        GIVES(BitwiseOr, a | b);
        GIVES(BitwiseXor, a ^ b);
        GIVES(BitwiseAnd, a & b);
        GIVES(LogicalOr, a || b);
        GIVES(LogicalAnd, a && b);
        GIVES(LogicalEqual, !a == !b);
        GIVES(LogicalNotEqual, !a != !b);
        GIVES(IEqual, a == b);
        GIVES(INotEqual, a != b);
        GIVES(ULessThan, a < b);
        GIVES(UGreaterThan, a > b);
        GIVES(ULessThanEqual, a <= b);
        GIVES(UGreaterThanEqual, a >= b);
        GIVES(SLessThan, as_signed(a, width) < as_signed(b, width));
        GIVES(SGreaterThan, as_signed(a, width) > as_signed(b, width));
        GIVES(SLessThanEqual, as_signed(a, width) <= as_signed(b, width));
        GIVES(SGreaterThanEqual, as_signed(a, width) >= as_signed(b, width));
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
        return divide(operation, a, b, width, result);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return shift(operation, a, b, width, result);
    default:
        return false;
    }
}

static struct spirv_value extract(const struct spirv_evaluation *run, const struct spirv_node *node,
                                  struct spirv_value result)
{
    const struct spirv_value *part = spirv_operand(run, node, 1);
    for (uint32_t i = 0; i < node->literal_count; i++) {
        uint32_t index = spirv_literal(run->module, node, i);
        if (part->lane_count > 0) {
            copy_lane(&result, 0, part, index);
            return result;
        }
        part = spirv_operand(run, &run->module->nodes.items[part->aggregate_node],
                             index == SPIRV_ABSENT ? index : index + 1);
    }
    return *part;
}

static void operate_on_lane(const struct spirv_evaluation *run, const struct spirv_node *node,
                            uint32_t lane, struct spirv_value *result)
{
    const struct spirv_value *a = spirv_operand(run, node, 1), *b = spirv_operand(run, node, 2);
    uint64_t bits = 0;
    if (node->operation == SpvOpVectorShuffle) {
        uint32_t from = spirv_literal(run->module, node, lane);
        if (from < a->lane_count)
            copy_lane(result, lane, a, from);
        else if (a->lane_count > 0)
            copy_lane(result, lane, b, from - a->lane_count);
    } else if (node->operation == SpvOpCompositeInsert) {
        if (lane == spirv_literal(run->module, node, 0))
            copy_lane(result, lane, a, 0);
        else
            copy_lane(result, lane, b, lane);
    } else if (!spirv_lane_known(a, lane)) {
        return;
    } else if (node->operation == SpvOpSelect) {
        copy_lane(result, lane, a->lanes[lane] ? b : spirv_operand(run, node, 3), lane);
    } else if (unary(node->operation, a->lanes[lane], a->lane_bits, &bits) ||
               (spirv_lane_known(b, lane) &&
                binary(node->operation, a->lanes[lane], b->lanes[lane], a->lane_bits, &bits))) {
        set_lane(result, lane, bits);
    }
}

static struct spirv_value operate(const struct spirv_evaluation *run, const struct spirv_node *node,
                                  struct spirv_value result)
{
    if (node->operation == SpvOpCompositeExtract)
        return extract(run, node, result);

    const struct spirv_value *condition = spirv_operand(run, node, 1);
    if (node->operation == SpvOpSelect && condition->lane_count == 1)
        return spirv_lane_known(condition, 0)
                   ? *spirv_operand(run, node, condition->lanes[0] ? 2 : 3)
                   : result;
    for (uint32_t lane = 0; lane < result.lane_count; lane++)
        operate_on_lane(run, node, lane, &result);
    return result;
}

static uint64_t scalar_bits(const struct spirv_evaluation *run, const struct spirv_node *node)
{
    bool is_number = node->opcode == SpvOpConstant || node->opcode == SpvOpSpecConstant;
    uint64_t bits = 0;
    if (node->decoration != SPIRV_ABSENT && run->specialize &&
        run->specialize(run->context, node->decoration, &bits))
        return is_number ? bits : bits != 0;
    if (!is_number)
        return node->opcode == SpvOpConstantTrue || node->opcode == SpvOpSpecConstantTrue;
    return spirv_literal(run->module, node, 0) | (uint64_t)spirv_literal(run->module, node, 1)
                                                     << 32;
}

struct spirv_value spirv_constant(const struct spirv_evaluation *run, uint32_t node_index)
{
    const struct spirv_node *node = &run->module->nodes.items[node_index];
    const struct spirv_value *type = spirv_operand(run, node, 0);
    struct spirv_value value = {.lane_count = type->lane_count, .lane_bits = type->lane_bits};
    switch (node->opcode) {
    case SpvOpUndef:
        break;
    case SpvOpSpecConstantOp:
        return operate(run, node, value);
    case SpvOpConstantNull:
        for (uint32_t lane = 0; lane < value.lane_count; lane++)
            set_lane(&value, lane, 0);
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        value.aggregate_node = node_index;
        for (uint32_t lane = 0; lane < value.lane_count; lane++)
            copy_lane(&value, lane, spirv_operand(run, node, lane + 1), 0);
        break;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        if (node->literal_count * 32 >= value.lane_bits)
            set_lane(&value, 0, scalar_bits(run, node));
        break;
    default:
        set_lane(&value, 0, scalar_bits(run, node));
    }
    return value;
}
