/* Makes a capture's folder, and writes the files in it. These functions run on the writer's thread,
 * which has its signals blocked. At most one file is open at a time. */
#ifndef VKLAP_CORE_WRITER_FOLDER_H
#define VKLAP_CORE_WRITER_FOLDER_H

#include "core/base/csv_writer.h"
#include "core/base/os/folder.h"
#include "core/format/row_text.h"
#include "core/settings/settings.h"
#include "core/writer/ledger.h"

#include <time.h>

/* What may be refused for lack of room under output_limit_mb. The first gives way first. */
enum room_use {
    ROOM_FOR_DETAIL,
    ROOM_FOR_FRAMES,
    ROOM_FOR_HITCHES,
    ROOM_USE_COUNT,
};

/* Set `log`, `give_up_ns` and `place.may_hold_descriptor`, and leave the rest zero. */
struct capture_folder {
    struct log_queue *log;

    /* A monotonic time, after which the file that is being written is given up. May be NULL. */
    const _Atomic uint64_t *give_up_ns;

    struct os_folder place;
    char name[NAME_MAX + 1];
    bool complained;

    struct usage_ledger ledger;
    int64_t unledgered_bytes;
    uint64_t ceilings_bytes[ROOM_USE_COUNT]; /* of the ledger's total */
    uint64_t hitch_limit_bytes;
};

/* On failure it says why, in one line. `number` tells a process's captures apart. */
bool capture_folder_create(struct capture_folder *folder, const struct settings *settings,
                           const char *program, const struct tm *started, unsigned number);

bool capture_folder_is_late(const struct capture_folder *folder);

/* Whether the folder may grow by so much, which is then set aside. Like the next, it also tells the
 * ledger what has been written without asking. */
bool capture_folder_take_room(struct capture_folder *folder, enum room_use use, uint64_t bytes);
void capture_folder_settle(struct capture_folder *folder);

/* Removes a file, or an empty folder. */
void capture_folder_remove(struct capture_folder *folder, const char *name);

/* Adds whole rows to a file that has `old_bytes`, and creates it if that is 0. On failure the file
 * is as it was, or else gone. */
bool capture_folder_append(struct capture_folder *folder, const char *name, uint64_t old_bytes,
                           const char *text, size_t bytes);

/* A file that takes the place of its last version only once it is whole. */
struct summary {
    struct capture_folder *folder;
    const char *name;
    int fd;
    int error;
    uint64_t bytes;
    struct csv_writer csv;
};

void summary_begin(struct summary *summary, struct capture_folder *folder, const char *name);

/* The same for one of the schema's files, whose header it writes. */
void summary_begin_table(struct summary *summary, struct capture_folder *folder,
                         const struct file_schema *schema);

/* Ends the row in `csv`, and keeps the text in memory short. */
void summary_end_row(struct summary *summary);

/* Appends text that is whole rows. */
void summary_add_rows(struct summary *summary, const char *text, size_t bytes);

/* False if the last version had to stay. */
bool summary_end(struct summary *summary);

/* The three steps for a file that is all in memory. */
bool summary_write(struct capture_folder *folder, const char *name, const struct csv_writer *csv);

#endif
