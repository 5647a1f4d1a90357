/* A comparison for programs and for the page. docs/diff.md lists the fields. */
#ifndef VKLAP_CLI_MODEL_COMPARE_JSON_H
#define VKLAP_CLI_MODEL_COMPARE_JSON_H

#include "cli/model/compare/gate.h"

/* Adds every field to a JSON object. A `limit` other than SIZE_MAX is for a page, which gets
 * posted: a list then has that many rows and the timers that fail, and the inputs' paths are left
 * out. */
void comparison_write_fields(struct records *object, const struct comparison *comparison,
                             size_t limit);

void gate_write_json(struct records *object, const struct gate *gate);

/* The rows of the timers alone, with a header. */
void comparison_write_csv(FILE *out, const struct comparison *comparison);

#endif
