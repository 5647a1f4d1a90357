/* Loads the capture that a command's INPUT names, be it vklap's or another profiler's. Faults are
 * printed. */
#ifndef VKLAP_CLI_INPUTS_LOAD_H
#define VKLAP_CLI_INPUTS_LOAD_H

#include "cli/foreign/import/runs.h"
#include "cli/model/capture/renames.h"
#include "cli/model/capture/runs.h"
#include "cli/support/memory.h"

/* Whether INPUT is no capture and holds none, and is for cli/foreign/import to read or refuse. */
bool input_is_foreign(const char *input);

/* For a gate. False, with a message, if a run in the folder left no capture after `first` began. */
bool input_has_every_run(const struct input_runs *runs, const struct capture *first);

/* For a gate on shader counts, which looks only at a run's busiest capture. False, with a message,
 * if shaders may have run in another of its counted captures. */
bool input_has_all_counts(const struct input_run *run);

/* The capture that INPUT stands for, or NULL. Of a folder it takes the latest run, and says so on
 * stderr. The caller frees it. */
const struct capture *input_load(const char *input);

/* Runs that are to be loaded one at a time. All zeros is empty. */
struct run_list {
    text_list paths;      /* each is an INPUT */
    foreign_runs foreign; /* the files of each, so that their folder is searched once; or empty */
};

/* Lists the runs of a foreign INPUT. False for any other. */
bool run_list_find_foreign(struct run_list *list, const char *input);

/* As input_load. `renames` may be NULL. */
const struct capture *run_list_load(const struct run_list *list, size_t index,
                                    const struct renames *renames);
void run_list_free(struct run_list *list);

#endif
