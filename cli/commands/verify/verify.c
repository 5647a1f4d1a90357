#include "cli/commands/verify/verify.h"

#include "cli/commands/verify/examiner.h"
#include "cli/commands/verify/print.h"
#include "cli/jobs/child.h"
#include "cli/jobs/devices.h"
#include "cli/jobs/layer_search.h"
#include "cli/jobs/trial.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/log.h"
#include "core/base/os/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_TIME_S 75
#define LONGEST_S 3600
#define NS_PER_SECOND 1000000000

struct verify_options {
    const char *device;
    unsigned checks; /* a bit for each that was asked for */
    uint64_t time_s, hang_s;
    enum format format;
};

static struct term check_at(size_t index)
{
    return index < CHECK_COUNT ? (struct term){check_facts[index].name, check_facts[index].text}
                               : (struct term){0};
}

static char *add_check(const struct option_use *use)
{
    int check;
    char *problem = option_set_word(&(struct option_use){use->option, use->value, &check});
    if (!problem)
        *(unsigned *)use->field |= 1U << check;
    return problem;
}

static const struct command_option verify_options[] = {
    DEVICE_OPTION(offsetof(struct verify_options, device)),
    {"only", "CHECK", "Run just this check; may be repeated", add_check,
     offsetof(struct verify_options, checks), .repeats = true, .word_at = check_at},
    {"time", "SECONDS", "After this long on a device, give open lines no more rounds (default: 75)",
     option_set_whole, offsetof(struct verify_options, time_s), .most = LONGEST_S},
    {"timeout", "SECONDS", "A job that makes no progress for this long has hung (default: 30)",
     option_set_whole, offsetof(struct verify_options, hang_s), .least = 1, .most = LONGEST_S},
    SHEET_FORMAT_OPTION(offsetof(struct verify_options, format)),
    {0},
};

const struct syntax verify_syntax = {
    .name = "verify",
    .summary = "Check vklap's numbers and its cost on your GPU",
    .forms = "[OPTIONS]",
    .description = "Runs jobs with known answers on each device, with and without the layer, and "
                   "gives a verdict on each thing that vklap measures, and on what measuring "
                   "costs. That takes a minute or so for each device. It ignores your settings, "
                   "and leaves no files. Run it while the GPU is otherwise idle.",
    .options = verify_options,
    .notes = "The exit status is 1 if a line is wrong, and 2 if results, counts, the clock or the "
             "ratios could not be settled. The Markdown holds no path, host name or user name.",
    .examples = "vklap verify --format markdown\n"
                "vklap verify --device 0 --only results --only counts",
};

static examination *const examinations[CHECK_COUNT] = {
#define X(id, name, must_settle, text) examine_##name,
    CHECKS(X)
#undef X
};

/* A job sets each of the layer's settings. This removes the other variables, such as
 * VKLAP_DISABLE. */
static void forget_variables(void)
{
    for (char **entry = environ; *entry;) {
        char *name = must(strndup(*entry, strcspn(*entry, "=")));
        bool is_ours = strncmp(name, "VKLAP", strlen("VKLAP")) == 0 && getenv(name);
        entry = is_ours && unsetenv(name) == 0 ? environ : entry + 1;
        free(name);
    }
}

/* Without this, a layer that is not there would pass for one that is harmless and free. */
static bool layer_loads(uint64_t hang_s)
{
    struct job job = {.with_layer = true};
    char *failure = trial_run(hang_s, probe_devices, &job);
    bool loads = !failure && job.layer[0];
    if (!loads)
        log_line("the layer does not load%s%s; 'vklap doctor' gives the cure", failure ? ": " : "",
                 failure ? failure : "");
    free(failure);
    return loads;
}

static void examine_device(struct device_lines *result, const struct verify_options *options,
                           const char *output)
{
    struct examiner examiner = {.result = result,
                                .hang_s = options->hang_s,
                                .deadline_ns = monotonic_ns() + options->time_s * NS_PER_SECOND,
                                .output = output};
    struct job job = result->device;
    job.output = output;
    char *failure = trial_run(options->hang_s, probe_device, &job);
    if (failure) {
        struct line line = {CHECK_RESULTS, .name = must_strdup("opening the device")};
        line_conclude(&line, VERDICT_OPEN, "That fails even without vklap: %s", failure);
        examiner_add(&examiner, line);
        free(failure);
        return;
    }
    result->device = job;
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (!options->checks || options->checks >> check & 1)
            examinations[check](&examiner);
}

int verify_command(int argc, char **argv)
{
    struct verify_options options = {.time_s = DEFAULT_TIME_S, .hang_s = TRIAL_DEFAULT_TIMEOUT_S};
    struct command_line line;
    if (!command_line_parse(&line, &verify_syntax, argc, argv, &options))
        return line.status;
    forget_variables();
    child_hold_signals();
    struct device_choice choice;
    if (!layer_search_prefer_own() || !devices_choose(&choice, options.device, options.hang_s) ||
        !layer_loads(options.hang_s))
        return EXIT_BAD_USAGE;
    char output[PATH_MAX];
    if (!trial_make_output(output)) {
        log_line("cannot make the folder %s: %s; set TMPDIR to one that you can write to", output,
                 strerror(errno));
        return EXIT_BAD_USAGE;
    }

    verification devices = {0};
    for (uint32_t i = 0; i < choice.count; i++) {
        if (!choice.is_chosen[i])
            continue;
        struct device_lines result = {.device.device_index = i};
        memcpy(result.device.device.deviceName, choice.names.of[i], sizeof choice.names.of[i]);
        log_line("device %u is %s", i, choice.names.of[i]);
        examine_device(&result, &options, output);
        MUST_PUSH(devices, result);
    }
    trial_remove_output(output); /* before printing, which a closed pipe would end */
    verify_print(&devices, options.format);
    int status = verification_status(&devices);
    verification_free(&devices);
    return status;
}
