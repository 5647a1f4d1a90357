#include "core/writer/ledger.h"

#include "core/base/os/clock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ATTRIBUTE_NAME "user.vklap.usage"
#define FILE_NAME ".vklap-usage"
#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW)
#define CAPTURE_DEPTH 2 /* hitches/FRAME */
#define FEW_ENTRIES 32
#define COUNT_LIFE_NS (60 * SECOND_NS)
#define NEEDED_COUNT_NS (300 * MILLISECOND_NS) /* how long even a short program may count */
#define LONGEST_COUNT_NS (2 * SECOND_NS)       /* nothing is written meanwhile */

/* The lock's holder may be stopped in a debugger, so after 50 ms we go on without it. */
#define LOCK_TRIES 100
#define LOCK_PAUSE_US 500

static bool is_dot_or_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

/* Takes the descriptor. */
static uint64_t folder_bytes(int fd, unsigned depth)
{
    DIR *folder = fdopendir(fd);
    if (!folder) {
        close(fd);
        return 0;
    }
    uint64_t bytes = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (is_dot_or_dots(entry->d_name) ||
            fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        if (S_ISREG(status.st_mode))
            bytes += (uint64_t)status.st_size;
        int inner = S_ISDIR(status.st_mode) && depth < CAPTURE_DEPTH
                        ? openat(fd, entry->d_name, FOLDER_FLAGS)
                        : -1;
        if (inner >= 0)
            bytes += folder_bytes(inner, depth + 1);
    }
    closedir(folder);
    return bytes;
}

/* How long a count may take, on the monotonic clock. */
struct patience {
    uint64_t at_least_until_ns, at_most_until_ns;
    const _Atomic uint64_t *give_up_ns; /* between those two */
};

static bool has_run_out(const struct patience *patience)
{
    uint64_t now_ns = monotonic_ns();
    return now_ns >= patience->at_most_until_ns ||
           (now_ns >= patience->at_least_until_ns && now_ns >= *patience->give_up_ns);
}

/* Only captures count: the output folder may be one that holds much else. False if it gave up. */
static bool count_captures(const char *output, const struct patience *patience, uint64_t *bytes)
{
    DIR *folder = opendir(output);
    if (!folder)
        return false;
    struct dirent *entry;
    for (size_t seen = 0; (entry = readdir(folder)); seen++) {
        if (seen >= FEW_ENTRIES && patience && has_run_out(patience))
            break;
        if (is_dot_or_dots(entry->d_name))
            continue;
        int fd = openat(dirfd(folder), entry->d_name, FOLDER_FLAGS);
        if (fd >= 0 && faccessat(fd, "capture.csv", F_OK, 0) == 0)
            *bytes += folder_bytes(fd, 0);
        else if (fd >= 0)
            close(fd);
    }
    bool is_whole = !entry;
    closedir(folder);
    return is_whole;
}

uint64_t ledger_count_bytes(const char *output)
{
    uint64_t bytes = 0;
    count_captures(output, NULL, &bytes);
    return bytes;
}

/* -1 unless it is a plain file with one name: any other may be some other file of the user's. */
static int open_stand_in(int output_fd)
{
    char name[64];
    snprintf(name, sizeof name, FILE_NAME "-%u", (unsigned)geteuid());
    int fd = openat(output_fd, name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1))
        return fd;
    close(fd);
    return -1;
}

/* The descriptors of a change in progress. Either may be -1. */
struct change {
    int output_fd, file_fd;
};

/* In a sticky folder, Linux lets only the owner set attributes. */
static bool forbids_attributes(int output_fd)
{
    struct stat status;
    return fstat(output_fd, &status) == 0 && (status.st_mode & S_ISVTX) &&
           status.st_uid != geteuid();
}

