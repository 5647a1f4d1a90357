#include "cli/commands/run/run.h"

#include "cli/commands/run/alternation.h"
#include "cli/commands/run/annotating.h"
#include "cli/commands/run/milestones.h"
#include "cli/commands/run/options.h"
#include "cli/commands/run/stopper.h"
#include "cli/jobs/child.h"
#include "cli/jobs/environment.h"
#include "cli/jobs/layer_search.h"
#include "cli/model/capture/runs.h"
#include "cli/sensors/sampler.h"
#include "cli/support/memory.h"
#include "cli/support/usage.h"
#include "core/base/hash.h"
#include "core/base/log.h"
#include "core/base/os/user_paths.h"
#include "core/format/run_link.h"
#include "core/settings/settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Sorts by time. The end tells apart the runs of one second, on one machine or several. */
static char *new_run_id(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct tm utc;
    char date[32];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&now.tv_sec, &utc));
    uint32_t ending = (uint32_t)hash_bytes(&now.tv_nsec, sizeof now.tv_nsec, (uint64_t)getpid());
    return must_format("%s-%08" PRIx32, date, ending);
}

static void set_run_folder(void)
{
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder))
        environment_set(RUN_FOLDER_VARIABLE, "%s", folder);
    else
        unsetenv(RUN_FOLDER_VARIABLE);
}

/* What goes on while the program runs. */
struct watch {
    bool stops;
    struct stopper stopper;
    struct samplers samplers;
};

static void watch_program(void *context, pid_t child)
{
    struct watch *watch = context;
    if (watch->stops)
        stopper_watch(&watch->stopper, child);
    samplers_tend(&watch->samplers);
}

static struct child_end run_once(char **program, const struct run_options *options,
                                 bool *measured_any)
{
    bool stop = options->stop;
    struct milestones milestones;
    milestones_begin(&milestones);
    struct watch watch = {
        .stops = stop,
        .stopper = {.milestones = &milestones},
        .samplers = {.announcements.path = milestones.path,
                     .interval_ns = options->sensor_interval_ns},
    };
    struct child_end end = child_run(program, watch_program, &watch);
    samplers_end(&watch.samplers);

    bool stopped = stopper_finish(&watch.stopper);
    if (stopped)
        end = (struct child_end){.started = true};
    bool missing = end.started && milestones_explain_missing_capture(&milestones, &end);
    bool explained = missing || milestones_explain_missed_window(&milestones);
    if (missing || !end.started) {
        struct settings settings;
        settings_load(&settings, basename(program[0]), NULL);
        input_note_missed_run(settings.output);
    }
    *measured_any = end.started && !explained;
    pid_t measured;
    if (stopped && missing)
        end.status = EXIT_BAD_USAGE;
    else if (stop && end.started && !explained &&
             !milestones_window_is_done(&milestones, &measured))
        log_line("the program ended before the measuring window closed");
    milestones_end(&milestones);
    return end;
}

/* The counted run follows only a timed one that went well. `is_whole` says whether both did. */
static struct child_end run_twice(char **program, const struct run_options *options,
                                  struct annotating *annotating, bool *is_whole)
{
    annotating_enter_timed(annotating);
    struct child_end end = run_once(program, options, is_whole);
    if (end.status == 0 && child_interruption())
        end = child_killed_by(child_interruption());
    if (end.status != 0 && *is_whole)
        log_line("the timed run %s, so there is no counted one",
                 child_interruption() ? "was interrupted" : "failed");
    if (end.status != 0 || !*is_whole)
        return end;
    annotating_enter_counted(annotating);
    return run_once(program, options, is_whole);
}

/* Any file may set a window for a program that the command goes on to start. */
static bool may_have_window(void)
{
    char path[PATH_MAX];
    if (settings_find_file(path))
        return true;
    struct settings settings;
    settings_load(&settings, NULL, NULL);
    return settings.frames || settings.duration_ns;
}

static struct child_end run_all(const struct run_options *options, const struct alternation *sides)
{
    struct child_end end = {0};
    uint64_t wanted = options->repeats * (sides ? 2 : 1), runs = 0;
    char *id = new_run_id();
    struct annotating annotating = {0};
    bool measured_any = false;
    if (options->annotate) {
        annotating = annotating_begin(options->program[0]);
        must_append(&id, "", RUN_ANNOTATE_MARK);
    }
    while (runs < wanted && end.status == 0) {
        if (child_interruption()) {
            end =
                child_killed_by(child_interruption()); /* so that a script sees it was cut short */
            break;
        }
        if (wanted > 1)
            environment_set(RUN_ID_VARIABLE, "%s%c%" PRIu64, id, RUN_REPEAT_MARK, runs + 1);
        else
            environment_set(RUN_ID_VARIABLE, "%s", id);
        bool is_new = sides && alternation_enter(sides, runs);
        char **program = is_new ? options->new_program : options->program;
        end = options->annotate ? run_twice(program, options, &annotating, &measured_any)
                                : run_once(program, options, &measured_any);
        runs++;
    }
    free(id);
    if (runs < wanted && end.started)
        log_line("stopped after run %" PRIu64 " of %" PRIu64, runs, wanted);
    else if (sides && end.status == 0)
        alternation_suggest_diff(sides);
    else if (options->annotate && end.status == 0 && measured_any)
        annotating_suggest_command(options->program[0]);
    return end;
}

int run_command(int argc, char **argv)
{
    set_run_folder();
    struct run_options options;
    int status = run_options_parse(&options, argc, argv);
    if (!options.program)
        return status;
    if (options.stop && !may_have_window())
        return usage_error("run", "--stop needs a window that closes: give --frames or --duration");
    struct alternation sides;
    if ((options.new_program && !alternation_begin(&sides, options.program[0])) ||
        !layer_search_prefer_own())
        return EXIT_BAD_USAGE;
    environment_set("VKLAP", "1");

    child_hold_signals();
    struct child_end end = run_all(&options, options.new_program ? &sides : NULL);
    return child_end_likewise(&end);
}
