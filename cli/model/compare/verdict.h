/* From one row's values in each run to its change, its verdict and what the gate makes of it. */
#ifndef VKLAP_CLI_MODEL_COMPARE_VERDICT_H
#define VKLAP_CLI_MODEL_COMPARE_VERDICT_H

#include "cli/model/compare/comparison.h"

/* Sets the row's basis, and its means over the runs. */
void row_sum_up(const struct comparison *comparison, struct diff_row *row);

/* A value of this row as a part of the base's total, or of its frame time; 0 if unknown. */
double row_share_of(const struct comparison *comparison, const struct diff_row *row, double value);

/* Then, once `level` is set. */
void row_judge(const struct comparison *comparison, struct diff_row *row);

#endif
