/* show_duration for a great many durations. It shows three digits, so few texts serve them all, and
 * each is printed only once. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_DURATION_TEXTS_H
#define VKLAP_CLI_FOREIGN_EXPORT_DURATION_TEXTS_H

#include "cli/foreign/export/row_text.h"

/* All zeros is an empty one. */
struct duration_texts {
    /* By how many digits are rounded away, and by the rest in half steps. */
    struct short_piece texts[10][2001];
    struct short_piece other; /* for a duration so long that it shows more digits */
};

/* The result lasts until the next call. */
const struct short_piece *duration_text(struct duration_texts *memory, uint64_t ns);

#endif
