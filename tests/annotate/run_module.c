/* Runs the SPIR-V in a file as the kernel "kernel", with the binding and push constant of
 * tests/support/kernel.h.
 *
 *     run_module FILE WORKGROUPS ROUNDS
 */
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static uint32_t words[1 << 16];
    FILE *file = argc == 4 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    const struct spirv code = {words, fread(words, 1, sizeof words, file)};
    fclose(file);

    struct gpu gpu;
    gpu_open(&gpu, NULL);
    struct kernel kernel = kernel_create(&gpu, &(struct kernel_options){"kernel", .code = code});
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    kernel_dispatch(commands, &kernel, (uint32_t)strtoul(argv[2], NULL, 10),
                    (uint32_t)strtoul(argv[3], NULL, 10));
    commands_run(&gpu, commands);
    gpu_close(&gpu);
    return 0;
}
