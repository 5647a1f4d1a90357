/* One line on stderr that shows how far long work has come. It appears only on a terminal, only
 * once the work has taken a while, and is wiped at the end. */
#ifndef VKLAP_CLI_SUPPORT_PROGRESS_H
#define VKLAP_CLI_SUPPORT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros shows nothing. */
struct progress {
    const char *subject; /* borrowed */
    uint64_t total;
    uint64_t due_ns;
    bool shown;
};

void progress_begin(struct progress *progress, const char *subject, uint64_t total);

/* Reads the clock, so call it every few thousand items. */
void progress_show(struct progress *progress, uint64_t done);

void progress_end(struct progress *progress);

/* For a command that is about to print as it reads, or that draws the whole screen. */
void progress_disable(void);

#endif
