/* What the checks of one device share: running a job, and adding lines. */
#ifndef VKLAP_CLI_COMMANDS_VERIFY_EXAMINER_H
#define VKLAP_CLI_COMMANDS_VERIFY_EXAMINER_H

#include "cli/commands/verify/lines.h"
#include "cli/model/capture/capture.h"

struct examiner {
    struct device_lines *result;
    uint64_t hang_s;      /* a job that makes no progress for this long has hung */
    uint64_t deadline_ns; /* after this, a line that is open gets no more rounds */
    const char *output;   /* the folder for one capture at a time */
    char said[PATH_MAX];  /* what the latest job printed */
    bool is_halted;       /* a job hung or lost the device, which more jobs might do again */
};

struct errand {
    job_task *task;
    void *data; /* the job's, or NULL; worthless if the job fails */
    size_t data_bytes;
    const char *const *settings; /* the job's, or NULL to run without the layer */
    bool presents;
};

/* For an errand that runs under the layer: "VKLAP_KEY=VALUE" items, then NULL. */
#define LAYER_WITH(...) ((const char *const[]){__VA_ARGS__})

/* Runs the job, and returns whether it ended well. If not, `line` gets the verdict: wrong if the
 * job works without the layer, and else open. Unless `capture` is NULL, it gets the layer's, whose
 * files last until the next job. Free it either way. */
bool examiner_run(struct examiner *examiner, const struct errand *errand, struct line *line,
                  const struct capture **capture);

/* Takes over the line. */
void examiner_add(struct examiner *examiner, struct line line);

bool examiner_has_time(const struct examiner *examiner);
bool examiner_has_quirk(const struct examiner *examiner, const char *name);

/* Says on stderr what comes next. */
void examiner_announce(const struct examiner *examiner, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The checks, which each add lines. */
typedef void examination(struct examiner *examiner);
#define X(id, name, must_settle, text) examination examine_##name;
CHECKS(X)
#undef X

#endif
