/* The job that measures a device's peaks. */
#ifndef VKLAP_CLI_JOBS_PEAKS_MEASURE_H
#define VKLAP_CLI_JOBS_PEAKS_MEASURE_H

#include "cli/jobs/job.h"
#include "cli/model/capture/peaks.h"

#define PEAKS_MAX_ROUNDS 1000

enum peak_gap {
    PEAK_MEASURED,
    PEAK_NOT_OFFERED,
    PEAK_WRONG_RESULT,
    PEAK_WRONG_CLOCK, /* the device's times disagree with the host's */
};

struct peaks_measurement {
    uint64_t rounds; /* given: for each kernel, from 1 to PEAKS_MAX_ROUNDS */

    struct peaks peaks;
    enum peak_gap gaps[PEAK_KIND_COUNT];
    uint64_t buffer_bytes;
};

/* The job's data is a `struct peaks_measurement`. */
job_task peaks_measure;

#endif
