/* Samples the GPUs that one run uses, for each capture's sensors.csv.
 *
 * Each GPU gets a process of its own once the layer has named it. A sensor may hang in the kernel,
 * where no thread could be ended, so the caller never touches one and never waits for that process.
 * For a process with one thread. */
#ifndef VKLAP_CLI_SENSORS_SAMPLER_H
#define VKLAP_CLI_SENSORS_SAMPLER_H

#include "cli/sensors/announcements.h"
#include "core/base/array.h"

#include <stdint.h>

struct sampler {
    char pci_address[PCI_ADDRESS_BYTES];
    pid_t pid; /* -1 if it could not be started */
};

/* Set `announcements.path` and `interval_ns`, and leave the rest zero. */
struct samplers {
    struct announcements announcements;
    uint64_t interval_ns; /* 0 for no samples */
    uint64_t looked_ns;
    ARRAY(struct sampler) started;
};

/* Call it often while the program runs. */
void samplers_tend(struct samplers *samplers);

/* Call it once the program's status has been taken. */
void samplers_end(struct samplers *samplers);

#endif
