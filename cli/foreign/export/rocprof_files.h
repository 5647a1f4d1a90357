/* Writes rocprofv3's files, each with the columns of one era. A file is made by its first row, so
 * one with nothing to say is left out. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_ROCPROF_FILES_H
#define VKLAP_CLI_FOREIGN_EXPORT_ROCPROF_FILES_H

#include "cli/foreign/export/formats.h"
#include "cli/foreign/export/row_text.h"

/* The one agent. */
#define ROCPROF_AGENT 1

enum rocprof_kind {
    ROCPROF_KERNEL_TRACE,
    ROCPROF_KERNEL_STATS,
    ROCPROF_COUNTERS,
    ROCPROF_COPIES,
    ROCPROF_MARKERS,
    ROCPROF_CALLS,
    ROCPROF_SCRATCH,
    ROCPROF_AGENTS,
    ROCPROF_BASIC_METRICS,
    ROCPROF_DERIVED_METRICS,
    ROCPROF_KIND_COUNT,
};

/* The columns that are ever filled, by their names in the files. Those before Kind change from call
 * to call. */
/* clang-format off */
#define ROCPROF_FIELDS(X)                                                                          \
    X(Thread_Id) X(Dispatch_Id) X(Correlation_Id) X(Start_Timestamp) X(End_Timestamp)              \
    X(Grid_Size) X(Grid_Size_X) X(Grid_Size_Y) X(Grid_Size_Z) X(Counter_Name)                      \
    X(Kind) X(Agent_Id) X(Source_Agent_Id) X(Destination_Agent_Id) X(Queue_Id) X(Stream_Id)        \
    X(Process_Id) X(Kernel_Id) X(Kernel_Name) X(LDS_Block_Size) X(Group_Segment_Size)              \
    X(Scratch_Size) X(Private_Segment_Size) X(VGPR_Count) X(Accum_VGPR_Count) X(SGPR_Count)        \
    X(Workgroup_Size) X(Workgroup_Size_X) X(Workgroup_Size_Y) X(Workgroup_Size_Z)                  \
    X(Direction) X(Domain) X(Function) X(Operation) X(Alloc_Flags)                                 \
    X(Name) X(Calls) X(TotalDurationNs) X(AverageNs) X(Percentage) X(MinNs) X(MaxNs) X(StdDev)     \
    X(Description) X(Block) X(Expression) X(Dimensions)                                            \
    X(Node_Id) X(Logical_Node_Id) X(Agent_Type) X(Cpu_Cores_Count) X(Simd_Count)                   \
    X(Max_Waves_Per_Simd) X(Lds_Size_In_Kb) X(Wave_Front_Size) X(Cu_Count) X(Simd_Per_Cu)          \
    X(Vendor_Id) X(Device_Id) X(Max_Waves_Per_Cu) X(Workgroup_Max_Size) X(Vendor_Name)             \
    X(Product_Name) X(Model_Name)
/* clang-format on */

enum rocprof_field {
#define X(name) FIELD_##name,
    ROCPROF_FIELDS(X)
#undef X
    FIELD_UNKNOWN,
};

#define CHANGING_FIELD_COUNT FIELD_Kind

/* A cell is its text, as it is to stand in the file, or else its number, which may be BLANK. */
struct rocprof_row {
    const char *texts[FIELD_UNKNOWN + 1];
    uint64_t numbers[FIELD_UNKNOWN + 1];
};

struct rocprof_gap {
    uint32_t at;
    enum rocprof_field field;
};

/* The text that many rows share, with a gap for each cell that changes. All zeros is one that has
 * not been made. Its owner frees `text`. */
struct rocprof_form {
    char *text;
    size_t bytes;
    enum rocprof_kind kind;
    uint32_t gap_count;
    struct rocprof_gap gaps[CHANGING_FIELD_COUNT];
};

/* Set the first three, and leave the rest zero. */
struct rocprof_files {
    struct source *source;
    const char *folder;
    enum rocprof_era era;

    struct {
        struct row_text rows;
        ARRAY(enum rocprof_field) fields; /* none until the first row */
    } kinds[ROCPROF_KIND_COUNT];
};

/* Blanks every cell but those that name the agent. */
void rocprof_row_begin(struct rocprof_row *row, enum rocprof_era era);

void rocprof_write(struct rocprof_files *files, enum rocprof_kind kind,
                   const struct rocprof_row *row);

/* For many rows: make a form of the cells that they share, and write it with the numbers of each.
 * Make one only when it has a row, since that makes its file. */
struct rocprof_form rocprof_form_make(struct rocprof_files *files, enum rocprof_kind kind,
                                      const struct rocprof_row *row);
void rocprof_form_write(struct rocprof_files *files, const struct rocprof_form *form,
                        const uint64_t numbers[CHANGING_FIELD_COUNT]);

/* With a form of ROCPROF_COUNTERS, a row for each of `counters`. */
void rocprof_form_write_counters(struct rocprof_files *files, const struct rocprof_form *form,
                                 const uint64_t numbers[CHANGING_FIELD_COUNT], counter_set counters,
                                 const uint64_t values[SOURCE_COUNTER_COUNT]);

static inline bool rocprof_has(const struct rocprof_files *files, enum rocprof_kind kind)
{
    return files->kinds[kind].fields.count > 0;
}

/* Has the outputs remove what an earlier export of this capture left, and frees the rest. */
void rocprof_files_end(struct rocprof_files *files);

/* Text as a cell: always quoted, and never a formula. The caller frees it. */
char *rocprof_quoted(const char *text);

/* The sums behind a row of the kernel statistics. */
struct rocprof_statistic {
    const char *quoted_name;
    uint64_t calls, total_ns, min_ns, max_ns;
    double deviation_ns;
};

/* The files that describe the others. The first sorts `statistics`. */
void rocprof_write_statistics(struct rocprof_files *files, struct rocprof_statistic *statistics,
                              size_t count);
void rocprof_write_metrics(struct rocprof_files *files, counter_set collected);
void rocprof_write_agent(struct rocprof_files *files);

#endif
