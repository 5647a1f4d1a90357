/* Finds what made a hitch slow. The layer and the command both use it, so they agree. It belongs to
 * one thread. */
#ifndef VKLAP_CORE_MEASURE_BLAME_H
#define VKLAP_CORE_MEASURE_BLAME_H

#include "core/measure/evidence.h"

#define HITCH_MAX_CAUSES 3
#define BLAME_TYPICAL_FRAMES 5
#define BLAME_WORDS_BYTES 64 /* that culprit_words adds to a title */
#define PROGRAM_CULPRIT "the program's own code"

enum culprit_kind {
    CULPRIT_GPU,
    CULPRIT_HOST,
    CULPRIT_PROGRAM,
};

/* One thing that took longer than it does in a typical frame. */
struct culprit {
    enum culprit_kind kind;
    uint64_t column; /* of the evidence's sums for the GPU or the host */
    uint64_t extra_ns;
    bool is_self;           /* of a timer that has children, without them */
    uint64_t frames_before; /* for GPU work of an earlier frame, which this one waited for */
};

/* What the whole run says of one of the evidence's timers. Any number may be BLANK. */
struct timer_record {
    uint64_t parent; /* its column */
    uint64_t frames, run_frames;
    uint64_t frame_p50_ns, per_frame_ns;
};

/* Set the first four, and leave the rest zero. */
struct inquiry {
    struct evidence *evidence;
    struct timer_record (*record_of)(const void *context, uint64_t column);
    const void *context;
    struct paced_frame hitch;

    struct detailed_frame *frame; /* NULL if its rows are not kept */
    struct detailed_frame *typical[BLAME_TYPICAL_FRAMES];
    size_t typical_count;
    uint64_t left_ns; /* of the excess */

    bool has_untimed_work; /* which may be what it waited for, so no wait is blamed */
    struct culprit culprits[HITCH_MAX_CAUSES]; /* the largest first */
    size_t culprit_count;
};

/* Marks the frames of the evidence that it needs. */
void blame_choose_frames(struct inquiry *inquiry);

/* Once the evidence is finished. If memory runs out, the evidence is marked as failed. */
void blame_find_culprits(struct inquiry *inquiry);

/* Such as "on the GPU in Shadows in the frame before", which follows its time. */
void culprit_words(const struct culprit *culprit, const char *title, char *words, size_t bytes);

/* Why the culprits may not be all, or NULL. */
const char *blame_caveat(bool is_whole, bool has_untimed_work, size_t culprit_count);

#endif
