/* The selected rows of a view, for people and for programs. */
#ifndef VKLAP_CLI_COMMANDS_REPORT_TIMERS_H
#define VKLAP_CLI_COMMANDS_REPORT_TIMERS_H

#include "cli/model/capture/shader_rows.h"
#include "cli/model/view/view.h"
#include "cli/support/records.h"

/* What recurs in frames, and then what does not, each after an empty line. */
void timers_print(const struct view *view, const shader_rows *shaders);

/* The columns of timers.csv. JSON adds what the table works out from them. */
void timers_write(const struct view *view, const shader_rows *shaders, enum format format,
                  FILE *out);

#endif
