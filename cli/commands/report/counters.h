/* An imported capture's counters in a report, on stdout. Both follow --filter and --top, and write
 * nothing for a capture of our own. */
#ifndef VKLAP_CLI_COMMANDS_REPORT_COUNTERS_H
#define VKLAP_CLI_COMMANDS_REPORT_COUNTERS_H

#include "cli/model/capture/imported.h"
#include "cli/model/view/view.h"
#include "cli/support/records.h"

void counters_print(const struct capture *capture, const struct view_options *options);

/* Adds the key "counters" to the object. */
void counters_write_json(struct records *object, const struct capture *capture,
                         const struct view_options *options);

#endif
