#include "core/writer/writer.h"

#include "core/base/os/clock.h"
#include "core/format/run_link.h"

#include <stdio.h>

#define SNAPSHOT_PATIENCE_NS (250 * MILLISECOND_NS)

void writer_init(struct writer *writer, struct capture_sources sources)
{
    os_lock_init(&writer->lock);
    os_condition_init(&writer->changed);
    writer->running_give_up_ns = writer->last_give_up_ns = UINT64_MAX;
    writer->files.sources = sources;
    writer->files.folder.log = &writer->log;
    writer->files.folder.give_up_ns = &writer->running_give_up_ns;
}

static void free_parcels(struct parcel *parcel)
{
    for (struct parcel *next; parcel; parcel = next) {
        next = parcel->next;
        parcel_free(parcel);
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

/* These three let go of the lock while they write. */
static void write_running_snapshot(struct writer *writer)
{
    struct snapshot *snapshot = writer->running;
    struct parcel *first = writer->first_parcel, *last = writer->parcel_before_running;
    writer->running = NULL;
    writer->parcel_before_running = NULL;
    os_lock_release(&writer->lock);
    if (last)
        write_rows(writer, first, last);
    writer->has_stale_files = !capture_files_update(&writer->files, snapshot);
    writer->is_busy = false;
    os_lock_take(&writer->lock);
}

static void write_first_parcel(struct writer *writer)
{
    struct parcel *parcel = writer->first_parcel;
    writer->first_parcel = parcel->next;
    if (writer->parcel_before_running == parcel)
        writer->parcel_before_running = NULL;
    os_lock_release(&writer->lock);
    write_rows(writer, parcel, NULL);
    writer->waiting_bytes -= parcel->total_bytes;
    parcel_free(parcel);
    os_lock_take(&writer->lock);
}

static void look_for_request(struct writer *writer)
{
    writer->must_look = false;
    os_lock_release(&writer->lock);
    if (!writer->has_request && mark_files_take_request(&writer->files.folder, &writer->request))
        writer->has_request = true;
    os_lock_take(&writer->lock);
}

static void write_capture(struct writer *writer)
{
    os_lock_take(&writer->lock);
    while (!writer->last) {
        if (writer->running && (!writer->parcel_before_running ||
                                monotonic_ns() > writer->running_posted_ns + SNAPSHOT_PATIENCE_NS))
            write_running_snapshot(writer);
        else if (writer->must_look)
            look_for_request(writer);
        else if (writer->first_parcel)
            write_first_parcel(writer);
        else
            os_condition_wait(&writer->changed, &writer->lock);
    }
    os_lock_release(&writer->lock);

    struct capture_files *files = &writer->files;
    capture_files_complete(files, writer->last, writer->first_parcel, &writer->last_give_up_ns);
    os_folder_close(&files->folder.place);
    if (files->sources.settings->log >= LOG_DEBUG)
        log_later(&writer->log, "completed %s", files->folder.place.path);
    if (writer->last->status.window == WINDOW_CLOSED)
        run_progress(RUN_PROGRESS_WINDOW_DONE, NULL);
}

/* `vklap run` samples that GPU's sensors. */
static void name_gpu(const struct capture_facts *facts, const struct capture_folder *folder)
{
    char detail[PCI_ADDRESS_BYTES + PATH_MAX];
    snprintf(detail, sizeof detail, "%s %s", facts->pci_address, folder->place.path);
    if (facts->pci_address[0])
        run_progress(RUN_PROGRESS_GPU, detail);
}

static void *writer_main(void *argument)
{
    static atomic_uint captures;
    struct writer *writer = argument;
    struct capture_folder *folder = &writer->files.folder;
    const struct capture_sources *sources = &writer->files.sources;
    os_thread_set_name("vklap");
    folder->place.may_hold_descriptor = os_take_own_descriptor_table();
    if (capture_folder_create(folder, sources->settings, sources->facts->program,
                              &sources->facts->started_local, captures++)) {
        writer->refuses_hitches = folder->hitch_limit_bytes == 0;
        name_gpu(sources->facts, folder);
        write_capture(writer);
    } else {
        writer->has_failed = true;
    }

    os_lock_take(&writer->lock);
    writer->is_done = true;
    void (*on_done)(void *) = writer->on_done;
    os_condition_wake_all(&writer->changed);
    os_lock_release(&writer->lock);
    if (on_done)
        on_done(writer->context);
    return NULL;
}

bool writer_start(struct writer *writer)
{
    os_lock_take(&writer->lock);
    if (!writer->is_started)
        writer->is_started = os_thread_start(&writer->thread, writer_main, writer);
    bool is_started = writer->is_started;
    os_lock_release(&writer->lock);
    return is_started;
}

void writer_post_parcel(struct writer *writer, struct parcel *parcel)
{
    parcel->next = NULL;
    parcel->has_only_trace_left = false;
    writer->waiting_bytes += parcel->total_bytes;
    os_lock_take(&writer->lock);
    *(writer->first_parcel ? &writer->last_parcel->next : &writer->first_parcel) = parcel;
    writer->last_parcel = parcel;
    os_condition_wake_all(&writer->changed);
    os_lock_release(&writer->lock);
}

void writer_post_snapshot(struct writer *writer, struct snapshot *snapshot)
{
    os_lock_take(&writer->lock);
    if (snapshot->status.is_last) {
        writer->last = snapshot;
        writer->running_give_up_ns = 0;
    } else {
        writer->is_busy = true;
        writer->running = snapshot;
        writer->parcel_before_running = writer->first_parcel ? writer->last_parcel : NULL;
        writer->running_posted_ns = monotonic_ns();
    }
    os_condition_wake_all(&writer->changed);
    os_lock_release(&writer->lock);
}

void writer_look_for_request(struct writer *writer)
{
    os_lock_take(&writer->lock);
    writer->must_look = true;
    os_condition_wake_all(&writer->changed);
    os_lock_release(&writer->lock);
}

bool writer_wait(struct writer *writer, uint64_t until_ns)
{
    os_lock_take(&writer->lock);
    while (writer->is_started && !writer->is_done &&
           os_condition_wait_until(&writer->changed, &writer->lock, until_ns))
        ;
    bool is_done = !writer->is_started || writer->is_done;
    os_lock_release(&writer->lock);
    return is_done;
}

void writer_when_done(struct writer *writer, void (*on_done)(void *context), void *context)
{
    os_lock_take(&writer->lock);
    bool is_late = writer->is_started && !writer->is_done;
    if (is_late) {
        writer->on_done = on_done;
        writer->context = context;
        os_thread_detach(&writer->thread);
    }
    os_lock_release(&writer->lock);
    if (is_late)
        return;
    if (writer->is_started)
        os_thread_join(&writer->thread);
    on_done(context);
}

void writer_free(struct writer *writer)
{
    free_parcels(writer->first_parcel);
    hitch_files_free(&writer->files.hitches);
    csv_writer_free(&writer->files.marks.rows);
    os_condition_destroy(&writer->changed);
    os_lock_destroy(&writer->lock);
}
