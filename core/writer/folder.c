#include "core/writer/folder.h"

#include "core/base/order.h"
#include "core/base/os/clock.h"
#include "core/base/os/file_io.h"
#include "core/base/os/process.h"
#include "core/base/utf8.h"
#include "core/format/run_link.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define PROGRAM_NAME_BYTES 100
#define MAX_NAME_TRIES 1000
#define TEMPORARY_NAME ".unfinished"
#define FLUSH_BYTES 65536
#define MIN_HITCH_BYTES ((uint64_t)4 << 20)

/* A name that is one visible path component, and that no command takes for an option. */
static void tame(char tamed[PROGRAM_NAME_BYTES], const char *program)
{
    snprintf(tamed, PROGRAM_NAME_BYTES, "%s", program[0] ? program : "program");
    utf8_mask_controls(tamed, strlen(tamed));
    for (char *c = tamed; *c; c++)
        if (strchr("/\\:*?\"<>| ", *c) || (c == tamed && strchr(".-", *c)))
            *c = '_';
}

/* Returns 0 or an errno value. */
static int create_in(struct capture_folder *folder, const char *output, const char *stem,
                     unsigned number)
{
    int error = os_make_folders(output);
    if (error)
        return error;
    folder->ledger = (struct usage_ledger){0};
    snprintf(folder->ledger.output, sizeof folder->ledger.output, "%s", output);
    error = EEXIST;
    for (unsigned tries = 0; error == EEXIST && tries < MAX_NAME_TRIES; tries++) {
        snprintf(folder->name, sizeof folder->name, "%s-%u", stem, number + tries);
        int length =
            snprintf(folder->place.path, sizeof folder->place.path, "%s/%s", output, folder->name);
        error = length < PATH_MAX ? ledger_make_folder(&folder->ledger, folder->place.path)
                                  : ENAMETOOLONG;
    }
    return error ? error : os_folder_open(&folder->place);
}

/* The top of the room is kept for hitches, and the part below that for frames.csv. Returns the
 * room. */
static uint64_t share_room(struct capture_folder *folder, const struct settings *settings)
{
    uint64_t limit_bytes = settings->output_limit_bytes, trace_bytes = settings->trace_limit_bytes;
    uint64_t used_bytes = ledger_refresh(&folder->ledger, limit_bytes, folder->give_up_ns);
    uint64_t room_bytes = limit_bytes - lesser(used_bytes, limit_bytes);
    uint64_t hitch_bytes =
        trace_bytes && trace_bytes / 4 < MIN_HITCH_BYTES ? MIN_HITCH_BYTES : trace_bytes / 4;
    folder->hitch_limit_bytes = lesser(hitch_bytes, room_bytes / 5);

    uint64_t *ceilings = folder->ceilings_bytes;
    ceilings[ROOM_FOR_HITCHES] = limit_bytes;
    ceilings[ROOM_FOR_FRAMES] = limit_bytes - folder->hitch_limit_bytes;
    ceilings[ROOM_FOR_DETAIL] = ceilings[ROOM_FOR_FRAMES] - lesser(trace_bytes / 4, room_bytes / 5);
    return room_bytes;
}

bool capture_folder_create(struct capture_folder *folder, const struct settings *settings,
                           const char *program, const struct tm *started, unsigned number)
{
    char name[PROGRAM_NAME_BYTES], stem[200];
    tame(name, program);
    snprintf(stem, sizeof stem, "%s-%04d%02d%02d-%02d%02d%02d-%d", name, started->tm_year + 1900,
             started->tm_mon + 1, started->tm_mday, started->tm_hour, started->tm_min,
             started->tm_sec, (int)os_process_id());

    char state[PATH_MAX];
    int error = create_in(folder, settings->output, stem, number);
    if (error && settings->output_is_default && settings_state_folder(state) &&
        create_in(folder, state, stem, number) == 0)
        error = 0;
    if (error) {
        char buffer[OS_ERROR_TEXT_BYTES], why[PATH_MAX + 256];
        snprintf(why, sizeof why, "cannot write to %s: %s", settings->output,
                 os_error_text(error, buffer));
        log_later(folder->log, "no capture: %s", why);
        run_progress(RUN_PROGRESS_FAILED, why);
        return false;
    }

    bool has_room = share_room(folder, settings) > 0;
    if (settings->log >= LOG_INFO)
        log_later(folder->log, "writing %s%s", folder->place.path,
                  has_room ? "" : " (summaries only: the folder is past output_limit_mb)");
    run_progress(RUN_PROGRESS_CAPTURE, folder->place.path);
    return true;
}

