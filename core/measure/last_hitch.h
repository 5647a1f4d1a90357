/* The latest hitch with its cause, for the live result. A cause takes work to find, so that is put
 * off until it is asked for, or the frames around the hitch are about to be forgotten. It belongs
 * to the collector's thread. All zeros is the start of a capture. */
#ifndef VKLAP_CORE_MEASURE_LAST_HITCH_H
#define VKLAP_CORE_MEASURE_LAST_HITCH_H

#include "core/measure/hitch_finder.h"
#include "core/measure/live.h"

struct last_hitch {
    struct paced_frame unexplained; /* frame 0, which is never a hitch, if there is none */
    struct live_hitch settled;      /* likewise */
    struct live_hitch early;        /* among the frames that are not yet judged for good */
};

/* Call it after each frame. `found` is what the finder gave for that, or NULL. */
void last_hitch_follow(struct last_hitch *last, const struct measurements *measurements,
                       const struct paced_frame *found);

/* The latest frames are judged as if the run ended here, as they are in hitches.csv. The cause of a
 * hitch among them may shift as more frames come, and is found anew only with `is_thorough`. */
struct live_hitch last_hitch_get(struct last_hitch *last, const struct measurements *measurements,
                                 const struct hitch_finder *finder, bool is_thorough);

#endif
