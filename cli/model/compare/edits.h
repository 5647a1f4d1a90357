/* Editing a shader changes its pipeline's hash, and with it the name of an unnamed one. This finds
 * each such pipeline's old self, and gives that the new hash, so that the two match in
 * every view. */
#ifndef VKLAP_CLI_MODEL_COMPARE_EDITS_H
#define VKLAP_CLI_MODEL_COMPARE_EDITS_H

#include "cli/model/compare/options.h"
#include "cli/support/names.h"

/* All zeros has no edits. */
struct edits {
    ARRAY(const struct pipeline *) pipelines[SIDE_COUNT]; /* in pairs */
    struct names *by_hash[SIDE_COUNT];
    bool by_name; /* another tool's file has names and no code, so a pair is no edit */
};

/* From one run of each side, which must outlive the result. False after a printed fault. */
bool edits_find(struct edits *edits, struct capture *const runs[SIDE_COUNT],
                const struct view_options *options);

/* For any base run but the one that edits_find saw. */
void edits_apply(const struct edits *edits, struct capture *base);

/* What a pipeline of the new side was in the base, or NULL if it was not edited. */
const struct pipeline *edits_old_self(const struct edits *edits, const struct pipeline *pipeline);

void edits_free(struct edits *edits);

#endif
