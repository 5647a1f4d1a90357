/* Any bytes as an .occupancy file, taken through the model and every way of showing them. */
#include "cli/commands/occupancy/show.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[64];
    int fd = memfd_create("input", 0);
    if (fd < 0 || write(fd, data, size) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    struct rcp_file file;
    if (rcp_file_read(&file, path)) {
        shader_rows rows;
        shader_rows_from_file(&rows, &file, true);
        show_file(&file, true);
        show_table(&rows);
        show_remarks(&rows);
        for (size_t i = 0; i < rows.count; i++)
            shader_row_suppose(&rows.items[i], &(struct what_if){.gpu = gpu_at(size % 20)});
        write_shaders(&rows, true, FORMAT_JSON);
        if (rows.count > 0)
            show_shader(rows.items);
        shader_rows_free(&rows);
    }
    rcp_file_free(&file);
    close(fd);
    return 0;
}
