#include "cli/foreign/import/import.h"

#include "cli/foreign/import/readers.h"
#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <string.h>

bool import_claims(const char *input)
{
    foreign_runs runs = foreign_runs_find(input);
    bool has_runs = runs.count > 0;
    foreign_runs_free(&runs);
    return has_runs;
}

bool import_recognises(const char *path)
{
    enum foreign_kind kind = foreign_kind_of(path);
    return kind != FOREIGN_NONE && kind != FOREIGN_OCCUPANCY;
}

static bool holds_work(const struct foreign_file *file)
{
    if (file->kind == FOREIGN_NONE)
        foreign_explain_none(file->path);
    else if (!foreign_holds_work(file->kind))
        log_line("%s: this is %s, which has no times; 'vklap %s' shows it", file->path,
                 foreign_title(file->kind), file->kind == FOREIGN_OCCUPANCY ? "occupancy" : "rows");
    return foreign_holds_work(file->kind);
}

/* The statistics by domain only add up the other files. */
static bool says_nothing_new(const struct foreign_run *run, const struct foreign_file *file)
{
    const char *ending = foreign_name_ending(file->path);
    return run->files.count > 1 && ending && spelling_after(ending, "domain");
}

static bool read_files(struct ledger *ledger, const struct foreign_run *run, char **source)
{
    for (enum foreign_kind kind = 0; foreign_holds_work(kind); kind++) {
        ledger->traced_activities = 0;
        for (size_t i = 0; i < ledger->roots.count; i++)
            ledger->traced_activities |= 1U << ledger->roots.items[i].activity;
        bool is_first = true;
        for (size_t i = 0; i < run->files.count; i++) {
            const struct foreign_file *file = &run->files.items[i];
            if (file->kind != kind || says_nothing_new(run, file))
                continue;
            if (!foreign_read(ledger, file))
                return false;
            /* The profiler is named once. */
            const char *title = foreign_title(kind);
            if (is_first)
                must_append(source, ", ", "%s", *source ? strchr(title, ' ') + 1 : title);
            is_first = false;
        }
    }
    return true;
}

static struct capture *load_run(const struct foreign_run *run)
{
    for (size_t i = 0; i < run->files.count; i++)
        if (!holds_work(&run->files.items[i]))
            return NULL;

    /* The agents are read first for who wrote the files, and last for the roots that need them. */
    struct ledger ledger = {0};
    char *agents = foreign_agents_beside(run->files.items[0].path), *source = NULL;
    bool succeeded = (!agents || rocprof_read_agents(&ledger, agents)) &&
                     read_files(&ledger, run, &source) &&
                     (!agents || rocprof_read_agents(&ledger, agents));
    struct capture *capture =
        succeeded ? ledger_to_capture(&ledger, basename(run->name), source ? source : "") : NULL;
    ledger_free(&ledger);
    free(source);
    free(agents);
    return capture;
}

struct capture *import_load(const char *input)
{
    foreign_runs runs = foreign_runs_find(input);
    struct capture *capture = NULL;
    if (runs.count == 0) {
        foreign_explain_none(input);
    } else {
        const struct foreign_run *run = &runs.items[runs.count - 1];
        if (runs.count > 1)
            log_line("reading %s, the latest of %zu runs", run->name, runs.count);
        capture = load_run(run);
    }
    foreign_runs_free(&runs);
    return capture;
}
