/* Whether the layer can read the registers of a compute shader from the driver's statistics. */
#include "cli/commands/verify/examiner.h"
#include "cli/jobs/verify/workshop.h"
#include "cli/support/units.h"

static void judge(const struct shader_row *row, struct line *line)
{
    shader_note_set notes = shader_assess_compiled(&row->shader, row->gpu).notes;
    const char *reason =
        notes ? shader_note_explanation(__builtin_ctz(notes)) : "the capture gives no reason";
    if (shader_has(&row->shader, FIGURE_REGISTERS))
        line->found = must_format("%u registers", row->shader.figures[FIGURE_REGISTERS]);

    if (shader_row_figure(row, FIGURE_WORKGROUP_SIZE) != CHURN_GROUP_SIZE)
        line_conclude(line, VERDICT_WRONG, "workgroup_size should be %d", CHURN_GROUP_SIZE);
    else if (!line->found)
        line_conclude(line, notes & SHADER_NOTE(NOT_OFFERED) ? VERDICT_SKIPPED : VERDICT_OPEN,
                      "No registers, as %s", reason);
    else if (row->gpu && known(row->occupancy_bp))
        line_conclude(line, VERDICT_OK, "The occupancy is %s, by the model %s",
                      show_percent((double)row->occupancy_bp / 1e4).text, row->gpu->name);
    else
        line_conclude(line, notes & SHADER_NOTE(DOES_NOT_FIT) ? VERDICT_WRONG : VERDICT_OK,
                      "No occupancy, as %s", reason);
}

void examine_compiler(struct examiner *examiner)
{
    struct line line = {CHECK_COMPILER, .name = must_strdup("compiler statistics")};
    examiner_announce(examiner, "%s", line.name);
    struct errand errand = {workshop_only_compile, .settings = LAYER_WITH(NULL)};
    const struct capture *capture;
    shader_rows rows = {0};
    if (examiner_run(examiner, &errand, &line, &capture)) {
        if (shader_rows_from_capture(&rows, capture) && rows.count > 0)
            judge(rows.items, &line);
        else
            line_conclude(&line, VERDICT_WRONG, "The capture has no row for the shader");
    }
    shader_rows_free(&rows);
    capture_free(capture);
    examiner_add(examiner, line);
}
