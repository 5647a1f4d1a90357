#include "cli/foreign/export/rocprof_files.h"

#include "cli/support/memory.h"

#include <string.h>

#define TIMES "Start_Timestamp,End_Timestamp"
#define SIZES                                                                                      \
    "Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z"
#define CALL "Domain,Function,Process_Id,Thread_Id,Correlation_Id," TIMES

static const struct {
    const char *name;
    const char *columns[2]; /* by era; the second is NULL where they are the same */
} layouts[ROCPROF_KIND_COUNT] = {
    [ROCPROF_KERNEL_TRACE] =
        {"kernel_trace",
         {"Kind,Agent_Id,Queue_Id,Stream_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,"
          "Correlation_Id," TIMES
          ",LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count," SIZES,
          "Kind,Agent_Id,Queue_Id,Kernel_Id,Kernel_Name,Correlation_Id," TIMES
          ",Private_Segment_Size,Group_Segment_Size," SIZES}},
    [ROCPROF_KERNEL_STATS] =
        {"kernel_stats", {"Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev"}},
    [ROCPROF_COUNTERS] =
        {"counter_collection",
         {"Correlation_Id,Dispatch_Id,Agent_Id,Queue_Id,Process_Id,Thread_Id,Grid_Size,Kernel_Id,"
          "Kernel_Name,Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,"
          "SGPR_Count,Counter_Name,Counter_Value," TIMES,
          "Correlation_Id,Dispatch_Id,Agent_Id,Queue_Id,Process_Id,Thread_Id,Grid_Size,Kernel_Name,"
          "Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count,SGPR_Count,Counter_Name,"
          "Counter_Value"}},
    [ROCPROF_COPIES] =
        {"memory_copy_trace",
         {"Kind,Direction,Stream_Id,Source_Agent_Id,Destination_Agent_Id,Correlation_Id," TIMES,
          "Kind,Direction,Source_Agent_Id,Destination_Agent_Id,Correlation_Id," TIMES}},
    [ROCPROF_MARKERS] = {"marker_api_trace", {CALL}},
    [ROCPROF_CALLS] = {"hip_api_trace", {CALL}},
    [ROCPROF_SCRATCH] = {"scratch_memory_trace",
                         {"Kind,Operation,Agent_Id,Queue_Id,Thread_Id,Alloc_Flags," TIMES
                          ",Allocation_Size",
                          "Kind,Operation,Agent_Id,Queue_Id,Thread_Id,Alloc_flags," TIMES}},
    [ROCPROF_AGENTS] =
        {"agent_info",
         {"Node_Id,Logical_Node_Id,Agent_Type,Cpu_Cores_Count,Simd_Count,Cpu_Core_Id_Base,"
          "Simd_Id_Base,Max_Waves_Per_Simd,Lds_Size_In_Kb,Gds_Size_In_Kb,Num_Gws,Wave_Front_Size,"
          "Num_Xcc,Cu_Count,Array_Count,Num_Shader_Banks,Simd_Arrays_Per_Engine,Cu_Per_Simd_Array,"
          "Simd_Per_Cu,Max_Slots_Scratch_Cu,Gfx_Target_Version,Vendor_Id,Device_Id,Location_Id,"
          "Domain,Drm_Render_Minor,Num_Sdma_Engines,Num_Sdma_Xgmi_Engines,"
          "Num_Sdma_Queues_Per_Engine,Num_Cp_Queues,Max_Engine_Clk_Ccompute,"
          "Max_Engine_Clk_Fcompute,Sdma_Fw_Version,Fw_Version,Capability,Cu_Per_Engine,"
          "Max_Waves_Per_Cu,Family_Id,Workgroup_Max_Size,Grid_Max_Size,Local_Mem_Size,Hive_Id,"
          "Gpu_Id,Workgroup_Max_Dim_X,Workgroup_Max_Dim_Y,Workgroup_Max_Dim_Z,Grid_Max_Dim_X,"
          "Grid_Max_Dim_Y,Grid_Max_Dim_Z,Name,Vendor_Name,Product_Name,Model_Name"}},
    [ROCPROF_BASIC_METRICS] = {"basic_metrics", {"Agent_Id,Name,Description,Block,Dimensions"}},
    [ROCPROF_DERIVED_METRICS] = {"derived_metrics",
                                 {"Agent_Id,Name,Description,Expression,Dimensions"}},
};

char *rocprof_quoted(const char *text)
{
    struct csv_writer cell = {0};
    csv_text(&cell, text);
    if (cell.failed)
        out_of_memory();
    const char *quote = cell.text.items[0] == '"' ? "" : "\"";
    char *quoted = must_format("%s%.*s%s", quote, (int)cell.text.count - 1, cell.text.items, quote);
    csv_writer_free(&cell);
    return quoted;
}

void rocprof_row_begin(struct rocprof_row *row, enum rocprof_era era)
{
    memset(row->texts, 0, sizeof row->texts);
    memset(row->numbers, 0xff, sizeof row->numbers);
    _Static_assert(ROCPROF_AGENT == 1, "the text below names it");
    for (int field = FIELD_Agent_Id; field <= FIELD_Destination_Agent_Id; field++)
        row->texts[field] = era == ROCPROF_CURRENT ? "\"Agent 1\"" : "1";
}

static enum rocprof_field field_named(const char *name, size_t length)
{
    static const char *const names[] = {
#define X(name) #name,
        ROCPROF_FIELDS(X)
#undef X
    };
    enum rocprof_field field = 0;
    while (field < FIELD_UNKNOWN &&
           (strncasecmp(names[field], name, length) != 0 || names[field][length]))
        field++;
    return field;
}

static char *path_of(const struct rocprof_files *files, enum rocprof_kind kind)
{
    const char *slash = files->folder[strlen(files->folder) - 1] == '/' ? "" : "/";
    return must_format("%s%s%s_%s.csv", files->folder, slash, files->source->stem,
                       layouts[kind].name);
}

static void begin_file(struct rocprof_files *files, enum rocprof_kind kind)
{
    char *path = path_of(files, kind);
    files->kinds[kind].out = outputs_open(files->source->outputs, path);
    free(path);

    const char *const *columns = layouts[kind].columns;
    for (const char *name = columns[columns[files->era] ? files->era : 0]; *name;) {
        size_t length = strcspn(name, ",");
        MUST_PUSH(files->kinds[kind].fields, field_named(name, length));
        char *cell = must_format("\"%.*s\"", (int)length, name);
        csv_cells(&files->line, cell);
        free(cell);
        name += length + (name[length] == ',');
    }
    outputs_write_row(files->kinds[kind].out, &files->line);
}

void rocprof_write(struct rocprof_files *files, enum rocprof_kind kind,
                   const struct rocprof_row *row)
{
    if (!rocprof_has(files, kind))
        begin_file(files, kind);
    for (size_t i = 0; i < files->kinds[kind].fields.count; i++) {
        enum rocprof_field field = files->kinds[kind].fields.items[i];
        if (row->texts[field])
            csv_cells(&files->line, row->texts[field]);
        else
            csv_number_if(&files->line, known(row->numbers[field]), row->numbers[field]);
    }
    outputs_write_row(files->kinds[kind].out, &files->line);
}

void rocprof_files_end(struct rocprof_files *files)
{
    for (enum rocprof_kind kind = 0; kind < ROCPROF_KIND_COUNT; kind++) {
        if (!rocprof_has(files, kind)) {
            char *path = path_of(files, kind);
            outputs_leave_out(files->source->outputs, path);
            free(path);
        }
        ARRAY_FREE(files->kinds[kind].fields);
    }
    csv_writer_free(&files->line);
}
