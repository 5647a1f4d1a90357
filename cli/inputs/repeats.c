#include "cli/inputs/repeats.h"

#include "core/base/log.h"
#include "core/format/run_link.h"

#include <string.h>

static bool is_repeat_of(const struct capture *run, const struct capture *latest, bool was_named)
{
    if (was_named)
        return strcmp(capture_text(run, FACT_PROGRAM), capture_text(latest, FACT_PROGRAM)) == 0;
    const char *id = capture_text(latest, FACT_RUN_ID), *mark = strrchr(id, RUN_REPEAT_MARK);
    return run == latest ||
           (mark && strncmp(capture_text(run, FACT_RUN_ID), id, (size_t)(mark - id) + 1) == 0);
}

static bool take_repeats(text_list *paths, const struct input_runs *runs, bool was_named,
                         bool needs_counts)
{
    if (runs->runs.count == 0)
        return false; /* and loading it says why */
    const struct capture *latest = runs->runs.items[runs->runs.count - 1].busiest;
    if (runs->newest_is_unreadable || (was_named && runs->unreadable > 0)) {
        log_line("%s: a run cannot be read, so no budget can be judged", runs->folder);
        return false;
    }
    const struct capture *first = NULL;
    for (size_t i = 0; i < runs->runs.count; i++) {
        const struct capture *run = runs->runs.items[i].busiest;
        if (!is_repeat_of(run, latest, was_named))
            continue;
        if (needs_counts && !input_has_all_counts(&runs->runs.items[i]))
            return false;
        first = first ? first : run;
        MUST_PUSH(*paths, must_strdup(run->folder));
    }
    return !first || input_has_every_run(runs, first);
}

bool repeats_find(struct run_list *list, const char *input, bool needs_counts)
{
    if (run_list_find_foreign(list, input))
        return true;
    struct input_runs runs;
    bool succeeded = input_find_runs(&runs, input) &&
                     take_repeats(&list->paths, &runs, input != NULL, needs_counts);
    input_runs_free(&runs);
    return succeeded;
}
