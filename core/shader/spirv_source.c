/* Finds the source file that a module names. All of that comes before its first function, and so
 * a few short searches need no memory. */
#include "core/shader/spirv.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

#define HEADER_WORDS 5

/* The same in NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo. */
#define DEBUG_COMPILATION_UNIT 1
#define DEBUG_SOURCE 35

struct instruction {
    const uint32_t *words, *end; /* `end` is the module's */
    uint32_t count;
};

/* Steps to the next instruction with that opcode and at least so many words. */
static bool find_next(struct instruction *at, SpvOp opcode, uint32_t least_words)
{
    while ((at->words += at->count) < at->end) {
        uint32_t found = at->words[0] & SpvOpCodeMask;
        at->count = at->words[0] >> SpvWordCountShift;
        if (!at->count || at->count > (size_t)(at->end - at->words) || found == SpvOpFunction)
            return false;
        if (found == opcode && at->count >= least_words)
            return true;
    }
    return false;
}

/* Of an OpString or OpExtInstImport. */
static const char *text_of(struct instruction at)
{
    const char *text = (const char *)(at.words + 2);
    return memchr(text, '\0', (at.count - 2) * sizeof *at.words) ? text : "";
}

static const char *base_name(struct instruction at, uint32_t string_id)
{
    while (find_next(&at, SpvOpString, 3)) {
        if (at.words[1] != string_id)
            continue;
        const char *name = text_of(at);
        for (const char *c = name; *c; c++)
            if (*c == '/' || *c == '\\')
                name = c + 1;
        return name[strspn(name, ".")] ? name : "";
    }
    return "";
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The id of the debug instructions' set, whose name ends in a version, or 0. */
static uint32_t debug_set(struct instruction at)
{
    while (find_next(&at, SpvOpExtInstImport, 3))
        if (starts_with(text_of(at), "NonSemantic.Shader.DebugInfo.") ||
            starts_with(text_of(at), "OpenCL.DebugInfo."))
            return at.words[1];
    return 0;
}

/* An included file has a DebugSource too, so the compilation unit says which is the main one. */
static const char *debug_source(struct instruction start, uint32_t set)
{
    uint32_t main_id = 0;
    for (struct instruction at = start; !main_id && find_next(&at, SpvOpExtInst, 8);)
        if (at.words[3] == set && at.words[4] == DEBUG_COMPILATION_UNIT)
            main_id = at.words[7];
    for (struct instruction at = start; find_next(&at, SpvOpExtInst, 6);)
        if (at.words[3] == set && at.words[4] == DEBUG_SOURCE &&
            (!main_id || at.words[2] == main_id))
            return base_name(start, at.words[5]);
    return "";
}

const char *spirv_source_file(const uint32_t *code, size_t code_bytes)
{
    size_t words = code_bytes / sizeof *code;
    if (words < HEADER_WORDS || code[0] != SpvMagicNumber)
        return "";
    const struct instruction start = {code, code + words, HEADER_WORDS};
    uint32_t set = debug_set(start);
    const char *name = set ? debug_source(start, set) : "";
    struct instruction source = start;
    if (!name[0] && find_next(&source, SpvOpSource, 4))
        name = base_name(start, source.words[3]);
    return name;
}
