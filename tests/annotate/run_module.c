/* Runs the SPIR-V in a file as the kernel "kernel", with the binding and push constant of
 * tests/support/kernel.h.
 *
 *     run_module FILE WORKGROUPS ROUNDS BUFFER_MIB CALLS
 */
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    static uint32_t words[1 << 16];
    FILE *file = argc == 6 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    const struct spirv code = {words, fread(words, 1, sizeof words, file)};
    fclose(file);

    struct gpu gpu;
    gpu_open(&gpu, NULL);
    struct kernel kernel = kernel_create(&gpu, &(struct kernel_options){"kernel", .code = code});
    struct buffer values = buffer_create(&gpu, (VkDeviceSize)number(argv[4]) << 20,
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    binding_write_buffer(&gpu, &kernel.binding, values.handle);
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    for (uint32_t call = 0; call < number(argv[5]); call++)
        kernel_dispatch(commands, &kernel, number(argv[2]), number(argv[3]));
    commands_run(&gpu, commands);
    gpu_close(&gpu);
    return 0;
}
