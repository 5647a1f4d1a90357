#include "cli/foreign/export/rocprof_files.h"

#include "cli/support/memory.h"

#include <string.h>

#define SHORT_PART_BYTES 16
#define NUMBERS_MAX_BYTES (CHANGING_FIELD_COUNT * DECIMAL_MAX_DIGITS + SHORT_PART_BYTES)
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

struct rocprof_form rocprof_form_make(struct rocprof_files *files, enum rocprof_kind kind,
                                      const struct rocprof_row *row)
{
    if (!rocprof_has(files, kind))
        begin_file(files, kind);
    struct rocprof_form form = {.kind = kind};
    struct csv_writer cells = {0};
    for (size_t i = 0; i < files->kinds[kind].fields.count; i++) {
        enum rocprof_field field = files->kinds[kind].fields.items[i];
        if (field < CHANGING_FIELD_COUNT) {
            form.gaps[form.gap_count++] = (struct rocprof_gap){(uint32_t)cells.text.count, field};
            csv_blank(&cells);
        } else if (row->texts[field]) {
            csv_cells(&cells, row->texts[field]);
        } else {
            csv_number_if(&cells, known(row->numbers[field]), row->numbers[field]);
        }
    }
    csv_end_row(&cells);
    if (cells.failed)
        out_of_memory();
    form.bytes = cells.text.count;
    form.text = memcpy(must_calloc(1, form.bytes + SHORT_PART_BYTES), cells.text.items, form.bytes);
    csv_writer_free(&cells);
    return form;
}

/* Most parts are one comma, and a copy of a fixed size needs no call. */
static inline char *put_part(char *out, const struct rocprof_form *form, size_t from, size_t to)
{
    if (to - from <= SHORT_PART_BYTES)
        memcpy(out, form->text + from, SHORT_PART_BYTES);
    else
        memcpy(out, form->text + from, to - from);
    return out + (to - from);
}

/* `counter_cell` gets the place of Counter_Name, which is left blank. */
static inline char *put_form(char *out, const struct rocprof_form *form, const uint64_t *numbers,
                             char **counter_cell)
{
    size_t from = 0;
    for (const struct rocprof_gap *gap = form->gaps; gap < form->gaps + form->gap_count; gap++) {
        out = put_part(out, form, from, gap->at);
        from = gap->at;
        if (gap->field == FIELD_Counter_Name)
            *counter_cell = out;
        else if (known(numbers[gap->field]))
            out = format_decimal(out, numbers[gap->field]);
    }
    return put_part(out, form, from, form->bytes);
}

void rocprof_form_write(struct rocprof_files *files, const struct rocprof_form *form,
                        const uint64_t numbers[CHANGING_FIELD_COUNT])
{
    struct row_text *rows = &files->kinds[form->kind].rows;
    char *unused, *out = row_text_begin(rows, form->bytes + NUMBERS_MAX_BYTES);
    row_text_end(rows, put_form(out, form, numbers, &unused));
}

void rocprof_write(struct rocprof_files *files, enum rocprof_kind kind,
                   const struct rocprof_row *row)
{
    struct rocprof_form form = rocprof_form_make(files, kind, row);
    rocprof_form_write(files, &form, row->numbers);
    free(form.text);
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
void rocprof_form_write_counters(struct rocprof_files *files, const struct rocprof_form *form,
                                 const uint64_t numbers[CHANGING_FIELD_COUNT], counter_set counters,
                                 const uint64_t values[SOURCE_COUNTER_COUNT])
{
    struct row_text *rows = &files->kinds[form->kind].rows;
    size_t row_bytes = form->bytes + NUMBERS_MAX_BYTES + COUNTER_MAX_BYTES;
    char *out = row_text_begin(rows, (SOURCE_COUNTER_COUNT + 1) * row_bytes);
    char *model = out + SOURCE_COUNTER_COUNT * row_bytes; /* out of the way of the rows */
    char *counter_cell = model, *end = put_form(model, form, numbers, &counter_cell);
    struct piece before = {model, (size_t)(counter_cell - model)};
    struct piece after = {counter_cell + 1, (size_t)(end - counter_cell) - 1};
    for (counter_set left = counters; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left);
        out = put_piece(put_counter(put_piece(out, before), i, values[i], files->era), after);
    }
    row_text_end(rows, out);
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
