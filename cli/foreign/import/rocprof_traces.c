/* The files of rocprofv3 with a row for each dispatch, counter, copy or call, and the tables of
 * dispatches of the tools before it. */
#include "cli/foreign/import/id_set.h"
#include "cli/foreign/import/readers.h"
#include "cli/support/memory.h"
#include "core/base/hash.h"
#include "core/base/spelling.h"

#include <string.h>

/* A time since boot is far above this. A trace that was moved to begin at 0 is below it. */
#define FIRST_CALL_MAX_NS UINT64_C(1000000000)

struct reader {
    struct ledger *ledger;
    struct csv_table *table;
    enum foreign_kind kind;
    struct id_set *seen;

    int name, place, start, end;
    int process, dispatch, correlation, counter_name, counter_value;
    int grid[3], workgroup[3]; /* a counter's row has only the products, in the first */
    int shared, scratch, registers, scalar_registers, subgroup_size;
    column_list counters;
};

/* What a table of dispatches may have, under the names of rocprof v1 and of its successors. Every
 * other column is a counter. */
static const char *const dispatch_columns[] = {"Index",
                                               "Dispatch_ID",
                                               "Correlation_ID",
                                               "Kernel_ID",
                                               "Kernel_Name",
                                               "GPU_ID",
                                               "Node",
                                               "Queue_ID",
                                               "Queue_Index",
                                               "PID",
                                               "TID",
                                               "grd",
                                               "Grid_Size",
                                               "wgr",
                                               "Workgroup_Size",
                                               "lds",
                                               "LDS_Per_Workgroup",
                                               "scr",
                                               "Scratch_Per_Workitem",
                                               "vgpr",
                                               "Arch_VGPR",
                                               "Accum_VGPR",
                                               "SGPR",
                                               "fbar",
                                               "Wave_Size",
                                               "sig",
                                               "obj",
                                               "DispatchNs",
                                               "BeginNs",
                                               "Start_Timestamp",
                                               "EndNs",
                                               "End_Timestamp",
                                               "CompleteNs",
                                               "DurationNs"};

static void find_counters(struct reader *reader)
{
    const char *name = NULL;
    for (int column = 0; (name = csv_table_column_name(reader->table, column)); column++) {
        size_t i = 0;
        while (i < COUNT_OF(dispatch_columns) &&
               csv_table_column(reader->table, dispatch_columns[i]) != column)
            i++;
        if (i == COUNT_OF(dispatch_columns) && *name)
            MUST_PUSH(reader->counters, column);
    }
}

static void find_columns(struct reader *reader)
{
    static const char *const names[][2] = {
        [FOREIGN_KERNELS] = {"Kernel_Name", "Agent_Id"},
        [FOREIGN_DISPATCHES] = {"Kernel_Name", "GPU_ID"},
        [FOREIGN_COUNTERS] = {"Kernel_Name", "Agent_Id"},
        [FOREIGN_COPIES] = {"Direction", "Kind"},
        [FOREIGN_CALLS] = {"Function", "Domain"},
        [FOREIGN_OPERATIONS] = {"Operation", "Kind"},
    };
    struct csv_table *table = reader->table;
    reader->name = csv_table_column(table, names[reader->kind][0]);
    reader->place = csv_table_column(table, names[reader->kind][1]);
    reader->start = FOREIGN_COLUMN(table, "Start_Timestamp", "BeginNs");
    reader->end = FOREIGN_COLUMN(table, "End_Timestamp", "EndNs");
    if ((reader->start == CSV_NO_COLUMN) != (reader->end == CSV_NO_COLUMN))
        csv_table_fail(table, "the header has no column for the %s of a call",
                       reader->end == CSV_NO_COLUMN ? "end" : "start");
    reader->process = csv_table_column(table, "Process_Id");
    reader->dispatch = csv_table_column(table, "Dispatch_Id");
    reader->correlation = csv_table_column(table, "Correlation_Id");
    reader->counter_name = csv_table_column(table, "Counter_Name");
    reader->counter_value = csv_table_column(table, "Counter_Value");
    reader->grid[0] = FOREIGN_COLUMN(table, "Grid_Size_X", "Grid_Size", "grd");
    reader->grid[1] = csv_table_column(table, "Grid_Size_Y");
    reader->grid[2] = csv_table_column(table, "Grid_Size_Z");
    reader->workgroup[0] = FOREIGN_COLUMN(table, "Workgroup_Size_X", "Workgroup_Size", "wgr");
    reader->workgroup[1] = csv_table_column(table, "Workgroup_Size_Y");
    reader->workgroup[2] = csv_table_column(table, "Workgroup_Size_Z");
    reader->shared =
        FOREIGN_COLUMN(table, "Group_Segment_Size", "LDS_Block_Size", "LDS_Per_Workgroup", "lds");
    reader->scratch = FOREIGN_COLUMN(table, "Private_Segment_Size", "Scratch_Size",
                                     "Scratch_Per_Workitem", "scr");
    reader->registers = FOREIGN_COLUMN(table, "VGPR_Count", "Arch_VGPR", "vgpr");
    reader->scalar_registers = FOREIGN_COLUMN(table, "SGPR_Count", "sgpr");
    reader->subgroup_size = csv_table_column(table, "Wave_Size");
    if (reader->kind == FOREIGN_DISPATCHES)
        find_counters(reader);
}

