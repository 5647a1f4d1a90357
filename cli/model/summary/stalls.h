/* A report's lines on what bounds the run, on idle time and on hitches. */
#ifndef VKLAP_CLI_MODEL_SUMMARY_STALLS_H
#define VKLAP_CLI_MODEL_SUMMARY_STALLS_H

#include "cli/model/view/hitches.h"
#include "cli/model/view/idle.h"
#include "cli/support/records.h"

struct stalls_report {
    struct idle idle;
    hitch_list hitches;
    size_t explained; /* the first so many */
};

/* Only a report by frame explains its hitches. False after a printed fault; free it either way. */
bool stalls_load(struct stalls_report *stalls, const struct capture *capture,
                 const struct view_options *options);
void stalls_report_free(struct stalls_report *stalls);

/* The lines among a report's first. */
void stalls_print(const struct stalls_report *stalls, bool is_range);

void hitches_print(const struct stalls_report *stalls);

/* Adds the fields "bound", "idle" and "hitches" to a JSON object. */
void stalls_write_json(struct records *object, const struct stalls_report *stalls);

#endif
