#include "core/writer/folder.h"

#include "core/base/os/clock.h"
#include "core/base/os/file_io.h"
#include "core/base/utf8.h"
#include "core/format/run_link.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM_NAME_BYTES 100
#define MAX_NAME_TRIES 1000
#define TEMPORARY_NAME ".unfinished"
#define FLUSH_BYTES 65536
#define MIN_HITCH_BYTES ((uint64_t)4 << 20)
#define PLACE_BYTES (PATH_MAX + NAME_MAX)

/* strerror is not safe on a second thread. */
static const char *error_text(int error, char buffer[128])
{
    return strerror_r(error, buffer, 128);
}

/* The name by which the *at functions find a file of the folder. */
static const char *place_of(const struct capture_folder *folder, const char *name,
                            char place[PLACE_BYTES])
{
    if (folder->fd != AT_FDCWD)
        return name;
    snprintf(place, PLACE_BYTES, "%s/%s", folder->path, name);
    return place;
}

static int open_to_write(const struct capture_folder *folder, const char *name, int flags)
{
    char place[PLACE_BYTES];
    int fd = openat(folder->fd, place_of(folder, name, place),
                    flags | O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    /* Not as a standard stream, to which the program or a library may print. */
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (moved < 0 && folder->may_hold_descriptor)
        return fd;
    close(fd);
    return moved;
}

static int make_path(const char *path)
{
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(partial, 0777);
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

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
    int error = make_path(output);
    if (error)
        return error;
    folder->ledger = (struct usage_ledger){0};
    snprintf(folder->ledger.output, sizeof folder->ledger.output, "%s", output);
    error = EEXIST;
    for (unsigned tries = 0; error == EEXIST && tries < MAX_NAME_TRIES; tries++) {
        snprintf(folder->name, sizeof folder->name, "%s-%u", stem, number + tries);
        int length = snprintf(folder->path, sizeof folder->path, "%s/%s", output, folder->name);
        error =
            length < PATH_MAX ? ledger_make_folder(&folder->ledger, folder->path) : ENAMETOOLONG;
    }
    folder->fd = AT_FDCWD;
    if (!error && folder->may_hold_descriptor &&
        (folder->fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW)) < 0)
        error = errno;
    return error;
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* The top of the room is kept for hitches, and the part below that for frames.csv. Returns the
 * room. */
static uint64_t share_room(struct capture_folder *folder, const struct settings *settings)
{
    uint64_t limit_bytes = settings->output_limit_bytes, trace_bytes = settings->trace_limit_bytes;
    uint64_t used_bytes = ledger_refresh(&folder->ledger, limit_bytes, folder->give_up_ns);
    uint64_t room_bytes = limit_bytes - least(used_bytes, limit_bytes);
    uint64_t hitch_bytes =
        trace_bytes && trace_bytes / 4 < MIN_HITCH_BYTES ? MIN_HITCH_BYTES : trace_bytes / 4;
    folder->hitch_limit_bytes = least(hitch_bytes, room_bytes / 5);

    uint64_t *ceilings = folder->ceilings_bytes;
    ceilings[ROOM_FOR_HITCHES] = limit_bytes;
    ceilings[ROOM_FOR_FRAMES] = limit_bytes - folder->hitch_limit_bytes;
    ceilings[ROOM_FOR_DETAIL] = ceilings[ROOM_FOR_FRAMES] - least(trace_bytes / 4, room_bytes / 5);
    return room_bytes;
}

bool capture_folder_create(struct capture_folder *folder, const struct settings *settings,
                           const char *program, const struct tm *started, unsigned number)
{
    char name[PROGRAM_NAME_BYTES], stem[200];
    tame(name, program);
    snprintf(stem, sizeof stem, "%s-%04d%02d%02d-%02d%02d%02d-%d", name, started->tm_year + 1900,
             started->tm_mon + 1, started->tm_mday, started->tm_hour, started->tm_min,
             started->tm_sec, (int)getpid());

    char state[PATH_MAX];
    int error = create_in(folder, settings->output, stem, number);
    if (error && settings->output_is_default && settings_state_folder(state) &&
        create_in(folder, state, stem, number) == 0)
        error = 0;
    if (error) {
        char buffer[128], why[PATH_MAX + 256];
        snprintf(why, sizeof why, "cannot write to %s: %s", settings->output,
                 error_text(error, buffer));
        log_later(folder->log, "no capture: %s", why);
        run_progress(RUN_PROGRESS_FAILED, why);
        return false;
    }

    bool has_room = share_room(folder, settings) > 0;
    if (settings->log >= LOG_INFO)
        log_later(folder->log, "writing %s%s", folder->path,
                  has_room ? "" : " (summaries only: the folder is past output_limit_mb)");
    run_progress(RUN_PROGRESS_CAPTURE, folder->path);
    return true;
}

void capture_folder_close(struct capture_folder *folder)
{
    if (folder->fd != AT_FDCWD)
        close(folder->fd);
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

uint64_t capture_folder_file_bytes(const struct capture_folder *folder, const char *name)
{
    char place[PLACE_BYTES];
    struct stat status;
    bool found =
        fstatat(folder->fd, place_of(folder, name, place), &status, AT_SYMLINK_NOFOLLOW) == 0;
    return found && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

void capture_folder_make_inner(struct capture_folder *folder, const char *name)
{
    char place[PLACE_BYTES];
    mkdirat(folder->fd, place_of(folder, name, place), 0777);
}

void capture_folder_remove(struct capture_folder *folder, const char *name)
{
    char place[PLACE_BYTES];
    uint64_t bytes = capture_folder_file_bytes(folder, name);
    if (unlinkat(folder->fd, place_of(folder, name, place), 0) == 0)
        folder->unledgered_bytes -= (int64_t)bytes;
    else
        unlinkat(folder->fd, place_of(folder, name, place), AT_REMOVEDIR);
}

/* Logs the first failure to write. */
static void complain(struct capture_folder *folder, const char *name, int error)
{
    char buffer[128];
    if (!folder->complained)
        log_later(folder->log, "cannot write %s/%s: %s", folder->path, name,
                  error_text(error, buffer));
    folder->complained = true;
}

bool capture_folder_append(struct capture_folder *folder, const char *name, uint64_t old_bytes,
                           const char *text, size_t bytes)
{
    int fd = open_to_write(folder, name, old_bytes ? O_APPEND : O_CREAT | O_EXCL);
    int error = fd < 0 ? errno : file_write_all(fd, text, bytes);
    /* Part of a row may have been written. A file without its header is of no use at all. */
    bool is_spoilt = fd >= 0 && error && (old_bytes == 0 || ftruncate(fd, (off_t)old_bytes) != 0);
    if (fd >= 0)
        close(fd);
    if (is_spoilt)
        capture_folder_remove(folder, name);
    if (error)
        complain(folder, name, error);
    else
        folder->unledgered_bytes += (int64_t)bytes;
    return !error;
}

bool capture_folder_overwrite(struct capture_folder *folder, const char *name, const char *text,
                              size_t bytes)
{
    int fd = open_to_write(folder, name, 0);
    if (fd < 0)
        return false;
    /* Only if the blocks that it has will do, so that the write cannot stop halfway. */
    struct stat status;
    bool written = fstat(fd, &status) == 0 && status.st_nlink == 1 &&
                   fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, (off_t)bytes) == 0 &&
                   pwrite(fd, text, bytes, 0) == (ssize_t)bytes && ftruncate(fd, (off_t)bytes) == 0;
    close(fd);
    return written;
}

void summary_begin(struct summary *summary, struct capture_folder *folder, const char *name)
{
    *summary = (struct summary){.folder = folder, .name = name};
    summary->fd = open_to_write(folder, TEMPORARY_NAME, O_CREAT | O_EXCL);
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
        size_t piece = (size_t)least(bytes - done, 2 * (size_t)FLUSH_BYTES);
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
    if (summary->fd >= 0 && close(summary->fd) != 0 && !summary->error)
        summary->error = errno;

    char temporary_place[PLACE_BYTES], place[PLACE_BYTES];
    const char *temporary = place_of(folder, TEMPORARY_NAME, temporary_place);
    uint64_t old_bytes = capture_folder_file_bytes(folder, summary->name);
    if (!summary->error &&
        renameat(folder->fd, temporary, folder->fd, place_of(folder, summary->name, place)))
        summary->error = errno;
    if (!summary->error) {
        folder->unledgered_bytes += (int64_t)summary->bytes - (int64_t)old_bytes;
        return true;
    }
    if (summary->fd >= 0)
        unlinkat(folder->fd, temporary, 0);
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
