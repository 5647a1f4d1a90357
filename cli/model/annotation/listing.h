/* One stage's counts beside its source: by file and line, or by block if it has no lines. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_LISTING_H
#define VKLAP_CLI_MODEL_ANNOTATION_LISTING_H

#include "cli/model/annotation/annotation.h"
#include "cli/model/annotation/saved_module.h"
#include "cli/model/annotation/source_folder.h"

struct listed_line {
    /* Its block with the most executions, and the costs of all its blocks. A line with no code has
     * only its file and line, and blank numbers. */
    struct shader_count_row row;
    const char *text; /* NULL if it is not known */
    double share;     /* of the stage's work, or NaN */
    bool is_hot;
    bool is_folded; /* a long listing shows only what matters */
};

static inline bool line_has_code(const struct listed_line *line)
{
    return known(line->row.executions);
}

/* It borrows from the annotation. */
struct listing {
    ARRAY(struct listed_line) lines; /* by file and line, with code that has no line last */
    text_list remarks;               /* where text came from, or how to get it and lines */
    struct saved_module module;
    ARRAY(struct source_set) files_read;
};

/* One pipeline with a listing for each of its stages. */
struct listed_pipeline {
    const struct annotation *annotation;
    const struct annotated_pipeline *pipeline;
    struct listing *listings;
};

/* `folder` may be NULL. */
struct listed_pipeline listed_pipeline_make(const struct annotation *annotation,
                                            const struct annotated_pipeline *pipeline,
                                            const struct source_folder *folder);
void listed_pipeline_free(struct listed_pipeline *listed);

/* Finds up to `most` lines with the most work, the hottest first. Returns how many. */
size_t listing_hottest(const struct listing *listing, const struct listed_line **hottest,
                       size_t most);

/* Whether the two are under one heading: in one file, or with no lines in one function. */
bool lines_are_together(const struct listed_line *a, const struct listed_line *b);

#endif
