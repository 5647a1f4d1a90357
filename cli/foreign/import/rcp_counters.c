/* The counter CSV of AMD's Radeon Compute Profiler, and that of its ancestors. */
#include "cli/foreign/import/rcp_file.h"
#include "cli/foreign/import/readers.h"
#include "cli/support/memory.h"
#include "core/base/spelling.h"

#include <string.h>

#define DIGITS "0123456789"
#define NS_PER_MS 1e6

/* Every other column is a counter. */
enum role {
    METHOD,
    KERNEL_NAME,
    ORDER,
    THREAD,
    CALL_INDEX,
    GRID,
    WORKGROUP,
    TIME,
    SHARED,
    VGPRS,
    SGPRS,
    SCRATCH,
    ROLE_COUNT,
};

static const char *const role_names[ROLE_COUNT][3] = {
    [METHOD] = {"Method"},
    [KERNEL_NAME] = {"Kernel Name"},
    [ORDER] = {"ExecutionOrder"},
    [THREAD] = {"ThreadID"},
    [CALL_INDEX] = {"CallIndex"},
    [GRID] = {"GlobalWorkSize"},
    [WORKGROUP] = {"WorkGroupSize", "GroupWorkSize"},
    [TIME] = {"Time", "KernelTime"},
    [SHARED] = {"LocalMemSize", "LocalMem"},
    [VGPRS] = {"VGPRs"},
    [SGPRS] = {"SGPRs"},
    [SCRATCH] = {"ScratchRegs"},
};

struct reader {
    struct ledger *ledger;
    struct csv_table *table;
    int columns[ROLE_COUNT];
    column_list counters;
    char *device;             /* from the header, if it has just one */
    size_t kernel;            /* the latest, or NO_PARENT */
    uint64_t sub_rows;        /* since then */
    uint64_t unreadable_rows; /* before it */
};

char *rcp_row_kernel(const struct csv_table *table, int method_column, int name_column)
{
    return foreign_text(table, FOREIGN_RCP,
                        *csv_table_text(table, method_column) ? method_column : name_column);
}

bool rcp_row_is_total(struct csv_table *table)
{
    return foreign_is_labelled_total(table) &&
           !*csv_table_text(table, csv_table_column(table, role_names[GRID][0]));
}

static void find_columns(struct reader *reader)
{
    for (enum role role = 0; role < ROLE_COUNT; role++)
        reader->columns[role] = foreign_first_column(reader->table, role_names[role]);
    const char *name = NULL;
    for (int column = 0; (name = csv_table_column_name(reader->table, column)); column++) {
        enum role role = 0;
        while (role < ROLE_COUNT && reader->columns[role] != column)
            role++;
        if (role == ROLE_COUNT && *name)
            MUST_PUSH(reader->counters, csv_table_column(reader->table, name));
    }
}

/* The NAME in "#Device NAME Platform Vendor=", or NULL unless there is just one such line. */
static char *only_device(const struct csv_table *table)
{
    char *device = NULL;
    size_t count = 0;
    const char *line = NULL;
    for (size_t i = 0; (line = csv_table_preamble(table, i)); i++) {
        const char *name = spelling_after(line + strspn(line, "\"'# \t"), "Device ");
        const char *end = name ? strcasestr(name, " Platform Vendor") : NULL;
        if (end && count++ == 0)
            device = rcp_unescape(must(strndup(name, (size_t)(end - name))));
    }
    if (count == 1)
        return device;
    free(device);
    return NULL;
}

static void read_header(struct reader *reader)
{
    uint64_t line = 0;
    char *program = rcp_header_value(reader->table, "Application", &line);
    char *api = rcp_header_value(reader->table, "API", &line);
    struct ledger *ledger = reader->ledger;
    ledger->is_from_rcp = true;
    ledger->is_from_vklap = api && spelling_equal(api, EXPORTED_API);
    if (program) {
        const char *name = basename(rcp_unescape(program)), *windows_slash = strrchr(name, '\\');
        free(ledger->program);
        ledger->program = must_strdup(windows_slash ? windows_slash + 1 : name);
    }
    reader->device = only_device(reader->table);
    free(api);
    free(program);
}

/* OpenCL's Method is KERNEL__k1_DEVICE1, and HSA's is KERNEL_AGENT. The caller frees the result. */
static char *device_of(const struct reader *reader, const char *method)
{
    const char *ending = NULL;
    for (const char *at = method; !reader->ledger->is_from_vklap && (at = strstr(at, "__k"));) {
        size_t digits = strspn(at += strlen("__k"), DIGITS);
        if (digits > 0 && at[digits] == '_' && at[digits + 1])
            ending = at + digits + 1;
    }
    if (ending)
        return must(strndup(ending, strlen(ending) - 1));
    ending = strrchr(method, '_');
    if (!reader->device && ending && spelling_after(ending, "_gfx"))
        return must_strdup(ending + 1);
    return must_strdup(reader->device ? reader->device : "");
}

static size_t open_kernel(struct reader *reader, const char *name)
{
    struct csv_table *table = reader->table;
    int grid = reader->columns[GRID];
    /* The oldest files list transfers too, with no sizes, and under the names of OpenCL's calls. */
    if (grid != CSV_NO_COLUMN && !*csv_table_text(table, grid) &&
        (strstr(name, "Buffer") || strstr(name, "Image")) && !strstr(name, "__k"))
        return ledger_entry(reader->ledger, table, ACTIVITY_COPY, "", name);

    char *device = device_of(reader, name);
    size_t entry = ledger_entry(reader->ledger, table, ACTIVITY_KERNEL, device, name);
    struct ledger_root *root =
        &reader->ledger->roots.items[reader->ledger->entries.items[entry].root];
    if (!root->device && *device) {
        root->device = must_strdup(device);
        root->gpu = gpu_named(device);
        if (!root->gpu)
            root->gpu = gpu_identify(
                &(struct gpu_clues){.vendor_id = GPU_VENDOR_AMD, .device_name = device});
    }
    free(device);
    return entry;
}

