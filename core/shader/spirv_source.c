/* Finds the source file that a module names. All of that comes before its first function, and so
 * a few short searches need no memory. */
#include "core/shader/spirv.h"
#include "core/shader/spirv_words.h"

/* Steps to the next instruction with that opcode and at least so many words. */
static bool find_next(struct spirv_instruction *at, SpvOp opcode, uint32_t least_words)
{
    while (spirv_next(at) && at->opcode != SpvOpFunction)
        if (at->opcode == opcode && at->count >= least_words)
            return true;
    return false;
}

static const char *base_name(struct spirv_instruction at, uint32_t string_id)
{
    while (find_next(&at, SpvOpString, 3))
        if (at.words[1] == string_id)
            return spirv_base_name(spirv_text(&at, 2));
    return "";
}

/* The id of the debug instructions' set, or 0. */
static uint32_t debug_set(struct spirv_instruction at)
{
    while (find_next(&at, SpvOpExtInstImport, 3))
        if (spirv_imports(&at, "NonSemantic.Shader.DebugInfo.") ||
            spirv_imports(&at, "OpenCL.DebugInfo."))
            return at.words[1];
    return 0;
}

/* An included file has a DebugSource too, so the compilation unit says which is the main one. */
static const char *debug_source(struct spirv_instruction start, uint32_t set)
{
    uint32_t main_id = 0;
    for (struct spirv_instruction at = start; !main_id && find_next(&at, SpvOpExtInst, 8);)
        if (at.words[3] == set && at.words[4] == SPIRV_DEBUG_COMPILATION_UNIT)
            main_id = at.words[7];
    for (struct spirv_instruction at = start; find_next(&at, SpvOpExtInst, 6);)
        if (at.words[3] == set && at.words[4] == SPIRV_DEBUG_SOURCE &&
            (!main_id || at.words[2] == main_id))
            return base_name(start, at.words[5]);
    return "";
}

const char *spirv_source_file(const uint32_t *code, size_t code_bytes)
{
    if (!spirv_has_header(code, code_bytes))
        return "";
    const struct spirv_instruction start = spirv_start(code, code_bytes);
    uint32_t set = debug_set(start);
    const char *name = set ? debug_source(start, set) : "";
    struct spirv_instruction source = start;
    if (!name[0] && find_next(&source, SpvOpSource, 4))
        name = base_name(start, source.words[3]);
    return name;
}
