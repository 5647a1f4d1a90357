#include "cli/model/view/frame_columns.h"

#include "cli/support/memory.h"
#include "cli/support/values.h"
#include "core/base/spelling.h"

#define AT(member) offsetof(struct listed_frame, member)

const struct number_column frame_columns[FRAME_COLUMN_COUNT] = {
    {"frame", AT(row.frame)},
    {"start_ns", AT(row.start_ns)},
    {"duration_ns", AT(row.duration_ns)},
    {"gpu_busy_ns", AT(row.gpu_busy_ns)},
    {"submits", AT(row.submits)},
    {"draws", AT(row.draws)},
    {"dispatches", AT(row.dispatches)},
    {"gpu_active_ns", AT(row.gpu_active_ns)},
    {"gpu_ns", AT(gpu_ns)},
};

const struct number_column *frame_column_find(const char *key, bool has_filter)
{
    static const char *const aliases[][2] = {
        {"order", "frame"},      {"start", "start_ns"},   {"duration", "duration_ns"},
        {"time", "duration_ns"}, {"cost", "duration_ns"}, {"gpu", "gpu_busy_ns"},
        {"busy", "gpu_busy_ns"}, {"matching", "gpu_ns"},
    };
    if (has_filter && spelling_equal(key, "cost"))
        key = "gpu_ns";
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        key = spelling_equal(key, aliases[i][0]) ? aliases[i][1] : key;
    for (size_t i = 0; i < FRAME_COLUMN_COUNT; i++)
        if (spelling_equal(key, frame_columns[i].name))
            return &frame_columns[i];
    return NULL;
}

char *frames_sort_problem(const char *key)
{
    if (!key || frame_column_find(key, false))
        return NULL;
    static const char *const words[] = {"order",   "duration", "gpu",        "matching",
                                        "submits", "draws",    "dispatches", NULL};
    struct spelling spelling = {.typed = key};
    for (size_t i = 0; words[i]; i++)
        spelling_offer(&spelling, words[i]);
    char *choices = option_words_text(&(struct command_option){.words = words});
    char *problem = must_format("frames have no figure '%s'; use %s", key, choices);
    free(choices);
    return with_suggestion(problem, &spelling);
}
