/* Each adds one file to a ledger. See foreign_reader. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_READERS_H
#define VKLAP_CLI_FOREIGN_IMPORT_READERS_H

#include "cli/foreign/import/ledger.h"
#include "cli/foreign/import/runs.h"

/* The Model_Name of the agent in an export of ours, and the API in RCP's file. */
#define EXPORTED_API "Vulkan"

/* A kernel trace must come before the counters of the same run. */
foreign_reader rocprof_read_trace;

/* Adds only those activities that the ledger has nothing of from a trace. */
foreign_reader rocprof_read_statistics;

/* Whether the name is that of statistics which a trace has already told in full. */
bool rocprof_statistics_are_traced(const struct ledger *ledger, const char *path);

/* Sets `is_from_vklap`, and the device of each root that the ledger has so far. */
bool rocprof_read_agents(struct ledger *ledger, const char *path);

#define RCP_ORPHAN_ROW "this row has no Method, and no kernel comes before it"

foreign_reader rcp_read_counters;

/* Whether the current row is a spreadsheet's row of sums: RCP gives every kernel a device's name
 * and a launch size. */
bool rcp_row_is_total(struct csv_table *table);

/* The kernel that the current row of RCP's file opens, which the caller frees. "" for a sub-kernel
 * row. */
char *rcp_row_kernel(const struct csv_table *table, int method_column, int name_column);

#endif