bool capture_folder_is_late(const struct capture_folder *folder)
{
    return folder->give_up_ns && monotonic_ns() >= *folder->give_up_ns;
}

bool capture_folder_take_room(struct capture_folder *folder, enum room_use use, uint64_t bytes)
{
    bool fits =
        ledger_add(&folder->ledger, folder->unledgered_bytes, bytes, folder->ceilings_bytes[use]);
    folder->unledgered_bytes = fits ? -(int64_t)bytes : 0;
    return fits;
}

void capture_folder_settle(struct capture_folder *folder)
{
    if (folder->unledgered_bytes)
        capture_folder_take_room(folder, ROOM_FOR_DETAIL, 0);
}

void capture_folder_remove(struct capture_folder *folder, const char *name)
{
    uint64_t bytes = os_folder_file_bytes(&folder->place, name);
    if (os_folder_remove(&folder->place, name))
        folder->unledgered_bytes -= (int64_t)bytes;
}

/* Logs the first failure to write. */
static void complain(struct capture_folder *folder, const char *name, int error)
{
    char buffer[OS_ERROR_TEXT_BYTES];
    if (!folder->complained)
        log_later(folder->log, "cannot write %s/%s: %s", folder->place.path, name,
                  os_error_text(error, buffer));
    folder->complained = true;
}

bool capture_folder_append(struct capture_folder *folder, const char *name, uint64_t old_bytes,
                           const char *text, size_t bytes)
{
    bool is_spoilt;
    int error = os_folder_append(&folder->place, name, old_bytes, text, bytes, &is_spoilt);
    /* The file may end with part of a row, or lack its header. */
    if (is_spoilt)
        capture_folder_remove(folder, name);
    if (error)
        complain(folder, name, error);
    else
        folder->unledgered_bytes += (int64_t)bytes;
    return !error;
}

void summary_begin(struct summary *summary, struct capture_folder *folder, const char *name)
{
    *summary = (struct summary){.folder = folder, .name = name};
    summary->fd = os_folder_create_file(&folder->place, TEMPORARY_NAME);
    summary->error = summary->fd < 0 ? errno : 0;
}

void summary_begin_table(struct summary *summary, struct capture_folder *folder,
                         const struct file_schema *schema)
{
    summary_begin(summary, folder, schema->name);
    csv_header(&summary->csv, schema);
    csv_end_row(&summary->csv);
}

static void write_pieces(struct summary *summary, const char *text, size_t bytes)
{
    for (size_t done = 0; !summary->error && done < bytes; done += 2 * (size_t)FLUSH_BYTES) {
        size_t piece = (size_t)lesser(bytes - done, 2 * (size_t)FLUSH_BYTES);
        summary->error = capture_folder_is_late(summary->folder)
                             ? ECANCELED
                             : file_write_all(summary->fd, text + done, piece);
        summary->bytes += piece;
    }
}

static void flush(struct summary *summary)
{
    struct csv_writer *csv = &summary->csv;
    if (csv->failed && !summary->error)
        summary->error = ENOMEM;
    write_pieces(summary, csv->text.items, csv->text.count);
    csv_clear(csv);
}

void summary_end_row(struct summary *summary)
{
    csv_end_row(&summary->csv);
    if (summary->csv.text.count >= FLUSH_BYTES)
        flush(summary);
}

void summary_add_rows(struct summary *summary, const char *text, size_t bytes)
{
    flush(summary);
    write_pieces(summary, text, bytes);
}

bool summary_end(struct summary *summary)
{
    struct capture_folder *folder = summary->folder;
    flush(summary);
    csv_writer_free(&summary->csv);
    int close_error = summary->fd >= 0 ? os_file_close(summary->fd) : 0;
    if (!summary->error)
        summary->error = close_error;

    uint64_t old_bytes = os_folder_file_bytes(&folder->place, summary->name);
    if (!summary->error)
        summary->error = os_folder_rename(&folder->place, TEMPORARY_NAME, summary->name);
    if (!summary->error) {
        folder->unledgered_bytes += (int64_t)summary->bytes - (int64_t)old_bytes;
        return true;
    }
    if (summary->fd >= 0)
        os_folder_remove(&folder->place, TEMPORARY_NAME);
    if (summary->error != ECANCELED)
        complain(folder, summary->name, summary->error);
    return false;
}

bool summary_write(struct capture_folder *folder, const char *name, const struct csv_writer *csv)
{
    struct summary summary;
    summary_begin(&summary, folder, name);
    summary.csv.failed = csv->failed;
    summary_add_rows(&summary, csv->text.items, csv->text.count);
    return summary_end(&summary);
}
