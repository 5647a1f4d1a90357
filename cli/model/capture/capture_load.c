/* Reads a capture's summaries into the model of capture.h. */
#include "cli/model/capture/capture.h"
#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/spelling.h"
#include "core/format/run_link.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#define MAX_FACTS 4096

static struct csv_table *open_summary(const struct capture *capture, const char *name,
                                      const char *const *required)
{
    char *path = must_format("%s/%s", capture->folder, name);
    struct csv_table *table = csv_table_open(path, required, CSV_GUARDED_TEXT);
    free(path);
    return table;
}

static bool holds_whole_number(const char *key)
{
    static const char *const patterns[] = {
        "format_version", "duration_ns",  "clock_error_ns", "frames",       "submits",
        "timers",         "frame*_ns",    "gpu_*_ns",       "unmeasured_*", "frames_bound_*",
        "trace_rows",     "submits_rows", "host_rows",      "frames_rows",  "timers_*",
        "stale_since_ns", "layer_gpu_ns",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], key, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static void read_fact(struct capture *capture, struct csv_table *table, int key_column,
                      int value_column)
{
    char *key = csv_table_copy(table, key_column);
    if (!*key)
        csv_table_fail(table, "key is blank");
    capture_drop_tag(capture, key);
    if (*capture_text(capture, key))
        csv_table_fail(table, "the key '%.60s' is given twice", key);
    if (capture->facts.count == MAX_FACTS)
        csv_table_fail(table, "more rows than the limit of %d", MAX_FACTS);

    if (holds_whole_number(key)) {
        capture_add_number(capture, key, csv_table_number(table, value_column));
    } else {
        char *value = csv_table_copy(table, value_column);
        capture_add_text(capture, key, value);
        free(value);
    }
    free(key);

    uint64_t version = capture_number(capture, "format_version");
    if (known(version) && version > CAPTURE_FORMAT_VERSION)
        csv_table_fail(table,
                       "format_version %" PRIu64 " is newer than vklap " VKLAP_VERSION
                       " can read (%d); use a newer vklap",
                       version, CAPTURE_FORMAT_VERSION);
}

static bool read_facts(struct capture *capture)
{
    struct csv_table *table =
        open_summary(capture, "capture.csv", (const char *[]){"key", "value", NULL});
    int key = csv_table_column(table, "key");
    int value = csv_table_column(table, "value");
    while (csv_table_next(table))
        read_fact(capture, table, key, value);
    if (!or_zero(capture_number(capture, "format_version")))
        csv_table_fail(table, "the file ends with no format_version, so this is not a capture");
    return csv_table_close(table);
}

struct timer_layout {
    int id, parent_id, queue, kind, name, path, scope, note;
    ARRAY(int) numbers;
};

static struct timer read_timer(struct csv_table *table, const struct timer_layout *layout)
{
    struct timer timer = timer_blank();
    timer.id = csv_table_id(table, layout->id);
    timer.parent_id = csv_table_number(table, layout->parent_id);
    timer.queue = csv_table_copy(table, layout->queue);
    timer.kind = csv_table_copy(table, layout->kind);
    timer.name = csv_table_copy(table, layout->name);
    timer.path = csv_table_copy(table, layout->path);
    timer.notes = notes_parse(csv_table_text(table, layout->note));
    for (size_t i = 0; i < layout->numbers.count; i++)
        column_set(&timer_columns[i], &timer, csv_table_number(table, layout->numbers.items[i]));

    const char *scope = csv_table_text(table, layout->scope);
    timer.once = spelling_equal(scope, "once");
    if (*scope && !timer.once && !spelling_equal(scope, "frame"))
        csv_table_fail(table, "scope is '%.60s', which is neither 'frame' nor 'once'", scope);
    return timer;
}

static bool read_timers(struct capture *capture)
{
    struct csv_table *table =
        open_summary(capture, "timers.csv",
                     (const char *[]){"id", "parent_id", "kind", "name", "path", "count",
                                      "gpu_total_ns", "gpu_self_ns", NULL});
    struct timer_layout layout = {
        .id = csv_table_column(table, "id"),
        .parent_id = csv_table_column(table, "parent_id"),
        .queue = csv_table_column(table, "queue"),
        .kind = csv_table_column(table, "kind"),
        .name = csv_table_column(table, "name"),
        .path = csv_table_column(table, "path"),
        .scope = csv_table_column(table, "scope"),
        .note = csv_table_column(table, "note"),
    };
    for (const struct number_column *column = timer_columns; column->name; column++)
        MUST_PUSH(layout.numbers, csv_table_column(table, column->name));

    ARRAY(uint64_t) lines = {0};
    while (csv_table_next(table)) {
        MUST_PUSH(capture->timers, read_timer(table, &layout));
        MUST_PUSH(lines, csv_table_line(table));
        if (capture->timers.count > CAPTURE_MAX_TIMERS)
            csv_table_fail(table, "more timers than the limit of %d", CAPTURE_MAX_TIMERS);
    }

    size_t culprit = 0;
    const char *fault = csv_table_failed(table) ? NULL : capture_link_timers(capture, &culprit);
    if (fault && culprit < lines.count)
        csv_table_fail_at(table, lines.items[culprit], "%s", fault);
    ARRAY_FREE(lines);
    ARRAY_FREE(layout.numbers);
    return csv_table_close(table);
}

static int compare_pipelines(const void *a, const void *b)
{
    const struct pipeline *left = a;
    const struct pipeline *right = b;
    return compare_numbers(left->id, right->id);
}

static bool read_pipelines(struct capture *capture)
{
    char *path = capture_file(capture, "pipelines.csv");
    if (!path)
        return true;
    struct csv_table *table =
        csv_table_open(path, (const char *[]){"pipeline_id", "name", NULL}, CSV_GUARDED_TEXT);
    free(path);

    int id = csv_table_column(table, "pipeline_id");
    int name = csv_table_column(table, "name");
    int hash = csv_table_column(table, "hash");
    int kind = csv_table_column(table, "kind");
    int stages = csv_table_column(table, "stages");
    int compiles = csv_table_column(table, "compiles");
    int compile_ns = csv_table_column(table, "compile_ns");
    while (csv_table_next(table))
        MUST_PUSH(capture->pipelines, (struct pipeline){
                                          .id = csv_table_id(table, id),
                                          .name = csv_table_copy(table, name),
                                          .hash = csv_table_copy(table, hash),
                                          .kind = csv_table_copy(table, kind),
                                          .stages = csv_table_copy(table, stages),
                                          .compiles = csv_table_number(table, compiles),
                                          .compile_ns = csv_table_number(table, compile_ns),
                                      });
    if (capture->pipelines.count > 0)
        qsort(capture->pipelines.items, capture->pipelines.count, sizeof(struct pipeline),
              compare_pipelines);
    return csv_table_close(table);
}

/* For a capture that does not count its rows. A run that took no time may have none. */
static uint64_t rows_implied(const struct capture *capture, enum stream_id id)
{
    const char *state = capture_text(capture, id == STREAM_FRAMES ? "frames_state" : "trace_state");
    if (!capture_is_complete(capture) || !spelling_equal(state, "whole") || id == STREAM_HOST)
        return 0;
    if (id != STREAM_TRACE)
        return or_zero(capture_number(capture, id == STREAM_FRAMES ? "frames" : "submits"));
    uint64_t runs = 0;
    for (size_t i = 0; i < capture->timers.count; i++)
        if (or_zero(capture->timers.items[i].gpu.min_ns) > 0)
            runs = known_sum(runs, capture->timers.items[i].gpu.count);
    return runs;
}

struct capture *capture_load_facts(const char *folder)
{
    struct capture *capture = capture_new();
    capture->folder = must_strdup(folder);
    if (read_facts(capture))
        return capture;
    capture_free(capture);
    return NULL;
}

struct capture *capture_load(const char *folder)
{
    struct capture *capture = capture_load_facts(folder);
    if (!capture || !read_timers(capture) || !read_pipelines(capture)) {
        capture_free(capture);
        return NULL;
    }

    capture->growing = must_calloc(STREAM_COUNT, sizeof *capture->growing);
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        uint64_t rows = capture_number(capture, stream_rows_key(id));
        capture->growing[id].least_rows = known(rows) ? rows : rows_implied(capture, id);
    }

    /* While the program runs, the two files are replaced one after the other and may differ. */
    uint64_t expected = or_zero(capture_number(capture, "timers"));
    if (capture_is_complete(capture) && capture->timers.count < expected)
        log_line("%s/timers.csv: warning: it has %zu of the capture's %" PRIu64 " timers", folder,
                 capture->timers.count, expected);
    return capture;
}
