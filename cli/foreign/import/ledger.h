/* Sums up the rows of another profiler's run by name, in memory that grows with the names and not
 * with the rows, and then turns them into a capture. One thread uses a ledger. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_LEDGER_H
#define VKLAP_CLI_FOREIGN_IMPORT_LEDGER_H

#include "cli/foreign/import/import.h"
#include "cli/model/view/timing.h"
#include "cli/support/csv_table.h"
#include "cli/support/names.h"
#include "core/measure/busy_time.h"

/* Of names, of pairs of a kernel and a counter, and of kernels' builds. */
#define LEDGER_MAX_ITEMS (1 << 18)

enum activity {
    ACTIVITY_KERNEL,
    ACTIVITY_COPY,
    ACTIVITY_MARKER,
    ACTIVITY_CALL,
    ACTIVITY_SUB_KERNEL,
};

/* The root of a tree: an agent's kernels, the copies, the markers, or one domain's calls. */
struct ledger_root {
    enum activity activity;
    char *place; /* the agent or the domain as the file has it, or "" */
    char *device;
    const struct gpu *gpu;
    uint64_t units, subgroup_size;
    bool paired_units;
    struct names *entries; /* those directly under it */
};

/* One dispatch, copy or call. Any number may be BLANK. */
struct ledger_call {
    uint64_t start_ns, duration_ns;
    uint64_t work_items;
    uint64_t order;  /* lower for one that began earlier */
    bool lacks_time; /* though the file has times */
};

struct ledger_work {
    uint64_t items, calls; /* the calls for which they are known */
};

/* There may be LEDGER_MAX_ITEMS of these, so its size counts. */
struct ledger_entry {
    enum activity activity;
    bool is_traced; /* a kernel trace has it, so counters' rows add no calls */
    char *name;
    size_t root;
    size_t kernel; /* of a sub-kernel: its kernel's entry */
    size_t build;  /* its latest or, once the ledger is finished, its first; SIZE_MAX for none */

    uint64_t count;
    uint64_t untimed; /* calls that should have had a time */
    struct distribution times;
    uint64_t first_order, first_ns, first_work_items, last_order, last_ns; /* of timed calls */
    struct ledger_work work, timed_work;
    struct timing *summary;  /* from a file of statistics, or NULL */
    uint64_t later_piece_ns; /* of calls that came in several rows */
    counter_list counters;
    uint64_t counted; /* dispatches with counters, which `count` may have already */
};

/* A kernel as it was compiled and launched. */
struct ledger_build {
    size_t entry;
    struct shader shader;
    uint64_t count, total_ns, min_workgroups, max_workgroups;
    bool is_traced;
};

/* All zeros is empty. */
struct ledger {
    unsigned traced_activities; /* a bit for each that an earlier kind of file had */
    ARRAY(struct ledger_root) roots;
    ARRAY(struct ledger_entry) entries;
    ARRAY(struct ledger_build) builds;
    struct busy_time busy;

    uint64_t good_rows;
    uint64_t spoiled_rows;  /* bad rows of the current file that are counted as untimed calls */
    uint64_t timeless_rows; /* its other rows with no usable time */
    uint64_t lost_rows;     /* bad rows, and whole files, that no entry accounts for */
    bool has_faults, is_full;

    char *program;
    bool is_from_vklap; /* so its markers are on the GPU, and its registers are a driver's count */
    bool is_from_rcp;

    size_t counter_count; /* of all entries */
    struct names *root_names, *sub_kernel_names, *build_names, *counter_names;
    size_t latest_root;
};

/* The index of an entry, which is made if it is new. These copy the strings as UTF-8, and fail the
 * table at the limit. */
size_t ledger_entry(struct ledger *ledger, struct csv_table *table, enum activity activity,
                    const char *place, const char *name);
size_t ledger_sub_kernel(struct ledger *ledger, struct csv_table *table, size_t kernel,
                         uint64_t ordinal);

/* Call it last for a row. If that has had a fault, the call counts as untimed. */
void ledger_add_call(struct ledger *ledger, const struct csv_table *table, size_t index,
                     struct ledger_call call);

/* A row of a file of statistics. */
void ledger_add_summary(struct ledger *ledger, size_t index, const struct timing *timing);

/* Closes a file's table, and notes and says what its bad rows cost. As csv_table_close. */
bool ledger_close_table(struct ledger *ledger, struct csv_table *table, const char *path);

/* Ignores NaN. */
void ledger_add_counter(struct ledger *ledger, struct csv_table *table, size_t entry,
                        const char *name, double value);

/* For a file with a column for each counter. Adds none if the row has a fault. */
typedef ARRAY(int) column_list;
void ledger_add_counter_cells(struct ledger *ledger, struct csv_table *table, size_t entry,
                              const column_list *columns);

/* The kernel's build with these figures. It lasts until the next call. */
struct ledger_build *ledger_build(struct ledger *ledger, struct csv_table *table, size_t entry,
                                  const struct shader *shader);
void ledger_build_add_call(struct ledger_build *build, uint64_t duration_ns, uint64_t workgroups);

/* Leaves the figure unknown for BLANK, and fails the table for one that is too large. */
void ledger_set_figure(struct csv_table *table, struct shader *shader, enum figure figure,
                       uint64_t value);

/* How many workgroups cover the grid. Blank if a size is. */
uint64_t size_workgroups(const uint64_t grid[3], const uint64_t workgroup[3]);

/* After the last row: puts the builds in the order of their entries, and frees the indices. */
void ledger_finish(struct ledger *ledger);

/* Of a finished ledger. The caller frees the capture, and then the ledger. */
struct capture *ledger_to_capture(struct ledger *ledger, const char *name, const char *source);

/* The first frees only the entries and the builds. */
void ledger_free_entries(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

#endif
