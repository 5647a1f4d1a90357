#include "layer/collection/collector.h"

#include "core/base/order.h"
#include "core/format/run_link.h"
#include "layer/collection/capture.h"
#include "layer/collection/results.h"
#include "layer/recording/work.h"

#define POLL_NS (5 * MILLISECOND_NS)
#define LONGEST_POLL_NS (50 * MILLISECOND_NS)
#define DRAIN_POLL_NS (MILLISECOND_NS / 5)
#define DOZE_NS (250 * MILLISECOND_NS)
#define DOZE_AFTER_NS (100 * MILLISECOND_NS)
#define EXIT_DRAIN_NS (SECOND_NS / 2)
#define DESTROY_DRAIN_NS (5 * SECOND_NS)
#define DESTROY_JOIN_NS (120 * SECOND_NS)

/* A sanitizer makes the layer so much slower that it would shed what a test expects. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define STOP_STEP_NS (500 * MILLISECOND_NS)
#else
#define STOP_STEP_NS (100 * MILLISECOND_NS)
#endif

/* After a stop, what is still waiting gets less and less, so that the program goes on within 2 s.
 */
#define WHOLE_BATCHES_AFTER_NS (6 * STOP_STEP_NS)
#define COUNTS_ONLY_AFTER_NS (11 * STOP_STEP_NS)
#define LESSER_FILES_UNTIL_NS (16 * STOP_STEP_NS)
#define RETURN_AFTER_NS (18 * STOP_STEP_NS)

void collector_init(struct device *device, const struct instance *instance)
{
    struct collector *collector = &device->collector;
    os_lock_init(&collector->signal_lock);
    os_alarm_init(&collector->alarm);
    collector->measurements.detail = device->settings.detail;
    collector->measurements.commands = work_commands;
    collector->measurements.pipelines = &device->pipelines;
    collector->measurements.sink = streams_sink(&collector->streams);
    collector->measurements.clock.period_ns = device->period_ns;
    collector->facts.period_ns = device->period_ns;
    capture_note_start(&collector->facts, instance, device->origin_ns);
    writer_init(&collector->writer,
                (struct capture_sources){&device->settings, &collector->facts,
                                         &device->occupancy.chip, collector->streams.headers,
                                         &device->pipelines, &device->occupancy.shaders});
}

void collector_wake(struct collector *collector)
{
    if (collector->dozing && atomic_exchange(&collector->dozing, false))
        os_alarm_ring(&collector->alarm);
}

void collector_ask_for_mark(struct device *device)
{
    device->collector.wants_mark = true;
    collector_wake(&device->collector);
}

static void count_from(struct collector *collector, uint64_t stop_ns)
{
    collector->stop_ns = stop_ns;
    collector->writer.last_give_up_ns = stop_ns + LESSER_FILES_UNTIL_NS;
}

enum haste collector_haste(const struct collector *collector)
{
    if (!collector->stop)
        return HASTE_NONE;
    uint64_t waited_ns = monotonic_ns() - collector->stop_ns;
    if (waited_ns >= COUNTS_ONLY_AFTER_NS)
        return HASTE_COUNTS_ONLY;
    /* If the timers are short already, the time is better spent on writing them. */
    bool has_shed = collector->measurements.unmeasured[NOTE_TIMERS_SHED] > 0;
    return has_shed || waited_ns >= WHOLE_BATCHES_AFTER_NS ? HASTE_WHOLE_BATCHES : HASTE_NONE;
}

/* While the program waits for long work and submits nothing, there is less and less hurry. Its
 * next call ends the sleep. But a rough clock is only as good as these looks are frequent. */
static uint64_t poll_ns(const struct device *device, uint64_t quiet_ns)
{
    return device->read_clocks ? lesser(greater(quiet_ns / 8, POLL_NS), LONGEST_POLL_NS) : POLL_NS;
}

