#include "cli/model/capture/shader_rows.h"

#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/shader/rounding.h"

#include <inttypes.h>
#include <string.h>

struct shader_row shader_row_blank(void)
{
    return (struct shader_row){.pipeline_id = BLANK,
                               .thread = BLANK,
                               .index = BLANK,
                               .shader = shader_blank(0),
                               .count = BLANK,
                               .gpu_total_ns = BLANK,
                               .min_launch_workgroups = BLANK,
                               .max_launch_workgroups = BLANK,
                               .units = BLANK,
                               .occupancy_bp = BLANK,
                               .at_most_bp = BLANK};
}

void shader_rows_free(shader_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        free(rows->items[i].name);
        free(rows->items[i].stage);
        free(rows->items[i].executable);
        free(rows->items[i].next_step);
    }
    ARRAY_FREE(*rows);
}

size_t shader_rows_noting(const shader_rows *rows, enum shader_note note)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += rows->items[i].shader.notes >> note & 1;
    return count;
}

struct assessment shader_row_best_case(const struct shader_row *row)
{
    struct shader shader = row->shader;
    struct assessment best = shader_assess(&shader, row->gpu);
    if (best.known || !row->gpu)
        return best;

    if (!shader_has(&shader, FIGURE_REGISTERS))
        shader.figures[FIGURE_REGISTERS] = 0;
    if (gpu_has_subgroup_size(row->gpu, shader.figures[FIGURE_SUBGROUP_SIZE]))
        return shader_assess(&shader, row->gpu);
    for (size_t i = 0; i < COUNT_OF(row->gpu->subgroup_sizes); i++) {
        shader.figures[FIGURE_SUBGROUP_SIZE] = row->gpu->subgroup_sizes[i];
        struct assessment other = shader_assess(&shader, row->gpu);
        if (!best.known || (other.known && other.result.subgroups > best.result.subgroups))
            best = other;
    }
    return best;
}

bool shader_row_curve_is_exact(const struct shader_row *row, enum limiter varied)
{
    if (!row->gpu ||
        (row->gpu->subgroup_sizes[1] && !shader_has(&row->shader, FIGURE_SUBGROUP_SIZE)))
        return false;
    return varied == LIMITER_REGISTERS || shader_has(&row->shader, FIGURE_REGISTERS);
}

/* Keeps what means the same on the other chip. */
static void carry_over(struct shader_row *row, const struct gpu *to)
{
    struct shader *shader = &row->shader;
    /* Intel's and Qualcomm's registers are not comparable. */
    bool is_comparable = row->gpu || row->is_from_amd || known(row->occupancy_bp);
    if (!is_comparable && shader_has(shader, FIGURE_REGISTERS)) {
        shader->figures[FIGURE_REGISTERS] = FIGURE_UNKNOWN;
        shader->notes |= SHADER_NOTE(NO_REGISTERS);
    }
    /* Where they never limit, drivers report a fixed allocation and not what was used. */
    if ((row->gpu && !row->gpu->simd_scalar_registers) || !to->simd_scalar_registers)
        shader->figures[FIGURE_SCALAR_REGISTERS] = FIGURE_UNKNOWN;
    if (shader_has(shader, FIGURE_SHARED_BYTES) || shader->stages != SHADER_BIT(COMPUTE))
        shader->figures[FIGURE_DRIVER_SHARED_BYTES] = FIGURE_UNKNOWN;
    if (!gpu_has_subgroup_size(to, shader->figures[FIGURE_SUBGROUP_SIZE]))
        shader->figures[FIGURE_SUBGROUP_SIZE] =
            to->subgroup_sizes[shader->figures[FIGURE_WORKGROUP_SIZE] <= to->subgroup_sizes[1]];
    shader->paired_units = shader->paired_units && to->pairs_units;
    row->gpu = to;
}

/* The step's figure, which is its last word, is only a bound too. */
static char *describe_best_step(const struct occupancy_step *step)
{
    char text[OCCUPANCY_TEXT_BYTES];
    const char *figure = strrchr(format_step(text, step), ' ');
    return figure ? must_format("%.*s up to%s", (int)(figure - text), text, figure)
                  : must_strdup("");
}

