#include "core/writer/writer.h"

#include "core/base/os/clock.h"
#include "core/format/run_link.h"

#include <unistd.h>

#define SNAPSHOT_PATIENCE_NS (250 * MILLISECOND_NS)

void writer_init(struct writer *writer, struct capture_sources sources)
{
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    writer->running_give_up_ns = writer->last_give_up_ns = UINT64_MAX;
    writer->files.sources = sources;
    writer->files.folder.log = &writer->log;
    writer->files.folder.give_up_ns = &writer->running_give_up_ns;
}

/* The new table starts empty. A copy of the program's would keep its pipes and sockets open. */
static bool take_own_descriptor_table(void)
{
#ifdef __SANITIZE_THREAD__
    return false; /* ThreadSanitizer takes equal numbers for one descriptor */
#else
    return close_range(0, ~0U, CLOSE_RANGE_UNSHARE) == 0;
#endif
}

static void free_parcels(struct parcel *parcel)
{
    for (struct parcel *next; parcel; parcel = next) {
        next = parcel->next;
        free(parcel);
    }
}

/* Writes one parcel or, if there is a `last`, all but the trace of those up to it. The last
 * snapshot needs these rows too, so its arrival is no reason to give them up. */
static void write_rows(struct writer *writer, struct parcel *first, const struct parcel *last)
{
    struct capture_files *files = &writer->files;
    files->folder.give_up_ns = &writer->last_give_up_ns;
    if (last)
        growing_files_write_ahead(&files->growing, &files->folder, first, last);
    else
        growing_files_write(&files->growing, &files->folder, first);
    files->folder.give_up_ns = &writer->running_give_up_ns;
}

/* These two let go of the lock while they write. */
static void write_running_snapshot(struct writer *writer)
{
    struct snapshot *snapshot = writer->running;
    struct parcel *first = writer->first_parcel, *last = writer->parcel_before_running;
    writer->running = NULL;
    writer->parcel_before_running = NULL;
    pthread_mutex_unlock(&writer->lock);
    if (last)
        write_rows(writer, first, last);
    writer->has_stale_files = !capture_files_update(&writer->files, snapshot);
    writer->is_busy = false;
    pthread_mutex_lock(&writer->lock);
}

static void write_first_parcel(struct writer *writer)
{
    struct parcel *parcel = writer->first_parcel;
    writer->first_parcel = parcel->next;
    if (writer->parcel_before_running == parcel)
        writer->parcel_before_running = NULL;
    pthread_mutex_unlock(&writer->lock);
    write_rows(writer, parcel, NULL);
    writer->waiting_bytes -= parcel->total_bytes;
    free(parcel);
    pthread_mutex_lock(&writer->lock);
}

static void write_capture(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    while (!writer->last) {
        if (writer->running && (!writer->parcel_before_running ||
                                monotonic_ns() > writer->running_posted_ns + SNAPSHOT_PATIENCE_NS))
            write_running_snapshot(writer);
        else if (writer->first_parcel)
            write_first_parcel(writer);
        else
            pthread_cond_wait(&writer->changed, &writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);

    struct capture_files *files = &writer->files;
    capture_files_complete(files, writer->last, writer->first_parcel, &writer->last_give_up_ns);
    capture_folder_close(&files->folder);
    if (files->sources.settings->log >= LOG_DEBUG)
        log_later(&writer->log, "completed %s", files->folder.path);
    if (writer->last->status.window == WINDOW_CLOSED)
        run_progress(RUN_PROGRESS_WINDOW_DONE, NULL);
}

static void *run(void *argument)
{
    static atomic_uint captures;
    struct writer *writer = argument;
    struct capture_folder *folder = &writer->files.folder;
    const struct capture_sources *sources = &writer->files.sources;
    pthread_setname_np(pthread_self(), "vklap");
    folder->may_hold_descriptor = take_own_descriptor_table();
    if (capture_folder_create(folder, sources->settings, sources->facts->program,
                              &sources->facts->started_local, captures++)) {
        writer->refuses_hitches = folder->hitch_limit_bytes == 0;
        write_capture(writer);
    } else {
        writer->has_failed = true;
    }

    pthread_mutex_lock(&writer->lock);
    writer->is_done = true;
    void (*on_done)(void *) = writer->on_done;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    if (on_done)
        on_done(writer->context);
    return NULL;
}

bool writer_start(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    if (!writer->is_started)
        writer->is_started = pthread_create(&writer->thread, NULL, run, writer) == 0;
    bool is_started = writer->is_started;
    pthread_mutex_unlock(&writer->lock);
    return is_started;
}

void writer_post_parcel(struct writer *writer, struct parcel *parcel)
{
    parcel->next = NULL;
    parcel->has_only_trace_left = false;
    writer->waiting_bytes += parcel->total_bytes;
    pthread_mutex_lock(&writer->lock);
    *(writer->first_parcel ? &writer->last_parcel->next : &writer->first_parcel) = parcel;
    writer->last_parcel = parcel;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

void writer_post_snapshot(struct writer *writer, struct snapshot *snapshot)
{
    pthread_mutex_lock(&writer->lock);
    if (snapshot->status.is_last) {
        writer->last = snapshot;
        writer->running_give_up_ns = 0;
    } else {
        writer->is_busy = true;
        writer->running = snapshot;
        writer->parcel_before_running = writer->first_parcel ? writer->last_parcel : NULL;
        writer->running_posted_ns = monotonic_ns();
    }
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

bool writer_wait(struct writer *writer, uint64_t until_ns)
{
    struct timespec until = timespec_of(until_ns);
    pthread_mutex_lock(&writer->lock);
    while (writer->is_started && !writer->is_done &&
           pthread_cond_clockwait(&writer->changed, &writer->lock, CLOCK_MONOTONIC, &until) == 0)
        ;
    bool is_done = !writer->is_started || writer->is_done;
    pthread_mutex_unlock(&writer->lock);
    return is_done;
}

void writer_when_done(struct writer *writer, void (*on_done)(void *context), void *context)
{
    pthread_mutex_lock(&writer->lock);
    bool is_late = writer->is_started && !writer->is_done;
    if (is_late) {
        writer->on_done = on_done;
        writer->context = context;
        pthread_detach(writer->thread);
    }
    pthread_mutex_unlock(&writer->lock);
    if (is_late)
        return;
    if (writer->is_started)
        pthread_join(writer->thread, NULL);
    on_done(context);
}

void writer_free(struct writer *writer)
{
    free_parcels(writer->first_parcel);
    hitch_files_free(&writer->files.hitches);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
}
