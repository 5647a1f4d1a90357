#include "cli/commands/list/list.h"

#include "cli/model/capture/runs.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/records.h"
#include "cli/support/table.h"
#include "cli/support/units.h"
#include "cli/support/usage.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

const struct syntax list_syntax = {
    .name = "list",
    .summary = "List the runs in a folder",
    .forms = "[FOLDER] [OPTIONS]",
    .description = "Lists the runs in FOLDER, oldest first. The default is the output folder. The "
                   "table has a row for each run, with the figures of its busiest capture. CSV and "
                   "JSON have a row for each capture.",
    .options = (const struct command_option[]){FORMAT_OPTION(0), {0}},
    .operands = COMPLETE_FOLDERS,
    .only_operand = "FOLDER",
    .examples = "vklap list\n"
                "vklap list vklap-out --format csv",
};

static uint64_t size_bytes(const struct capture *capture)
{
    uint64_t bytes = 0;
    DIR *folder = opendir(capture->folder);
    if (!folder)
        return BLANK;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            bytes += (uint64_t)status.st_size;
    closedir(folder);
    return bytes;
}

/* Returns the run's size. */
static uint64_t add_run(struct table *table, const struct input_run *run)
{
    const struct capture *capture = run->busiest;
    uint64_t bytes = BLANK;
    for (size_t i = 0; i < run->captures.count; i++) {
        bytes = known_sum(bytes, size_bytes(run->captures.items[i]));
        if (capture_partner(run->captures.items[i]))
            bytes = known_sum(bytes, size_bytes(capture_partner(run->captures.items[i])));
    }

    char *name = must_strdup(basename(capture->folder));
    if (run->captures.count > 1)
        must_append(&name, " ", "(+%zu)", run->captures.count - 1);
    char *started = must_format("%.19s", capture_text(capture, FACT_STARTED_UTC));
    if (strlen(started) > strlen("2026-01-31"))
        started[strlen("2026-01-31")] = ' ';
    char *tags = capture_tags(capture);

    table_add(table, name);
    table_add(table, started);
    table_add(table, show_duration(capture_number(capture, FACT_DURATION_NS)).text);
    table_add(table, show_count(capture_number(capture, FACT_FRAMES)).text);
    table_add(table, show_duration(capture_number(capture, FACT_FRAME_P50_NS)).text);
    table_add(table, show_duration(capture_number(capture, FACT_GPU_BUSY_NS)).text);
    table_add(table, show_bytes(bytes).text);
    table_add_styled(table, STYLE_WARNING, capture->coverage.is_complete ? "" : "running");
    table_add(table, capture_is_counted(capture) ? "counted" : capture->counted ? "annotated" : "");
    table_add(table, capture_text(capture, FACT_DEVICE));
    table_add(table, tags);
    free(tags);
    free(started);
    free(name);
    return bytes;
}

static void print_table(const struct input_runs *runs)
{
    static const struct table_column columns[] = {
        {.title = "capture", .left = true, .shrinks = true},
        {.title = "started (UTC)", .left = true, .drop = 6},
        {.title = "length", .drop = 3},
        {.title = "frames", .drop = 2},
        {.title = "frame p50", .optional = true, .drop = 5},
        {.title = "GPU busy", .drop = 4},
        {.title = "size"},
        {.title = "state", .left = true, .optional = true, .drop = 1},
        {.title = "shaders", .left = true, .optional = true, .drop = 1},
        {.title = "device", .left = true, .shrinks = true, .drop = 7},
        {.title = "tags", .left = true, .shrinks = true, .optional = true},
        {0},
    };
    struct table table = table_new(columns);
    uint64_t bytes = 0;
    for (size_t i = 0; i < runs->runs.count; i++)
        bytes = known_sum(bytes, add_run(&table, &runs->runs.items[i]));
    if (runs->runs.count > 0) {
        table_print(&table, stdout);
        putchar('\n');
    }
    table_free(&table);
    print_paragraph(stdout, STYLE_PLAIN, "", 0, "%s run%s, %s, in %s",
                    show_count(runs->runs.count).text, plural(runs->runs.count),
                    show_bytes(bytes).text, runs->folder);
    char *subfolders = input_describe_subfolders(runs);
    if (subfolders)
        print_paragraph(stdout, STYLE_PLAIN, "", 0, "Other runs are in %s", subfolders);
    free(subfolders);
}

static void write_capture(struct records *records, const struct capture *capture, bool is_busiest)
{
    static const enum text_fact texts[] = {FACT_CAPTURE_ID,  FACT_RUN_ID,  FACT_STATE,
                                           FACT_STARTED_UTC, FACT_PROGRAM, FACT_DEVICE};
    static const enum number_fact numbers[] = {FACT_DURATION_NS, FACT_FRAMES, FACT_SUBMITS,
                                               FACT_FRAME_P50_NS, FACT_GPU_BUSY_NS};
    records_text(records, "folder", capture->folder);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        records_text(records, text_fact_keys[texts[i]], capture_text(capture, texts[i]));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        records_number(records, number_fact_keys[numbers[i]], capture_number(capture, numbers[i]));
    records_number(records, "size_bytes", capture->folder ? size_bytes(capture) : BLANK);
    records_flag(records, "busiest", is_busiest);
    char *tags = capture_tags(capture);
    records_text(records, "tags", tags);
    free(tags);
    records_flag(records, "counted", capture_is_counted(capture));
    records_end_row(records);
}

static void write_captures(const struct input_runs *runs, enum format format)
{
    struct records records = records_begin(stdout, format);
    write_capture(&records, &(struct capture){0}, false);
    for (size_t i = 0; i < runs->runs.count; i++) {
        const struct input_run *run = &runs->runs.items[i];
        for (size_t j = 0; j < run->captures.count; j++) {
            const struct capture *capture = run->captures.items[j];
            write_capture(&records, capture, capture == run->busiest);
            if (capture_partner(capture))
                write_capture(&records, capture_partner(capture), false);
        }
    }
    records_end_output(&records);
}

int list_command(int argc, char **argv)
{
    enum format format = FORMAT_TABLE;
    struct command_line line;
    if (!command_line_parse(&line, &list_syntax, argc, argv, &format))
        return line.status;

    struct input_runs runs;
    bool found = input_find_runs(&runs, line.operands[0]);
    if (found && format == FORMAT_TABLE)
        print_table(&runs);
    else if (found)
        write_captures(&runs, format);
    int status = found && runs.unreadable == 0 ? EXIT_SUCCESS : EXIT_BAD_USAGE;
    input_runs_free(&runs);
    return status;
}
