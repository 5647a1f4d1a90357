/* Editing a shader changes its pipeline's hash, and with it the name of an unnamed one. This finds
 * each such pipeline's old self, and gives that the new hash, so that the two match in
 * every view. */
#ifndef VKLAP_CLI_MODEL_COMPARE_EDITS_H
#define VKLAP_CLI_MODEL_COMPARE_EDITS_H

#include "cli/model/capture/renames.h"
#include "cli/model/compare/options.h"

/* All zeros has no edits. */
struct edits {
    struct renames renames; /* to load each base run with */
    ARRAY(const struct pipeline *) old_selves;
    struct names *by_new_hash; /* indices into those */
};

/* From one run of each side, which must outlive the result. False after a printed fault. */
bool edits_find(struct edits *edits, const struct capture *const runs[SIDE_COUNT],
                const struct view_options *options);

/* What a pipeline of the new side was in the base, or NULL if it was not edited. */
const struct pipeline *edits_old_self(const struct edits *edits, const struct pipeline *pipeline);

void edits_free(struct edits *edits);

#endif
