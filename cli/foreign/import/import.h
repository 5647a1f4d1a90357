/* Other profilers' files as captures: the CSV files of each rocprof, and RCP's counter CSV.
 * input_load comes here for whatever is not a capture. docs/exchange.md says what becomes what. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_IMPORT_H
#define VKLAP_CLI_FOREIGN_IMPORT_IMPORT_H

#include "cli/model/capture/shader_rows.h"

/* Whether INPUT is for import_load: a file, or a prefix or folder that has such runs. The caller
 * has ruled captures out. Prints nothing. */
bool import_claims(const char *input);

/* Whether the file has the header of one of those files. Prints nothing. */
bool import_recognises(const char *path);

/* Of a folder it takes the latest run, and says so on stderr. A bad row or file is left out
 * with a message: the fact `imported_rows_lost` counts those whose timer is unknown. NULL after a
 * printed fault, if no row was good or a limit was passed. */
struct capture *import_load(const char *input);

#endif
