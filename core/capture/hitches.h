/* Keeps every row of each minute's slowest frames, and of the frame on either side, whether or not
 * the growing files have stopped. It belongs to the collector's thread. */
#ifndef VKLAP_CORE_CAPTURE_HITCHES_H
#define VKLAP_CORE_CAPTURE_HITCHES_H

#include "core/capture/folder.h"
#include "core/capture/stream_files.h"
#include "core/measure/frames.h"

#define HITCHES_FOLDER "hitches"
#define HITCHES_OPEN_FRAMES 1024

struct frame_rows;
struct hitch;

/* Set the first three, and leave the rest zero. */
struct hitches {
    struct capture_folder *folder;
    const struct csv_writer *headers; /* by stream */
    uint64_t limit_bytes;             /* on disk; with 0, only hitches.csv is written */

    struct frame_rows *open[HITCHES_OPEN_FRAMES]; /* by frame number */
    struct frame_rows *previous, *spare;
    uint64_t next_frame;      /* the first that is not complete */
    uint64_t partial_through; /* rows may be missing from frames below this */
    size_t memory_bytes;

    ARRAY(struct hitch) kept;       /* by minute */
    ARRAY(uint64_t) dropped_frames; /* whose folders stay while hitches.csv still names them */
    uint64_t minute;
    struct distribution minute_durations;
    uint64_t disk_bytes;
    bool changed;
};

void hitches_add_row(struct hitches *hitches, uint64_t frame, enum stream_id stream,
                     const char *row, size_t bytes);

/* After all its rows, and in order. */
void hitches_add_frame(struct hitches *hitches, const struct frame *frame);

/* Writes hitches.csv and the folders that are new. False if the last version had to stay. */
bool hitches_write(struct hitches *hitches);

void hitches_close(struct hitches *hitches);

#endif
