#include "cli/commands/run/milestones.h"

#include "cli/jobs/environment.h"
#include "cli/model/capture/window.h"
#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/os/user_paths.h"
#include "core/format/run_link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of all the processes in the run. */
struct reached {
    bool instance, disabled, device, work, capture, window_done;
    pid_t measured_pid, failed_pid;
    char failure[PATH_MAX];
    text_list *folders; /* if set, receives those of the captures */
};

static bool make_file(char path[PATH_MAX], const char *variable)
{
    if (!user_xdg_path(path, variable, P_tmpdir, "vklap-run-XXXXXX"))
        return false;
    int fd = mkstemp(path);
    return fd >= 0 && close(fd) == 0;
}

void milestones_begin(struct milestones *milestones)
{
    if (make_file(milestones->path, "TMPDIR") || make_file(milestones->path, "XDG_RUNTIME_DIR")) {
        environment_set(RUN_PROGRESS_VARIABLE, "%s", milestones->path);
        return;
    }
    log_line("cannot make a temporary file (%s), so a missing capture will go unexplained",
             strerror(errno));
    milestones->path[0] = '\0';
    unsetenv(RUN_PROGRESS_VARIABLE);
}

static bool read_milestones(const char *path, struct reached *reached)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    for (char line[2 * PATH_MAX]; fgets(line, sizeof line, file);) {
        if (feof(file))
            break; /* the line is not whole yet */
        char *rest = line;
        const char *word = strsep(&rest, " \n");
        const char *number = strsep(&rest, " \n");
        pid_t pid = number ? (pid_t)strtol(number, NULL, 10) : 0;
        reached->instance |= strcmp(word, RUN_PROGRESS_INSTANCE) == 0;
        reached->disabled |= strcmp(word, RUN_PROGRESS_DISABLED) == 0;
        reached->device |= strcmp(word, RUN_PROGRESS_DEVICE) == 0;
        reached->capture |= strcmp(word, RUN_PROGRESS_CAPTURE) == 0;
        if (!reached->window_done && strcmp(word, RUN_PROGRESS_WINDOW_DONE) == 0) {
            reached->window_done = true;
            reached->measured_pid = pid;
        }
        if (rest && reached->folders && strcmp(word, RUN_PROGRESS_CAPTURE) == 0)
            MUST_PUSH(*reached->folders, must_strdup(strsep(&rest, "\n")));
        if (rest && strcmp(word, RUN_PROGRESS_FAILED) == 0) {
            reached->failed_pid = pid;
            snprintf(reached->failure, sizeof reached->failure, "%s", strsep(&rest, "\n"));
        }
    }
    struct stat status;
    reached->work = fstat(fileno(file), &status) == 0 && status.st_nlink > 1;
    fclose(file);
    return true;
}

bool milestones_window_is_done(const struct milestones *milestones, pid_t *pid)
{
    struct reached reached = {0};
    read_milestones(milestones->path, &reached);
    *pid = reached.measured_pid;
    return reached.window_done;
}

bool milestones_capture_failed(const struct milestones *milestones, pid_t *pid)
{
    struct reached reached = {0};
    read_milestones(milestones->path, &reached);
    *pid = reached.failed_pid;
    return reached.failure[0] && !reached.capture;
}

static const char *reason(const struct reached *reached, bool program_failed)
{
    if (reached->failure[0])
        return reached->failure;
    if (reached->work)
        return "the program began its work, but ended before any of it was written";
    if (reached->device)
        return "the program created a Vulkan device, but submitted no work and compiled nothing";
    if (reached->instance && reached->disabled)
        return "the setting 'enabled' is off for one program, and the others created no device";
    if (reached->instance)
        return "the program created a Vulkan instance, but no device";
    /* To the loader, any value counts, even 0. */
    if (getenv("VKLAP_DISABLE"))
        return "VKLAP_DISABLE is set";
    if (reached->disabled)
        return "the setting 'enabled' is off for this program";
    if (user_variable("VK_LOADER_LAYERS_DISABLE"))
        return "the program never used Vulkan, or VK_LOADER_LAYERS_DISABLE kept the layer out";
    if (program_failed)
        return "the layer saw no use of Vulkan before that";
    return "the program never used Vulkan, or the layer did not load (vklap doctor says why)";
}

bool milestones_explain_missing_capture(const struct milestones *milestones,
                                        const struct child_end *end)
{
    text_list folders = {0};
    struct reached reached = {.folders = &folders};
    bool explains = read_milestones(milestones->path, &reached);
    /* One that is not there may have been moved, or be in a container. */
    for (size_t i = 0; i < folders.count; i++)
        explains &= access(folders.items[i], F_OK) == 0 && !is_capture(folders.items[i]);
    text_list_free(&folders);
    if (!explains)
        return false;
    if (end->signal)
        log_line("no capture: the program failed with signal %d (%s); %s", end->signal,
                 strsignal(end->signal), reason(&reached, true));
    else if (end->status != 0)
        log_line("no capture: the program failed with status %d; %s", end->status,
                 reason(&reached, true));
    else
        log_line("no capture: %s", reason(&reached, false));
    return true;
}

bool milestones_explain_missed_window(const struct milestones *milestones)
{
    text_list folders = {0};
    read_milestones(milestones->path, &(struct reached){.folders = &folders});
    char *missed = NULL;
    for (size_t i = 0; i < folders.count && (i == 0 || missed); i++) {
        const char *folder = folders.items[i];
        const struct capture *capture = is_capture(folder) ? capture_load_facts(folder) : NULL;
        free(missed);
        missed = capture ? window_explain_missed(capture) : NULL;
        capture_free(capture);
    }
    bool all_missed = missed != NULL;
    if (all_missed)
        log_line("nothing was measured: %s", missed);
    free(missed);
    text_list_free(&folders);
    return all_missed;
}

void milestones_end(struct milestones *milestones)
{
    if (!milestones->path[0])
        return;
    char *second = must_format("%s" RUN_PROGRESS_WORK_ENDING, milestones->path);
    unlink(milestones->path);
    unlink(second);
    free(second);
}
