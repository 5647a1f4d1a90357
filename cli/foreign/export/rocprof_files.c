#include "cli/foreign/export/rocprof_files.h"

#include "cli/support/memory.h"

#include <string.h>

#define COUNTER_MAX_BYTES (SHORT_PIECE_BYTES + DECIMAL_MAX_DIGITS + sizeof ".00000000e+00")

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
    files->kinds[kind].rows.file = outputs_open(files->source->outputs, path);
    free(path);

    struct csv_writer header = {0};
    const char *const *columns = layouts[kind].columns;
    for (const char *name = columns[columns[files->era] ? files->era : 0]; *name;) {
        size_t length = strcspn(name, ",");
        MUST_PUSH(files->kinds[kind].fields, field_named(name, length));
        char *cell = must_format("\"%.*s\"", (int)length, name);
        csv_cells(&header, cell);
        free(cell);
        name += length + (name[length] == ',');
    }
    outputs_write_row(files->kinds[kind].rows.file, &header);
    csv_writer_free(&header);
}

/* Makes the row at the start of the kind's next one. `counter_at` gets the place in it of the cell
 * Counter_Name, if there is one. */
static struct piece make_row(struct rocprof_files *files, enum rocprof_kind kind,
                             const struct rocprof_row *row, size_t *counter_at)
{
    if (!rocprof_has(files, kind))
        begin_file(files, kind);
    struct row_text *rows = &files->kinds[kind].rows;
    const enum rocprof_field *fields = files->kinds[kind].fields.items;
    size_t count = files->kinds[kind].fields.count, room = count * (sizeof files->memos->text + 1);
    char *start = row_text_begin(rows, room), *out = start;
    for (size_t i = 0; i < count; i++) {
        enum rocprof_field field = fields[i];
        uint64_t number = row->numbers[field];
        if (row->texts[field]) {
            size_t used = (size_t)(out - start), bytes = strlen(row->texts[field]);
            start = row_text_begin(rows, room += bytes);
            out = mempcpy(start + used, row->texts[field], bytes);
        } else if (number < 10) {
            *out++ = (char)('0' + number);
        } else if (known(number)) {
            out = decimal_recall(out, &files->memos[field], number);
        } else if (field == FIELD_Counter_Name) {
            *counter_at = (size_t)(out - start);
        }
        *out++ = ',';
    }
    out[-1] = '\n';
    return (struct piece){start, (size_t)(out - start)};
}

void rocprof_write(struct rocprof_files *files, enum rocprof_kind kind,
                   const struct rocprof_row *row)
{
    size_t counter_at;
    struct piece made = make_row(files, kind, row, &counter_at);
    row_text_end(&files->kinds[kind].rows, made.text + made.bytes);
}

static char *put_counter(char *out, size_t counter, uint64_t value, enum rocprof_era era)
{
    static const struct short_piece names[] = {
#define X(id, name) SHORT_PIECE("\"" #name "\","),
        STATISTICS(X) X(EXECUTIONS, executions) COSTS(X)
#undef X
    };
    out = format_decimal(put_short_piece(out, &names[counter]), value);
    if (era != ROCPROF_CURRENT)
        return out;
    return value > 0 ? PUT_TEXT(out, ".000000") : PUT_TEXT(out, ".00000000e+00");
}

/* A kernel's rows differ only in the name and the value, which are neighbours in each era. So the
 * row is made once with those two blank, and copied around each counter. */
counter_set rocprof_write_counters(struct rocprof_files *files, const struct rocprof_row *row,
                                   const uint64_t values[SOURCE_COUNTER_COUNT])
{
    counter_set counters = 0;
    for (size_t i = 0; i < SOURCE_COUNTER_COUNT; i++)
        counters |= (counter_set)known(values[i]) << i;
    if (!counters)
        return 0;

    size_t counter_at = 0;
    size_t bytes = make_row(files, ROCPROF_COUNTERS, row, &counter_at).bytes;
    struct row_text *rows = &files->kinds[ROCPROF_COUNTERS].rows;
    size_t room = SOURCE_COUNTER_COUNT * (bytes + COUNTER_MAX_BYTES);
    char *out = row_text_begin(rows, room + bytes);
    char *model = memcpy(out + room, out, bytes); /* out of the way of the rows */
    struct piece before = {model, counter_at};
    struct piece after = {model + counter_at + 1, bytes - counter_at - 1};
    for (counter_set left = counters; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left);
        out = put_piece(put_counter(put_piece(out, before), i, values[i], files->era), after);
    }
    row_text_end(rows, out);
    return counters;
}

void rocprof_files_end(struct rocprof_files *files)
{
    for (enum rocprof_kind kind = 0; kind < ROCPROF_KIND_COUNT; kind++) {
        if (!rocprof_has(files, kind)) {
            char *path = path_of(files, kind);
            outputs_leave_out(files->source->outputs, path);
            free(path);
        }
        row_text_finish(&files->kinds[kind].rows);
        ARRAY_FREE(files->kinds[kind].fields);
    }
}
