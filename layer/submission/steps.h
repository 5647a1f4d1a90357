/* Records the layer's own command buffers for a submission, under its queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_STEPS_H
#define VKLAP_LAYER_SUBMISSION_STEPS_H

#include "layer/submission/plan.h"

/* Also gets the submission its serial, its fence, and room for its results. */
bool steps_record(struct submission *submission, const struct step *steps, size_t count,
                  size_t result_words);

#endif
