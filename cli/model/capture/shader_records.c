#include "cli/model/capture/shader_records.h"

double basis_points_as_percent(uint64_t basis_points)
{
    return known(basis_points) ? (double)basis_points / 100 : NAN;
}

void shader_write_identity(struct records *records, const struct shader_row *row, bool by_thread)
{
    if (by_thread) {
        records_number(records, "thread", row->thread);
        records_number(records, "index", row->index);
    } else {
        records_number(records, "pipeline_id", row->pipeline_id);
    }
    records_text(records, "name", row->name);
    records_text(records, "stage", row->stage);
    records_text(records, "executable", row->executable);
}

static void write_remarks(struct records *records, const struct shader_row *row)
{
    char *flags = NULL, *notes = NULL;
    for (enum shader_flag flag = 0; flag < FLAG_COUNT; flag++) {
        char *text = shader_flag_text(row, flag);
        if (text)
            must_append(&flags, " ", "%s", shader_flag_name(flag));
        free(text);
    }
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (row->shader.notes >> note & 1)
            must_append(&notes, " ", "%s", shader_note_name(note));
    records_text(records, "flags", flags);
    records_text(records, "note", notes);
    free(flags);
    free(notes);
}

void shader_write_fields(struct records *records, const struct shader_row *row, bool by_thread)
{
    char text[OCCUPANCY_TEXT_BYTES];
    shader_write_identity(records, row, by_thread);
    records_number(records, "count", row->count);
    records_number(records, "gpu_total_ns", row->gpu_total_ns);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        records_number(records, figure_name(figure), shader_row_figure(row, figure));
    records_real(records, "occupancy_pct", basis_points_as_percent(row->occupancy_bp));
    records_real(records, "occupancy_at_most_pct", basis_points_as_percent(row->at_most_bp));
    records_text(records, "limiter",
                 known(row->occupancy_bp) || row->limiters ? format_limiters(text, row->limiters)
                                                           : "");
    records_text(records, "next_step", row->next_step);
    records_text(records, "gpu_model", row->gpu ? row->gpu->name : "");
    records_text(records, "unit",
                 row->gpu ? occupancy_unit_name(row->gpu, row->shader.paired_units) : "");
    records_number(records, "units", row->units);
    records_number(records, "min_launch_workgroups", row->min_launch_workgroups);
    records_number(records, "max_launch_workgroups", row->max_launch_workgroups);
    write_remarks(records, row);
    records_text(records, "title", shader_row_title(row));
}
