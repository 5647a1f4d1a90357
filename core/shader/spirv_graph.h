/* A module's types and constants as a graph, shared by the spirv_*.c files.
 *
 * A node refers only to earlier nodes, so one forward pass evaluates them all, with no recursion.
 * Node 0 stands for whatever is undefined or not understood. */
#ifndef VKLAP_CORE_SHADER_SPIRV_GRAPH_H
#define VKLAP_CORE_SHADER_SPIRV_GRAPH_H

#include "core/base/array.h"
#include "core/shader/spirv.h"

#include <spirv/unified1/spirv.h>

#define SPIRV_ABSENT UINT32_MAX

/* A structure's literals are these for each member, any of them SPIRV_ABSENT. */
enum member_literal {
    MEMBER_OFFSET,
    MEMBER_MATRIX_STRIDE,
    MEMBER_ROW_MAJOR,
    MEMBER_LITERALS,
};

struct spirv_node {
    uint16_t opcode;
    uint16_t operation; /* of an OpSpecConstantOp */
    uint32_t
        decoration; /* a constant's SpecId, an array's stride, a structure's Block; or absent */

    /* In `words`: the indices of its inputs, then its literals. A constant's type is input 0. */
    uint32_t first_word;
    uint32_t input_count;
    uint32_t literal_count;
};

struct spirv_entry {
    char *name;
    enum shader_stage stage;
    uint32_t function_id;
    uint32_t size_node; /* an OpExecutionMode with 3 literals or OpExecutionModeId with 3 inputs */
    uint32_t shared_node; /* an OpEntryPoint whose inputs are the types of its shared variables */
};

struct spirv_module {
    ARRAY(struct spirv_node) nodes;
    ARRAY(uint32_t) words;
    ARRAY(struct spirv_entry) entries;
    ARRAY(uint32_t) builtin_sizes; /* the constants decorated WorkgroupSize */
};

#define SPIRV_MAX_LANES 4

/* What a node comes to. All zeros is unknown. */
struct spirv_value {
    /* Scalars and vectors, and their types. */
    uint8_t lane_count;
    uint8_t lane_bits;
    uint8_t known_lanes; /* one bit each */
    uint64_t lanes[SPIRV_MAX_LANES];

    /* Any other constant: the node that lists its parts. */
    uint32_t aggregate_node;

    /* Types. One whose size is unknown has no alignment. */
    uint32_t bytes;
    uint32_t alignment;
    uint8_t matrix_columns;
    uint8_t matrix_rows;
};

struct spirv_evaluation {
    const struct spirv_module *module;
    struct spirv_value *values; /* by node; filled in up to the one being worked out */
    spirv_specializer *specialize;
    const void *context;
};

static inline uint32_t spirv_input(const struct spirv_module *module, const struct spirv_node *node,
                                   uint32_t index)
{
    return index < node->input_count ? module->words.items[node->first_word + index] : 0;
}

static inline uint32_t spirv_literal(const struct spirv_module *module,
                                     const struct spirv_node *node, uint32_t index)
{
    if (index >= node->literal_count)
        return SPIRV_ABSENT;
    return module->words.items[node->first_word + node->input_count + index];
}

static inline const struct spirv_value *spirv_operand(const struct spirv_evaluation *run,
                                                      const struct spirv_node *node, uint32_t index)
{
    return &run->values[spirv_input(run->module, node, index)];
}

static inline bool spirv_lane_known(const struct spirv_value *value, uint32_t lane)
{
    return lane < value->lane_count && (value->known_lanes >> lane & 1);
}

/* Every type and constant, and no entry point. `nodes_by_id` has room for the module's id bound. */
struct spirv_module *spirv_read_graph(const uint32_t *code, size_t code_bytes,
                                      uint32_t *nodes_by_id);

/* Drops the nodes that no entry point needs. False if memory ran out. */
bool spirv_prune(struct spirv_module *module);

struct spirv_value spirv_constant(const struct spirv_evaluation *run, uint32_t node_index);

#endif
