#include "cli/model/compare/comparison.h"

#include "cli/support/memory.h"

const char *const verdict_names[VERDICT_COUNT] = {"slower",     "faster", "noise",  "untested",
                                                  "unmeasured", "added",  "removed"};

bool comparison_has_frames(const struct comparison *comparison)
{
    return comparison->sides[BASE].frames.min > 0 && comparison->sides[NEW].frames.min > 0;
}

bool comparison_lacks_times(const struct comparison *comparison)
{
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparison->sides[side].runs; i++)
            if (comparison->sides[side].facts[i].lacks_times)
                return !diff_is_of_count(comparison->options);
    return false;
}

void comparison_warn(struct comparison *comparison, const char *topic, const char *format, ...)
{
    size_t next = comparison->warnings.count;
    if (names_add(&comparison->warned, topic, next) != next)
        return;
    va_list arguments;
    va_start(arguments, format);
    MUST_PUSH(comparison->warnings, must_format_list(format, arguments));
    va_end(arguments);
}

char *comparison_side_name(const struct comparison *comparison, enum side side)
{
    char *path = must_strdup(comparison->options->inputs[side]);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/'; length--)
        path[length - 1] = '\0';
    char *name = must_strdup(basename(path));
    free(path);
    if (comparison->options->marks[side])
        must_append(&name, ", ", "mark %s", comparison->options->marks[side]);
    return name;
}

const char *comparison_keep(struct comparison *comparison, const char *text)
{
    return names_keep(&comparison->texts, text);
}

const char *diff_row_keep(struct comparison *comparison, const struct diff_row *row,
                          const char *text)
{
    size_t length = strlen(text), path_length = strlen(row->path);
    const char *ending = row->path + path_length - lesser(length, path_length);
    return strcmp(ending, text) == 0 ? ending : comparison_keep(comparison, text);
}

void comparison_add_detail(struct comparison *comparison, detail_changes *details,
                           const char *title, char *what, double base, double new)
{
    MUST_PUSH(*details,
              (struct detail_change){title, comparison_keep(comparison, what), {base, new}});
    free(what);
}

struct diff_row diff_row_new(struct comparison *comparison, const struct timer *timer)
{
    struct diff_row row = {.path = comparison_keep(comparison, timer->path),
                           .kind = comparison_keep(comparison, timer->kind)};
    row.name = diff_row_keep(comparison, &row, timer->name);
    return row;
}

const struct run_figures *diff_row_run(const struct diff_row *row, enum side side, size_t run)
{
    static const struct run_figures absent;
    return row->runs[side] ? &row->runs[side][run] : &absent;
}

struct run_figures *diff_row_latest_run(const struct comparison *comparison, struct diff_row *row,
                                        enum side side)
{
    const struct side_summary *summary = &comparison->sides[side];
    if (!row->runs[side])
        row->runs[side] = must_calloc(summary->planned_runs, sizeof *row->runs[side]);
    return &row->runs[side][summary->runs - 1];
}

void diff_row_free(struct diff_row *row)
{
    free(row->runs[BASE]);
    free(row->runs[NEW]);
    ARRAY_FREE(row->counters);
}

void comparison_free_indices(struct comparison *comparison)
{
    ARRAY_FREE(comparison->nodes);
    ARRAY_FREE(comparison->base_figures);
    names_free(&comparison->nodes_by_path);
    names_free(&comparison->by_path);
    names_free(&comparison->pipelines);
    names_free(&comparison->counters_by_name);
    names_free(&comparison->figures_by_hash);
    names_free(&comparison->figures_by_shader);
}

void comparison_free(struct comparison *comparison)
{
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        free(comparison->sides[side].program);
        free(comparison->sides[side].device);
        for (size_t i = 0; i < comparison->sides[side].runs; i++)
            free(comparison->sides[side].facts[i].started_utc);
        free(comparison->sides[side].facts);
    }
    for (size_t i = 0; i < comparison->rows.count; i++)
        diff_row_free(&comparison->rows.items[i]);
    ARRAY_FREE(comparison->rows);
    text_list_free(&comparison->warnings);
    ARRAY_FREE(comparison->counts);
    ARRAY_FREE(comparison->shaders);
    for (size_t i = 0; i < FRAME_FIGURE_COUNT; i++)
        diff_row_free(&comparison->frame_time[i]);
    comparison_free_indices(comparison);
    ARRAY_FREE(comparison->counter_names);
    names_free(&comparison->texts);
    names_free(&comparison->warned);
}