void shader_row_suppose(struct shader_row *row, const struct what_if *what_if)
{
    if (what_if->gpu && what_if->gpu != row->gpu)
        carry_over(row, what_if->gpu);
    if (what_if->gpu) /* boards with one model differ in size */
        row->units = BLANK;
    if (what_if->units)
        row->units = divide_up(what_if->units, row->shader.paired_units ? 2 : 1);
    if (what_if->registers)
        row->shader.figures[FIGURE_REGISTERS] = (uint32_t)what_if->registers;
    if (what_if->subgroup_size)
        row->shader.figures[FIGURE_SUBGROUP_SIZE] = (uint32_t)what_if->subgroup_size;

    char text[OCCUPANCY_TEXT_BYTES];
    struct assessment assessment = shader_assess(&row->shader, row->gpu);
    struct assessment best = shader_row_best_case(row);
    row->shader.notes = assessment.notes;
    row->occupancy_bp = assessment.known ? occupancy_basis_points(&assessment.result) : BLANK;
    row->at_most_bp =
        best.known && !assessment.known ? occupancy_basis_points(&best.result) : BLANK;

    /* What sets a bound is known if only the registers are not. */
    bool bound_is_explained =
        known(row->at_most_bp) && shader_row_curve_is_exact(row, LIMITER_REGISTERS);
    row->limiters = bound_is_explained ? best.result.limiters : assessment.result.limiters;
    free(row->next_step);
    row->next_step = bound_is_explained ? describe_best_step(&best.step)
                                        : must_strdup(format_step(text, &assessment.step));
}

uint64_t shader_row_device_workgroups(const struct shader_row *row)
{
    struct assessment assessment = shader_assess(&row->shader, row->gpu);
    if (!known(row->units) || row->units > UINT32_MAX || !assessment.known)
        return row->units;
    return row->units * assessment.result.workgroups;
}

const char *shader_flag_name(enum shader_flag flag)
{
    static const char *const names[FLAG_COUNT] = {"spills", "scratch", "partial_subgroup",
                                                  "small_launch"};
    return names[flag];
}

static char *spills_text(const struct shader_row *row)
{
    uint64_t spills = or_zero(shader_row_figure(row, FIGURE_SPILLS));
    uint64_t scalar = or_zero(shader_row_figure(row, FIGURE_SCALAR_SPILLS));
    char *text = NULL;
    if (spills > 0)
        must_append(&text, "", "%" PRIu64 " register spill%s to memory", spills, plural(spills));
    if (scalar > 0)
        must_append(&text, " and ", "%" PRIu64 " scalar register spill%s", scalar, plural(scalar));
    return text;
}

static char *scratch_text(const struct shader_row *row)
{
    uint64_t bytes = or_zero(shader_row_figure(row, FIGURE_SCRATCH_BYTES));
    if (bytes == 0 || or_zero(shader_row_figure(row, FIGURE_SPILLS)) > 0)
        return NULL;
    return must_format("%" PRIu64 " bytes of scratch memory an invocation, for %s", bytes,
                       shader_has(&row->shader, FIGURE_SPILLS) ? "private arrays"
                                                               : "spills or private arrays");
}

static char *partial_subgroup_text(const struct shader_row *row)
{
    uint64_t size = shader_row_figure(row, FIGURE_WORKGROUP_SIZE);
    uint64_t subgroup = shader_row_figure(row, FIGURE_SUBGROUP_SIZE);
    if (!known(subgroup) && row->gpu)
        subgroup = row->gpu->subgroup_sizes[row->gpu->subgroup_sizes[1] != 0];
    if (!known(size) || !or_zero(subgroup) || size % subgroup == 0)
        return NULL;
    uint64_t lanes = round_up(size, subgroup);
    return must_format("a workgroup of %" PRIu64 " is no multiple of the subgroup size %" PRIu64
                       ", so %" PRIu64 " of %" PRIu64 " lanes idle",
                       size, subgroup, lanes - size, lanes);
}

static char *small_launch_text(const struct shader_row *row)
{
    uint64_t room = shader_row_device_workgroups(row);
    if (!known(room) || !known(row->min_launch_workgroups) || row->min_launch_workgroups >= room)
        return NULL;
    bool all = row->max_launch_workgroups < room;
    uint64_t workgroups = all ? row->max_launch_workgroups : row->min_launch_workgroups;
    return must_format("its %s launch has %s workgroup%s, and it takes %s%s to fill the device",
                       all ? "largest" : "smallest", show_count(workgroups).text,
                       plural(workgroups), known(row->occupancy_bp) ? "" : "at least ",
                       show_count(room).text);
}

char *shader_flag_text(const struct shader_row *row, enum shader_flag flag)
{
    static char *(*const texts[FLAG_COUNT])(const struct shader_row *) = {
        spills_text, scratch_text, partial_subgroup_text, small_launch_text};
    return texts[flag](row);
}
