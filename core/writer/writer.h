/* The thread that writes one capture, so that a slow disk holds up nobody else.
 *
 * The collector posts parcels of rows and, about once a second, a snapshot of the summaries. The
 * thread writes them in that order, but a snapshot that has waited long passes the trace's rows.
 *
 * It has a descriptor table of its own (Linux 5.9 and later), so the program may close any
 * descriptor and reuse its number. That table has no stderr, so its messages wait in `log` for
 * another thread to print. Where the kernel refuses, each file is open only while it is written. */
#ifndef VKLAP_CORE_WRITER_WRITER_H
#define VKLAP_CORE_WRITER_WRITER_H

#include "core/base/os/thread.h"
#include "core/writer/capture_files.h"

struct writer {
    /* Any thread may read these. */
    atomic_size_t waiting_bytes; /* of parcels */
    atomic_bool has_failed;      /* there is no folder, and so no capture */
    atomic_bool refuses_hitches; /* there is no room for their folders */
    atomic_bool is_busy; /* with a snapshot, which the collector must leave alone until then */
    atomic_bool has_stale_files; /* after the last that it wrote */
    struct log_queue log;

    /* The thread fills this in and sets the flag. The collector reads it and clears the flag. */
    struct mark_request request;
    atomic_bool has_request;

    /* When it gives up a running snapshot, and the last one's lesser files. Both are monotonic. */
    _Atomic uint64_t running_give_up_ns, last_give_up_ns;

    struct os_lock lock; /* never held across a system call on a file */
    struct os_condition changed;
    struct parcel *first_parcel, *last_parcel;
    struct snapshot *running, *last;
    struct parcel *parcel_before_running; /* NULL if none waits ahead of that snapshot */
    uint64_t running_posted_ns;
    bool is_started, is_done, must_look;
    void (*on_done)(void *context);
    void *context;

    struct os_thread thread;
    struct capture_files files; /* the thread's, but for the states in `growing` */
};

/* The writer starts as zeros. */
void writer_init(struct writer *writer, struct capture_sources sources);

/* Starts the thread unless it has been. */
bool writer_start(struct writer *writer);

/* Takes the parcel. */
void writer_post_parcel(struct writer *writer, struct parcel *parcel);

/* Borrows the snapshot. The last may be posted while the writer is busy, and then takes over. */
void writer_post_snapshot(struct writer *writer, struct snapshot *snapshot);

/* Has the thread look in the folder for a request for a mark. */
void writer_look_for_request(struct writer *writer);

/* Waits for the last snapshot to be written, until that monotonic time. True if it is, or if there
 * is no thread. */
bool writer_wait(struct writer *writer, uint64_t until_ns);

/* Calls the function once the writer has no more use for its sources: at once if it is done, else
 * later, on its own thread. */
void writer_when_done(struct writer *writer, void (*on_done)(void *context), void *context);

/* Once it is done. */
void writer_free(struct writer *writer);

#endif
