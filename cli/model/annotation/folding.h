/* Chooses what a long listing shows. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_FOLDING_H
#define VKLAP_CLI_MODEL_ANNOTATION_FOLDING_H

#include "cli/model/annotation/listing.h"

/* Sets each line's `is_folded`. */
void listing_fold(struct listing *listing, const struct annotated_stage *stage);

#endif
