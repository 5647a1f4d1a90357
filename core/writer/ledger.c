#include "core/writer/ledger.h"

#include "core/base/os/clock.h"
#include "core/base/os/file_io.h"
#include "core/base/os/folder.h"
#include "core/base/os/folder_size.h"

#define CAPTURE_DEPTH 2 /* hitches/FRAME */
#define FEW_ENTRIES 32
#define COUNT_LIFE_NS (60 * SECOND_NS)
#define NEEDED_COUNT_NS (300 * MILLISECOND_NS) /* how long even a short program may count */
#define LONGEST_COUNT_NS (2 * SECOND_NS)       /* nothing is written meanwhile */

/* How long a count may take, on the monotonic clock. */
struct patience {
    uint64_t at_least_until_ns, at_most_until_ns;
    const _Atomic uint64_t *give_up_ns; /* between those two */
};

static bool has_run_out(const void *context, size_t entries)
{
    const struct patience *patience = context;
    if (entries < FEW_ENTRIES)
        return false;
    uint64_t now_ns = monotonic_ns();
    return now_ns >= patience->at_most_until_ns ||
           (now_ns >= patience->at_least_until_ns && now_ns >= *patience->give_up_ns);
}

/* Only captures count: the output folder may be one that holds much else. False if it gave up. */
static bool count_captures(const char *output, const struct patience *patience, uint64_t *bytes)
{
    struct size_count count = {"capture.csv", CAPTURE_DEPTH, patience ? has_run_out : NULL,
                               patience};
    return os_count_inner_folders(output, &count, bytes);
}

uint64_t ledger_count_bytes(const char *output)
{
    uint64_t bytes = 0;
    count_captures(output, NULL, &bytes);
    return bytes;
}

/* Takes the lock, and brings the record up to date. */
static void begin_change(struct usage_ledger *ledger)
{
    struct ledger_record stored;
    /* What another user stored in a folder where we cannot would hide our own bytes from us. */
    if (os_folder_record_begin(&ledger->store, ledger->output, &stored, sizeof stored) &&
        !ledger->is_private)
        ledger->record = stored;
}

static void end_change(struct usage_ledger *ledger)
{
    ledger->is_private = !os_folder_record_end(
        &ledger->store, ledger->is_private ? NULL : &ledger->record, sizeof ledger->record);
}

int ledger_make_folder(struct usage_ledger *ledger, const char *path)
{
    begin_change(ledger);
    if (path_changed_ns(ledger->output) != ledger->record.changed_ns)
        ledger->record.counted_ns = 0;
    int error = os_make_folder(path);
    ledger->record.changed_ns = path_changed_ns(ledger->output);
    end_change(ledger);
    return error;
}

uint64_t ledger_refresh(struct usage_ledger *ledger, uint64_t limit_bytes,
                        const _Atomic uint64_t *give_up_ns)
{
    struct ledger_record *record = &ledger->record;
    uint64_t now_ns = calendar_ns(), added_bytes = record->added_bytes, bytes = 0;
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

    begin_change(ledger);
    if (is_whole) {
        record->used_bytes =
            bytes + (record->added_bytes > added_bytes ? record->added_bytes - added_bytes : 0);
        record->counted_ns = now_ns;
    } else if (bytes > record->used_bytes) {
        record->used_bytes = bytes;
    }
    end_change(ledger);
    return record->used_bytes;
}

bool ledger_add(struct usage_ledger *ledger, int64_t written_bytes, uint64_t wanted_bytes,
                uint64_t ceiling_bytes)
{
    struct ledger_record *record = &ledger->record;
    begin_change(ledger);
    uint64_t before_bytes = record->used_bytes;
    bool underflows = written_bytes < 0 && (uint64_t)-written_bytes > before_bytes;
    record->used_bytes = underflows ? 0 : before_bytes + (uint64_t)written_bytes;
    bool fits =
        record->used_bytes <= ceiling_bytes && wanted_bytes <= ceiling_bytes - record->used_bytes;
    if (fits)
        record->used_bytes += wanted_bytes;
    if (record->used_bytes > before_bytes)
        record->added_bytes += record->used_bytes - before_bytes;
    end_change(ledger);
    return fits;
}
