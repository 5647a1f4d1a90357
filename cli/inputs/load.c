#include "cli/inputs/load.h"

#include "cli/foreign/import/import.h"
#include "cli/model/capture/pairs.h"
#include "core/base/log.h"

static const struct capture *load_latest(const struct input_runs *runs,
                                         const struct renames *renames)
{
    if (runs->runs.count == 0) {
        input_report_empty(runs);
        return NULL;
    }
    if (runs->newest_is_unreadable)
        return NULL;

    const struct input_run *run = &runs->runs.items[runs->runs.count - 1];
    if (run->captures.count > 1)
        log_line("reading %s, the busiest of %zu captures in the latest run", run->busiest->folder,
                 run->captures.count);
    else if (runs->runs.count > 1)
        log_line("reading %s, the latest of %zu runs", run->busiest->folder, runs->runs.count);
    else if (!runs->is_capture)
        log_line("reading %s, the latest and only run", run->busiest->folder);
    if (!runs->is_capture && input_has_missed_run(runs->folder, run->busiest))
        log_line("warning: a later 'vklap run' left no capture");
    if (capture_may_be_paired(run->busiest) && !capture_partner(run->busiest))
        log_line("%s: warning: no %s capture beside it can be matched with it",
                 run->busiest->folder, capture_is_counted(run->busiest) ? "timed" : "counted");
    return capture_load_found(run->busiest, renames);
}

/* None if INPUT is a capture, or holds one. */
static foreign_runs find_foreign(const char *input)
{
    char *around = input ? capture_around(input) : NULL;
    bool is_ours = !input || around || is_capture(input) || holds_captures(input);
    free(around);
    return is_ours ? (foreign_runs){0} : foreign_runs_find(input);
}

bool input_is_foreign(const char *input)
{
    foreign_runs runs = find_foreign(input);
    bool has_runs = runs.count > 0;
    foreign_runs_free(&runs);
    return has_runs;
}

bool input_has_every_run(const struct input_runs *runs, const struct capture *first)
{
    if (runs->is_capture || !input_has_missed_run(runs->folder, first))
        return true;
    log_line(
        "%s: cannot judge, as a 'vklap run' left no capture there; run again into a new folder, "
        "or name one capture",
        runs->folder);
    return false;
}

/* A program may make a device only to ask about it, or to copy memory. */
static bool may_have_run_shaders(const struct capture *counted)
{
    if (!counted->coverage.is_complete || capture_number(counted, FACT_SHADER_COUNTS_ROWS) != 0)
        return true;
    if (capture_number(counted, FACT_SUBMITS) == 0)
        return false;
    const struct capture *loaded = capture_load_summaries(counted->folder);
    bool has_pipelines = !loaded || loaded->pipelines.count > 0;
    capture_free(loaded);
    return has_pipelines;
}

bool input_has_all_counts(const struct input_run *run)
{
    for (size_t i = 0; i < run->captures.count; i++) {
        const struct capture *other = run->captures.items[i];
        if (other != run->busiest && other->counted && may_have_run_shaders(other->counted)) {
            log_line("cannot judge shader counts, as the run has them in %s as well as in %s; name "
                     "one capture at a time",
                     other->folder, run->busiest->folder);
            return false;
        }
    }
    return true;
}

static const struct capture *load_foreign(const struct foreign_run *run,
                                          const struct renames *renames)
{
    struct capture *imported = import_load(run);
    if (imported)
        renames_apply(renames, imported);
    return imported;
}

static const struct capture *load_ours(const char *input, const struct renames *renames)
{
    struct input_runs runs;
    const struct capture *capture =
        input_find_runs(&runs, input) ? load_latest(&runs, renames) : NULL;
    input_runs_free(&runs);
    return capture;
}

const struct capture *input_load(const char *input)
{
    foreign_runs runs = find_foreign(input);
    if (runs.count == 0)
        return load_ours(input, NULL);
    const struct foreign_run *latest = &runs.items[runs.count - 1];
    if (runs.count > 1)
        log_line("reading %s, the latest of %zu runs", latest->name, runs.count);
    const struct capture *capture = load_foreign(latest, NULL);
    foreign_runs_free(&runs);
    return capture;
}

bool run_list_find_foreign(struct run_list *list, const char *input)
{
    list->foreign = find_foreign(input);
    for (size_t i = 0; i < list->foreign.count; i++)
        MUST_PUSH(list->paths, must_strdup(list->foreign.items[i].name));
    return list->foreign.count > 0;
}

const struct capture *run_list_load(const struct run_list *list, size_t index,
                                    const struct renames *renames)
{
    return list->foreign.count > 0 ? load_foreign(&list->foreign.items[index], renames)
                                   : load_ours(list->paths.items[index], renames);
}

void run_list_free(struct run_list *list)
{
    text_list_free(&list->paths);
    foreign_runs_free(&list->foreign);
}
