/* Reads a capture's summaries into the model of capture.h. */
#include "cli/model/capture/building.h"
#include "cli/model/capture/renames.h"
#include "cli/model/capture/streams.h"
#include "cli/model/capture/titles.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#define MAX_FACTS 4096

/* A key from a newer layer is text. */
static enum fact_type type_of(const char *key)
{
    const struct fact_schema *fact = fact_schemas;
    while (fact->pattern && (!may_be_same_word(fact->pattern, key) ||
                             fnmatch(fact->pattern, key, FNM_CASEFOLD) != 0))
        fact++;
    return fact->pattern ? fact->type : FACT_TYPE_TEXT;
}

/* No figure rests on these facts, so one that a spreadsheet has spoilt is simply unknown. */
static uint64_t read_digits(const char *text)
{
    char *end = NULL;
    long double value = strtold(text, &end);
    return end != text && !*end && value >= 0 && value < NUMBER_MAX ? (uint64_t)value : BLANK;
}

static void read_fact(struct capture *capture, struct csv_table *table, int key_column,
                      int value_column)
{
    char *key = csv_table_copy(table, key_column);
    if (!*key)
        csv_table_fail(table, "key is blank");
    capture_drop_tag(capture, key);
    if (*capture_keyed_text(capture, key))
        csv_table_fail(table, "the key '%.60s' is given twice", key);
    if (capture->facts.count == MAX_FACTS)
        csv_table_fail(table, "more rows than the limit of %d", MAX_FACTS);

    enum fact_type type = type_of(key);
    if (type == FACT_TYPE_NUMBER) {
        capture_add_number(capture, key, csv_table_number(table, value_column));
    } else {
        char *value = csv_table_copy(table, value_column);
        MUST_PUSH(capture->facts,
                  (struct fact){must_strdup(key), value,
                                type == FACT_TYPE_DIGITS ? read_digits(value) : BLANK, type});
    }
    free(key);

    uint64_t version = capture_number(capture, FACT_FORMAT_VERSION);
    if (known(version) && version > CAPTURE_FORMAT_VERSION)
        csv_table_fail(table,
                       "format_version %" PRIu64 " is newer than vklap " VKLAP_VERSION
                       " can read (%d); use a newer vklap",
                       version, CAPTURE_FORMAT_VERSION);
}

static bool read_facts(struct capture *capture)
{
    char *path = must_format("%s/capture.csv", capture->folder);
    struct csv_table *table =
        csv_table_open(path, (const char *[]){"key", "value", NULL}, CSV_GUARDED_TEXT);
    free(path);
    int key = csv_table_column(table, "key");
    int value = csv_table_column(table, "value");
    while (csv_table_next(table))
        read_fact(capture, table, key, value);
    if (!or_zero(capture_number(capture, FACT_FORMAT_VERSION)))
        csv_table_fail(table, "the file ends with no format_version, so this is not a capture");
    return csv_table_close(table);
}

static bool read_timers(struct capture *capture)
{
    struct timer_row row;
    struct stream *stream = stream_summary(capture, &timers_schema, &row, true);
    struct csv_table *table = stream_table(stream);
    ARRAY(uint64_t) lines = {0};
    while (stream_next(stream)) {
        if (*row.scope && !spelling_equal(row.scope, "once") && !spelling_equal(row.scope, "frame"))
            csv_table_fail(table, "scope is '%.60s', which is neither 'frame' nor 'once'",
                           row.scope);
        MUST_PUSH(capture->timers, timer_from_row(&row));
        MUST_PUSH(lines, csv_table_line(table));
        if (capture->timers.count > CAPTURE_MAX_TIMERS)
            csv_table_fail(table, "more timers than the limit of %d", CAPTURE_MAX_TIMERS);
    }

    size_t culprit = 0;
    const char *fault = csv_table_failed(table) ? NULL : capture_link_timers(capture, &culprit);
    if (fault && culprit < lines.count)
        csv_table_fail_at(table, lines.items[culprit], "%s", fault);
    ARRAY_FREE(lines);
    titles_tell_apart(capture);
    return stream_close(stream);
}

