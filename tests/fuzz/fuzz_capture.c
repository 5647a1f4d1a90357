/* Any bytes as a capture, through each command that reads one. The first byte picks the command,
 * and form feeds separate the files. */
#include "cli/commands/diff/diff.h"
#include "cli/commands/list/list.h"
#include "cli/commands/report/report.h"
#include "cli/commands/top/top.h"
#include "cli/model/capture/streams.h"
#include "tests/fuzz/folder_of_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const files[] = {
    "capture.csv", "timers.csv", "pipelines.csv", "frames.csv",        "trace.csv", "submits.csv",
    "recent.csv",  "host.csv",   "shaders.csv",   "shader_counts.csv", "marks.csv", NULL};

static const struct fuzzed_command commands[] = {
    {report_command, {"@", "--budget=blur:p95<1ms", "--budget=frame_time:max<1s"}},
    {report_command, {"@", "--by=name", "--sort=p99", "--top=3"}},
    {report_command, {"@", "--by=pipeline", "--format=json"}},
    {report_command, {"@", "--group=^(.)", "--frames=1:", "--filter=b"}},
    {report_command, {"@", "--time=1us:", "--by=name", "--format=csv", "--budget=a/blur:mean<1ms"}},
    {report_command, {"@", "--by=frame", "--filter=blur", "--top=2"}},
    {report_command, {"@", "--by=frame", "--format=json"}},
    {report_command, {"@", "--sort=flops", "--budget=a0:flops<9", "--budget=sky:executions<9"}},
    {diff_command, {"@", "@", "--figure=flops", "--fail-above=1", "--filter=[ab]"}},
    {list_command, {"@", "--format=table"}},
    {top_command, {"@", "--depth=1"}},
};

static void read_host_calls(void)
{
    const struct capture *capture = capture_load(folder, NULL);
    if (!capture)
        return;
    struct host_row row;
    struct stream *stream = stream_host(&capture->coverage.trace, &row);
    while (stream_next(stream))
        if (!row.kind || !row.call)
            abort();
    stream_close(stream);
    capture_free(capture);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    write_files(files, data + 1, data + size, false);
    setenv("COLUMNS", data[0] & 0x80 ? "30" : "", 1);

    size_t choice = (data[0] & 0x7fU) % (COUNT_OF(commands) + 1);
    if (choice == COUNT_OF(commands))
        read_host_calls();
    else
        run_in_folder(&commands[choice]);
    return 0;
}
