/* The frames that a page charts, in a size that does not grow with the run. */
#ifndef VKLAP_CLI_COMMANDS_HTML_FRAMES_H
#define VKLAP_CLI_COMMANDS_HTML_FRAMES_H

#include "cli/commands/html/timers.h"
#include "cli/model/capture/scan.h"

struct frame_sample {
    uint64_t frame, start_ns, duration_ns, gpu_busy_ns;
};

typedef ARRAY(struct frame_sample) frame_samples;

struct overview {
    uint64_t stops_at; /* the last frame of frames.csv, if the run has more; or BLANK */
    uint64_t stride;
    frame_samples slowest; /* of every `stride` frames in the scope, in order */
    frame_samples last;    /* of frames.csv, in order */
};

/* False after a printed fault. Free the overview either way. */
bool overview_read(struct overview *overview, const struct scope *scope);
void overview_free(struct overview *overview);

/* Adds the field "overview". */
void overview_write(const struct overview *overview, struct records *object);

/* Of samples in order of frame. NULL if it is not there. */
const struct frame_sample *frame_samples_find(const frame_samples *samples, uint64_t frame);

#endif
