/* The report by frame. Rows are printed as they are read, unless they must be sorted. */
#ifndef VKLAP_CLI_COMMANDS_REPORT_FRAMES_H
#define VKLAP_CLI_COMMANDS_REPORT_FRAMES_H

#include "cli/model/view/scope.h"
#include "cli/support/records.h"

/* To stdout. With filters, a column has the time of the timers that match. False after a printed
 * fault. */
bool frames_report(const struct capture *capture, const struct scope *scope,
                   const struct view_options *options, enum format format);

/* Finds whether the options choose no row of frames.csv, as it has stopped or is absent, but some
 * of hitches.csv. False after a printed fault. */
bool frames_only_slowest(const struct capture *capture, const struct view_options *options,
                         bool *only_slowest);

#endif
