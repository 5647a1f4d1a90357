/* The one result of `annotate`, from which its table, CSV, JSON and the page's shader view are
 * made.
 *
 * A pipeline's time and rates are its own, and its stages hold the counts. Pipelines that agree in
 * hash and title, as when a program makes one again, are one. listing.h sets a stage's counts
 * beside its source, which is done only for those that are shown.
 *
 * The result borrows from the capture, which must outlive it, and must not be moved. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_ANNOTATION_H
#define VKLAP_CLI_MODEL_ANNOTATION_ANNOTATION_H

#include "cli/model/annotation/breakdown.h"
#include "cli/model/annotation/roofline.h"

struct finding {
    const char *kind; /* "loop", "divergence", "triangles", "workgroup" or "late_depth" */
    char *text;       /* sentences */
    const struct shader_count_row *place; /* or NULL */
};

struct annotated_stage {
    size_t number;                              /* from 1, in its pipeline */
    ARRAY(const struct counted_shader *) parts; /* one, unless the pipeline was made again */
    const struct counted_shader *shader;        /* the first of those, or one that is uncounted */
    struct count_totals totals;
    double work;           /* NaN if it is not counted */
    bool is_shared;        /* its counts hold the work of other pipelines too */
    bool has_late_depth;   /* any of the parts has */
    uint64_t workgroup[3]; /* or BLANK */
    struct breakdown breakdown;
    ARRAY(struct finding) findings;
};

struct annotated_pipeline {
    const struct pipeline *pipeline;
    ARRAY(uint64_t) ids; /* as the timers have them */
    ARRAY(struct annotated_stage) stages;
    double work;                   /* of the stages that are counted */
    uint64_t gpu_ns, least_gpu_ns; /* as in struct counted_pipeline */
    const char *why_not_paired;    /* why that time may not be of the counted work, or NULL */
    struct roofline roofline;
};

struct annotation {
    const struct capture *capture;
    bool hides_source; /* no text of the shaders is given, not even the name of a file */
    struct shader_counts counts;
    struct peaks peaks;
    ARRAY(struct annotated_pipeline) pipelines; /* by time, and those with none by work */
    double work;                                /* of every shader, once */
    text_list caveats;
};

/* Set the first two members, and leave the rest zero. There are no pipelines if the run counted
 * nothing. False after a printed fault; free it either way. */
bool annotation_make(struct annotation *annotation);
void annotation_free(struct annotation *annotation);

/* Whether there are enough peaks for a verdict. */
bool annotation_has_peaks(const struct annotation *annotation);

/* What to call a row's file and function. The caller frees each. */
char *annotation_file_name(const struct annotation *annotation, const struct shader_count_row *row);
char *annotation_function_name(const struct annotation *annotation,
                               const struct shader_count_row *row);

/* Why a stage has no counts or whose they are, as a phrase; or "". */
const char *stage_note(const struct annotated_stage *stage);

#endif
