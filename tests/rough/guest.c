/* Programs that use the process's own state: children, signals, the locale, descriptors
 * and disk. */
#include "tests/rough/worker.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static struct worker worker;

static void run_and_close(uint32_t submits)
{
    worker_open(&worker);
    worker_run(&worker, submits);
    worker_close(&worker);
}

static void in_child(void (*act)(void))
{
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        act();
        exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static void nothing(void)
{
}

/* Twenty children exit, each while the parent has rows that are not yet written. */
static void forks(void)
{
    worker_open(&worker);
    for (int i = 0; i < 20; i++) {
        worker_run(&worker, 2);
        in_child(nothing);
    }
    worker_run(&worker, 1);
    worker_close(&worker);
}

static void run_two(void)
{
    run_and_close(2);
}

/* Three dispatches, two in a child with a device of its own, and four more. */
static void child_device(void)
{
    run_and_close(3);
    in_child(run_two);
    run_and_close(4);
}

static void list_descriptors(void)
{
    execlp("ls", "ls", "-l", "/proc/self/fd/", NULL);
    fail("cannot run ls");
}

static void wait_for_input(void)
{
    puts("waiting");
    fflush(stdout);
    getchar();
}

static void exec_child(void)
{
    worker_open(&worker);
    worker_run(&worker, 1);
    wait_for_input();
    in_child(list_descriptors);
    worker_close(&worker);
}

/* Three dispatches, a wait for the end of its input, and four more. */
static void interval(void)
{
    worker_open(&worker);
    worker_run(&worker, 3);
    wait_for_input();
    worker_run(&worker, 4);
    worker_close(&worker);
}

/* The thread that made the device becomes a background worker before it makes anything else. */
static void background(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    cpu_set_t one = {0};
    CPU_SET((size_t)sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    REQUIRE(setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + 1) == 0);
    commands_run(&gpu, commands_begin(&gpu, 0));
    wait_for_input();
    gpu_close(&gpu);
}

static void moves(void)
{
    worker_open(&worker);
    worker_run(&worker, 3);
    wait_for_input();
    REQUIRE(mkdir("elsewhere", 0700) == 0 && chdir("elsewhere") == 0);
    worker_run(&worker, 4);
    worker_close(&worker);
}

/* Prints what each signal does, and whether this thread blocks it. */
static void signals(void)
{
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &mask, NULL);
    worker_open(&worker);
    worker_run(&worker, 3);
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        REQUIRE(sigaction(number, NULL, &action) == 0);
        printf("%d %d %d\n", number, action.sa_handler == SIG_DFL, sigismember(&mask, number));
    }
    worker_close(&worker);
}

static void locale(void)
{
    REQUIRE(setlocale(LC_ALL, ""));
    run_and_close(5);
    printf("%s %'.1f\n", setlocale(LC_ALL, NULL), 1234.5);
}

/* Started with its standard streams closed, it writes to them all the same. The argument names a
 * file to keep open meanwhile, as a driver would: that takes the first free descriptor. */
static void no_streams(void)
{
    const char *name = scenario_text(0, NULL);
    REQUIRE(!name || open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) >= 0);
    worker_open(&worker);
    for (int i = 0; i < 5; i++) {
        worker_run(&worker, 1);
        sleep_ms(100);
        if (!name) {
            dprintf(STDOUT_FILENO, "\"noise");
            dprintf(STDERR_FILENO, "\"noise");
        }
    }
    gpu_close(&worker.gpu);
}

/* Closes every descriptor from stderr up, again and again, and puts its own files in their place.
 */
static void *reuse_descriptors(void *unused)
{
    for (;;) {
        closefrom(STDERR_FILENO + 1);
        for (int fd = STDERR_FILENO + 1; fd < 12; fd++)
            if (open("mine", O_WRONLY | O_APPEND) != fd)
                _exit(3);
        sleep_ms(1);
        for (int fd = STDERR_FILENO + 1; fd < 12; fd++)
            if (write(fd, "x", 1) != 1)
                _exit(4);
    }
    return unused;
}

/* Twenty submits, over more than one round of summaries, while that goes on. */
static void reuses_descriptors(void)
{
    gpu_open(&worker.gpu, NULL);
    close(STDERR_FILENO);
    REQUIRE(open("mine", O_WRONLY | O_APPEND | O_CREAT, 0600) == STDERR_FILENO);
    worker.kernel = kernel_create(&worker.gpu, &(struct kernel_options){.name = "k"});
    VkCommandBuffer commands = worker_record(&worker);
    submit_and_wait(&worker.gpu, commands); /* the driver has now opened what it needs */
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, reuse_descriptors, NULL) == 0);
    for (int i = 1; i < 20; i++) {
        sleep_ms(70);
        submit_and_wait(&worker.gpu, commands);
    }
}

/* The layer's threads end with the program that they were in. */
static void replaced(void)
{
    worker_open(&worker);
    worker_run(&worker, 1);
    wait_for_input();
    worker_run(&worker, 100);
    execlp("true", "true", NULL);
    fail("cannot run true");
}

/* Closes its output, which its reader must then see to end. */
static void closes_output(void)
{
    worker_open(&worker);
    worker_run(&worker, 1);
    getchar();
    close(STDOUT_FILENO);
    getchar();
    gpu_close(&worker.gpu);
}

/* Limits files to the first argument's bytes, and runs the second's submits. */
static void file_limit(void)
{
    worker_open(&worker);
    worker_run(&worker, 1); /* some drivers keep memory in files, so let them have it first */
    rlim_t bytes = scenario_number(0, 0);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes}) == 0);
    worker_run(&worker, scenario_number(1, 1) - 1);
    worker_close(&worker);
}

static _Atomic long disk_bytes = -1;

/* The room that is left in the file's folder, or -1 if that is not a capture. */
static long room_for(int fd)
{
    char link[48], path[4096] = "";
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, "/vklap-out/"))
        return -1;
    *strrchr(path, '/') = '\0';
    DIR *folder = opendir(path);
    REQUIRE(folder);
    long room = disk_bytes;
    struct stat status;
    for (struct dirent *file; (file = readdir(folder));)
        if (fstatat(dirfd(folder), file->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            room -= status.st_size;
    closedir(folder);
    return room > 0 ? room : 0;
}

/* Takes the place of the C library's for the layer too, since a real small disk needs root. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) ssize_t write(int fd, const void *bytes, size_t size)
{
    long room = disk_bytes < 0 ? -1 : room_for(fd);
    if (room == 0) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_write, fd, bytes, room > 0 && (size_t)room < size ? (size_t)room : size);
}

/* The disk has the first argument's bytes for the second's submits, and then the third's bytes for
 * the fourth's submits. */
static void small_disk(void)
{
    disk_bytes = scenario_number(0, 0);
    worker_open(&worker);
    worker_run(&worker, scenario_number(1, 1));
    if (scenario_text(2, NULL)) {
        wait_for_input();
        disk_bytes = scenario_number(2, 0);
        worker_run(&worker, scenario_number(3, 0));
    }
    worker_close(&worker);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"forks", forks},
        {"child_device", child_device},
        {"exec", exec_child},
        {"interval", interval},
        {"moves", moves},
        {"signals", signals},
        {"locale", locale},
        {"no_streams", no_streams},
        {"file_limit", file_limit},
        {"small_disk", small_disk},
        {"background", background},
        {"replaced", replaced},
        {"reuses_descriptors", reuses_descriptors},
        {"closes_output", closes_output},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