/* rocprof leaves 0 for a time that it did not get. */
static struct ledger_call read_times(struct reader *reader)
{
    struct csv_table *table = reader->table;
    uint64_t start_ns = csv_table_instant(table, reader->start);
    uint64_t end_ns = csv_table_instant(table, reader->end);
    struct ledger_call call = {start_ns, BLANK, BLANK, start_ns, false};
    if (!known(start_ns) || or_zero(end_ns) == 0 || (start_ns == 0 && end_ns > FIRST_CALL_MAX_NS))
        call.lacks_time = reader->start != CSV_NO_COLUMN;
    else if (end_ns < start_ns)
        csv_table_fail(table, "%s is before %s", csv_table_column_name(table, reader->end),
                       csv_table_column_name(table, reader->start));
    else
        call.duration_ns = end_ns - start_ns;
    return call;
}

static size_t find_entry(struct reader *reader, enum activity activity)
{
    bool has_place = activity == ACTIVITY_KERNEL || activity == ACTIVITY_CALL;
    const char *place = csv_table_text(reader->table, has_place ? reader->place : CSV_NO_COLUMN);
    return ledger_entry(reader->ledger, reader->table, activity, place,
                        csv_table_text(reader->table, reader->name));
}

static void read_sizes(struct reader *reader, const int columns[3], uint64_t sizes[3])
{
    const char *first = csv_table_column_name(reader->table, columns[0]);
    bool is_product = first && !strpbrk(first, "Xx");
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = is_product && axis > 0 ? 1 : foreign_number(reader->table, columns[axis]);
}

static struct shader read_shader(struct reader *reader, const uint64_t workgroup[3])
{
    struct csv_table *table = reader->table;
    struct shader shader = shader_blank(SHADER_BIT(COMPUTE));
    uint64_t size = size_product(workgroup), registers = foreign_number(table, reader->registers);
    ledger_set_figure(table, &shader, FIGURE_WORKGROUP_SIZE, size ? size : BLANK);
    for (int axis = 0; axis < 3 && or_zero(size) && reader->workgroup[2] != CSV_NO_COLUMN; axis++)
        ledger_set_figure(table, &shader, FIGURE_WORKGROUP_X + axis, workgroup[axis]);
    ledger_set_figure(table, &shader, FIGURE_SHARED_BYTES, foreign_number(table, reader->shared));
    ledger_set_figure(table, &shader, FIGURE_SCRATCH_BYTES, foreign_number(table, reader->scratch));
    ledger_set_figure(table, &shader, FIGURE_REGISTERS, registers ? registers : BLANK);
    ledger_set_figure(table, &shader, FIGURE_SCALAR_REGISTERS,
                      foreign_number(table, reader->scalar_registers));
    uint64_t lanes = foreign_number(table, reader->subgroup_size);
    ledger_set_figure(table, &shader, FIGURE_SUBGROUP_SIZE, lanes ? lanes : BLANK);
    return shader;
}

