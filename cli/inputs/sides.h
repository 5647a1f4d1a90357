/* Finds the runs of BASE and NEW, and adds them to a comparison one at a time. */
#ifndef VKLAP_CLI_INPUTS_SIDES_H
#define VKLAP_CLI_INPUTS_SIDES_H

#include "cli/model/compare/comparison.h"

/* False after a printed fault. */
bool comparison_read(struct comparison *comparison);

#endif
