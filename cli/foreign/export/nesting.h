/* Decides which slices can share a track, on which any two must be apart or one inside the other.
 * It expects them as the layer writes them, in order of time and each after its children, and then
 * takes them all. Whatever comes, those that it takes do nest. Memory grows only with depth. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_NESTING_H
#define VKLAP_CLI_FOREIGN_EXPORT_NESTING_H

#include "core/measure/busy_time.h"

/* From the start of the first to the end of the last of the slices whose parent has yet to come. */
struct nesting_level {
    size_t depth;
    struct interval extent;
};

/* All zeros is an empty track. */
struct nesting {
    ARRAY(struct nesting_level) levels; /* deepest last */
};

bool nesting_add(struct nesting *nesting, size_t depth, struct interval slice);

/* For a slice with no time, which still closes its children. */
void nesting_skip(struct nesting *nesting, size_t depth);

void nesting_free(struct nesting *nesting);

#endif
