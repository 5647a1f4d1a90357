/* bench_rewrite ROUNDS FILE.spv...
 *
 * Rewrites each entry point for counting, as the layer does, and prints how many bytes of modules
 * that read and the CPU time that it took. Each result is left beside its file, as FILE.spv.N. */
#include "core/base/os/clock.h"
#include "core/shader/counting/rewriter.h"
#include "core/shader/spirv_words.h"
#include "tests/support/spirv_file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

static uint64_t total_bytes, total_ns;

static void rewrite(const struct count_request *request, unsigned long rounds, const char *path)
{
    uint32_t *code = NULL;
    size_t bytes = 0;
    uint64_t start_ns = thread_cpu_ns();
    for (unsigned long round = 0; round < rounds; round++, total_bytes += request->code_bytes) {
        enum count_note note;
        struct study *study = study_shader(request, &note);
        REQUIRE(study);
        free(code);
        code = study_rewrite(study, (struct counter_place){0x10100, 0x10000}, &bytes);
        study_free(study);
    }
    total_ns += thread_cpu_ns() - start_ns;
    FILE *file = fopen(path, "wb");
    REQUIRE(code && file && fwrite(code, 1, bytes, file) == bytes && fclose(file) == 0);
    free(code);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        struct spirv module = spirv_from_file(argv[i]);
        const uint32_t *code = module.words;
        size_t bytes = module.size_bytes;
        REQUIRE(spirv_has_header(code, bytes));
        unsigned entries = 0;
        for (struct spirv_instruction at = spirv_start(code, bytes); spirv_next(&at);) {
            if (at.opcode != SpvOpEntryPoint)
                continue;
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%s.%u", argv[i], entries++);
            struct count_request request = {code, bytes, spirv_stage(&at), spirv_text(&at, 3),
                                            .has_subgroups = true};
            rewrite(&request, strtoul(argv[1], NULL, 10), path);
        }
        free((void *)code);
    }
    printf("%" PRIu64 " %" PRIu64 "\n", total_bytes, total_ns);
    return 0;
}
