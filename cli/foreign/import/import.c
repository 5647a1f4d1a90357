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

/* The statistics by domain only add up the other files. Damage to such a file costs nothing. */
static bool says_nothing_new(const struct ledger *ledger, const struct foreign_run *run,
                             const struct foreign_file *file)
{
    const char *ending = foreign_name_ending(file->path);
    return (run->files.count > 1 && ending && spelling_after(ending, "domain")) ||
           rocprof_statistics_are_traced(ledger, file->path);
}

static void read_files(struct ledger *ledger, const struct foreign_run *run, enum foreign_kind kind,
                       char **source)
{
    ledger->traced_activities = 0;
    for (size_t i = 0; i < ledger->roots.count; i++)
        ledger->traced_activities |= 1U << ledger->roots.items[i].activity;
    bool is_first = true;
    for (size_t i = 0; i < run->files.count && !ledger->is_full; i++) {
        const struct foreign_file *file = &run->files.items[i];
        if (file->kind != kind || says_nothing_new(ledger, run, file))
            continue;
        if (!holds_work(file) || !foreign_read(ledger, file)) {
            if (run->files.count > 1 && !ledger->is_full)
                log_line("%s: warning: left out this file, or what remained of it", file->path);
            ledger->lost_rows++;
            ledger->has_faults = true;
        } else if (is_first) {
            /* The profiler is named once. */
            const char *title = foreign_title(kind);
            must_append(source, ", ", "%s", *source ? strchr(title, ' ') + 1 : title);
            is_first = false;
        }
    }
}

static struct capture *load_run(const struct foreign_run *run)
{
    /* The agents are read first for who wrote the files, and last for the roots that need them. */
    struct ledger ledger = {0};
    char *agents = foreign_agents_beside(run->files.items[0].path), *source = NULL;
    bool has_agents = agents && rocprof_read_agents(&ledger, agents);
    if (agents && !has_agents)
        log_line("%s: warning: left out this file, so the device is unknown", agents);
    for (enum foreign_kind kind = 0; kind <= FOREIGN_NONE; kind++)
        read_files(&ledger, run, kind, &source);
    if (has_agents)
        rocprof_read_agents(&ledger, agents);

    bool is_usable = !ledger.is_full && (ledger.good_rows > 0 || !ledger.has_faults);
    struct capture *capture =
        is_usable ? ledger_to_capture(&ledger, basename(run->name), source ? source : "") : NULL;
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
