/* What `vklap peaks` prints of the devices that it measured. */
#ifndef VKLAP_CLI_COMMANDS_PEAKS_PRINT_H
#define VKLAP_CLI_COMMANDS_PEAKS_PRINT_H

#include "cli/jobs/peaks/measure.h"

struct device_result {
    uint32_t index;
    bool is_cpu;
    struct peaks_measurement measurement;
};

typedef ARRAY(struct device_result) device_results;

/* Why a peak is blank, as a clause. */
const char *peak_gap_explanation(enum peak_gap gap);

void peaks_print(const device_results *results, enum format format);

#endif
