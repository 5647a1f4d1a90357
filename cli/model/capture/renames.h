/* Gives some pipelines another hash as a capture is loaded, in their names and their timers' too.
 * `vklap diff` uses it to match a pipeline whose shader was edited. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_RENAMES_H
#define VKLAP_CLI_MODEL_CAPTURE_RENAMES_H

#include "cli/model/capture/capture.h"
#include "cli/support/names.h"

/* All zeros renames nothing. */
struct renames {
    struct names *by_old_hash; /* indices into the next */
    ARRAY(const char *) new_hashes;
    bool keeps_names; /* only the hashes change */
};

/* Where `text` has the start of the hash, as an unnamed pipeline's name does; or NULL. */
char *find_hash_digits(const char *text, const char *hash);

/* For the loaders. Accepts NULL for `renames`. */
void renames_apply(const struct renames *renames, struct capture *capture);

#endif
