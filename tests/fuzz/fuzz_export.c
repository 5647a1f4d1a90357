/* Any bytes as a capture, through each export. The first byte picks it. What it writes for another
 * profiler is then read back. */
#include "cli/commands/export/export.h"
#include "cli/commands/report/report.h"
#include "core/base/array.h"
#include "tests/fuzz/folder_of_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const files[] = {
    "capture.csv", "timers.csv", "pipelines.csv", "frames.csv",        "trace.csv", "submits.csv",
    "recent.csv",  "host.csv",   "occupancy.csv", "kernels.occupancy", NULL};

static const struct fuzzed_command commands[] = {
    {export_command, {"@", "--to=perfetto", "-o", "@trace.json"}},
    {export_command, {"@", "--to=perfetto", "--time=1us:", "-o", "@trace.json"}},
    {export_command, {"@", "--to=rocprof", "-o", "@out"}},
    {export_command, {"@", "--to=rocprof", "--columns=6.2", "--frames=1:", "-o", "@out"}},
    {export_command, {"@", "--to=rcp", "-o", "@out"}},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    write_files(files, data + 1, data + size, true);
    if (run_in_folder(&commands[data[0] % COUNT_OF(commands)]) == EXIT_SUCCESS)
        run_in_folder(&(struct fuzzed_command){report_command, {"@out"}});
    return 0;
}
