#include "cli/commands/occupancy/show.h"

#include "cli/model/capture/shader_curves.h"
#include "cli/support/memory.h"
#include "cli/support/table.h"

#include <inttypes.h>
#include <string.h>

#define BAR_WIDTH 20
#define THREADS_IN_BRIEF 8

static char *workgroup_text(const struct shader_row *row)
{
    const uint32_t *size = &row->shader.figures[FIGURE_WORKGROUP_X];
    if (!shader_has(&row->shader, FIGURE_WORKGROUP_Z) || (size[1] == 1 && size[2] == 1))
        return must_strdup(show_count(shader_row_figure(row, FIGURE_WORKGROUP_SIZE)).text);
    if (size[2] == 1)
        return must_format("%ux%u", size[0], size[1]);
    return must_format("%ux%ux%u", size[0], size[1], size[2]);
}

static void add_and_free(struct table *table, char *text)
{
    table_add(table, text);
    free(text);
}

static char *id_text(const struct shader_row *row)
{
    if (known(row->thread))
        return must_format("%" PRIu64 ":%" PRIu64, row->thread, row->index);
    return must_format("%" PRIu64, row->pipeline_id);
}

static enum style occupancy_style(const struct shader_row *row)
{
    if (row->occupancy_bp >= 5000)
        return STYLE_PLAIN;
    return row->occupancy_bp >= 2500 ? STYLE_WARNING : STYLE_BAD;
}

void show_table(const shader_rows *rows)
{
    bool by_thread = rows->count > 0 && known(rows->items[0].thread);
    const struct table_column columns[] = {
        {by_thread ? "thread:index" : "id", .drop = 1},
        {"shader", .left = true, .shrinks = true},
        {"stage", .left = true, .optional = true, .drop = 2},
        {"GPU time", .optional = true},
        {by_thread ? "rows" : "runs", .optional = true, .drop = 8},
        {"workgroup", .optional = true, .drop = 4},
        {"subgroup", .optional = true, .drop = 7},
        {"shared", .optional = true, .drop = 5},
        {"registers", .optional = true, .drop = 3},
        {"occupancy", .left = false},
        {"limiter", .left = true, .optional = true},
        {"next step", .left = true, .optional = true, .drop = 6},
        {0}};
    struct table table = table_new(columns);
    for (size_t i = 0; i < rows->count; i++) {
        const struct shader_row *row = &rows->items[i];
        add_and_free(&table, id_text(row));
        table_add(&table, shader_row_title(row));
        table_add(&table, by_thread ? "" : row->stage);
        table_add(&table, show_duration(row->gpu_total_ns).text);
        table_add(&table, show_count(row->count).text);
        add_and_free(&table, workgroup_text(row));
        table_add(&table, show_count(shader_row_figure(row, FIGURE_SUBGROUP_SIZE)).text);
        table_add(&table, show_count(shader_row_shared_bytes(row)).text);
        table_add(&table, show_count(shader_row_figure(row, FIGURE_REGISTERS)).text);
        table_add_styled(&table, occupancy_style(row), show_occupancy(row).text);
        add_and_free(&table, limiters_text(row));
        table_add(&table, row->next_step);
    }
    table_print(&table, stdout);

    /* The next step is the point of the table, so a narrow terminal gets it below. */
    const char *heading = "Next step";
    for (size_t i = 0; i < rows->count && table.widths[COUNT_OF(columns) - 2] == 0; i++) {
        const struct shader_row *row = &rows->items[i];
        if (!*row->next_step)
            continue;
        fputs(*heading ? "\n" : "", stdout);
        print_paragraph(stdout, STYLE_BOLD, heading, HEADING_WIDTH, "%s (%s): %s",
                        shader_row_title(row), row->stage, row->next_step);
        heading = "";
    }
    table_free(&table);
}

void show_remarks(const shader_rows *rows)
{
    const char *gap = "\n", *heading = "Flags";
    for (size_t i = 0; i < rows->count; i++) {
        const struct shader_row *row = &rows->items[i];
        for (enum shader_flag flag = 0; flag < FLAG_COUNT; flag++) {
            char *text = shader_flag_text(row, flag);
            if (!text)
                continue;
            fputs(gap, stdout);
            print_paragraph(stdout, STYLE_WARNING, heading, HEADING_WIDTH, "%s (%s): %s",
                            shader_row_title(row), row->stage, text);
            gap = heading = "";
            free(text);
        }
    }

    heading = "Notes";
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++) {
        size_t count = shader_rows_noting(rows, note);
        if (count == 0)
            continue;
        fputs(gap, stdout);
        print_paragraph(stdout, STYLE_BOLD, heading, HEADING_WIDTH, "%zu shader%s: %s%s", count,
                        plural(count), shader_note_explanation(note),
                        note == SHADER_NOTE_NO_MODEL ? "; --gpu NAME answers for another"
                        : note == SHADER_NOTE_UNKNOWN_SUBGROUP_SIZE ? "; try --subgroup-size"
                                                                    : "");
        gap = heading = "";
    }
}

