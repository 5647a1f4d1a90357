/* The form and the cost of each SPIR-V operation, from operations.list and the grammar. */
#ifndef VKLAP_CORE_SHADER_COUNTING_OPERATIONS_H
#define VKLAP_CORE_SHADER_COUNTING_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

/* What `times` multiplies. */
enum cost_rule {
    RULE_UNKNOWN,
    RULE_FIXED,          /* nothing */
    RULE_RESULT,         /* the components of its result */
    RULE_OPERAND,        /* those of its first operand */
    RULE_PACKED_OPERAND, /* the same, where a scalar holds four */
    RULE_PRODUCT,     /* the columns of its first operand, once for each component of its result */
    RULE_DETERMINANT, /* the operations of an expansion by cofactors */
    RULE_INVERSE,
    /* These cost bytes, in the figure of the memory that they touch. */
    RULE_LOAD,
    RULE_STORE,
    RULE_COPY,
    /* These cost nothing. */
    RULE_ENDS,    /* it ends its block and the invocation */
    RULE_MAY_END, /* the invocation may not go on, or only as a helper */
};

struct spirv_operation {
    uint8_t rule;   /* an enum cost_rule */
    uint8_t figure; /* an enum cost */
    int8_t times, plus, specials;
    bool has_type, has_result;
};

/* Both give RULE_UNKNOWN for a number that they do not know. */
struct spirv_operation core_operation(uint32_t opcode);
struct spirv_operation glsl_operation(uint32_t number);

#endif
