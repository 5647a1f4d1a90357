/* show_duration for a great many durations. It shows three digits, so few texts serve them all, and
 * each is printed only once. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_DURATION_TEXTS_H
#define VKLAP_CLI_FOREIGN_EXPORT_DURATION_TEXTS_H

#include "cli/support/units.h"

/* All zeros is an empty one. */
struct duration_texts {
    struct shown texts[10][1001]; /* by how many digits are rounded away, and by what is left */
};

struct shown duration_text(struct duration_texts *memory, uint64_t ns);

#endif
