/* Any bytes as another profiler's files, through each command that reads them. The first byte picks
 * the command. A file's columns say what it is, so the first may be of any kind. */
#include "cli/commands/diff/diff.h"
#include "cli/commands/occupancy/occupancy.h"
#include "cli/commands/report/report.h"
#include "cli/commands/rows/rows.h"
#include "core/base/array.h"
#include "tests/fuzz/folder_of_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const files[] = {"1_kernel_trace.csv", "1_agent_info.csv",
                                    "1_counter_collection.csv", "1_kernel_stats.csv", NULL};

static const struct fuzzed_command commands[] = {
    {report_command, {"@"}},
    {report_command, {"@1", "--by=pipeline", "--format=json", "--group=^(.)", "--top=2"}},
    {occupancy_command, {"@"}},
    {occupancy_command, {"@", "--gpu=rdna2", "--kernel=blur"}},
    {diff_command, {"@1_kernel_trace.csv", "@"}},
    {rows_command, {"@1_kernel_trace.csv"}},
    {rows_command, {"@1_kernel_trace.csv", "--row=2", "--value=Time", "--format=json"}},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0) {
        write_files(files, data + 1, data + size, true);
        run_in_folder(&commands[data[0] % COUNT_OF(commands)]);
    }
    return 0;
}
