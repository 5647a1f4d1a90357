/* Prints "X Y Z SHARED_BYTES" for each shader on the command line, with ? for what is unknown. */
#include "core/shader/spirv.h"
#include "tests/occupancy/shader_files.h"

#include <stdio.h>

static bool find_constant(const void *context, uint32_t constant_id, uint64_t *bits)
{
    const struct shader_file *file = context;
    for (uint32_t i = 0; i < file->constant_count; i++) {
        if (file->constants[i].constantID == constant_id) {
            *bits = file->values[i];
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct shader_file file;
        shader_file_read(&file, argv[i]);
        struct spirv_module *module = spirv_read(file.code.words, file.code.size_bytes);
        shader_file_free(&file);
        struct spirv_facts facts = spirv_facts(module, (enum shader_stage)__builtin_ctz(file.stage),
                                               file.entry, find_constant, &file);
        spirv_free(module);

        if (facts.has_workgroup)
            printf("%u %u %u ", facts.workgroup[0], facts.workgroup[1], facts.workgroup[2]);
        else
            printf("? ? ? ");
        if (facts.has_shared_bytes)
            printf("%u\n", facts.shared_bytes);
        else
            puts("?");
    }
    return EXIT_SUCCESS;
}