/* Collects until the window has closed and its work is in, or it is told to stop. */
static void collect(struct device *device)
{
    struct collector *collector = &device->collector;
    uint64_t busy_ns = 0, mail_ns = 0, give_up_ns = UINT64_MAX;
    while (!collector->writer.has_failed) {
        enum stop stop = collector->stop;
        /* Set before the mail is read, so that none can arrive unannounced. */
        bool dozing = device_now_ns(device) > mail_ns + DOZE_AFTER_NS;
        collector->dozing = dozing;
        bool had_mail = results_read_mail(device);
        enum progress progress = results_collect(device);

        uint64_t now_ns = device_now_ns(device);
        if (had_mail)
            mail_ns = now_ns;
        if (had_mail || progress != ALL_COLLECTED)
            busy_ns = now_ns;
        if (stop && give_up_ns == UINT64_MAX)
            give_up_ns = now_ns + (stop == STOP_AT_EXIT ? EXIT_DRAIN_NS : DESTROY_DRAIN_NS);
        if ((progress == WAITING_FOR_GPU && now_ns >= give_up_ns) ||
            (progress == ALL_COLLECTED && (stop || collector->mail.window.state == WINDOW_CLOSED)))
            return;
        if (!stop)
            capture_update(device);
        collector->dozing = dozing = dozing && !had_mail && collector->dozing;
        if (progress == BEHIND)
            continue;
        uint64_t doze_ns =
            now_ns > busy_ns + DOZE_AFTER_NS ? DOZE_NS : poll_ns(device, now_ns - mail_ns);
        os_alarm_sleep(&collector->alarm, stop ? DRAIN_POLL_NS : dozing ? doze_ns : POLL_NS);
        if (stop)
            count_from(collector, collector->stop_ns + (device_now_ns(device) - now_ns));
    }
}

static void *collector_main(void *argument)
{
    struct device *device = argument;
    struct collector *collector = &device->collector;
    os_thread_set_name("vklap-collector");
    while (!collector->wanted && !collector->stop)
        os_alarm_wait(&collector->alarm);
    if (collector->wanted) {
        capture_open(device);
        collect(device);
        results_give_up(device);
        capture_complete(device);
    }
    collector->dozing = false;
    timeline_close(device);

    /* The writer's last messages need a thread to print them. After a stop, that is the program's.
     */
    while (!collector->stop && !writer_wait(&collector->writer, 0))
        os_alarm_sleep(&collector->alarm, POLL_NS);
    log_queued(&collector->writer.log);
    return NULL;
}

void collector_make_thread(struct device *device)
{
    struct collector *collector = &device->collector;
    if (!collector->started)
        collector->started = os_thread_start(&collector->thread, collector_main, device);
}

void collector_start(struct device *device)
{
    if (device->collector.wanted && device->collector.started)
        return;
    os_lock_take(&device->life_lock);
    if (!atomic_exchange(&device->collector.wanted, true))
        run_progress_work();
    if (!device->collector.stop)
        collector_make_thread(device);
    os_alarm_ring(&device->collector.alarm);
    os_lock_release(&device->life_lock);
}

/* A fence of ours that comes after the program's can be behind even on an idle device. */
static void wait_for_leftovers(struct device *device)
{
    uint64_t give_up_ns = device_now_ns(device) + DESTROY_DRAIN_NS;
    results_read_mail(device);
    while (results_collect(device) != ALL_COLLECTED && device_now_ns(device) < give_up_ns)
        os_alarm_sleep(&device->collector.alarm, DRAIN_POLL_NS);
}

void collector_ask_to_stop(struct device *device, enum stop stop)
{
    struct collector *collector = &device->collector;
    if (!collector->stop) {
        if (collector->wanted)
            collector_make_thread(device);
        count_from(collector, monotonic_ns());
    }
    collector->stop = stop;
    os_alarm_ring(&collector->alarm);
}

/* At exit, a stuck collector can be left behind. vkDestroyDevice must wait much longer, because the
 * collector still uses the device. */
static bool join(struct collector *collector)
{
    uint64_t wait_ns = collector->stop == STOP_AT_EXIT ? RETURN_AFTER_NS : DESTROY_JOIN_NS;
    while (collector->started && !collector->joined) {
        uint64_t until_ns = collector->stop_ns + wait_ns, now_ns = monotonic_ns();
        collector->joined = os_thread_join_by(&collector->thread, until_ns);
        if (!collector->joined && now_ns >= until_ns)
            return false;
    }
    return true;
}

bool collector_wait(struct device *device)
{
    struct collector *collector = &device->collector;
    if (!join(collector))
        return false;
    writer_wait(&collector->writer, collector->stop_ns + RETURN_AFTER_NS);
    log_queued(&collector->writer.log);
    if (collector->stop == STOP_AT_EXIT)
        return true;

    if (collector->wanted && !collector->writer.is_started) {
        static const char why[] = "the layer could not start its threads";
        log_line("no capture: %s", why);
        run_progress(RUN_PROGRESS_FAILED, why);
    }
    wait_for_leftovers(device);
    return true;
}

void collector_free(struct collector *collector)
{
    snapshot_release(&collector->running_snapshot, &collector->streams);
    snapshot_release(&collector->last_snapshot, &collector->streams);
    streams_free(&collector->streams);
    writer_free(&collector->writer);
    measurements_free(&collector->measurements);
    free(live_board_take(&collector->live_board));
    mail_free(&collector->mail);
    free(collector->facts.tags);
    os_alarm_destroy(&collector->alarm);
    os_lock_destroy(&collector->signal_lock);
}
