/* What stands out in one stage's counts, in words. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_FINDINGS_H
#define VKLAP_CLI_MODEL_ANNOTATION_FINDINGS_H

#include "cli/model/annotation/annotation.h"

/* Fills in the stage's findings from the rest of it. */
void findings_add(struct annotated_stage *stage, const struct annotation *annotation);

/* "blur.comp:12", or for a row with no line "block 7 of main". The caller frees it. */
char *place_in_words(const struct annotation *annotation, const struct shader_count_row *row);

#endif
