#include "cli/jobs/child.h"

#include "core/base/array.h"
#include "core/base/log.h"
#include "core/base/os/file_io.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNAL_BASE 128

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static const int other_signals[] = {SIGUSR1, SIGUSR2, SIGALRM};

static struct {
    sigset_t held;
    sigset_t ending; /* without those that were ignored on entry, as under nohup */
    sigset_t mask_on_entry;
    sighandler_t sigchld_on_entry;
    int interruption;
} signals;

void child_hold_signals(void)
{
    sigemptyset(&signals.held);
    sigemptyset(&signals.ending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals.ending, ending_signals[i]);
        sigaddset(&signals.held, ending_signals[i]);
    }
    for (size_t i = 0; i < COUNT_OF(other_signals); i++)
        sigaddset(&signals.held, other_signals[i]);
    sigaddset(&signals.held, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals.held, &signals.mask_on_entry);
    /* While SIGCHLD is ignored, a child leaves no status. */
    signals.sigchld_on_entry = signal(SIGCHLD, SIG_DFL);
}

/* Reports a failure through `error_fd`, which a successful exec closes. */
static _Noreturn void become_program(char **argv, pid_t parent, int error_fd)
{
    /* SIGKILL is the one signal that cannot be passed on by hand. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    signal(SIGCHLD, signals.sigchld_on_entry);
    sigprocmask(SIG_SETMASK, &signals.mask_on_entry, NULL);
    execvp(argv[0], argv);
    int error = errno;
    file_write_all(error_fd, &error, sizeof error);
    _exit(EXIT_CANNOT_RUN);
}

/* Returns 0 or an errno value. */
static int start(char **argv, pid_t *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    pid_t parent = getpid();
    *child = fork();
    if (*child == 0)
        become_program(argv, parent, ends[1]);
    int error = *child < 0 ? errno : 0;
    close(ends[1]);
    if (read(ends[0], &error, sizeof error) > 0)
        waitpid(*child, NULL, 0);
    close(ends[0]);
    return error;
}

/* A terminal signals its whole foreground group, but tells only a session's leader of a hangup. */
static bool program_has_it_too(const siginfo_t *info, pid_t child)
{
    if (info->si_code != SI_KERNEL)
        return info->si_pid == child;
    if (info->si_signo == SIGALRM || (info->si_signo == SIGHUP && getsid(0) == getpid()))
        return false;
    return getpgid(child) == getpgrp();
}

static int wait_passing_signals(pid_t child, child_watcher *watch, void *context)
{
    const struct timespec poll = {.tv_nsec = CHILD_POLL_MS * 1000000L};
    int wait_status = 0;
    while (waitpid(child, &wait_status, WNOHANG) == 0) {
        siginfo_t info;
        int number =
            watch ? sigtimedwait(&signals.held, &info, &poll) : sigwaitinfo(&signals.held, &info);
        if (number < 0 && watch)
            watch(context, child);
        if (number < 0 || number == SIGCHLD)
            continue;
        if (sigismember(&signals.ending, number) == 1)
            signals.interruption = number;
        if (!program_has_it_too(&info, child))
            kill(child, number);
    }
    return wait_status;
}

static const char *explain_not_in_path(const char *name)
{
    struct stat status;
    if (stat(name, &status) == 0 && S_ISREG(status.st_mode))
        return "not found in PATH; for the file in this folder, put ./ before its name";
    return "not found in PATH";
}

static const char *explain_failure(const char *name, int error)
{
    if (error != ENOENT)
        return strerror(error);
    if (name[strcspn(name, "=/")] == '=')
        return "to set a variable, put 'env' before it";
    return strchr(name, '/') ? strerror(error) : explain_not_in_path(name);
}

struct child_end child_run(char **argv, child_watcher *watch, void *context)
{
    pid_t child = -1;
    int error = start(argv, &child);
    if (error) {
        log_line("cannot run '%s': %s", argv[0], explain_failure(argv[0], error));
        return (struct child_end){.status = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN};
    }
    int wait_status = wait_passing_signals(child, watch, context);
    if (WIFEXITED(wait_status))
        return (struct child_end){.started = true, .status = WEXITSTATUS(wait_status)};
    return child_killed_by(WTERMSIG(wait_status));
}

struct child_end child_killed_by(int number)
{
    return (struct child_end){
        .started = true, .status = EXIT_SIGNAL_BASE + number, .signal = number};
}

int child_interruption(void)
{
    int number = sigtimedwait(&signals.ending, NULL, &(struct timespec){0});
    if (number > 0)
        signals.interruption = number;
    return signals.interruption;
}

int child_end_likewise(const struct child_end *end)
{
    if (end->signal) {
        prctl(PR_SET_DUMPABLE, 0); /* a core of ours would replace the program's */
        signal(end->signal, SIG_DFL);
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, end->signal);
        sigprocmask(SIG_UNBLOCK, &only, NULL);
        raise(end->signal);
    }
    return end->status;
}
