/* Which of an instruction's operands are ids. They count from the opcode's word, which is 0. */
#ifndef VKLAP_CORE_SHADER_SPIRV_OPERANDS_H
#define VKLAP_CORE_SHADER_SPIRV_OPERANDS_H

#include <spirv/unified1/spirv.h>
#include <stdint.h>

#define FIRST_EXTENSION_OPCODE 4096

/* For the operation of an OpSpecConstantOp: how many ids come before its literals. */
static inline uint32_t operation_id_count(uint32_t operation)
{
    if (operation == SpvOpCompositeExtract)
        return 1;
    return operation == SpvOpCompositeInsert || operation == SpvOpVectorShuffle ? 2 : UINT32_MAX;
}

struct operand_range {
    uint32_t first, end;
};

/* The operands that may be a pointer or a callee. A literal must not be taken for one. */
static inline struct operand_range pointer_operands(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
    case SpvOpAtomicStore:
    case SpvOpReturnValue:
        return (struct operand_range){1, 3};
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpCopyObject:
    case SpvOpBitcast:
        return (struct operand_range){3, 4};
    case SpvOpVariable:
        return (struct operand_range){4, 5};
    case SpvOpExtInst:
        return (struct operand_range){5, UINT32_MAX};
    case SpvOpFunctionCall:
    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
        return (struct operand_range){3, UINT32_MAX};
    default:
        if (opcode >= FIRST_EXTENSION_OPCODE ||
            (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor))
            return (struct operand_range){1, UINT32_MAX};
        return (struct operand_range){0, 0};
    }
}

#endif
