#include "cli/commands/annotate/choose.h"

#include "cli/model/capture/pipeline_work.h"
#include "cli/model/capture/runs.h"
#include "cli/model/capture/titles.h"
#include "cli/support/table.h"
#include "cli/support/units.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <string.h>

#define MAX_LISTED 20

typedef ARRAY(const struct annotated_pipeline *) candidates;

static bool is_called(const struct pipeline *pipeline, const char *wanted)
{
    return strcmp(pipeline->name, wanted) == 0 || title_is(pipeline_title(pipeline), wanted);
}

/* A whole name wins over a part. The caller frees the array. */
static candidates find_candidates(const struct annotation *annotation, const char *wanted)
{
    candidates found = {0};
    for (int pass = 0; pass < 2 && found.count == 0; pass++)
        for (size_t i = 0; i < annotation->pipelines.count; i++)
            if ((pass ? pipeline_is_partly_called
                      : is_called)(annotation->pipelines.items[i].pipeline, wanted))
                MUST_PUSH(found, &annotation->pipelines.items[i]);
    return found;
}

static void list_candidates(const struct annotation *annotation, const candidates *found,
                            const char *wanted)
{
    static const struct table_column columns[] = {{"candidate", .left = true, .shrinks = true},
                                                  {"GPU time", .optional = true},
                                                  {.title = "work"},
                                                  {"hash", .left = true},
                                                  {0}};
    log_line("--name: '%s' fits %zu pipelines; give more of the name, or the hash", wanted,
             found->count);
    struct table table = table_new(columns);
    for (size_t i = 0; i < found->count && i < MAX_LISTED; i++) {
        const struct annotated_pipeline *candidate = found->items[i];
        table_add(&table, pipeline_title(candidate->pipeline));
        table_add(&table, show_duration(candidate->gpu_ns).text);
        table_add(&table, show_percent(candidate->work / annotation->work).text);
        table_add(&table, candidate->pipeline->hash);
    }
    table_print(&table, stderr);
    table_free(&table);
    if (found->count > MAX_LISTED)
        fprintf(stderr, "and %zu more\n", found->count - MAX_LISTED);
}

/* Whether such a pipeline has a timer there, or might have run without one. */
static bool may_have_run_in(const struct capture *capture, const char *wanted)
{
    struct pipeline_work *work = pipeline_work_gather(capture);
    bool are_timers_whole = pipeline_timers_are_whole(capture), is_found = false;
    for (size_t i = 0; i < capture->pipelines.count; i++) {
        const struct pipeline *pipeline = &capture->pipelines.items[i];
        is_found |= (work[i].places > 0 || !are_timers_whole) &&
                    (is_called(pipeline, wanted) || pipeline_is_partly_called(pipeline, wanted));
    }
    free(work);
    return is_found;
}

/* Another capture of the same run that has it, or NULL. The caller frees the folder's name. */
static char *find_in_other_capture(const char *input, const char *wanted)
{
    struct input_runs runs;
    char *folder = NULL;
    if (input_find_runs(&runs, input) && runs.runs.count > 0) {
        const struct input_run *run = &runs.runs.items[runs.runs.count - 1];
        for (size_t i = 0; i < run->captures.count && !folder; i++) {
            const struct capture *other = run->captures.items[i];
            if (other == run->busiest || !other->counted)
                continue;
            const struct capture *counted = capture_load_summaries(other->counted->folder);
            if (counted && may_have_run_in(counted, wanted))
                folder = must_strdup(other->folder);
            capture_free(counted);
        }
    }
    input_runs_free(&runs);
    return folder;
}

/* False if there is nothing to say. */
static bool explain_elsewhere(const struct capture *capture, const char *wanted, const char *input)
{
    char *folder = find_in_other_capture(input, wanted);
    if (folder) {
        log_line("--name: '%s' is in another capture of the run; give %s as INPUT", wanted, folder);
        free(folder);
        return true;
    }
    bool is_timed_only = capture_partner(capture) && pipeline_timers_are_whole(capture) &&
                         may_have_run_in(capture, wanted);
    if (is_timed_only)
        log_line("--name: '%s' has no counts, as it ran only when timed", wanted);
    return is_timed_only;
}

static void explain_none(const struct annotation *annotation, const char *wanted)
{
    struct spelling spelling = {.typed = wanted};
    for (size_t i = 0; i < annotation->pipelines.count; i++)
        spelling_offer(&spelling, pipeline_title(annotation->pipelines.items[i].pipeline));
    if (spelling.nearest && spelling_is_close(&spelling))
        log_line("--name: no pipeline that ran is called '%s'; did you mean '%s'?", wanted,
                 spelling.nearest);
    else
        log_line("--name: no pipeline that ran is called '%s'; 'vklap annotate' lists them",
                 wanted);
}

const struct annotated_pipeline *choose_pipeline(const struct annotation *annotation,
                                                 const char *wanted, const char *input)
{
    candidates found = find_candidates(annotation, wanted);
    const struct annotated_pipeline *chosen = found.count == 1 ? found.items[0] : NULL;
    if (found.count > 1)
        list_candidates(annotation, &found, wanted);
    else if (found.count == 0 && !explain_elsewhere(annotation->capture, wanted, input))
        explain_none(annotation, wanted);
    ARRAY_FREE(found);
    return chosen;
}

const char *name_that_chooses(const struct annotation *annotation,
                              const struct annotated_pipeline *pipeline)
{
    const char *title = pipeline_title(pipeline->pipeline);
    candidates found = find_candidates(annotation, title);
    char *printable = text_printable(title);
    bool will_do = found.count == 1 && strcmp(printable, title) == 0;
    free(printable);
    ARRAY_FREE(found);
    return will_do ? title : pipeline->pipeline->hash;
}
