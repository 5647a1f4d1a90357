/* A shader's occupancy in the words of every table and page. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_SHADER_WORDS_H
#define VKLAP_CLI_MODEL_CAPTURE_SHADER_WORDS_H

#include "cli/model/capture/shader_rows.h"
#include "cli/support/units.h"

/* Hundredths of a per cent, as "62.5%" after the prefix. */
struct shown show_basis_points(const char *prefix, uint64_t basis_points);

/* The name with spaces for its underscores. The caller frees it. */
char *in_words(const char *name);

/* "62.5%", "<=50%" or "-". */
struct shown show_occupancy(const struct shader_row *row);

/* "registers, shared memory", "none", or "-" if the occupancy is unknown. The caller frees it. */
char *limiters_text(const struct shader_row *row);

#endif
