#include "cli/foreign/import/rcp_shaders.h"

#include "cli/support/memory.h"
#include "core/base/hash.h"
#include "core/shader/rounding.h"

#include <math.h>
#include <string.h>

static bool has_limits(const struct gpu *gpu, const uint64_t *numbers)
{
    uint64_t count = numbers[RCP_UNIT_LDS_BYTES] / gpu->shared_bytes;
    return (count == 1 || (count == 2 && gpu->pairs_units)) &&
           numbers[RCP_UNIT_LDS_BYTES] == count * gpu->shared_bytes &&
           numbers[RCP_UNIT_WAVES] == count * gpu->simds * gpu->simd_subgroups &&
           (numbers[RCP_GRAPHICS_IP] == 0 || numbers[RCP_GRAPHICS_IP] == gpu->graphics_ip);
}

/* By the device's name, or else the only chip with the file's limits. */
static const struct gpu *find_gpu(const struct rcp_kernel *kernel)
{
    const uint64_t *numbers = kernel->numbers;
    const struct gpu *named = gpu_named(kernel->device), *found = NULL;
    struct gpu_clues clues = {.vendor_id =
                                  numbers[RCP_MAX_SGPRS] ? GPU_VENDOR_AMD : GPU_VENDOR_NVIDIA,
                              .device_name = kernel->device};
    named = named ? named : gpu_identify(&clues);
    if (named && has_limits(named, numbers))
        return named;
    for (size_t i = 0; gpu_at(i); i++) {
        if (gpu_at(i)->vendor != clues.vendor_id || !has_limits(gpu_at(i), numbers))
            continue;
        if (found)
            return NULL;
        found = gpu_at(i);
    }
    return found;
}

/* RCP caps each count at the workgroup's, so where that binds they cannot tell what else does. */
static limiter_set limiters_in_file(const uint64_t *numbers)
{
    const uint64_t *waves = &numbers[RCP_VGPR_WAVES];
    uint64_t least = numbers[RCP_UNIT_WAVES];
    for (int i = 0; i < LIMITER_COUNT; i++)
        least = known_min(least, waves[i]);
    if (least == numbers[RCP_UNIT_WAVES])
        return 0;
    if (least == waves[LIMITER_WORKGROUP_SIZE])
        return LIMITER_BIT(WORKGROUP_SIZE);
    limiter_set limiters = 0;
    for (int i = 0; i < LIMITER_COUNT; i++)
        limiters |= (waves[i] == least) << i;
    return limiters;
}

static void take_figure(struct shader *shader, enum figure figure, uint64_t value, bool may_be_zero)
{
    if (value < FIGURE_UNKNOWN && (value > 0 || may_be_zero))
        shader->figures[figure] = (uint32_t)value;
}

static void explain(struct shader_row *row, const struct rcp_kernel *kernel)
{
    struct assessment model = shader_assess(&row->shader, row->gpu);
    uint64_t scalar_waves =
        (uint64_t)model.result.allowed[LIMITER_SCALAR_REGISTERS] * model.result.workgroup_subgroups;
    if (model.known && shader_has(&row->shader, FIGURE_SCALAR_REGISTERS) &&
        known_min(scalar_waves, kernel->numbers[RCP_WORKGROUP_LIMITED_WAVES]) >
            kernel->numbers[RCP_SGPR_WAVES]) {
        take_figure(&row->shader, FIGURE_SCALAR_REGISTERS,
                    kernel->numbers[RCP_SGPRS] + RCP_UNCOUNTED_SGPRS, false);
        model = shader_assess(&row->shader, row->gpu);
    }

    char text[OCCUPANCY_TEXT_BYTES] = "";
    if (model.known &&
        fabs(occupancy_basis_points(&model.result) - kernel->occupancy_pct * 100) < 1) {
        row->limiters = model.result.limiters;
        format_step(text, &model.step);
    } else if (known(row->occupancy_bp) || model.known) {
        row->gpu = NULL;
    }
    row->next_step = must_strdup(text);
    if (!row->gpu)
        row->shader.notes |= SHADER_NOTE(NO_MODEL);
    if (!shader_has(&row->shader, FIGURE_REGISTERS) && !known(row->occupancy_bp))
        row->shader.notes |= SHADER_NOTE(NOT_IN_FILE);
}

