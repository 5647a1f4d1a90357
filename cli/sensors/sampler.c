#include "cli/sensors/sampler.h"

#include "cli/sensors/sensor_file.h"
#include "cli/sensors/source.h"
#include "cli/support/memory.h"
#include "core/base/os/clock.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOOK_INTERVAL_NS (200 * MILLISECOND_NS)
#define MAX_CAPTURES 64 /* that are followed at once. A killed program's never completes. */

/* A reading may hold a lock that the program's submits need, so a slow sensor is read less. */
#define REST_PER_READING_TIME 10
#define LONGEST_REST_NS (10 * SECOND_NS)

/* What one GPU's process knows. */
struct sampling {
    const char *pci_address;
    uint64_t interval_ns;
    struct announcements announcements;
    ARRAY(struct sensor_file *) files;
    struct sensor_source source;
};

static void drop_file(struct sampling *sampling, size_t index)
{
    struct sensor_file **files = sampling->files.items;
    free(files[index]);
    memmove(files + index, files + index + 1, (--sampling->files.count - index) * sizeof(void *));
}

/* Returns one that wants a row, or NULL. */
static const struct sensor_file *follow_captures(struct sampling *sampling)
{
    while (announcements_next(&sampling->announcements))
        if (strcmp(sampling->announcements.pci_address, sampling->pci_address) == 0)
            MUST_PUSH(sampling->files, sensor_file_new(sampling->announcements.folder));
    const struct sensor_file *wanting = NULL;
    for (size_t i = sampling->files.count, kept = 0; i-- > 0;) {
        struct sensor_file *file = sampling->files.items[i];
        bool wants_row = sensor_file_wants_row(file);
        if (file->is_over || (++kept > MAX_CAPTURES && !wants_row))
            drop_file(sampling, i);
        else if (wants_row)
            wanting = file;
    }
    return wanting;
}

static void allow_ending(bool allows)
{
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    sigprocmask(allows ? SIG_UNBLOCK : SIG_BLOCK, &ending, NULL);
}

/* Returns when the next is due. */
static uint64_t take_sample(struct sampling *sampling)
{
    struct sensor_row row;
    bool has_values = sensor_source_read(&sampling->source, &row);
    for (size_t i = 0; i < sampling->files.count; i++) {
        struct sensor_file *file = sampling->files.items[i];
        /* The window may have closed during the reading. */
        if ((has_values || file->bytes > 0) && sensor_file_wants_row(file)) {
            allow_ending(false); /* a fatal signal could cut the write short */
            sensor_file_add(file, &row);
            allow_ending(true);
        }
    }
    uint64_t rest_ns = lesser(REST_PER_READING_TIME * row.read_ns, LONGEST_REST_NS);
    return row.time_ns + greater(sampling->interval_ns, row.read_ns + rest_ns);
}

static void sleep_until(uint64_t ns)
{
    struct timespec until = {(time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* Returns only if the GPU has no sensors. */
static void keep_sampling(struct sampling *sampling)
{
    struct sensor_source *source = &sampling->source;
    for (;;) {
        const struct sensor_file *file = follow_captures(sampling);
        if (file && !source->driver &&
            !sensor_source_open(source, sampling->pci_address, file->vendor_id))
            return;
        if (sampling->files.count == 0)
            sensor_source_rest(source);
        sleep_until(file ? take_sample(sampling) : monotonic_ns() + LOOK_INTERVAL_NS);
    }
}

/* Whoever reads vklap's output waits until every copy of the descriptor is closed. */
static void let_go_of_descriptors(void)
{
    if (close_range(0, ~0U, 0) != 0)
        for (long fd = sysconf(_SC_OPEN_MAX); fd-- > 0;)
            close((int)fd);
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        open("/dev/null", O_RDWR);
}

/* The program's other signals stay blocked, as it may outlive them. */
static _Noreturn void become_sampler(const struct samplers *samplers, pid_t parent)
{
    let_go_of_descriptors();
    prctl(PR_SET_NAME, "vklap-sensors");
    signal(SIGTERM, SIG_DFL);
    allow_ending(true);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    struct sampling sampling = {.pci_address = samplers->announcements.pci_address,
                                .interval_ns = samplers->interval_ns,
                                .announcements.path = samplers->announcements.path};
    if (getppid() == parent)
        keep_sampling(&sampling);
    _exit(EXIT_SUCCESS);
}

static bool is_started(const struct samplers *samplers, const char *pci_address)
{
    for (size_t i = 0; i < samplers->started.count; i++)
        if (strcmp(samplers->started.items[i].pci_address, pci_address) == 0)
            return true;
    return false;
}

void samplers_tend(struct samplers *samplers)
{
    uint64_t now_ns = monotonic_ns();
    if (samplers->interval_ns == 0 || now_ns < samplers->looked_ns + LOOK_INTERVAL_NS)
        return;
    samplers->looked_ns = now_ns;
    while (announcements_next(&samplers->announcements)) {
        if (is_started(samplers, samplers->announcements.pci_address))
            continue;
        pid_t parent = getpid();
        struct sampler sampler = {.pid = fork()};
        if (sampler.pid == 0)
            become_sampler(samplers, parent);
        memcpy(sampler.pci_address, samplers->announcements.pci_address, PCI_ADDRESS_BYTES);
        MUST_PUSH(samplers->started, sampler);
    }
}

void samplers_end(struct samplers *samplers)
{
    for (size_t i = 0; i < samplers->started.count; i++)
        if (samplers->started.items[i].pid > 0)
            kill(samplers->started.items[i].pid, SIGTERM);
    /* This also collects those of earlier repeats, which were not waited for. */
    while (samplers->started.count > 0 && waitpid(-1, NULL, WNOHANG) > 0) {
    }
    ARRAY_FREE(samplers->started);
}