/* False if another process still holds the lock. */
static bool wait_for_lock(int output_fd, int tries)
{
    while (flock(output_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (--tries == 0)
            return false;
        usleep(LOCK_PAUSE_US);
    }
    return true;
}

/* Takes the lock, and brings the record up to date. */
static struct change begin_change(struct usage_ledger *ledger)
{
    struct change change = {open(ledger->output, O_RDONLY | O_DIRECTORY | O_CLOEXEC), -1};
    if (change.output_fd < 0)
        return change;
    ledger->lock_is_stuck =
        !wait_for_lock(change.output_fd, ledger->lock_is_stuck ? 1 : LOCK_TRIES);
    struct ledger_record record;
    ssize_t bytes = fgetxattr(change.output_fd, ATTRIBUTE_NAME, &record, sizeof record);
    if (((bytes < 0 && errno == ENOTSUP) || forbids_attributes(change.output_fd)) &&
        (change.file_fd = open_stand_in(change.output_fd)) >= 0)
        bytes = pread(change.file_fd, &record, sizeof record, 0);
    /* What another user stored in a folder where we cannot would hide our own bytes from us. */
    if (bytes == sizeof record && !ledger->is_private)
        ledger->record = record;
    return change;
}

static void end_change(struct usage_ledger *ledger, struct change change)
{
    const struct ledger_record *record = &ledger->record;
    if (!ledger->is_private)
        ledger->is_private =
            change.file_fd >= 0
                ? pwrite(change.file_fd, record, sizeof *record, 0) != sizeof *record
                : fsetxattr(change.output_fd, ATTRIBUTE_NAME, record, sizeof *record, 0) != 0;
    if (change.file_fd >= 0)
        close(change.file_fd);
    if (change.output_fd >= 0) {
        flock(change.output_fd, LOCK_UN); /* a child may have inherited the descriptor */
        close(change.output_fd);
    }
}

static uint64_t changed_ns(const char *folder)
{
    struct stat status;
    if (stat(folder, &status) != 0)
        return 0;
    return (uint64_t)status.st_mtim.tv_sec * SECOND_NS + (uint64_t)status.st_mtim.tv_nsec;
}

int ledger_make_folder(struct usage_ledger *ledger, const char *path)
{
    struct change change = begin_change(ledger);
    if (changed_ns(ledger->output) != ledger->record.changed_ns)
        ledger->record.counted_ns = 0;
    int error = mkdir(path, 0777) == 0 ? 0 : errno;
    ledger->record.changed_ns = changed_ns(ledger->output);
    end_change(ledger, change);
    return error;
}

uint64_t ledger_refresh(struct usage_ledger *ledger, uint64_t limit_bytes,
                        const _Atomic uint64_t *give_up_ns)
{
    struct ledger_record *record = &ledger->record;
    uint64_t now_ns = clock_ns(CLOCK_REALTIME), added_bytes = record->added_bytes, bytes = 0;
    bool is_fresh = now_ns - record->counted_ns < COUNT_LIFE_NS;
    /* If a folder that seems full has changed, captures may have been deleted to make room. */
    bool seems_full = record->used_bytes >= limit_bytes - limit_bytes / 8;
    bool is_needed = ledger->is_private || (seems_full && record->counted_ns == 0);
    uint64_t start_ns = monotonic_ns();
    struct patience patience = {
        .at_least_until_ns = is_needed ? start_ns + NEEDED_COUNT_NS : 0,
        .at_most_until_ns = is_needed || !is_fresh ? start_ns + LONGEST_COUNT_NS : 0,
        .give_up_ns = give_up_ns,
    };
    bool is_whole = count_captures(ledger->output, &patience, &bytes);

    struct change change = begin_change(ledger);
    if (is_whole) {
        record->used_bytes =
            bytes + (record->added_bytes > added_bytes ? record->added_bytes - added_bytes : 0);
        record->counted_ns = now_ns;
    } else if (bytes > record->used_bytes) {
        record->used_bytes = bytes;
    }
    end_change(ledger, change);
    return record->used_bytes;
}

bool ledger_add(struct usage_ledger *ledger, int64_t written_bytes, uint64_t wanted_bytes,
                uint64_t ceiling_bytes)
{
    struct ledger_record *record = &ledger->record;
    struct change change = begin_change(ledger);
    uint64_t before_bytes = record->used_bytes;
    bool underflows = written_bytes < 0 && (uint64_t)-written_bytes > before_bytes;
    record->used_bytes = underflows ? 0 : before_bytes + (uint64_t)written_bytes;
    bool fits =
        record->used_bytes <= ceiling_bytes && wanted_bytes <= ceiling_bytes - record->used_bytes;
    if (fits)
        record->used_bytes += wanted_bytes;
    if (record->used_bytes > before_bytes)
        record->added_bytes += record->used_bytes - before_bytes;
    end_change(ledger, change);
    return fits;
}