static void show_curve(const struct occupancy_input *input, enum limiter varied, const char *prefix)
{
    static const char *const titles[LIMITER_COUNT] = {"registers", "scalar registers",
                                                      "shared bytes", "workgroup size"};
    occupancy_curve curve = curve_for(input, varied);
    const struct table_column columns[] = {{titles[varied], .min_width = 16},
                                           {"occupancy", .left = false},
                                           {"", .left = true, .drop = 1},
                                           {"", .left = true, .optional = true},
                                           {0}};
    struct table table = table_new(columns);
    for (size_t i = 0; i < curve.count; i++) {
        const struct plateau *at = &curve.items[i];
        char bar[BAR_WIDTH + 1] = "";
        memset(bar, '#', (at->occupancy_bp * BAR_WIDTH + 5000) / 10000);
        add_and_free(&table, at->from == at->to ? must_format("%u", at->to)
                                                : must_format("%u to %u", at->from, at->to));
        table_add(&table, show_basis_points(prefix, at->occupancy_bp).text);
        table_add_styled(&table, at->is_current ? STYLE_BOLD : STYLE_DIM, bar);
        add_and_free(&table, at->is_current ? must_format("< now %u", input->use[varied])
                                            : must_strdup(""));
    }
    if (curve.count > 0) {
        putchar('\n');
        table_print(&table, stdout);
    }
    table_free(&table);
    ARRAY_FREE(curve);
}

static void show_figures(const struct shader_row *row)
{
    char *text = NULL;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (!shader_has(&row->shader, figure) ||
            (figure >= FIGURE_WORKGROUP_X && figure <= FIGURE_WORKGROUP_Z))
            continue;
        char *name = in_words(figure_name(figure));
        must_append(&text, ", ", "%s %u", name, row->shader.figures[figure]);
        free(name);
    }
    if (text)
        print_paragraph(stdout, STYLE_BOLD, "Uses", HEADING_WIDTH, "%s", text);
    free(text);
}

void show_shader(const struct shader_row *row)
{
    char *id = id_text(row), *limiters = limiters_text(row);
    print_paragraph(stdout, STYLE_BOLD, "Shader", HEADING_WIDTH, "%s (%s, %s %s)%s%s",
                    shader_row_title(row), row->stage, known(row->thread) ? "thread:index" : "id",
                    id, *row->executable ? ": " : "", row->executable);
    if (known(row->gpu_total_ns))
        print_paragraph(stdout, STYLE_BOLD, "GPU time", HEADING_WIDTH, "%s in %s run%s",
                        show_duration(row->gpu_total_ns).text, show_count(row->count).text,
                        plural(row->count));
    show_figures(row);

    struct assessment best = shader_row_best_case(row);
    char *text = must_strdup(show_occupancy(row).text);
    if (best.known && known(row->occupancy_bp))
        must_append(&text, ": ", "%u of %u subgroups on each %s", best.result.subgroups,
                    best.result.max_subgroups,
                    occupancy_unit_name(row->gpu, best.input.paired_units));
    if (row->limiters)
        must_append(&text, ", ", "limited by %s", limiters);
    print_paragraph(stdout, STYLE_BOLD, "Occupancy", HEADING_WIDTH, "%s", text);
    if (*row->next_step)
        print_paragraph(stdout, STYLE_BOLD, "Next step", HEADING_WIDTH, "%s", row->next_step);
    free(text);
    free(limiters);
    free(id);

    for (enum limiter varied = 0; best.known && varied < LIMITER_COUNT; varied++) {
        bool is_exact = shader_row_curve_is_exact(row, varied);
        show_curve(&best.input, varied, is_exact ? "" : "<=");
    }
}

void show_gpus(void)
{
    for (size_t i = 0; gpu_at(i); i++) {
        char *aliases = must_strdup("");
        for (const char *const *alias = gpu_at(i)->aliases; *alias; alias++)
            must_append(&aliases, "", " %s", *alias);
        print_paragraph(stdout, STYLE_BOLD, gpu_at(i)->name, sizeof "rdna3-small ", "%s:%s",
                        gpu_at(i)->title, aliases);
        free(aliases);
    }
}

void show_file(const struct rcp_file *file, bool in_full)
{
    print_paragraph(stdout, STYLE_BOLD, "Version", HEADING_WIDTH, "%s", file->version);
    if (*file->application)
        print_paragraph(stdout, STYLE_BOLD, "Program", HEADING_WIDTH, "%s", file->application);
    size_t shown = in_full ? file->threads.count : known_min(file->threads.count, THREADS_IN_BRIEF);
    for (size_t i = 0; i < shown; i++) {
        const struct rcp_thread *thread = &file->threads.items[i];
        print_paragraph(stdout, STYLE_BOLD, i ? "" : "Threads", HEADING_WIDTH,
                        "%" PRIu64 ": %zu kernel%s", thread->id, thread->kernel_count,
                        plural(thread->kernel_count));
    }
    if (shown < file->threads.count)
        print_paragraph(stdout, STYLE_BOLD, "", HEADING_WIDTH, "and %zu more, which --info lists",
                        file->threads.count - shown);
    for (size_t i = 0; in_full && i < file->columns.count; i++)
        print_paragraph(stdout, STYLE_BOLD, i ? "" : "Columns", HEADING_WIDTH, "%zu. %s", i + 1,
                        file->columns.items[i]);
}

void show_cells(const struct rcp_file *file, const struct rcp_kernel *kernel)
{
    static const struct table_column columns[] = {
        {"column", .left = true}, {"value", .left = true, .shrinks = true}, {0}};
    struct table table = table_new(columns);
    for (size_t position = 0; position < file->columns.count; position++) {
        enum rcp_column column = rcp_file_column_at(file, position);
        if (column == RCP_COLUMN_COUNT)
            continue;
        table_add(&table, rcp_column_name(column));
        if (column == RCP_KERNEL_NAME || column == RCP_DEVICE_NAME)
            table_add(&table, column == RCP_KERNEL_NAME ? kernel->name : kernel->device);
        else if (column == RCP_OCCUPANCY)
            add_and_free(&table, must_format("%g", kernel->occupancy_pct));
        else
            add_and_free(&table, must_format("%" PRIu64, kernel->numbers[column]));
    }
    table_print(&table, stdout);
    table_free(&table);
}
