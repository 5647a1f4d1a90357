/* A report for programs and for the page. docs/report.md lists the fields. */
#ifndef VKLAP_CLI_MODEL_REPORT_JSON_H
#define VKLAP_CLI_MODEL_REPORT_JSON_H

#include "cli/model/report/result.h"
#include "cli/support/records.h"

/* Adds every field of the report to a JSON object, but for its rows and its budgets. */
void report_write_fields(struct records *object, const struct report *report);

/* A row of the view: the columns of timers.csv, and in JSON the figures of the table too. NULL
 * writes the header. */
void report_write_timer(struct records *records, const struct report *report,
                        const struct view_row *row);

#endif
