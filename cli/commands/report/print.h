/* A report for people, on stdout, part by part. */
#ifndef VKLAP_CLI_COMMANDS_REPORT_PRINT_H
#define VKLAP_CLI_COMMANDS_REPORT_PRINT_H

#include "cli/model/report/budget.h"
#include "cli/model/report/result.h"
#include "cli/support/sheet.h"
#include "cli/support/units.h"

/* Where the text starts after a heading. */
#define SUMMARY_INDENT 13

/* The first lines, which give the answer. */
void summary_print(struct sheet *sheet, const struct report *report);
void sensors_print(struct sheet *sheet, const struct sensors *sensors);

/* A time in the run, as 1:02.5. */
struct shown show_clock_time(uint64_t ns);

/* What recurs in frames, and then what does not. */
void timers_print(struct sheet *sheet, const struct view *view, const shader_rows *shaders);

void shader_counts_print(struct sheet *sheet, const struct view *view);
void counters_print(struct sheet *sheet, const struct report *report);
void hints_print(struct sheet *sheet, const struct report *report);
void hitches_print(struct sheet *sheet, const struct report *report);
void budgets_print(struct sheet *sheet, const budget_list *budgets);

/* The rows of a report by frame, in any format. They are printed as they are read, unless they must
 * be sorted. With filters, a column has the time of the timers that match. False after a printed
 * fault. */
bool frames_print(struct sheet *sheet, const struct report *report, enum format format);

/* The rows of a report by draw: for people, and as CSV or JSON. */
void commands_print(struct sheet *sheet, const struct report *report);
void commands_write(const struct report *report, enum format format);

#endif
