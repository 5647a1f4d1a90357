/* rocprofv3's statistics, metrics and agent. */
#include "cli/foreign/export/rocprof_files.h"
#include "cli/foreign/import/readers.h"
#include "cli/support/memory.h"

#include <string.h>

#define REAL_BYTES 48

static int compare_totals(const void *a, const void *b)
{
    const struct rocprof_statistic *left = a, *right = b;
    if (left->total_ns != right->total_ns)
        return left->total_ns > right->total_ns ? -1 : 1;
    return strcmp(left->quoted_name, right->quoted_name);
}

/* These print as rocprofv3 does, and give NULL for NaN. */

static const char *format_real(char text[REAL_BYTES], double value)
{
    snprintf(text, REAL_BYTES, value > 0.01 ? "%.6f" : "%.8e", value);
    return isnan(value) ? NULL : text;
}

static const char *format_percent(char text[REAL_BYTES], double value)
{
    snprintf(text, REAL_BYTES, value >= 1 ? "%.2f" : value > 0.01 ? "%.4f" : "%.3e", value);
    return isnan(value) ? NULL : text;
}

void rocprof_write_statistics(struct rocprof_files *files, struct rocprof_statistic *statistics,
                              size_t count)
{
    qsort(statistics, count, sizeof *statistics, compare_totals);
    uint64_t all_ns = 0;
    for (size_t i = 0; i < count; i++)
        all_ns = known_sum(all_ns, statistics[i].total_ns);
    for (const struct rocprof_statistic *kernel = statistics; kernel < statistics + count;
         kernel++) {
        char mean[REAL_BYTES], share[REAL_BYTES], deviation[REAL_BYTES];
        struct rocprof_row row;
        rocprof_row_begin(&row, files->era);
        row.texts[FIELD_Name] = kernel->quoted_name;
        row.numbers[FIELD_Calls] = kernel->calls;
        row.numbers[FIELD_TotalDurationNs] = kernel->total_ns;
        row.texts[FIELD_AverageNs] =
            format_real(mean, known_ratio(kernel->total_ns, kernel->calls));
        row.texts[FIELD_Percentage] =
            format_percent(share, 100 * known_ratio(kernel->total_ns, all_ns));
        row.numbers[FIELD_MinNs] = kernel->min_ns;
        row.numbers[FIELD_MaxNs] = kernel->max_ns;
        row.texts[FIELD_StdDev] = format_real(deviation, kernel->deviation_ns);
        if (kernel->calls > 0)
            rocprof_write(files, ROCPROF_KERNEL_STATS, &row);
    }
}

static const char *const descriptions[STATISTIC_COUNT] = {
    [STATISTIC_IA_VERTICES] = "Vertices read by input assembly",
    [STATISTIC_IA_PRIMITIVES] = "Primitives read by input assembly",
    [STATISTIC_VS_INVOCATIONS] = "Vertex shader invocations",
    [STATISTIC_GS_INVOCATIONS] = "Geometry shader invocations",
    [STATISTIC_GS_PRIMITIVES] = "Primitives made by the geometry shader",
    [STATISTIC_CLIP_INVOCATIONS] = "Primitives that entered clipping",
    [STATISTIC_CLIP_PRIMITIVES] = "Primitives that left clipping",
    [STATISTIC_FS_INVOCATIONS] = "Fragment shader invocations",
    [STATISTIC_TCS_PATCHES] = "Patches tessellated",
    [STATISTIC_TES_INVOCATIONS] = "Tessellation evaluation shader invocations",
    [STATISTIC_CS_INVOCATIONS] = "Compute shader invocations",
    [STATISTIC_TASK_INVOCATIONS] = "Task shader invocations",
    [STATISTIC_MESH_INVOCATIONS] = "Mesh shader invocations",
};

static const struct {
    const char *name, *description;
    enum statistic part, whole;
} ratios[] = {
    {"vertex_reuse", "Vertices read for each one shaded", STATISTIC_IA_VERTICES,
     STATISTIC_VS_INVOCATIONS},
    {"clip_pass_ratio", "Primitives that left clipping for each that entered",
     STATISTIC_CLIP_PRIMITIVES, STATISTIC_CLIP_INVOCATIONS},
    {"fragments_per_primitive", "Fragments shaded for each primitive that left clipping",
     STATISTIC_FS_INVOCATIONS, STATISTIC_CLIP_PRIMITIVES},
    {"gs_amplification", "Primitives made by each geometry shader invocation",
     STATISTIC_GS_PRIMITIVES, STATISTIC_GS_INVOCATIONS},
    {"tes_per_patch", "Tessellation evaluation shader invocations for each patch",
     STATISTIC_TES_INVOCATIONS, STATISTIC_TCS_PATCHES},
    {"mesh_per_task", "Mesh shader invocations for each of the task shader",
     STATISTIC_MESH_INVOCATIONS, STATISTIC_TASK_INVOCATIONS},
};

/* With an expression it is derived. */
#define STATISTICS_BLOCK "\"PIPELINE_STATISTICS\""
#define COUNTS_BLOCK "\"SHADER_COUNTS\""

