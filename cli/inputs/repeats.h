/* The runs that a budget is judged on. */
#ifndef VKLAP_CLI_INPUTS_REPEATS_H
#define VKLAP_CLI_INPUTS_REPEATS_H

#include "cli/inputs/load.h"

/* A folder that was named gives every run of its latest program. With
 * no INPUT, the output folder holds runs of many days, and gives those of the latest `vklap run`.
 * False after a printed fault, such as that the latest run left no capture, or that `needs_counts`
 * and a run has shader counts in several captures. */
bool repeats_find(struct run_list *list, const char *input, bool needs_counts);

#endif
