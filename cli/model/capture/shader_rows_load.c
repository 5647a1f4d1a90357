/* Reads occupancy.csv, and joins it to the timers. */
#include "cli/model/capture/shader_rows.h"

#include "cli/model/capture/capture.h"
#include "cli/model/capture/streams.h"
#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/base/spelling.h"

#include <string.h>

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

static struct shader read_shader(struct csv_table *table, const struct occupancy_row *cells)
{
    struct shader shader = shader_blank(parse_stage(cells->stage));
    shader.paired_units = spelling_equal(cells->unit, "WGP");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (cells->figures[figure] < FIGURE_UNKNOWN)
            shader.figures[figure] = (uint32_t)cells->figures[figure];
        else if (known(cells->figures[figure]))
            csv_table_fail(table, "%s is too large", figure_name(figure));
    }
    for (enum shader_note note = 0; note < SHADER_NOTE_COUNT; note++)
        if (has_word(cells->note, shader_note_name(note)))
            shader.notes |= 1U << note;
    return shader;
}

static struct shader_row read_row(struct csv_table *table, const struct occupancy_row *cells)
{
    struct shader_row row = shader_row_blank();
    row.pipeline_id = cells->pipeline_id;
    row.name = must_copy_as_utf8(cells->name);
    row.stage = must_copy_as_utf8(cells->stage);
    row.executable = must_copy_as_utf8(cells->executable);
    row.shader = read_shader(table, cells);
    row.min_launch_workgroups = cells->min_launch_workgroups;
    row.max_launch_workgroups = cells->max_launch_workgroups;
    row.gpu = gpu_named(cells->gpu_model);
    row.units = cells->units;
    row.next_step = must_copy_as_utf8(cells->next_step);
    row.occupancy_bp = cells->occupancy_bp;
    for (enum limiter limiter = 0; limiter < LIMITER_COUNT; limiter++)
        if (has_word(cells->limiter, limiter_name(limiter)))
            row.limiters |= 1U << limiter;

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
        if (!timer_is(timer, TIMER_PIPELINE) || first == rows->count ||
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

static shader_rows copy_rows(const shader_rows *rows)
{
    shader_rows copy = {0};
    for (size_t i = 0; i < rows->count; i++) {
        struct shader_row row = rows->items[i];
        row.name = must_strdup(row.name);
        row.stage = must_strdup(row.stage);
        row.executable = must_strdup(row.executable);
        row.next_step = must_strdup(row.next_step);
        MUST_PUSH(copy, row);
    }
    return copy;
}

bool shader_rows_from_capture(shader_rows *rows, const struct capture *capture)
{
    *rows = copy_rows(&capture->imported_shaders);
    if (!capture_has_file(capture, occupancy_schema.name))
        return true;
    struct occupancy_row cells;
    struct stream *stream = stream_summary(capture, &occupancy_schema, &cells, true);
    struct csv_table *table = stream_table(stream);
    while (stream_next(stream)) {
        if (rows->count == SHADER_ROWS_MAX)
            csv_table_fail(table, "more than the limit of %d shaders", SHADER_ROWS_MAX);
        struct shader_row row = read_row(table, &cells);
        const struct pipeline *pipeline = capture_pipeline(capture, row.pipeline_id);
        row.title = pipeline ? pipeline->title : NULL;
        row.index = rows->count; /* keeps a pipeline's stages in order */
        MUST_PUSH(*rows, row);
    }
    if (rows->count > 0)
        qsort(rows->items, rows->count, sizeof *rows->items, compare_pipelines);
    add_times(rows, capture);
    return stream_close(stream);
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
