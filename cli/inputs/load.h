/* Loads the capture that a command's INPUT names, be it vklap's or another profiler's. Faults are
 * printed. */
#ifndef VKLAP_CLI_INPUTS_LOAD_H
#define VKLAP_CLI_INPUTS_LOAD_H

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

/* Adds a name for input_load for each run of such an INPUT. False if it has none. */
bool input_list_foreign(text_list *names, const char *input);

/* The capture that INPUT stands for, or NULL. Of a folder it takes the latest run, and says so on
 * stderr. The caller frees it. */
const struct capture *input_load(const char *input);
const struct capture *input_load_renamed(const char *input, const struct renames *renames);

#endif
