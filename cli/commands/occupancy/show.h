/* What `vklap occupancy` prints, on stdout. */
#ifndef VKLAP_CLI_COMMANDS_OCCUPANCY_SHOW_H
#define VKLAP_CLI_COMMANDS_OCCUPANCY_SHOW_H

#include "cli/foreign/import/rcp_shaders.h"
#include "cli/model/capture/shader_words.h"
#include "cli/support/records.h"
#include "cli/support/units.h"

#define HEADING_WIDTH 10

/* For people: a table of the rows; their flags and notes; one row with its curves; the chips. */
void show_table(const shader_rows *rows);
void show_remarks(const shader_rows *rows);
void show_shader(const struct shader_row *row);
void show_gpus(void);

/* The file's version and threads, and with `in_full` its columns; then a kernel, cell by cell. */
void show_file(const struct rcp_file *file, bool in_full);
void show_cells(const struct rcp_file *file, const struct rcp_kernel *kernel);

/* For programs. */
void write_shaders(const shader_rows *rows, bool by_thread, enum format format);
void write_curves(const shader_rows *rows, enum format format);
void write_file_facts(const struct rcp_file *file, enum format format);
void write_cells(const struct rcp_file *file, const struct rcp_kernel *kernel, enum format format);

#endif
