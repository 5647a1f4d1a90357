/* Follows the file of milestones (core/format/run_link.h), for the lines in which the layer says
 * which GPU a capture is of. */
#ifndef VKLAP_CLI_SENSORS_ANNOUNCEMENTS_H
#define VKLAP_CLI_SENSORS_ANNOUNCEMENTS_H

#include "core/format/run_link.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Set `path`, and leave the rest zero. */
struct announcements {
    const char *path;
    off_t offset;

    /* Of the latest. */
    char pci_address[PCI_ADDRESS_BYTES];
    char folder[PATH_MAX];
};

/* False if there is no new one yet. It keeps no descriptor. */
bool announcements_next(struct announcements *announcements);

#endif
