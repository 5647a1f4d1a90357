/* A shader for programs and for the page. docs/occupancy.md lists the fields. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_SHADER_RECORDS_H
#define VKLAP_CLI_MODEL_CAPTURE_SHADER_RECORDS_H

#include "cli/model/capture/shader_rows.h"
#include "cli/support/records.h"

/* NaN for BLANK. */
double basis_points_as_percent(uint64_t basis_points);

/* These add fields to a row, which the caller ends: those that tell it from others, or all. With
 * `by_thread`, it is a kernel of an .occupancy file. */
void shader_write_identity(struct records *records, const struct shader_row *row, bool by_thread);
void shader_write_fields(struct records *records, const struct shader_row *row, bool by_thread);

#endif
