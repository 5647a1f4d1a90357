#include "cli/commands/peaks/peaks.h"

#include "cli/commands/peaks/print.h"
#include "cli/jobs/child.h"
#include "cli/jobs/devices.h"
#include "cli/jobs/trial.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#define DEFAULT_ROUNDS 10

struct peaks_options {
    const char *device;
    uint64_t rounds;
    enum format format;
};

static const struct command_option peaks_options[] = {
    DEVICE_OPTION(offsetof(struct peaks_options, device)),
    {"rounds", "N", "Time each kernel this often, for 10 ms (default: 10)", option_set_whole,
     offsetof(struct peaks_options, rounds), .least = 1, .most = PEAKS_MAX_ROUNDS},
    FORMAT_OPTION(offsetof(struct peaks_options, format)),
    {0},
};

const struct syntax peaks_syntax = {
    .name = "peaks",
    .summary = "Measure the GPU's arithmetic rates and memory bandwidth",
    .forms = "[OPTIONS]",
    .description = "Measures the best rates of arithmetic and of memory traffic that a shader "
                   "reaches on each device, in a few seconds, and keeps them for that device and "
                   "driver in ~/.cache/vklap/peaks.csv. 'vklap annotate' then gives each "
                   "pipeline's share of them. Run it while the GPU is otherwise idle, and again "
                   "after a change of driver.",
    .options = peaks_options,
    .notes = "The exit status is 1 if a device or a kernel failed, and 2 if nothing was kept.",
    .examples = "vklap peaks\n"
                "vklap peaks --device 0 --rounds 3 --format json",
};

static bool has_any_peak(const struct peaks_measurement *measurement)
{
    bool found = false;
    for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        found |= measurement->gaps[kind] == PEAK_MEASURED;
    return found;
}

static bool has_fault(const struct peaks_measurement *measurement)
{
    bool found = false;
    for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        found |= measurement->gaps[kind] > PEAK_NOT_OFFERED;
    return found;
}

/* False, after printing why, if the device gave no peak at all. */
static bool measure_device(struct device_result *result, const char *name)
{
    char *title = must_format("measuring device %u", result->index);
    struct job job = {.device_index = result->index,
                      .title = title,
                      .data = &result->measurement,
                      .data_bytes = sizeof result->measurement};
    char *failure = trial_run(TRIAL_DEFAULT_TIMEOUT_S, peaks_measure, &job);
    result->is_cpu = job.device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    bool is_measured = !failure && has_any_peak(&result->measurement);
    if (!is_measured)
        log_line("cannot measure device %u, %s: %s", result->index, name,
                 failure ? failure : peak_gap_explanation(result->measurement.gaps[PEAK_FP32]));
    free(failure);
    free(title);
    return is_measured;
}

int peaks_command(int argc, char **argv)
{
    struct peaks_options options = {.rounds = DEFAULT_ROUNDS};
    struct command_line line;
    if (!command_line_parse(&line, &peaks_syntax, argc, argv, &options))
        return line.status;
    child_hold_signals();
    struct device_choice choice;
    if (!devices_choose(&choice, options.device, TRIAL_DEFAULT_TIMEOUT_S))
        return EXIT_BAD_USAGE;

    device_results results = {0};
    bool any_failed = false, any_is_kept = false;
    for (uint32_t i = 0; i < choice.count; i++) {
        struct device_result result = {.index = i, .measurement.rounds = options.rounds};
        if (!choice.is_chosen[i])
            continue;
        bool is_measured = measure_device(&result, choice.names.of[i]);
        bool is_kept = is_measured && peaks_store(&result.measurement.peaks);
        any_is_kept |= is_kept;
        any_failed |= !is_kept || has_fault(&result.measurement);
        if (is_measured)
            MUST_PUSH(results, result);
    }
    if (results.count > 0)
        peaks_print(&results, options.format);
    ARRAY_FREE(results);
    return !any_is_kept ? EXIT_BAD_USAGE : any_failed ? EXIT_CHECK_FAILED : EXIT_SUCCESS;
}
