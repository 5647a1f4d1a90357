/* Other profilers' files as captures: the CSV files of each rocprof, and RCP's counter CSV.
 * input_load comes here for whatever is not a capture. docs/exchange.md says what becomes what. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_IMPORT_H
#define VKLAP_CLI_FOREIGN_IMPORT_IMPORT_H

#include "cli/model/capture/shader_rows.h"

struct foreign_run;

/* Whether the file has the header of one of those files. Prints nothing. */
bool import_recognises(const char *path);

/* A bad row or file is left out
 * with a message: the fact `imported_rows_lost` counts those whose timer is unknown. NULL after a
 * printed fault, if no row was good or a limit was passed. */
struct capture *import_load(const struct foreign_run *run);

/* The same run as several captures, one after another, which takes far less memory where it has
 * very many kernels. parts.h says what each holds. */
struct import;
struct view_options;

/* For views with those options. NULL after a printed fault. */
struct import *import_open(const struct foreign_run *run, const struct view_options *options);

/* There is always a first. The caller frees each. */
struct capture *import_next_part(struct import *import);

/* These accept NULL. */
bool import_has_more_parts(const struct import *import);
void import_close(struct import *import);

#endif