static void add_dispatch(struct reader *reader, size_t entry)
{
    struct ledger *ledger = reader->ledger;
    uint64_t grid[3], workgroup[3];
    read_sizes(reader, reader->grid, grid);
    read_sizes(reader, reader->workgroup, workgroup);
    struct ledger_call call = read_times(reader);
    call.work_items = size_product(grid);

    struct shader shader = read_shader(reader, workgroup);
    if (reader->counters.count > 0)
        ledger_add_counter_cells(ledger, reader->table, entry, &reader->counters);

    bool is_trace = reader->kind != FOREIGN_COUNTERS;
    ledger->entries.items[entry].is_traced |= is_trace;
    if (is_trace || !ledger->entries.items[entry].is_traced)
        ledger_add_call(ledger, reader->table, entry, call);
    if (csv_table_failed(reader->table))
        return;

    struct ledger_build *build = ledger_build(ledger, reader->table, entry, &shader);
    build->is_traced |= is_trace;
    if (is_trace || !build->is_traced)
        ledger_build_add_call(build, call.duration_ns, size_workgroups(grid, workgroup));
}

/* A dispatch has a row for each counter, and a sorted file has them far apart. */
static void read_counter(struct reader *reader)
{
    struct csv_table *table = reader->table;
    size_t entry = find_entry(reader, ACTIVITY_KERNEL);
    const uint64_t space[] = {csv_table_number(table, reader->process), entry};
    uint64_t dispatch = csv_table_id(table, reader->dispatch);
    if (!csv_table_failed(table) &&
        id_set_add(&reader->seen, hash_bytes(space, sizeof space, 0), dispatch)) {
        reader->ledger->entries.items[entry].counted++;
        add_dispatch(reader, entry);
    }
    char *name = csv_table_copy(table, reader->counter_name);
    ledger_add_counter(reader->ledger, table, entry, name,
                       foreign_real(table, reader->counter_value));
    free(name);
}

static void read_copy(struct reader *reader)
{
    size_t entry = find_entry(reader, ACTIVITY_COPY);
    ledger_add_call(reader->ledger, reader->table, entry, read_times(reader));
}

/* In an export of ours, a label that spans batches has a row in each, with one Correlation_Id. */
static void read_call(struct reader *reader)
{
    struct ledger *ledger = reader->ledger;
    bool is_marker = spelling_after(csv_table_text(reader->table, reader->place), "MARKER") != NULL;
    size_t index = find_entry(reader, is_marker ? ACTIVITY_MARKER : ACTIVITY_CALL);
    struct ledger_entry *entry = &ledger->entries.items[index];
    struct ledger_call call = read_times(reader);
    uint64_t id = is_marker && ledger->is_from_vklap
                      ? csv_table_number(reader->table, reader->correlation)
                      : BLANK;
    if (!known(id) || id_set_add(&reader->seen, 0, id))
        ledger_add_call(ledger, reader->table, index, call);
    else
        entry->later_piece_ns = known_sum(entry->later_piece_ns, call.duration_ns);
}

/* A spreadsheet's row of sums has no name, or else nothing beside it. A marker's text may be "". */
static bool is_work(struct reader *reader, const char *path)
{
    struct csv_table *table = reader->table;
    const char *name = csv_table_text(table, reader->name);
    const char *place = csv_table_text(table, reader->place);
    if ((!*name || (reader->place != CSV_NO_COLUMN && !*place)) &&
        foreign_is_labelled_total(table)) {
        foreign_skip_total(table, path);
        return false;
    }
    if (!*name && !spelling_after(place, "MARKER"))
        csv_table_fail(table, "%s is blank", csv_table_column_name(table, reader->name));
    return !csv_table_failed(table);
}

bool rocprof_read_trace(struct ledger *ledger, const struct foreign_file *file)
{
    struct reader reader = {
        .ledger = ledger, .table = foreign_open(file->path, file->kind), .kind = file->kind};
    find_columns(&reader);
    while (csv_table_next(reader.table)) {
        if (!is_work(&reader, file->path))
            continue;
        if (file->kind == FOREIGN_KERNELS || file->kind == FOREIGN_DISPATCHES)
            add_dispatch(&reader, find_entry(&reader, ACTIVITY_KERNEL));
        else if (file->kind == FOREIGN_COUNTERS)
            read_counter(&reader);
        else if (file->kind == FOREIGN_COPIES)
            read_copy(&reader);
        else
            read_call(&reader);
    }
    id_set_free(&reader.seen);
    ARRAY_FREE(reader.counters);
    return ledger_close_table(ledger, reader.table, file->path);
}
