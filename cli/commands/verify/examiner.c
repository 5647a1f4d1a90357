#include "cli/commands/verify/examiner.h"

#include "cli/jobs/job_capture.h"
#include "cli/jobs/trial.h"
#include "core/base/log.h"
#include "core/base/os/clock.h"

#include <stdlib.h>
#include <string.h>

/* Returns as trial_run does. */
static char *run_job(struct examiner *examiner, const struct errand *errand, bool with_layer)
{
    struct job job = examiner->result->device;
    job.with_layer = with_layer;
    job.settings = errand->settings;
    job.presents = errand->presents;
    job.output = examiner->output;
    job.data = errand->data;
    job.data_bytes = errand->data_bytes;
    char *failure = trial_run(examiner->hang_s, errand->task, &job);
    memcpy(examiner->said, job.said, sizeof job.said);
    /* A swapchain with no display is seldom used, and may hang with no harm to the device. */
    examiner->is_halted |= job.result == VK_ERROR_DEVICE_LOST || (job.has_hung && !job.presents);
    return failure;
}

static void blame(struct examiner *examiner, const struct errand *errand, const char *failure,
                  struct line *line)
{
    char *bare_failure = errand->settings ? run_job(examiner, errand, false) : must_strdup(failure);
    if (bare_failure)
        line_conclude(line, VERDICT_OPEN, "The job fails even without vklap: %s", bare_failure);
    else
        line_conclude(line, VERDICT_WRONG, "The job fails with the layer, and works without: %s",
                      failure);
    free(bare_failure);
}

static bool load_capture(struct examiner *examiner, struct line *line,
                         const struct capture **capture)
{
    *capture = job_capture_load(examiner->output);
    if (!*capture || !(*capture)->coverage.is_complete) {
        line_conclude(line, VERDICT_OPEN,
                      "The job left no whole capture. If the disk for temporary files is full, set "
                      "TMPDIR to another");
        return false;
    }
    if (!examiner->result->quirks)
        examiner->result->quirks = must_strdup(capture_text(*capture, FACT_QUIRKS));
    return true;
}

bool examiner_run(struct examiner *examiner, const struct errand *errand, struct line *line,
                  const struct capture **capture)
{
    if (capture)
        *capture = NULL;
    if (examiner->is_halted) {
        line_conclude(line, VERDICT_OPEN,
                      "Not run, as an earlier job hung or lost the device. --only runs one check");
        return false;
    }
    trial_empty_output(examiner->output);
    char *failure = run_job(examiner, errand, errand->settings != NULL);
    bool has_ended_well = !failure;
    if (failure)
        blame(examiner, errand, failure, line);
    free(failure);
    return has_ended_well && (!capture || load_capture(examiner, line, capture));
}

void examiner_add(struct examiner *examiner, struct line line)
{
    MUST_PUSH(examiner->result->lines, line);
}

bool examiner_has_time(const struct examiner *examiner)
{
    return monotonic_ns() < examiner->deadline_ns;
}

/* No quirk's name is part of another's. */
bool examiner_has_quirk(const struct examiner *examiner, const char *name)
{
    return examiner->result->quirks && strstr(examiner->result->quirks, name);
}

void examiner_announce(const struct examiner *examiner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_format_list(format, arguments);
    va_end(arguments);
    log_line("device %u: %s", examiner->result->device.device_index, text);
    free(text);
}
