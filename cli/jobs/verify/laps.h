/* Batches of four items of work in the proportions 1:1:4:1, sized to the device. The first item
 * takes whatever starting a batch costs. Several series of batches take turns, so that a
 * disturbance or a change of clocks falls on all alike. */
#ifndef VKLAP_CLI_JOBS_VERIFY_LAPS_H
#define VKLAP_CLI_JOBS_VERIFY_LAPS_H

#include "cli/jobs/stopwatch.h"

#define LAPS_ROUNDS 16
#define LAPS_MAX_SERIES 3

enum lap_item {
    LAP_OPENING,
    LAP_BEFORE,
    LAP_LONG,
    LAP_AFTER,
    LAP_COUNT,
};

#define LAP_LONG_UNITS 4
#define LAPS_UNITS (LAP_COUNT - 1 + LAP_LONG_UNITS)

enum lap_work {
    WORK_DISPATCHES,
    WORK_DRAWS,  /* in one pass, each with another pipeline than the last */
    WORK_PASSES, /* of one draw each */
    WORK_COPIES, /* an item is several, so only the batch has a timer to match */
};

struct lap_series {
    /* Given. */
    bool is_empty;   /* its batches have no work */
    bool is_by_hand; /* the job writes a timestamp between items */
    unsigned care;   /* with these precautions, of enum stamp_care */

    /* Found. */
    struct lap_round {
        uint64_t submit;
        double host_ns; /* from before the submit to after the wait */
        double hand_ns[LAP_COUNT];
        double stamp_ns; /* between two of the job's timestamps with no work between */
    } rounds[LAPS_ROUNDS];
};

struct laps {
    uint32_t family;
    enum lap_work work;
    double unit_ns; /* how long the short items should take */
    size_t series_count;
    struct lap_series series[LAPS_MAX_SERIES];

    /* Found. False if other programs held the device up so much that the work stayed too small for
     * its times to prove a fault. */
    bool is_sized;
};

/* The job's data is a `struct laps`. */
job_task laps_run;

#endif
