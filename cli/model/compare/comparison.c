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

static void free_details(detail_changes *details)
{
    for (size_t i = 0; i < details->count; i++) {
        free(details->items[i].title);
        free(details->items[i].what);
    }
    ARRAY_FREE(*details);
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

struct diff_row diff_row_new(const struct comparison *comparison, const struct timer *timer)
{
    struct diff_row row = {.path = must_strdup(timer->path),
                           .name = must_strdup(timer->name),
                           .kind = must_strdup(timer->kind)};
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        row.runs[side] = must_calloc(comparison->sides[side].planned_runs, sizeof *row.runs[side]);
    return row;
}

void diff_row_free(struct diff_row *row)
{
    free(row->runs[BASE]);
    free(row->runs[NEW]);
    free(row->path);
    free(row->name);
    free(row->kind);
    free(row->title);
    free(row->old_name);
    for (size_t i = 0; i < row->counters.count; i++)
        free(row->counters.items[i].name);
    ARRAY_FREE(row->counters);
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
    free_details(&comparison->counts);
    free_details(&comparison->shaders);
    for (size_t i = 0; i < FRAME_FIGURE_COUNT; i++)
        diff_row_free(&comparison->frame_time[i]);
    ARRAY_FREE(comparison->nodes);
    names_free(&comparison->nodes_by_path);
    names_free(&comparison->by_path);
    names_free(&comparison->pipelines);
    names_free(&comparison->warned);
}
