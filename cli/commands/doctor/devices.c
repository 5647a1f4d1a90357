/* Profiles the job on each device, and reads from the capture what that device can measure. */
#include "cli/commands/doctor/checks.h"
#include "cli/jobs/job_capture.h"
#include "cli/jobs/probes.h"
#include "cli/jobs/trial.h"
#include "cli/model/capture/shader_rows.h"
#include "cli/support/memory.h"
#include "cli/support/units.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct outcome {
    struct job job;
    char *failure;
    const struct capture *capture; /* or NULL */
    shader_rows shaders;
};

/* A queue's name ends in FAMILY.INDEX. */
static const struct timer *find_queue(const struct capture *capture, uint32_t family)
{
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        const char *number = strrchr(timer->name, ' ');
        if (timer->depth == 0 && number && strtoul(number, NULL, 10) == family)
            return timer;
    }
    return NULL;
}

/* Returns whether its work was timed. */
static bool print_family(const struct outcome *outcome, uint32_t index)
{
    const VkQueueFamilyProperties *family = &outcome->job.families[index];
    const struct timer *queue = find_queue(outcome->capture, index);
    char name[80];
    snprintf(name, sizeof name, "Family %u (%s, %u queue%s)", index,
             job_family_role(family->queueFlags), family->queueCount, plural(family->queueCount));
    if (!queue) {
        finding_fact("%s: not tried; its timestamps have %u bits", name,
                     family->timestampValidBits);
        return false;
    }
    bool is_timed = known(queue->gpu.total_ns);
    if (is_timed)
        finding_good("%s: timed, by %u-bit timestamps", name, family->timestampValidBits);
    else
        finding_warning("%s: not timed, as %s", name, job_capture_reason(queue->notes, COSTS_TIME));
    return is_timed;
}

/* The job's dispatch is counted from its launch, so its timer cannot show whether queries work. */
static void print_statistics(const struct outcome *outcome)
{
    const char *quirks = capture_text(outcome->capture, FACT_QUIRKS);
    if (!outcome->job.features.pipelineStatisticsQuery)
        finding_fact(
            "Pipeline statistics: no, as the device has no such queries. Direct dispatches "
            "are counted from their launch");
    else if (strstr(quirks, "stalling_") || strstr(quirks, "tiler"))
        finding_good("Pipeline statistics: yes, but those that would stall this GPU need "
                     "'statistics = on'");
    else
        finding_good("Pipeline statistics: yes");
}

static void print_clock(const struct capture *capture)
{
    if (strcmp(capture_text(capture, FACT_CLOCK), "calibrated") == 0)
        finding_good("Calibrated clock: yes");
    else
        finding_fact("Calibrated clock: no; durations are exact, but %s",
                     note_explanation(NOTE_ROUGH_CLOCK));
}

static void print_occupancy(const shader_rows *shaders)
{
    const struct shader_row *row = shaders->count ? shaders->items : NULL;
    if (row && row->gpu && known(row->occupancy_bp)) {
        finding_good("Occupancy: yes, by the model %s", row->gpu->name);
        return;
    }
    char *reasons = NULL;
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (shader_rows_noting(shaders, note))
            must_append(&reasons, ", and ", "%s", shader_note_explanation(note));
    finding_fact("Occupancy: %s, as %s",
                 row && shader_has(&row->shader, FIGURE_REGISTERS) ? "registers only" : "no",
                 reasons ? reasons : "the capture gives no reason");
    free(reasons);
}

/* Returns whether any work was timed. */
static bool print_abilities(const struct outcome *outcome)
{
    const struct capture *capture = outcome->capture;
    finding_good("The job was profiled. Driver: %s %s", capture_text(capture, FACT_DRIVER),
                 capture_text(capture, FACT_DRIVER_INFO));
    bool is_timed = false;
    for (uint32_t i = 0; i < outcome->job.family_count; i++)
        is_timed |= print_family(outcome, i);
    if (is_timed)
        finding_fact("Timestamp period: %s ns", capture_text(capture, FACT_TIMESTAMP_PERIOD_NS));
    print_statistics(outcome);
    print_clock(capture);
    print_occupancy(&outcome->shaders);
    const char *quirks = capture_text(capture, FACT_QUIRKS);
    finding_fact("Quirks that the layer allows for: %s", *quirks ? quirks : "none");
    if (outcome->job.device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        finding_fact("This device runs on the CPU, so its times say nothing of a GPU.");
    return is_timed;
}

static void report_failure(struct doctor *doctor, const struct outcome *outcome)
{
    struct job bare = {.device_index = outcome->job.device_index};
    char *bare_failure = trial_run(doctor->timeout_s, probe_each_family, &bare);
    if (bare_failure) {
        finding_problem(doctor, "The job fails on this device even without vklap: %s",
                        bare_failure);
        finding_cure("Update or remove its driver. VK_DRIVER_FILES can choose another.");
    } else {
        finding_problem(doctor, "The job fails with the layer, and works without: %s",
                        outcome->failure);
        finding_cure("Report this output as a bug. Meanwhile, VKLAP_DETAIL=submit and "
                     "VKLAP_OCCUPANCY=off ask the least of a driver.");
    }
    free(bare_failure);
}

/* Returns whether any work was timed. */
static bool check_device(struct doctor *doctor, uint32_t index)
{
    char output[PATH_MAX];
    if (!trial_make_output(output)) {
        finding_problem(doctor, "Cannot make a folder for the job: %s: %s", output,
                        strerror(errno));
        finding_cure("Set TMPDIR to a folder that you can write to.");
        return false;
    }
    struct outcome outcome = {.job = {.with_layer = true, .device_index = index, .output = output}};
    outcome.failure = trial_run(doctor->timeout_s, probe_each_family, &outcome.job);
    if (!outcome.failure)
        outcome.capture = job_capture_load(output);
    if (outcome.capture)
        shader_rows_from_capture(&outcome.shaders, outcome.capture);
    trial_remove_output(output); /* before printing, which a closed pipe would end */

    finding_heading("Device %u: %s", index, outcome.job.device.deviceName);
    bool is_timed = false;
    if (outcome.failure) {
        report_failure(doctor, &outcome);
    } else if (!outcome.capture) {
        finding_problem(doctor, "The job ran, but left no readable capture in %s", output);
        finding_cure("If that disk is full, set TMPDIR to another. Or else install vklap again.");
    } else {
        is_timed = print_abilities(&outcome);
    }
    shader_rows_free(&outcome.shaders);
    capture_free(outcome.capture);
    free(outcome.failure);
    return is_timed;
}

void check_devices(struct doctor *doctor, uint32_t device_count)
{
    unsigned problems_before = doctor->problems;
    bool any_is_timed = false;
    for (uint32_t i = 0; i < device_count; i++)
        any_is_timed |= check_device(doctor, i);
    if (!any_is_timed && doctor->problems == problems_before) {
        finding_problem(doctor, "No device gives GPU times");
        finding_cure("Update the driver. Until then, captures have counts and CPU times only.");
    }
}
