/* Shader rows from an .occupancy file. The percentage is the file's own. A model adds the next step
 * only if it reproduces that figure. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_RCP_SHADERS_H
#define VKLAP_CLI_FOREIGN_IMPORT_RCP_SHADERS_H

#include "cli/foreign/import/rcp_file.h"
#include "cli/model/capture/shader_rows.h"

struct shader_row shader_row_from_kernel(const struct rcp_kernel *kernel);

/* With `merge`, a thread's kernels that differ only in their launch size share the first
 * one's row. */
void shader_rows_from_file(shader_rows *rows, const struct rcp_file *file, bool merge);

#endif
