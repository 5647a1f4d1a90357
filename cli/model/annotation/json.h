/* An annotation for other programs, and for the page. docs/annotate.md lists the fields. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_JSON_H
#define VKLAP_CLI_MODEL_ANNOTATION_JSON_H

#include "cli/model/annotation/listing.h"

/* A row for each stage of the first `count` pipelines, to CSV or to a list of JSON. */
void annotation_write_shaders(struct records *rows, const struct annotation *annotation,
                              const struct annotated_pipeline *pipelines, size_t count);

/* The fields `peaks` and `caveats` of a JSON object. */
void annotation_write_context(struct records *object, const struct annotation *annotation);

enum line_choice {
    LINES_WITH_CODE,
    LINES_WITH_CODE_OR_UNFOLDED,
    LINES_ALL,
};

bool line_is_chosen(const struct listed_line *line, enum line_choice choice);

/* A row for each line, to CSV or to a list of JSON. */
void listed_pipeline_write_lines(struct records *rows, const struct listed_pipeline *listed,
                                 enum line_choice choice);

/* The fields `findings`, `remarks` and `lines` of a JSON object. */
void listed_pipeline_write_fields(struct records *object, const struct listed_pipeline *listed,
                                  enum line_choice choice);

#endif
