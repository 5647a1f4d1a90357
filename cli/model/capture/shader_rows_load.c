/* Reads occupancy.csv, and joins it to the timers. */
#include "cli/model/capture/shader_rows.h"

#include "cli/model/capture/imported.h"
#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/base/spelling.h"

#include <math.h>
#include <string.h>

struct columns {
    int pipeline_id, name, stage, executable, figures[FIGURE_COUNT];
    int occupancy_pct, limiter, next_step, gpu_model, unit, units, min_launch, max_launch, note;
};

static struct columns find_columns(struct csv_table *table)
{
    struct columns columns = {
        .pipeline_id = csv_table_column(table, "pipeline_id"),
        .name = csv_table_column(table, "name"),
        .stage = csv_table_column(table, "stage"),
        .executable = csv_table_column(table, "executable"),
        .occupancy_pct = csv_table_column(table, "occupancy_pct"),
        .limiter = csv_table_column(table, "limiter"),
        .next_step = csv_table_column(table, "next_step"),
        .gpu_model = csv_table_column(table, "gpu_model"),
        .unit = csv_table_column(table, "unit"),
        .units = csv_table_column(table, "units"),
        .min_launch = csv_table_column(table, "min_launch_workgroups"),
        .max_launch = csv_table_column(table, "max_launch_workgroups"),
        .note = csv_table_column(table, "note"),
    };
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        columns.figures[figure] = csv_table_column(table, figure_name(figure));
    return columns;
}

static bool has_word(const char *words, const char *word)
{
    for (; *words; words += strcspn(words, " ")) {
        words += strspn(words, " ");
        const char *rest = spelling_after(words, word);
        if (rest && (*rest == ' ' || !*rest))
            return true;
    }
    return false;
}

/* The model treats all the other stages alike. */
static shader_stage_set parse_stage(const char *text)
{
    if (spelling_equal(text, "comp"))
        return SHADER_BIT(COMPUTE);
    if (spelling_equal(text, "task"))
        return SHADER_BIT(TASK);
    return spelling_equal(text, "frag") ? SHADER_BIT(FRAGMENT) : SHADER_BIT(VERTEX);
}

static struct shader read_shader(struct csv_table *table, const struct columns *columns)
{
    struct shader shader = shader_blank(parse_stage(csv_table_text(table, columns->stage)));
    shader.paired_units = spelling_equal(csv_table_text(table, columns->unit), "WGP");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        uint64_t value = csv_table_number(table, columns->figures[figure]);
        if (value < FIGURE_UNKNOWN)
            shader.figures[figure] = (uint32_t)value;
        else if (known(value))
            csv_table_fail(table, "%s is too large", figure_name(figure));
    }
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (has_word(csv_table_text(table, columns->note), shader_note_name(note)))
            shader.notes |= 1U << note;
    return shader;
}

static struct shader_row read_row(struct csv_table *table, const struct columns *columns)
{
    struct shader_row row = shader_row_blank();
    row.pipeline_id = csv_table_id(table, columns->pipeline_id);
    row.name = csv_table_copy(table, columns->name);
    row.stage = csv_table_copy(table, columns->stage);
    row.executable = csv_table_copy(table, columns->executable);
    row.shader = read_shader(table, columns);
    row.min_launch_workgroups = csv_table_number(table, columns->min_launch);
    row.max_launch_workgroups = csv_table_number(table, columns->max_launch);
    row.gpu = gpu_named(csv_table_text(table, columns->gpu_model));
    row.units = csv_table_number(table, columns->units);
    row.next_step = csv_table_copy(table, columns->next_step);
    for (enum limiter limiter = 0; limiter < LIMITER_COUNT; limiter++)
        if (has_word(csv_table_text(table, columns->limiter), limiter_name(limiter)))
            row.limiters |= 1U << limiter;

    double percent = csv_table_real(table, columns->occupancy_pct);
    if (percent < 0 || percent > 100)
        csv_table_fail(table, "occupancy_pct is not from 0 to 100");
    row.occupancy_bp = known_round(percent * 100);

    struct assessment best = shader_row_best_case(&row);
    if (row.shader.notes & SHADER_NOTE(UNKNOWN_SUBGROUP_SIZE) && best.known)
        row.at_most_bp = occupancy_basis_points(&best.result);
    return row;
}

static int compare_pipelines(const void *left, const void *right)
{
    const struct shader_row *a = left, *b = right;
    if (a->pipeline_id != b->pipeline_id)
        return a->pipeline_id < b->pipeline_id ? -1 : 1;
    return compare_numbers(a->index, b->index);
}

size_t shader_rows_first(const shader_rows *rows, uint64_t pipeline_id)
{
    size_t low = 0;
    for (size_t high = rows->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rows->items[middle].pipeline_id < pipeline_id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_times(shader_rows *rows, const struct capture *capture)
{
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        size_t first = shader_rows_first(rows, timer->pipeline_id);
        if (!timer_is(timer, "pipeline") || first == rows->count ||
            rows->items[first].pipeline_id != timer->pipeline_id)
            continue;
        struct shader_row *row = &rows->items[first];
        row->count = known_sum(row->count, timer->count);
        row->gpu_total_ns = known_sum(row->gpu_total_ns, timer->gpu.total_ns);
    }
    for (size_t i = 1; i < rows->count; i++) {
        if (rows->items[i].pipeline_id == rows->items[i - 1].pipeline_id) {
            rows->items[i].count = rows->items[i - 1].count;
            rows->items[i].gpu_total_ns = rows->items[i - 1].gpu_total_ns;
        }
    }
}

bool shader_rows_from_capture(shader_rows *rows, const struct capture *capture)
{
    *rows = capture->imported ? imported_shaders(capture->imported) : (shader_rows){0};
    char *path = capture_file(capture, "occupancy.csv");
    if (!path)
        return true;
    static const char *const required[] = {"pipeline_id", "name", "stage", "occupancy_pct", NULL};
    struct csv_table *table = csv_table_open(path, required, CSV_GUARDED_TEXT);
    free(path);

    struct columns columns = find_columns(table);
    while (csv_table_next(table)) {
        if (rows->count == SHADER_ROWS_MAX)
            csv_table_fail(table, "more than the limit of %d shaders", SHADER_ROWS_MAX);
        struct shader_row row = read_row(table, &columns);
        row.index = rows->count; /* keeps a pipeline's stages in order */
        MUST_PUSH(*rows, row);
    }
    if (rows->count > 0)
        qsort(rows->items, rows->count, sizeof *rows->items, compare_pipelines);
    add_times(rows, capture);
    return csv_table_close(table);
}

const struct shader_row *shader_rows_lowest(const shader_rows *rows,
                                            const struct pipeline *pipeline)
{
    uint64_t pipeline_id = pipeline ? pipeline->id : BLANK;
    const struct shader_row *lowest = NULL;
    for (size_t i = shader_rows_first(rows, pipeline_id);
         i < rows->count && rows->items[i].pipeline_id == pipeline_id; i++)
        if (rows->items[i].occupancy_bp < (lowest ? lowest->occupancy_bp : BLANK))
            lowest = &rows->items[i];
    return lowest;
}
