/* The CSV and JSON forms. */
#include "cli/commands/occupancy/show.h"
#include "cli/model/capture/shader_curves.h"
#include "cli/model/capture/shader_records.h"

static void write_shader(struct records *records, const struct shader_row *row, bool by_thread)
{
    shader_write_fields(records, row, by_thread);
    records_end_row(records);
}

void write_shaders(const shader_rows *rows, bool by_thread, enum format format)
{
    struct shader_row blank = shader_row_blank();
    struct records records = records_begin(stdout, format);
    write_shader(&records, &blank, by_thread);
    for (size_t i = 0; i < rows->count; i++)
        write_shader(&records, &rows->items[i], by_thread);
    records_end_output(&records);
}

static void write_plateau(struct records *records, const struct shader_row *row,
                          enum limiter varied, const struct plateau *plateau)
{
    bool is_exact = shader_row_curve_is_exact(row, varied);
    shader_write_identity(records, row, known(row->thread));
    records_text(records, "varies", limiter_name(varied));
    records_number(records, "from", plateau->from);
    records_number(records, "to", plateau->to);
    records_real(records, "occupancy_pct",
                 basis_points_as_percent(is_exact ? plateau->occupancy_bp : BLANK));
    records_real(records, "occupancy_at_most_pct",
                 basis_points_as_percent(is_exact ? BLANK : plateau->occupancy_bp));
    records_flag(records, "current", plateau->is_current);
    records_end_row(records);
}

void write_curves(const shader_rows *rows, enum format format)
{
    struct shader_row blank = shader_row_blank();
    struct records records = records_begin(stdout, format);
    write_plateau(&records, rows->count > 0 ? rows->items : &blank, 0, &(struct plateau){0});
    for (size_t i = 0; i < rows->count; i++) {
        struct assessment best = shader_row_best_case(&rows->items[i]);
        for (enum limiter varied = 0; best.known && varied < LIMITER_COUNT; varied++) {
            occupancy_curve curve = curve_for(&best.input, varied);
            for (size_t at = 0; at < curve.count; at++)
                write_plateau(&records, &rows->items[i], varied, &curve.items[at]);
            ARRAY_FREE(curve);
        }
    }
    records_end_output(&records);
}

static void write_threads(const struct rcp_file *file, enum format format)
{
    struct records records = records_begin(stdout, format);
    for (size_t i = 0; i <= file->threads.count; i++) {
        struct rcp_thread thread = i > 0 ? file->threads.items[i - 1] : (struct rcp_thread){0};
        records_number(&records, "thread", thread.id);
        records_number(&records, "kernels", thread.kernel_count);
        records_end_row(&records);
    }
    records_end(&records);
}

void write_file_facts(const struct rcp_file *file, enum format format)
{
    if (format == FORMAT_CSV) {
        write_threads(file, format);
        return;
    }
    struct records object = records_begin_object(stdout);
    records_text(&object, "version", file->version);
    records_text(&object, "application", file->application);
    records_key(&object, "columns");
    struct records columns = records_begin(stdout, format);
    for (size_t i = 0; i <= file->columns.count; i++) {
        records_text(&columns, "name", i > 0 ? file->columns.items[i - 1] : "");
        records_end_row(&columns);
    }
    records_end(&columns);
    records_key(&object, "threads");
    write_threads(file, format);
    records_end_output(&object);
}

void write_cells(const struct rcp_file *file, const struct rcp_kernel *kernel, enum format format)
{
    struct records records = records_begin(stdout, format);
    for (int header_then_row = 0; header_then_row < 2; header_then_row++) {
        for (size_t position = 0; position < file->columns.count; position++) {
            enum rcp_column column = rcp_file_column_at(file, position);
            if (column == RCP_KERNEL_NAME || column == RCP_DEVICE_NAME)
                records_text(&records, rcp_column_name(column),
                             column == RCP_KERNEL_NAME ? kernel->name : kernel->device);
            else if (column == RCP_OCCUPANCY)
                records_real(&records, rcp_column_name(column), kernel->occupancy_pct);
            else if (column < RCP_COLUMN_COUNT)
                records_number(&records, rcp_column_name(column), kernel->numbers[column]);
        }
        records_end_row(&records);
    }
    records_end_output(&records);
}
