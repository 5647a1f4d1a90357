#include "cli/jobs/trial.h"

#include "cli/jobs/child.h"
#include "cli/jobs/environment.h"
#include "cli/support/memory.h"
#include "cli/support/progress.h"
#include "core/base/order.h"
#include "core/base/os/user_paths.h"
#include "core/format/run_link.h"
#include "core/settings/table.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLLS_PER_SECOND 200
#define QUOTED_BYTES 600
#define OPEN_FOLDERS 8

struct shared {
    struct job job;
    bool finished; /* a driver may call exit(0) */
    alignas(max_align_t) char data[];
};

bool trial_make_output(char folder[PATH_MAX])
{
    static const char name[] = "vklap-job-XXXXXX";
    return (user_xdg_path(folder, "TMPDIR", P_tmpdir, name) && mkdtemp(folder)) ||
           (user_xdg_path(folder, "XDG_RUNTIME_DIR", P_tmpdir, name) && mkdtemp(folder));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type;
    return place->level > 0 ? remove(path) : 0;
}

void trial_empty_output(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void trial_remove_output(const char *folder)
{
    trial_empty_output(folder);
    rmdir(folder);
}

static void set_variables(const struct job *job)
{
    for (size_t i = 0; i < settings_count(); i++) {
        char name[SETTING_NAME_BYTES];
        setting_variable(setting_at(i), name);
        environment_set(name, "%s", setting_at(i)->default_text);
    }
    environment_set("VKLAP_LOG", "quiet");
    for (const char *const *setting = job->settings; setting && *setting; setting++)
        putenv((char *)*setting);
    if (job->output)
        environment_set("VKLAP_OUTPUT", "%s", job->output);
    environment_set(SETTINGS_CONFIG_VARIABLE, "/dev/null");
    unsetenv(RUN_PROGRESS_VARIABLE);
    environment_set(job->with_layer ? "VKLAP" : "VKLAP_DISABLE", "1");
    environment_set("VK_LOADER_DEBUG", "error");
}

static _Noreturn void be_child(job_task *task, struct shared *shared, int said_fd)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    __fpurge(stdout); /* a driver that flushes would repeat our output */
    dup2(said_fd, STDOUT_FILENO);
    dup2(said_fd, STDERR_FILENO);
    set_variables(&shared->job);
    task(&shared->job);
    shared->finished = true;
    _exit(EXIT_SUCCESS);
}

/* The time begins again whenever the job makes progress. */
static bool ends_within(pid_t child, const struct job *job, uint64_t seconds, int *status)
{
    struct progress progress;
    progress_begin(&progress, job->title, JOB_WHOLE);
    bool has_ended = false;
    unsigned done = 0;
    for (uint64_t polls = 0; polls < seconds * POLLS_PER_SECOND; polls++) {
        has_ended = waitpid(child, status, WNOHANG) != 0;
        if (has_ended || child_interruption())
            break;
        if (job->done != done)
            polls = 0;
        done = job->done;
        progress_show(&progress, done);
        usleep(1000000 / POLLS_PER_SECOND);
    }
    progress_end(&progress);
    return has_ended;
}

static const char *result_name(VkResult result)
{
    switch (result) {
#define NAME(name)                                                                                 \
    case name:                                                                                     \
        return #name
        NAME(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAME(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAME(VK_ERROR_INITIALIZATION_FAILED);
        NAME(VK_ERROR_DEVICE_LOST);
        NAME(VK_ERROR_LAYER_NOT_PRESENT);
        NAME(VK_ERROR_INCOMPATIBLE_DRIVER);
#undef NAME
    default:
        return "an error";
    }
}

static char *describe_failure(const struct job *job, int status)
{
    if (job->error[0])
        return must_strdup(job->error);
    if (job->result != VK_SUCCESS)
        return must_format("%s gave %s (%d)", job->step, result_name(job->result), job->result);
    if (WIFSIGNALED(status))
        return must_format("%s crashed (%s)", job->step, strsignal(WTERMSIG(status)));
    return must_format("%s ended the process with status %d", job->step, WEXITSTATUS(status));
}

/* The first line is usually the cause, and the rest its echoes. */
static void append_said(char **failure, const char *said)
{
    said += strspn(said, "\n");
    int bytes = (int)lesser(strcspn(said, "\n"), QUOTED_BYTES);
    if (bytes > 0)
        must_append(failure, TRIAL_SAID, "\"%.*s\"", bytes, said);
}

static char *watch(uint64_t timeout_s, pid_t child, struct shared *shared)
{
    int status = 0;
    if (ends_within(child, &shared->job, timeout_s, &status))
        return shared->finished ? NULL : describe_failure(&shared->job, status);
    /* One that is stuck in the kernel may never end. */
    kill(child, SIGKILL);
    ends_within(child, &shared->job, 1, &status);
    shared->job.has_hung = true;
    return must_format("%s hung for %" PRIu64 " s", shared->job.step, timeout_s);
}

char *trial_run(uint64_t timeout_s, job_task *task, struct job *job)
{
    void *data = job->data;
    size_t shared_bytes = sizeof(struct shared) + job->data_bytes;
    struct shared *shared =
        mmap(NULL, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        out_of_memory();
    shared->job = *job;
    shared->job.step = "fork";
    if (data)
        shared->job.data = memcpy(shared->data, data, job->data_bytes);
    int said_fd = memfd_create("vklap-job", MFD_CLOEXEC);
    pid_t child = said_fd < 0 ? -1 : fork();
    if (child == 0)
        be_child(task, shared, said_fd);
    char *failure = child < 0 ? must_format("cannot start a process: %s", strerror(errno))
                              : watch(timeout_s, child, shared);
    *job = shared->job;
    ssize_t said_bytes = pread(said_fd, job->said, sizeof job->said - 1, 0);
    job->said[said_bytes > 0 ? said_bytes : 0] = '\0';
    if (failure)
        append_said(&failure, job->said);
    if (data)
        job->data = memcpy(data, shared->data, job->data_bytes);
    munmap(shared, shared_bytes);
    close(said_fd);

    if (child_interruption()) {
        if (job->output)
            trial_remove_output(job->output);
        struct child_end end = child_killed_by(child_interruption());
        exit(child_end_likewise(&end));
    }
    return failure;
}