static int compare_pipelines(const void *a, const void *b)
{
    const struct pipeline *left = a;
    const struct pipeline *right = b;
    return compare_numbers(left->id, right->id);
}

static bool read_pipelines(struct capture *capture)
{
    struct pipeline_row row;
    struct stream *stream = stream_summary(capture, &pipelines_schema, &row, false);
    while (stream_next(stream))
        MUST_PUSH(capture->pipelines, (struct pipeline){
                                          .id = row.pipeline_id,
                                          .name = must_copy_as_utf8(row.name),
                                          .hash = must_copy_as_utf8(row.hash),
                                          .kind = must_copy_as_utf8(row.kind),
                                          .stages = must_copy_as_utf8(row.stages),
                                          .title = title_copy(row.title, row.name),
                                          .compiles = row.compiles,
                                          .compile_ns = row.compile_ns,
                                      });
    if (capture->pipelines.count > 0)
        qsort(capture->pipelines.items, capture->pipelines.count, sizeof(struct pipeline),
              compare_pipelines);
    return stream_close(stream);
}

static void withhold_facts(struct capture *capture)
{
    for (size_t i = 0; i < capture->facts.count; i++) {
        struct fact *fact = &capture->facts.items[i];
        if (withholds_figure(capture, fact->key)) {
            fact->value[0] = '\0';
            fact->number = BLANK;
        }
    }
}

static bool load_facts(struct capture *capture, const char *folder)
{
    capture->folder = must_strdup(folder);
    if (!read_facts(capture))
        return false;
    capture_migrate(capture);
    const char *shaders = capture_keyed_text(capture, "setting_shaders");
    if (spelling_equal(shaders, "count") || spelling_equal(shaders, "both"))
        capture->counted = capture;
    withhold_facts(capture);
    coverage_read_facts(capture);
    return true;
}

static bool load_summaries(struct capture *capture, const char *folder)
{
    if (!load_facts(capture, folder) || !read_timers(capture) || !read_pipelines(capture))
        return false;
    coverage_read_timers(capture);
    return true;
}

static const struct capture *finish(struct capture *capture, bool succeeded)
{
    if (!succeeded)
        capture_free(capture);
    return succeeded ? capture : NULL;
}

const struct capture *capture_load_facts(const char *folder)
{
    struct capture *capture = capture_new();
    return finish(capture, load_facts(capture, folder));
}

const struct capture *capture_load_summaries(const char *folder)
{
    struct capture *capture = capture_new();
    return finish(capture, load_summaries(capture, folder));
}

static bool load_all(struct capture *capture, const char *folder, const struct renames *renames)
{
    bool succeeded = load_summaries(capture, folder) && coverage_read_files(capture);
    if (succeeded)
        renames_apply(renames, capture);
    return succeeded;
}

const struct capture *capture_load(const char *folder, const struct renames *renames)
{
    struct capture *capture = capture_new();
    return finish(capture, load_all(capture, folder, renames));
}

/* Damage to the counted capture costs only the counts. */
static const struct capture *load_partner(const char *folder, const struct renames *renames)
{
    struct capture *counted = capture_new();
    bool succeeded = load_summaries(counted, folder);
    if (succeeded)
        renames_apply(renames, counted);
    else
        log_line("%s: warning: the run's shader counts are left out", folder);
    return finish(counted, succeeded);
}

const struct capture *capture_load_found(const struct capture *found, const struct renames *renames)
{
    struct capture *capture = capture_new();
    bool succeeded = load_all(capture, found->folder, renames);
    if (succeeded && capture_partner(found) && !capture->counted)
        capture->counted = load_partner(found->counted->folder, renames);
    return finish(capture, succeeded);
}
