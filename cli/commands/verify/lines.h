/* The result: for each device, lines that each have a verdict. */
#ifndef VKLAP_CLI_COMMANDS_VERIFY_LINES_H
#define VKLAP_CLI_COMMANDS_VERIFY_LINES_H

#include "cli/commands/verify/samples.h"
#include "cli/jobs/job.h"
#include "cli/support/memory.h"

/* In the order in which they run, and whether the exit status is 2 if one is left open. */
#define CHECKS(X)                                                                                  \
    X(RESULTS, results, true, "The layer leaves results unchanged")                                \
    X(COUNTS, counts, true, "Commands and pipeline statistics have their known counts")            \
    X(CLOCK, clock, true, "GPU time agrees with the host's clock")                                 \
    X(RATIOS, ratios, true, "Work of 1:4:1 reads so")                                              \
    X(TIMERS, timers, false, "Timers agree with queries that are placed by hand")                  \
    X(QUIRKS, quirks, false, "The timing quirks in force are needed, and none is missing")         \
    X(COMPILER, compiler, false, "The driver's compiler statistics are understood")                \
    X(SHADERS, shaders, true, "Counted shaders give their known counts")                           \
    X(OVERLAY, overlay, false, "What the overlay costs in frame time")                             \
    X(COST, cost, false, "What the layer costs in frame time, at each detail")

enum check {
#define X(id, name, must_settle, text) CHECK_##id,
    CHECKS(X)
#undef X
    CHECK_COUNT,
};

struct check_facts {
    const char *name, *text;
    bool must_settle;
};

extern const struct check_facts check_facts[CHECK_COUNT];

enum line_verdict {
    VERDICT_OK,
    VERDICT_WRONG,
    VERDICT_OPEN,  /* it could not be settled */
    VERDICT_HIGH,  /* a cost */
    VERDICT_SPARE, /* a quirk that was not seen to be needed */
    VERDICT_SKIPPED,
    VERDICT_COUNT,
};

/* How a figure is shown. */
enum figure_form {
    FORM_NONE,
    FORM_CHANGE, /* 0.01 is +1.0% */
    FORM_RATIO,  /* 4 is 1:4.00:1 */
};

/* Owns its strings. */
struct line {
    enum check check;
    char *name;
    enum line_verdict verdict;
    enum figure_form form;
    struct sample_summary figure;
    char *found; /* what was seen, where that is no figure; or NULL */
    char *note;  /* a reason or advice, or NULL */
};

struct device_lines {
    struct job device; /* as a job found it */
    char *quirks;      /* those in force, or NULL if the layer never said */
    ARRAY(struct line) lines;
};

typedef ARRAY(struct device_lines) verification;

/* Sets the verdict, and replaces the note. */
void line_conclude(struct line *line, enum line_verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void line_free(struct line *line);
void verification_free(verification *devices);

/* The command's exit status. */
int verification_status(const verification *devices);

#endif
