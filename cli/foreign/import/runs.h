/* Finds other profilers' runs. rocprofv3 writes a run as the files PREFIX_KIND.csv, and rocprof v1
 * as PREFIX.csv and PREFIX.KIND.csv. PREFIX names it here. Any other file is a run of its own. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_RUNS_H
#define VKLAP_CLI_FOREIGN_IMPORT_RUNS_H

#include "cli/foreign/import/formats.h"
#include "core/base/array.h"

struct foreign_run {
    char *name; /* foreign_runs_find gives this run alone for it */
    ARRAY(struct foreign_file) files;
    double modified_s;
};

typedef ARRAY(struct foreign_run) foreign_runs;

/* The runs of a file, of a prefix, or of a folder and two levels of folders below it, oldest first.
 * Prints nothing. A file that is named, or that has one of rocprofv3's names, may be of no kind. */
foreign_runs foreign_runs_find(const char *input);
void foreign_runs_free(foreign_runs *runs);

/* The KIND in a name of rocprofv3's, such as "kernel_stats.csv", or NULL. */
const char *foreign_name_ending(const char *path);

/* The agent information beside a file of rocprofv3's, which the caller frees, or NULL. */
char *foreign_agents_beside(const char *path);

#endif
