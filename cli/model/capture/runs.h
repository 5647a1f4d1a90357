/* What a command's INPUT names: a capture or one of its files, a folder of captures, or, when it is
 * NULL, the output folder. Faults are printed. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_RUNS_H
#define VKLAP_CLI_MODEL_CAPTURE_RUNS_H

#include "cli/model/capture/capture.h"

/* The captures that share a run_id. They hold facts only: capture_load_found gives the rest. A pair
 * (pairs.h) is listed once, as its timed capture, whichever of the two INPUT names. */
struct input_run {
    ARRAY(const struct capture *) captures; /* oldest first */
    const struct capture *busiest;          /* the one that stands for the run */
};

struct input_runs {
    char *folder;
    bool is_capture;              /* INPUT named one capture, which is the only run */
    ARRAY(struct input_run) runs; /* oldest first */
    size_t unreadable;            /* captures that were left out, each with a message */
    bool newest_is_unreadable;
};

/* Whether there is a capture directly inside the folder. */
bool holds_captures(const char *folder);

/* False if INPUT cannot be read. There may be no runs. Free `runs` either way. */
bool input_find_runs(struct input_runs *runs, const char *input);
void input_runs_free(struct input_runs *runs);

/* A run that leaves no capture must not let an older one stand for it. So `vklap run` notes the
 * time of such a run in its output folder, if that has captures, and gates ask whether it came
 * after a capture began. */
void input_note_missed_run(const char *folder);
bool input_has_missed_run(const char *folder, const struct capture *since);

/* Names the folders inside it that hold runs of their own, as `run --alternate` leaves. The caller
 * frees the text. NULL if there are none. */
char *input_describe_subfolders(const struct input_runs *runs);

/* Says that there is no capture there, and where to find one or how to make one. */
void input_report_empty(const struct input_runs *runs);

#endif
