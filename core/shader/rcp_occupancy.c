#include "core/shader/rcp_occupancy.h"

#include "core/base/utf8.h"
#include "core/shader/rounding.h"

#include <stdio.h>
#include <string.h>

#define LONGEST_ESCAPE_BYTES sizeof "&comma;"

const char *rcp_column_name(enum rcp_column column)
{
    static const char *const names[] = {
#define X(id, name) name,
        RCP_COLUMNS(X)
#undef X
    };
    return names[column];
}

/* RCP's own escapes, and numeric ones for what would end a line or start a formula. */
static char *escape_byte(char *out, unsigned char byte, bool is_first)
{
    static const char *const named[] = {
        ['&'] = "&amp;", [' '] = "&nbsp;", [','] = "&comma;", ['<'] = "&lt;", ['>'] = "&gt;"};
    if (byte < COUNT_OF(named) && named[byte])
        return stpcpy(out, named[byte]);
    if (byte < ' ' || strchr("#@\"\x7f", byte) || (is_first && strchr("=+-", byte)))
        return out + sprintf(out, "&#%u;", byte);
    *out = (char)byte;
    return out + 1;
}

void rcp_escape(char out[RCP_NAME_BYTES], const char *name)
{
    char *end = out;
    for (size_t left = strlen(name);
         left > 0 && end < out + RCP_NAME_BYTES - LONGEST_ESCAPE_BYTES;) {
        size_t bytes = utf8_character_bytes(name, left);
        if (bytes == 1)
            end = escape_byte(end, (unsigned char)*name, end == out);
        else
            end = bytes > 0 ? mempcpy(end, name, bytes) : stpcpy(end, UTF8_REPLACEMENT);
        name += GREATER(bytes, 1);
        left -= GREATER(bytes, 1);
    }
    *end = '\0';
}

static void write_line(struct csv_writer *out, const char *line)
{
    csv_cells(out, line);
    csv_end_row(out);
}

void rcp_write_header(struct csv_writer *out, const char *program, size_t launch_count)
{
    char name[RCP_NAME_BYTES], line[RCP_NAME_BYTES + 32];
    rcp_escape(name, program);
    write_line(out, "# ProfilerVersion=5.6.0"); /* which readers take for the format's version */
    snprintf(line, sizeof line, "# Application=%s", name);
    write_line(out, line);
    write_line(out, "# ApplicationArgs=");
    write_line(out, "# ListSeparator=,");
    snprintf(line, sizeof line, "# KernelCount=%zu", launch_count);
    write_line(out, line);
    for (enum rcp_column column = 0; column < RCP_COLUMN_COUNT; column++)
        csv_cells(out, rcp_column_name(column));
}

static uint64_t figure_or_zero(const struct shader *shader, enum figure figure)
{
    return shader_has(shader, figure) ? shader->figures[figure] : 0;
}

static void fill_launch(uint64_t *cells, const struct occupancy_device *device,
                        const struct rcp_launch *launch)
{
    const struct shader *shader = launch->shader;
    cells[RCP_THREAD] = launch->thread;
    cells[RCP_UNITS] = device->units;
    cells[RCP_VGPRS] = figure_or_zero(shader, FIGURE_REGISTERS);
    cells[RCP_SGPRS] = figure_or_zero(shader, FIGURE_SCALAR_REGISTERS);
    cells[RCP_LDS_BYTES] = figure_or_zero(shader, shader_has(shader, FIGURE_DRIVER_SHARED_BYTES)
                                                      ? FIGURE_DRIVER_SHARED_BYTES
                                                      : FIGURE_SHARED_BYTES);
    cells[RCP_WAVE_SIZE] = figure_or_zero(shader, FIGURE_SUBGROUP_SIZE);
    cells[RCP_WORKGROUP_SIZE] = figure_or_zero(shader, FIGURE_WORKGROUP_SIZE);
    cells[RCP_MAX_WORKGROUP_SIZE] = device->max_workgroup_size;
    cells[RCP_MAX_GLOBAL_SIZE] = (uint64_t)device->max_workgroups * device->max_workgroup_size;
    if (__builtin_mul_overflow(launch->workgroups, cells[RCP_WORKGROUP_SIZE],
                               &cells[RCP_GLOBAL_SIZE]))
        cells[RCP_GLOBAL_SIZE] = 0;
    if (cells[RCP_WAVE_SIZE] > 0) {
        cells[RCP_WORKGROUP_WAVES] = divide_up(cells[RCP_WORKGROUP_SIZE], cells[RCP_WAVE_SIZE]);
        cells[RCP_MAX_WORKGROUP_WAVES] = device->max_workgroup_size / cells[RCP_WAVE_SIZE];
    }
}

/* A workgroup processor is written as one unit of twice the size. */
static void fill_chip(uint64_t *cells, const struct gpu *gpu, bool paired_units)
{
    uint64_t count = paired_units ? 2 : 1;
    cells[RCP_UNITS] /= count;
    cells[RCP_SIMDS] = count * gpu->simds;
    cells[RCP_UNIT_WAVES] = count * gpu->simds * gpu->simd_subgroups;
    cells[RCP_UNIT_WORKGROUPS] = gpu->single_subgroup_exempt && cells[RCP_WORKGROUP_WAVES] == 1
                                     ? cells[RCP_UNIT_WAVES]
                                     : count * gpu->unit_workgroups;
    cells[RCP_UNIT_LDS_BYTES] = count * gpu->shared_bytes;
    cells[RCP_MAX_VGPRS] = gpu->max_registers;
    cells[RCP_MAX_SGPRS] = gpu->max_scalar_registers;
    cells[RCP_GRAPHICS_IP] = gpu->graphics_ip;
}

void rcp_write_launch(struct csv_writer *out, const struct occupancy_device *device,
                      const struct rcp_launch *launch)
{
    uint64_t cells[RCP_COLUMN_COUNT] = {0};
    fill_launch(cells, device, launch);
    if (device->gpu)
        fill_chip(cells, device->gpu, launch->shader->paired_units && device->gpu->pairs_units);

    char percent[OCCUPANCY_TEXT_BYTES] = "-1", name[RCP_NAME_BYTES];
    struct assessment assessment = shader_assess_compiled(launch->shader, device->gpu);
    if (assessment.known) {
        const struct occupancy *result = &assessment.result;
        for (int i = 0; i < LIMITER_COUNT; i++)
            cells[RCP_VGPR_WAVES + i] =
                (uint64_t)result->workgroup_subgroups *
                LESSER(result->allowed[i], result->allowed[LIMITER_WORKGROUP_SIZE]);
        format_basis_points(percent, occupancy_basis_points(result));
    }

    for (enum rcp_column column = 0; column < RCP_COLUMN_COUNT; column++) {
        if (column == RCP_KERNEL_NAME || column == RCP_DEVICE_NAME) {
            rcp_escape(name, column == RCP_KERNEL_NAME ? launch->name : device->name);
            csv_cells(out, name);
        } else if (column == RCP_OCCUPANCY) {
            csv_cells(out, percent);
        } else {
            csv_number(out, cells[column]);
        }
    }
}
