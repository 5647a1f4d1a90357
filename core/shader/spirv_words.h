/* Steps through the instructions of a SPIR-V module. Any words are safe to step through. */
#ifndef VKLAP_CORE_SHADER_SPIRV_WORDS_H
#define VKLAP_CORE_SHADER_SPIRV_WORDS_H

#include "core/shader/stages.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SPIRV_HEADER_WORDS 5
#define SPIRV_HEADER_VERSION 1
#define SPIRV_HEADER_ID_BOUND 3
#define SPIRV_MAX_ID_BOUND 0x3fffff /* SPIR-V's universal limit */
#define SPIRV_MAX_WORDS (1U << 28)

/* The same in NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo, which lacks the last two. */
enum spirv_debug_instruction {
    SPIRV_DEBUG_COMPILATION_UNIT = 1,
    SPIRV_DEBUG_SOURCE = 35,
    SPIRV_DEBUG_LINE = 103,
    SPIRV_DEBUG_NO_LINE = 104,
};

struct spirv_instruction {
    const uint32_t *words;
    const uint32_t *end; /* the module's */
    uint32_t count;      /* of its words */
    uint32_t opcode;
};

static inline bool spirv_has_header(const uint32_t *code, size_t code_bytes)
{
    size_t words = code_bytes / sizeof *code;
    return code && code_bytes % sizeof *code == 0 && words >= SPIRV_HEADER_WORDS &&
           words <= SPIRV_MAX_WORDS && code[0] == SpvMagicNumber &&
           code[SPIRV_HEADER_ID_BOUND] > 0 && code[SPIRV_HEADER_ID_BOUND] <= SPIRV_MAX_ID_BOUND + 1;
}

/* The place before the first instruction of a module that has a header. */
static inline struct spirv_instruction spirv_start(const uint32_t *code, size_t code_bytes)
{
    return (struct spirv_instruction){code + SPIRV_HEADER_WORDS, code + code_bytes / sizeof *code,
                                      0, SpvOpNop};
}

/* False at the module's end, and at an instruction that does not fit. Only in the first case is
 * `words` then equal to `end`. */
static inline bool spirv_next(struct spirv_instruction *at)
{
    at->words += at->count;
    at->count = at->words < at->end ? at->words[0] >> SpvWordCountShift : 0;
    if (at->count > (size_t)(at->end - at->words))
        at->count = 0;
    at->opcode = at->count ? at->words[0] & SpvOpCodeMask : SpvOpNop;
    return at->count > 0;
}

/* Word 0 holds the opcode. Past the instruction's end this gives 0, which is no id. */
static inline uint32_t spirv_word(const struct spirv_instruction *at, uint32_t index)
{
    return index < at->count ? at->words[index] : 0;
}

/* The string that starts at that word, or "" if it does not end within the instruction. */
static inline const char *spirv_text(const struct spirv_instruction *at, uint32_t index)
{
    bool ends = index < at->count &&
                memchr(at->words + index, '\0', (at->count - index) * sizeof *at->words);
    return ends ? (const char *)(at->words + index) : "";
}

/* Of an OpEntryPoint. SHADER_STAGE_COUNT for one that Vulkan does not have. */
static inline enum shader_stage spirv_stage(const struct spirv_instruction *entry)
{
    uint32_t model = spirv_word(entry, 1);
    switch (model) {
    case SpvExecutionModelTaskEXT:
    case SpvExecutionModelTaskNV:
        return SHADER_TASK;
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelMeshNV:
        return SHADER_MESH;
    case SpvExecutionModelRayGenerationKHR:
        return SHADER_RAY_GENERATION;
    case SpvExecutionModelAnyHitKHR:
        return SHADER_ANY_HIT;
    case SpvExecutionModelClosestHitKHR:
        return SHADER_CLOSEST_HIT;
    case SpvExecutionModelMissKHR:
        return SHADER_MISS;
    case SpvExecutionModelIntersectionKHR:
        return SHADER_INTERSECTION;
    case SpvExecutionModelCallableKHR:
        return SHADER_CALLABLE;
    default:
        return model <= SpvExecutionModelGLCompute ? (enum shader_stage)model : SHADER_STAGE_COUNT;
    }
}

/* Without the folders of a Unix or Windows path. "" if nothing but dots is left. */
static inline const char *spirv_base_name(const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return path[strspn(path, ".")] ? path : "";
}

/* Whether an OpExtInstImport is of a set whose name starts so. Many such names end in a version. */
static inline bool spirv_imports(const struct spirv_instruction *import, const char *start)
{
    return strncmp(spirv_text(import, 2), start, strlen(start)) == 0;
}

#endif
