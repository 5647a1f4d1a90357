/* A report's first lines, which give the answer, and its last, which say how to get a
 * better one. */
#ifndef VKLAP_CLI_MODEL_SUMMARY_SUMMARY_H
#define VKLAP_CLI_MODEL_SUMMARY_SUMMARY_H

#include "cli/model/capture/shader_rows.h"
#include "cli/model/summary/stalls.h"
#include "cli/model/view/view.h"
#include "cli/support/memory.h"
#include "cli/support/records.h"

/* Where the text starts after a heading. */
#define SUMMARY_INDENT 13

/* `view` is NULL in a report by frame. */
void summary_print(const struct capture *capture, const struct scope *scope,
                   const struct view *view, const struct stalls_report *stalls);

/* Adds the fields "capture", "summary" and "unmeasured" to a JSON object. */
void summary_write_json(struct records *object, const struct capture *capture,
                        const struct scope *scope, const struct view *view);

/* Adds the fields "program", "measured", "gpu_busy" and "stopped", in the report's words. */
void summary_write_words(struct records *object, const struct view *view);

#define LEADERS 3

struct leaders {
    size_t count;
    const struct view_row *rows[LEADERS + 1];
    uint64_t ns[LEADERS + 1];
};

/* The rows with the most time of their own: per frame or, with no frames, in all. */
struct leaders summary_costliest(const struct view *view);

text_list hints_find(const struct view *view, const shader_rows *shaders);
void hints_print(const struct view *view, const shader_rows *shaders);

#endif
