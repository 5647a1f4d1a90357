/* A comparison for programs and for the page. docs/diff.md lists the fields. */
#ifndef VKLAP_CLI_MODEL_COMPARE_JSON_H
#define VKLAP_CLI_MODEL_COMPARE_JSON_H

#include "cli/model/compare/comparison.h"

/* Adds every field to a JSON object. A list has its first `limit` rows, and the timers that fail.
 */
void comparison_write_fields(struct records *object, const struct comparison *comparison,
                             size_t limit);

/* The rows of the timers alone, with a header. */
void comparison_write_csv(FILE *out, const struct comparison *comparison);

#endif
