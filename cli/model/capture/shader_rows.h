/* Shaders as the commands show them, from a capture or from an .occupancy file. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_SHADER_ROWS_H
#define VKLAP_CLI_MODEL_CAPTURE_SHADER_ROWS_H

#include "cli/support/blank.h"
#include "core/base/array.h"
#include "core/shader/shader.h"

#define SHADER_ROWS_MAX (1 << 20)

struct capture;
struct pipeline;

/* A row owns its strings, and any number may be BLANK. */
struct shader_row {
    uint64_t pipeline_id;
    uint64_t thread, index; /* of a kernel in an .occupancy file */
    char *name, *stage, *executable;
    const char *title; /* borrowed from its capture; NULL if it is the name */
    struct shader shader;
    uint64_t count, gpu_total_ns; /* of its whole pipeline, or the file's rows that are like it */
    uint64_t min_launch_workgroups, max_launch_workgroups;

    const struct gpu *gpu; /* NULL if this build has no model that explains the row */
    bool is_from_amd;      /* so its registers mean something, with no model too */
    uint64_t units;        /* CUs, WGPs or SMs in the device */

    uint64_t occupancy_bp; /* hundredths of a per cent */
    uint64_t at_most_bp;   /* where that is blank for want of one input */
    limiter_set limiters;  /* of either */
    char *next_step;
};

static inline const char *shader_row_title(const struct shader_row *row)
{
    return row->title ? row->title : row->name;
}

typedef ARRAY(struct shader_row) shader_rows;

/* With every number blank, and no strings. */
struct shader_row shader_row_blank(void);
void shader_rows_free(shader_rows *rows);

/* Reads occupancy.csv, in order of pipeline. A capture without it has no rows. False after a
 * printed fault; free the rows either way. */
bool shader_rows_from_capture(shader_rows *rows, const struct capture *capture);

/* Of rows in that order, where the pipeline's begin, if it has any. */
size_t shader_rows_first(const shader_rows *rows, uint64_t pipeline_id);

/* Of rows in that order, the pipeline's shader with the lowest known occupancy. NULL if none is
 * known, or `pipeline` is NULL. */
const struct shader_row *shader_rows_lowest(const shader_rows *rows,
                                            const struct pipeline *pipeline);

/* How many rows have that note. */
size_t shader_rows_noting(const shader_rows *rows, enum shader_note note);

/* What --gpu and its like ask. Zero, and NULL, leave a thing as it is. */
struct what_if {
    const struct gpu *gpu;
    uint64_t units, registers, subgroup_size;
};

static inline bool what_if_is_asked(const struct what_if *what_if)
{
    return what_if->gpu || what_if->units || what_if->registers || what_if->subgroup_size;
}

/* Replaces the row's inputs and its answer. */
void shader_row_suppose(struct shader_row *row, const struct what_if *what_if);

/* The model's answer or, lacking the registers or the subgroup size, the best that they allow. */
struct assessment shader_row_best_case(const struct shader_row *row);

/* Whether varying that input of the best case gives true figures, and not only bounds. */
bool shader_row_curve_is_exact(const struct shader_row *row, enum limiter varied);

/* The workgroups that fill the device, or as few as it can take. BLANK if that is unknown. */
uint64_t shader_row_device_workgroups(const struct shader_row *row);

enum shader_flag {
    FLAG_SPILLS,
    FLAG_SCRATCH,
    FLAG_PARTIAL_SUBGROUP,
    FLAG_SMALL_LAUNCH,
    FLAG_COUNT,
};

const char *shader_flag_name(enum shader_flag flag);

/* What is wrong, as a sentence that the caller frees, or NULL if that flag does not apply. */
char *shader_flag_text(const struct shader_row *row, enum shader_flag flag);

static inline uint64_t shader_row_figure(const struct shader_row *row, enum figure figure)
{
    return shader_has(&row->shader, figure) ? row->shader.figures[figure] : BLANK;
}

/* As the driver allocated it, or else as it is declared. */
static inline uint64_t shader_row_shared_bytes(const struct shader_row *row)
{
    uint64_t by_driver = shader_row_figure(row, FIGURE_DRIVER_SHARED_BYTES);
    return known(by_driver) ? by_driver : shader_row_figure(row, FIGURE_SHARED_BYTES);
}

#endif
