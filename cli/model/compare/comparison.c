#include "cli/model/compare/comparison.h"

#include "cli/support/memory.h"

const char *const verdict_names[VERDICT_COUNT] = {"slower",     "faster", "noise",  "untested",
                                                  "unmeasured", "added",  "removed"};

bool comparison_has_frames(const struct comparison *comparison)
{
    return comparison->sides[BASE].frames.min > 0 && comparison->sides[NEW].frames.min > 0;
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

void diff_row_free(struct diff_row *row)
{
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
    }
    for (size_t i = 0; i < comparison->rows.count; i++)
        diff_row_free(&comparison->rows.items[i]);
    ARRAY_FREE(comparison->rows);
    text_list_free(&comparison->warnings);
    free_details(&comparison->counts);
    free_details(&comparison->shaders);
    mix_free(&comparison->mix);
    names_free(&comparison->by_path);
    names_free(&comparison->pipelines);
    names_free(&comparison->warned);
}
