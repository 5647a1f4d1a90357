/* Lists the hitches. It also keeps every row of each minute's slowest frames, and of the frame on
 * either side, whether or not the growing files have stopped. It belongs to the collector's thread,
 * which lends the writer a list of them now and then. */
#ifndef VKLAP_CORE_WRITER_HITCHES_H
#define VKLAP_CORE_WRITER_HITCHES_H

#include "core/format/stream_files.h"
#include "core/measure/frames.h"
#include "core/measure/hitch_finder.h"

#define MINUTE_NS UINT64_C(60000000000)
#define HITCHES_OPEN_FRAMES 1024

/* Only `holders` and `later` change once the frame is complete. */
struct frame_rows {
    uint64_t frame;
    unsigned holders;
    bool partial;
    size_t bytes;
    ARRAY(char) text[STREAM_COUNT];

    /* For marks.h. */
    struct interval time;
    struct frame_rows *later;
};

/* Accepts NULL. */
static inline struct frame_rows *frame_rows_hold(struct frame_rows *rows)
{
    if (rows)
        rows->holders++;
    return rows;
}

enum {
    HITCH_BEFORE,
    HITCH_ITSELF,
    HITCH_AFTER,
    HITCH_FRAMES
};

struct kept_hitch {
    uint64_t frame, minute;
    uint64_t start_ns, duration_ns, busy_ns; /* the last may be TIME_UNKNOWN */
    uint64_t slowness_ns, typical_ns;
    struct frame_rows *rows[HITCH_FRAMES]; /* held until they are all written */
    bool unwritten;

    /* The writer's. */
    bool partial;
    uint64_t disk_bytes; /* 0 if it has no folder */
};

/* In the order of their frames. All zeros is empty. */
struct hitch_list {
    ARRAY(struct kept_hitch) all;     /* each minute's slowest */
    ARRAY(struct paced_frame) listed; /* the hitches or, past a limit, the worst of them */
    uint64_t found;                   /* how many hitches there were */
    uint64_t version;                 /* grows with each change */
    bool failed;                      /* there was no memory for the copy */
};

/* Set `keeps_rows` and `finder.above`, and leave the rest zero. */
struct hitches {
    bool keeps_rows; /* else there is only the list */

    struct frame_rows *open[HITCHES_OPEN_FRAMES]; /* by frame number */
    struct frame_rows *previous;                  /* of the last complete frame, or NULL */
    struct frame_rows *spare;
    uint64_t next_frame;      /* the first that is not complete */
    uint64_t partial_through; /* rows may be missing from frames below this */
    size_t memory_bytes;
    size_t marks_bytes; /* the part of that which is held for marks, and has a limit of its own */

    struct hitch_list kept;
    struct hitch_finder finder;
    bool lent_unsettled; /* the last copy had hitches among the frames that are not yet judged */
    uint64_t minute;
    struct distribution minute_durations;
};

void hitches_add_row(struct hitches *hitches, uint64_t frame, enum stream_id stream,
                     const char *row, size_t bytes);

/* Says that some rows of that frame were never made. */
void hitches_miss_rows(struct hitches *hitches, uint64_t frame);

/* After all its rows, and in order. True if an earlier frame has proved to be a hitch. */
bool hitches_add_frame(struct hitches *hitches, const struct frame *frame,
                       struct paced_frame *found);

/* Lets go of rows that were held, and sets the pointer to NULL. */
void hitches_release(struct hitches *hitches, struct frame_rows **held);

/* Against its own minute, so that a loading screen's long frames are not remarkable. */
static inline double hitch_prominence(const struct kept_hitch *hitch)
{
    return (double)hitch->slowness_ns / (double)(hitch->typical_ns + 1);
}

/* Fills an empty list, whose rows last until it is taken back. The borrower clears `unwritten`
 * where it needs the rows no more. */
void hitches_lend(struct hitches *hitches, struct hitch_list *list);
void hitches_take_back(struct hitches *hitches, struct hitch_list *list);

void hitches_close(struct hitches *hitches);

#endif