/* "{   256    1    1}", or once "{256; 1; 1}". An axis that a launch does not have may be 0. */
static void read_sizes(struct reader *reader, enum role role, uint64_t sizes[3])
{
    int column = reader->columns[role];
    const char *const text = csv_table_text(reader->table, column), *at = text;
    sizes[0] = sizes[1] = sizes[2] = BLANK;
    if (foreign_is_blank(reader->table, column))
        return;
    for (int axis = 0; axis < 3; axis++) {
        at += strspn(at, axis == 0 ? "{ " : "; ");
        sizes[axis] = known_min(strtoull(at, NULL, 10), NUMBER_MAX);
        if (sizes[axis] == 0)
            sizes[axis] = axis == 0 ? BLANK : 1;
        at += strspn(at, DIGITS);
    }
    if (at[strspn(at, "} ")])
        csv_table_fail(reader->table, "%s is '%.60s', which is not {X Y Z}",
                       csv_table_column_name(reader->table, column), text);
}

static uint64_t read_duration(struct reader *reader)
{
    double ms = foreign_real(reader->table, reader->columns[TIME]);
    if (ms < 0 || ms * NS_PER_MS >= (double)NUMBER_MAX)
        csv_table_fail(reader->table, "%g ms is no duration", ms);
    return known_round(ms * NS_PER_MS);
}

static struct shader read_shader(struct reader *reader, const uint64_t workgroup[3])
{
    struct csv_table *table = reader->table;
    struct shader shader = shader_blank(SHADER_BIT(COMPUTE));
    ledger_set_figure(table, &shader, FIGURE_WORKGROUP_SIZE, size_product(workgroup));
    for (int axis = 0; axis < 3; axis++)
        ledger_set_figure(table, &shader, FIGURE_WORKGROUP_X + axis, workgroup[axis]);
    ledger_set_figure(table, &shader, FIGURE_SHARED_BYTES,
                      foreign_number(table, reader->columns[SHARED]));
    ledger_set_figure(table, &shader, FIGURE_REGISTERS,
                      foreign_number(table, reader->columns[VGPRS]));
    ledger_set_figure(table, &shader, FIGURE_SCALAR_REGISTERS,
                      foreign_number(table, reader->columns[SGPRS]));
    uint64_t scratch_registers = foreign_number(table, reader->columns[SCRATCH]);
    ledger_set_figure(table, &shader, FIGURE_SCRATCH_BYTES,
                      size_product((uint64_t[]){scratch_registers, sizeof(uint32_t), 1}));
    return shader;
}

static void read_row(struct reader *reader, const char *name)
{
    struct ledger *ledger = reader->ledger;
    if (!*name && reader->kernel == NO_PARENT) {
        csv_table_fail(reader->table, RCP_ORPHAN_ROW);
        return;
    }
    /* A row that could not be read may have been another kernel's. */
    uint64_t unreadable_rows = csv_table_bad_rows(reader->table) - ledger->spoiled_rows;
    if (!*name && unreadable_rows > reader->unreadable_rows) {
        csv_table_fail(reader->table, "this row has no Method, and follows a bad one");
        return;
    }
    reader->unreadable_rows = unreadable_rows;
    reader->sub_rows = *name ? 0 : reader->sub_rows + 1;
    size_t entry = *name
                       ? reader->kernel = open_kernel(reader, name)
                       : ledger_sub_kernel(ledger, reader->table, reader->kernel, reader->sub_rows);

    bool is_kernel = ledger->entries.items[entry].activity == ACTIVITY_KERNEL;
    uint64_t grid[3], workgroup[3];
    read_sizes(reader, GRID, grid);
    struct shader shader = {0};
    if (is_kernel) {
        read_sizes(reader, WORKGROUP, workgroup);
        shader = read_shader(reader, workgroup);
    }
    struct ledger_call call = {BLANK, read_duration(reader), size_product(grid),
                               foreign_number(reader->table, reader->columns[ORDER]), false};
    ledger_add_counter_cells(ledger, reader->table, entry, &reader->counters);
    if (is_kernel && !csv_table_failed(reader->table))
        ledger_build_add_call(ledger_build(ledger, reader->table, entry, &shader), call.duration_ns,
                              size_workgroups(grid, workgroup));
    ledger_add_call(ledger, reader->table, entry, call);
}

bool rcp_read_counters(struct ledger *ledger, const struct foreign_file *file)
{
    const char *path = file->path;
    struct reader reader = {
        .ledger = ledger, .table = foreign_open(path, FOREIGN_RCP), .kernel = NO_PARENT};
    find_columns(&reader);
    read_header(&reader);
    while (csv_table_next(reader.table)) {
        if (rcp_row_is_total(reader.table)) {
            foreign_skip_total(reader.table, path);
            continue;
        }
        char *name =
            rcp_row_kernel(reader.table, reader.columns[METHOD], reader.columns[KERNEL_NAME]);
        read_row(&reader, name);
        free(name);
    }
    free(reader.device);
    ARRAY_FREE(reader.counters);
    return ledger_close_table(ledger, reader.table, path);
}
