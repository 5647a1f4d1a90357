/* What a SPIR-V module states about its workgroups and its source.
 *
 * Reading keeps only the few definitions that the facts depend on, so the code may be freed at
 * once. A module is immutable: any number of threads may ask it for facts. Any bytes are safe to
 * read. */
#ifndef VKLAP_CORE_SHADER_SPIRV_H
#define VKLAP_CORE_SHADER_SPIRV_H

#include "core/shader/stages.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct spirv_module;

/* Gives the value that the program set for a specialisation constant, or false for the default. */
typedef bool spirv_specializer(const void *context, uint32_t constant_id, uint64_t *bits);

struct spirv_facts {
    bool has_workgroup;
    bool has_shared_bytes;
    uint32_t workgroup[3]; /* their product fits in 32 bits, and is not 0 */

    /* The Workgroup variables that the entry point's call tree mentions, laid out in order as in a
     * storage buffer. With explicit layout they overlap, and this is the largest. */
    uint32_t shared_bytes;
};

/* NULL if the module has no compute, task or mesh entry point, is malformed, or memory ran out. */
struct spirv_module *spirv_read(const uint32_t *code, size_t code_bytes);

/* The name of its main source file, without the folders. It points into the code, or is "". */
const char *spirv_source_file(const uint32_t *code, size_t code_bytes);

/* Accepts NULL. */
void spirv_free(struct spirv_module *module);

/* `module` and `specialize` may be NULL. */
struct spirv_facts spirv_facts(const struct spirv_module *module, enum shader_stage stage,
                               const char *entry_name, spirv_specializer *specialize,
                               const void *context);

/* The value of each integer constant, by id, which the caller frees. It is 0 for any other id, and
 * where it is unknown or needs more than 32 bits. NULL if the code is malformed or memory ran out.
 */
uint32_t *spirv_constants(const uint32_t *code, size_t code_bytes, spirv_specializer *specialize,
                          const void *context);

#endif