static void write_metric(struct rocprof_files *files, const char *block, const char *name,
                         const char *description, const char *expression)
{
    char *cells[] = {rocprof_quoted(name), rocprof_quoted(description),
                     rocprof_quoted(expression ? expression : "")};
    struct rocprof_row row;
    rocprof_row_begin(&row, ROCPROF_6_2); /* the last era that wrote these lists */
    row.texts[FIELD_Name] = cells[0];
    row.texts[FIELD_Description] = cells[1];
    row.texts[FIELD_Expression] = cells[2];
    row.texts[FIELD_Block] = block;
    row.texts[FIELD_Dimensions] = "\"DIMENSION_INSTANCE[0:0]\"";
    rocprof_write(files, expression ? ROCPROF_DERIVED_METRICS : ROCPROF_BASIC_METRICS, &row);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        free(cells[i]);
}

void rocprof_write_metrics(struct rocprof_files *files, counter_set collected)
{
    char *invocations = NULL;
    for (enum statistic i = 0; i < STATISTIC_COUNT; i++) {
        if (!(collected >> i & 1))
            continue;
        write_metric(files, STATISTICS_BLOCK, statistic_name(i), descriptions[i], NULL);
        if (strstr(descriptions[i], "shader invocations"))
            must_append(&invocations, "+", "%s", statistic_name(i));
    }
    if (invocations)
        write_metric(files, STATISTICS_BLOCK, "shader_invocations",
                     "Invocations of all stages that are counted", invocations);
    free(invocations);
    for (size_t i = STATISTIC_COUNT; i < SOURCE_COUNTER_COUNT; i++)
        if (collected >> i & 1)
            write_metric(files, COUNTS_BLOCK, source_counter_name(i),
                         "Counted inside the shaders: the mean over the kernels of one pipeline",
                         NULL);

    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        char *expression =
            must_format("%s/%s", statistic_name(ratios[i].part), statistic_name(ratios[i].whole));
        if (collected >> ratios[i].part & collected >> ratios[i].whole & 1)
            write_metric(files, STATISTICS_BLOCK, ratios[i].name, ratios[i].description,
                         expression);
        free(expression);
    }
}

/* Blank unless all compute shaders have the same. */
static uint64_t common_subgroup_size(const shader_rows *shaders)
{
    struct range sizes = {0};
    for (size_t i = 0; i < shaders->count; i++)
        if (shaders->items[i].shader.stages == SHADER_BIT(COMPUTE))
            range_add(&sizes, or_zero(shader_row_figure(&shaders->items[i], FIGURE_SUBGROUP_SIZE)));
    return sizes.first > 0 && sizes.first == sizes.last ? sizes.first : BLANK;
}

static const char *quoted_vendor(uint64_t id)
{
    static const struct {
        uint64_t id;
        const char *name;
    } vendors[] = {{GPU_VENDOR_AMD, "\"AMD\""}, {GPU_VENDOR_NVIDIA, "\"NVIDIA\""},
                   {0x8086, "\"Intel\""},       {0x13b5, "\"ARM\""},
                   {0x5143, "\"Qualcomm\""},    {0x106b, "\"Apple\""},
                   {0x1010, "\"Imagination\""}, {0x14e4, "\"Broadcom\""},
                   {0x1ae0, "\"Google\""},      {0x10005, "\"Mesa\""}};
    for (size_t i = 0; i < COUNT_OF(vendors); i++)
        if (vendors[i].id == id)
            return vendors[i].name;
    return "\"\"";
}

void rocprof_write_agent(struct rocprof_files *files)
{
    const struct source *source = files->source;
    const struct gpu *gpu = source->device.gpu;
    struct rocprof_row row;
    uint64_t *numbers = row.numbers;
    rocprof_row_begin(&row, files->era);
    numbers[FIELD_Node_Id] = numbers[FIELD_Logical_Node_Id] = ROCPROF_AGENT;
    numbers[FIELD_Cpu_Cores_Count] = 0;
    numbers[FIELD_Vendor_Id] = capture_number(source->capture, FACT_VENDOR_ID);
    numbers[FIELD_Device_Id] = capture_number(source->capture, FACT_DEVICE_ID);
    numbers[FIELD_Wave_Front_Size] = common_subgroup_size(&source->shaders);
    if (source->device.units > 0)
        numbers[FIELD_Cu_Count] = source->device.units;
    if (source->device.max_workgroup_size > 0)
        numbers[FIELD_Workgroup_Max_Size] = source->device.max_workgroup_size;
    if (gpu) {
        numbers[FIELD_Simd_Per_Cu] = gpu->simds;
        numbers[FIELD_Simd_Count] =
            size_product((uint64_t[]){numbers[FIELD_Cu_Count], gpu->simds, 1});
        numbers[FIELD_Max_Waves_Per_Simd] = gpu->simd_subgroups;
        numbers[FIELD_Max_Waves_Per_Cu] = (uint64_t)gpu->simds * gpu->simd_subgroups;
        numbers[FIELD_Lds_Size_In_Kb] = gpu->shared_bytes >> 10;
    }

    char *name = rocprof_quoted(gpu ? gpu->name : source->device.name);
    char *product = rocprof_quoted(source->device.name);
    row.texts[FIELD_Agent_Type] = "\"GPU\"";
    row.texts[FIELD_Name] = name;
    row.texts[FIELD_Vendor_Name] = quoted_vendor(numbers[FIELD_Vendor_Id]);
    row.texts[FIELD_Product_Name] = product;
    row.texts[FIELD_Model_Name] = "\"" EXPORTED_API "\"";
    rocprof_write(files, ROCPROF_AGENTS, &row);
    free(product);
    free(name);
}
