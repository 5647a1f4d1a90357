#include "layer/collection/collector.h"

#include "core/run_link.h"
#include "layer/collection/capture.h"
#include "layer/collection/results.h"
#include "layer/recording/work.h"

#include <errno.h>
#include <signal.h>

#define POLL_NS (5 * MILLISECOND_NS)
#define DRAIN_POLL_NS (MILLISECOND_NS / 5)
#define DOZE_NS (250 * MILLISECOND_NS)
#define DOZE_AFTER_NS (100 * MILLISECOND_NS)
#define EXIT_DRAIN_NS (SECOND_NS / 2)
#define DESTROY_DRAIN_NS (5 * SECOND_NS)
#define EXIT_JOIN_NS (10 * SECOND_NS)
#define DESTROY_JOIN_NS (120 * SECOND_NS)

void collector_init(struct device *device, const struct instance *instance)
{
    struct collector *collector = &device->collector;
    pthread_mutex_init(&collector->signal_lock, NULL);
    sem_init(&collector->alarm, 0, 0);
    collector->measurements.detail = device->settings.detail;
    collector->measurements.commands = work_commands;
    collector->measurements.pipelines = &device->pipelines;
    collector->measurements.streams = &collector->streams;
    collector->measurements.clock.period_ns = device->period_ns;
    capture_note_start(&collector->facts, instance, device->origin_ns);
}

static void sleep_ns(struct collector *collector, uint64_t ns)
{
    struct timespec deadline = deadline_after(CLOCK_MONOTONIC, ns);
    sem_clockwait(&collector->alarm, CLOCK_MONOTONIC, &deadline);
}

void collector_wake(struct collector *collector)
{
    if (collector->dozing && atomic_exchange(&collector->dozing, false))
        sem_post(&collector->alarm);
}

/* Collects until the window has closed and its work is in, or it is told to stop. */
static void collect(struct device *device)
{
    struct collector *collector = &device->collector;
    uint64_t busy_ns = 0, give_up_ns = UINT64_MAX;
    for (;;) {
        enum stop stop = collector->stop;
        /* Set before the mail is read, so that none can arrive unannounced. */
        bool dozing = device_now_ns(device) > busy_ns + DOZE_AFTER_NS;
        collector->dozing = dozing;
        bool had_mail = results_read_mail(device);
        bool pending = results_collect(device);

        uint64_t now_ns = device_now_ns(device);
        if (had_mail || pending)
            busy_ns = now_ns;
        if (stop && give_up_ns == UINT64_MAX)
            give_up_ns = now_ns + (stop == STOP_AT_EXIT ? EXIT_DRAIN_NS : DESTROY_DRAIN_NS);
        if (now_ns >= give_up_ns ||
            (!pending && (stop || collector->mail.window.state == WINDOW_CLOSED)))
            return;

        capture_update(device);
        collector->dozing = dozing = dozing && busy_ns != now_ns && collector->dozing;
        sleep_ns(collector, stop ? DRAIN_POLL_NS : dozing ? DOZE_NS : POLL_NS);
    }
}

static void *run(void *argument)
{
    struct device *device = argument;
    struct collector *collector = &device->collector;
    pthread_setname_np(pthread_self(), "vklap");
    while (!collector->wanted && !collector->stop)
        sem_wait(&collector->alarm);
    if (collector->wanted && capture_open(device)) {
        collect(device);
        results_give_up(device);
        capture_complete(device);
    }
    collector->dozing = false;
    timeline_close(device);
    return NULL;
}

void collector_make_thread(struct device *device)
{
    struct collector *collector = &device->collector;
    if (collector->started)
        return;
    int saved_errno = errno;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    collector->started = pthread_create(&collector->thread, NULL, run, device) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = saved_errno;
}

void collector_start(struct device *device)
{
    if (device->collector.wanted && device->collector.started)
        return;
    pthread_mutex_lock(&device->life_lock);
    if (!atomic_exchange(&device->collector.wanted, true))
        run_progress(RUN_PROGRESS_WORK, NULL);
    if (!device->collector.stop)
        collector_make_thread(device);
    sem_post(&device->collector.alarm);
    pthread_mutex_unlock(&device->life_lock);
}

/* Our fences come after the program's, so they can be behind even on an idle device. */
static void wait_for_leftovers(struct device *device)
{
    uint64_t give_up_ns = device_now_ns(device) + DESTROY_DRAIN_NS;
    results_read_mail(device);
    while (results_collect(device) && device_now_ns(device) < give_up_ns)
        sleep_ns(&device->collector, DRAIN_POLL_NS);
}

bool collector_stop(struct device *device, enum stop stop)
{
    struct collector *collector = &device->collector;
    if (collector->wanted && !collector->stop)
        collector_make_thread(device);
    collector->stop = stop;
    if (collector->started && !collector->joined) {
        sem_post(&collector->alarm);
        struct timespec deadline =
            deadline_after(CLOCK_REALTIME, stop == STOP_AT_EXIT ? EXIT_JOIN_NS : DESTROY_JOIN_NS);
        if (pthread_timedjoin_np(collector->thread, NULL, &deadline) != 0)
            return false;
        collector->joined = true;
    }
    if (collector->wanted && !collector->started && stop == STOP_AT_DESTROY)
        log_line("no capture: the layer could not start its thread");
    if (stop == STOP_AT_DESTROY)
        wait_for_leftovers(device);
    return true;
}

void collector_free(struct collector *collector)
{
    measurements_free(&collector->measurements);
    mail_free(&collector->mail);
    free(collector->facts.tags);
    sem_destroy(&collector->alarm);
    pthread_mutex_destroy(&collector->signal_lock);
}
