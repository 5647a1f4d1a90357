/* The numbers that a list of frames shows, and can be sorted by. */
#ifndef VKLAP_CLI_MODEL_VIEW_FRAME_COLUMNS_H
#define VKLAP_CLI_MODEL_VIEW_FRAME_COLUMNS_H

#include "cli/model/capture/streams.h"

#define FRAME_COLUMN_COUNT 9U

struct listed_frame {
    struct frame_row row;
    uint64_t gpu_ns; /* of the timers that match the filter */
};

/* In the order of the output, which has the last only with a filter. */
extern const struct number_column frame_columns[FRAME_COLUMN_COUNT];

/* By its name or its word for --sort. NULL if there is none. */
const struct number_column *frame_column_find(const char *key, bool has_filter);

/* NULL if frames can be sorted by that key, or else the mistake, which the caller frees. */
char *frames_sort_problem(const char *key);

#endif
