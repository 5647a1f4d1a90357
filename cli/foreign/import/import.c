#include "cli/foreign/import/import.h"

#include "cli/foreign/import/parts.h"
#include "cli/foreign/import/readers.h"
#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <string.h>

struct import {
    struct ledger ledger;
    char *name, *source; /* of the run, and of the kinds of file that it had */
    struct parts parts;
};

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

/* NULL after a printed fault. */
static struct import *read_run(const struct foreign_run *run)
{
    struct import *import = must_calloc(1, sizeof *import);
    /* The agents are read first for who wrote the files, and last for the roots that need them. */
    struct ledger *ledger = &import->ledger;
    char *agents = foreign_agents_beside(run->files.items[0].path), *source = NULL;
    bool has_agents = agents && rocprof_read_agents(ledger, agents);
    if (agents && !has_agents)
        log_line("%s: warning: left out this file, so the device is unknown", agents);
    for (enum foreign_kind kind = 0; kind <= FOREIGN_NONE; kind++)
        read_files(ledger, run, kind, &source);
    if (has_agents)
        rocprof_read_agents(ledger, agents);
    free(agents);

    ledger_finish(ledger);
    import->name = must_strdup(basename(run->name));
    import->source = source ? source : must_strdup("");
    bool is_usable = !ledger->is_full && (ledger->good_rows > 0 || !ledger->has_faults);
    if (!is_usable)
        import_close(import);
    return is_usable ? import : NULL;
}

struct capture *import_load(const struct foreign_run *run)
{
    struct import *import = read_run(run);
    struct capture *capture =
        import ? ledger_to_capture(&import->ledger, import->name, import->source) : NULL;
    import_close(import);
    return capture;
}

struct import *import_open(const struct foreign_run *run, const struct view_options *options)
{
    struct import *import = read_run(run);
    if (import)
        import->parts = parts_plan(&import->ledger, options);
    return import;
}

struct capture *import_next_part(struct import *import)
{
    return parts_take(&import->parts, &import->ledger, import->name, import->source);
}

bool import_has_more_parts(const struct import *import)
{
    return import && parts_remain(&import->parts);
}

void import_close(struct import *import)
{
    if (!import)
        return;
    parts_free(&import->parts);
    ledger_free(&import->ledger);
    free(import->name);
    free(import->source);
    free(import);
}