static uint64_t launch_workgroups(const struct rcp_kernel *kernel)
{
    uint64_t invocations = kernel->numbers[RCP_GLOBAL_SIZE],
             size = kernel->numbers[RCP_WORKGROUP_SIZE];
    return invocations > 0 && size > 0 ? divide_up(invocations, size) : BLANK;
}

struct shader_row shader_row_from_kernel(const struct rcp_kernel *kernel)
{
    const uint64_t *numbers = kernel->numbers;
    struct shader_row row = shader_row_blank();
    row.thread = numbers[RCP_THREAD];
    row.index = kernel->index;
    row.name = must_strdup(kernel->name);
    row.stage = must_strdup("comp");
    row.executable = must_strdup("");
    row.count = 1;
    row.units = numbers[RCP_UNITS] ? numbers[RCP_UNITS] : BLANK;
    row.min_launch_workgroups = row.max_launch_workgroups = launch_workgroups(kernel);

    row.gpu = find_gpu(kernel);
    row.shader.stages = SHADER_BIT(COMPUTE);
    row.shader.paired_units = row.gpu && numbers[RCP_UNIT_LDS_BYTES] > row.gpu->shared_bytes;
    take_figure(&row.shader, FIGURE_REGISTERS, numbers[RCP_VGPRS], false);
    take_figure(&row.shader, FIGURE_SCALAR_REGISTERS, numbers[RCP_SGPRS], false);
    take_figure(&row.shader, FIGURE_SUBGROUP_SIZE, numbers[RCP_WAVE_SIZE], false);
    take_figure(&row.shader, FIGURE_WORKGROUP_SIZE, numbers[RCP_WORKGROUP_SIZE], false);
    take_figure(&row.shader, FIGURE_SHARED_BYTES, numbers[RCP_LDS_BYTES],
                numbers[RCP_WORKGROUP_SIZE] > 0);

    row.occupancy_bp = known_round(kernel->occupancy_pct * 100);
    if (known(row.occupancy_bp))
        row.limiters = limiters_in_file(numbers);
    explain(&row, kernel);
    return row;
}

static uint64_t hash_without_launch(const struct rcp_kernel *kernel)
{
    uint64_t numbers[RCP_COLUMN_COUNT];
    memcpy(numbers, kernel->numbers, sizeof numbers);
    numbers[RCP_GLOBAL_SIZE] = 0;
    numbers[RCP_OCCUPANCY] = known_round(kernel->occupancy_pct * 100);
    uint64_t hash = hash_bytes(numbers, sizeof numbers, 0);
    hash = hash_bytes(kernel->name, strlen(kernel->name), hash);
    return hash_bytes(kernel->device, strlen(kernel->device), hash);
}

void shader_rows_from_file(shader_rows *rows, const struct rcp_file *file, bool merge)
{
    struct seen_kernel {
        uint64_t hash;
        UT_hash_handle hh;
    } *entries = must_calloc(file->kernels.count + 1, sizeof *entries), *seen = NULL;

    *rows = (shader_rows){0};
    for (size_t i = 0; i < file->kernels.count; i++) {
        const struct rcp_kernel *kernel = &file->kernels.items[i];
        uint64_t hash = merge ? hash_without_launch(kernel) : i;
        struct seen_kernel *entry = NULL;
        HASH_FIND(hh, seen, &hash, sizeof hash, entry);
        if (!entry) {
            entry = &entries[rows->count];
            entry->hash = hash;
            HASH_ADD(hh, seen, hash, sizeof hash, entry);
            must(entry->hh.tbl);
            MUST_PUSH(*rows, shader_row_from_kernel(kernel));
            continue;
        }
        struct shader_row *row = &rows->items[entry - entries];
        uint64_t workgroups = launch_workgroups(kernel);
        row->count++;
        row->min_launch_workgroups = known_min(row->min_launch_workgroups, workgroups);
        row->max_launch_workgroups = known_max(row->max_launch_workgroups, workgroups);
    }
    HASH_CLEAR(hh, seen);
    free(entries);
}
