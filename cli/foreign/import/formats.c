#include "cli/foreign/import/formats.h"

#include "cli/foreign/import/rcp_file.h"
#include "cli/foreign/import/readers.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TIMES "Start_Timestamp", "End_Timestamp"

/* The first that fits the earliest line decides. They ask for little, so that a file which has lost
 * a column is still recognised, and the fault names that column. */
static const struct {
    enum foreign_kind kind;
    const char *columns[3];
} signs[] = {
    {FOREIGN_COUNTERS, {"Counter_Name"}},
    {FOREIGN_COUNTERS, {"Counter_Value"}},
    {FOREIGN_DISPATCHES, {"Kernel_Name", "GPU_ID"}},
    {FOREIGN_DISPATCHES, {"Kernel_Name", "BeginNs"}},
    {FOREIGN_DISPATCHES, {"Kernel_Name", "EndNs"}},
    {FOREIGN_DISPATCHES, {"Kernel_Name", "grd"}},
    {FOREIGN_DISPATCHES, {"Kernel_Name", "Arch_VGPR"}},
    {FOREIGN_KERNELS, {"Kernel_Name", "Start_Timestamp"}},
    {FOREIGN_KERNELS, {"Kernel_Name", "End_Timestamp"}},
    {FOREIGN_KERNELS, {"Kernel_Id", "Correlation_Id"}},
    {FOREIGN_COPIES, {"Direction", "Start_Timestamp"}},
    {FOREIGN_COPIES, {"Source_Agent_Id"}},
    {FOREIGN_CALLS, {"Function", "Start_Timestamp"}},
    {FOREIGN_CALLS, {"Domain", "Correlation_Id"}},
    {FOREIGN_OPERATIONS, {"Operation", "Start_Timestamp"}},
    {FOREIGN_OPERATIONS, {"Alloc_Flags"}},
    {FOREIGN_STATISTICS, {"TotalDurationNs"}},
    {FOREIGN_STATISTICS, {"AverageNs"}},
    {FOREIGN_AGENTS, {"Agent_Type", "Node_Id"}},
    {FOREIGN_METRICS, {"Description", "Dimensions"}},
    {FOREIGN_OCCUPANCY, {"Kernel occupancy"}},
    {FOREIGN_OCCUPANCY, {"Number of VGPR used"}},
    {FOREIGN_RCP, {"Method", "ExecutionOrder"}},
    {FOREIGN_RCP, {"Method", "GlobalWorkSize"}},
    {FOREIGN_RCP, {"Method", "Time"}},
    {FOREIGN_RCP, {"Method", "VGPRs"}},
    {FOREIGN_RCP, {"Kernel Name"}},
    {FOREIGN_RCP, {"ExecutionOrder"}},
};

static const struct {
    const char *title;
    foreign_reader *read; /* NULL if it holds no work */
    const char *required[5];
    const char *free_text; /* the column that a program names as it likes */
} kinds[FOREIGN_NONE] = {
    [FOREIGN_KERNELS] = {"rocprofv3 kernel trace",
                         rocprof_read_trace,
                         {"Kernel_Name", TIMES},
                         "Kernel_Name"},
    [FOREIGN_DISPATCHES] = {"rocprof dispatches",
                            rocprof_read_trace,
                            {"Kernel_Name"},
                            "Kernel_Name"},
    [FOREIGN_COUNTERS] = {"rocprofv3 counter collection",
                          rocprof_read_trace,
                          {"Kernel_Name", "Dispatch_Id", "Counter_Name", "Counter_Value"},
                          "Kernel_Name"},
    [FOREIGN_COPIES] = {"rocprofv3 memory copy trace",
                        rocprof_read_trace,
                        {"Direction", TIMES},
                        "Direction"},
    [FOREIGN_CALLS] = {"rocprofv3 API or marker trace",
                       rocprof_read_trace,
                       {"Domain", "Function", TIMES},
                       "Function"},
    [FOREIGN_OPERATIONS] = {"rocprofv3 memory trace",
                            rocprof_read_trace,
                            {"Kind", "Operation", TIMES},
                            "Operation"},
    [FOREIGN_STATISTICS] = {"rocprofv3 statistics",
                            rocprof_read_statistics,
                            {"Name", "Calls", "TotalDurationNs"},
                            "Name"},
    [FOREIGN_RCP] = {"RCP counters", rcp_read_counters, {"Method"}, NULL},
    [FOREIGN_AGENTS] = {"rocprofv3 agent information", NULL, {"Agent_Type", "Node_Id"}, NULL},
    [FOREIGN_METRICS] = {"rocprofv3 metrics", NULL, {"Name", "Description"}, NULL},
    [FOREIGN_OCCUPANCY] = {"RCP occupancy", NULL, {"Kernel Name"}, NULL},
};

static bool has_header(const char *path, const char *const *columns)
{
    return csv_table_close(csv_table_open(path, columns, CSV_SILENT));
}

static bool is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* A quick test that spares most signs the parsing. Spreadsheets keep a name's first word. */
static bool may_be_header(const char *line, const char *const *columns)
{
    for (; *columns; columns++) {
        char word[32];
        snprintf(word, sizeof word, "%.*s",
                 1 + (int)strspn(*columns + 1, "abcdefghijklmnopqrstuvwxyz"), *columns);
        if (!strcasestr(line, word))
            return false;
    }
    return true;
}

/* How many lines lie above the first that has the columns, if that is fewer than `limit`. */
static size_t header_place(const char *path, const struct csv_table *start,
                           const char *const *columns, size_t limit)
{
    size_t place = 0;
    const char *line = NULL;
    while (place < limit && (line = csv_table_preamble(start, place)) &&
           !may_be_header(line, columns))
        place++;
    if (!line || place == limit)
        return limit;
    struct csv_table *table = csv_table_open(path, columns, CSV_SILENT);
    for (place = 0; csv_table_preamble(table, place);)
        place++;
    return csv_table_close(table) ? place : limit;
}

enum foreign_kind foreign_kind_of(const char *path)
{
    if (!is_regular(path))
        return FOREIGN_NONE;
    /* No line has this column, so all of the file's start becomes the preamble. */
    struct csv_table *start = csv_table_open(path, (const char *[]){"\n", NULL}, CSV_SILENT);
    enum foreign_kind kind = FOREIGN_NONE;
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        size_t place = header_place(path, start, signs[i].columns, first);
        kind = place < first ? signs[i].kind : kind;
        first = known_min(first, place);
    }
    csv_table_close(start);
    return kind;
}

void foreign_explain_none(const char *path)
{
    if (access(path, R_OK) != 0)
        log_line("%s: %s", path, strerror(errno));
    else if (!is_regular(path))
        log_line("%s: this is not a regular file; save it as one first", path);
    else
        log_line(
            "%s: this is not a capture, or a folder of captures, and no line of it is a header "
            "of rocprofv3's or RCP's CSV files in UTF-8; rocprofv3 writes them with "
            "--output-format csv",
            path);
}

const char *foreign_title(enum foreign_kind kind)
{
    return kinds[kind].title;
}

bool foreign_read(struct ledger *ledger, const struct foreign_file *file)
{
    return kinds[file->kind].read(ledger, file);
}

struct csv_table *foreign_open(const char *path, enum foreign_kind kind)
{
    unsigned skips = foreign_holds_work(kind) ? CSV_SKIP_BAD_ROWS : 0;
    if (kind != FOREIGN_RCP && kind != FOREIGN_OCCUPANCY) {
        struct csv_table *table =
            csv_table_open(path, kinds[kind].required, CSV_GUARDED_TEXT | skips);
        if (kinds[kind].free_text)
            csv_table_allow_bare_quotes(table, csv_table_column(table, kinds[kind].free_text));
        return table;
    }

    const char *const *by_kernel_name = kinds[FOREIGN_OCCUPANCY].required;
    return csv_table_open(path,
                          has_header(path, by_kernel_name) ? by_kernel_name : kinds[kind].required,
                          CSV_SHORT_ROWS | CSV_ROW_SEPARATORS | CSV_TRIMMED | skips);
}

int foreign_first_column(struct csv_table *table, const char *const *names)
{
    int column = CSV_NO_COLUMN;
    for (; *names && column == CSV_NO_COLUMN; names++)
        column = csv_table_column(table, *names);
    return column;
}

bool foreign_is_blank(const struct csv_table *table, int column)
{
    static const char *const marks[] = {"", "NA", "N/A", "NULL", "nan", "-nan"};
    const char *text = csv_table_text(table, column);
    bool is_numeral = *text >= '0' && *text <= '9';
    for (size_t i = 0; !is_numeral && i < COUNT_OF(marks); i++)
        if (spelling_equal_but_case(text, marks[i]))
            return true;
    return false;
}

uint64_t foreign_number(struct csv_table *table, int column)
{
    return foreign_is_blank(table, column) ? BLANK : csv_table_number(table, column);
}

double foreign_real(struct csv_table *table, int column)
{
    return foreign_is_blank(table, column) ? NAN : csv_table_real(table, column);
}

bool foreign_is_labelled_total(const struct csv_table *table)
{
    static const char *const words[] = {"total", "totals", "total:", "sum", "sum:", "grand total"};
    int column = 0;
    while (csv_table_column_name(table, column) && !*csv_table_text(table, column))
        column++;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (spelling_equal(csv_table_text(table, column), words[i]))
            return true;
    return false;
}

void foreign_skip_total(const struct csv_table *table, const char *path)
{
    log_line("%s:%" PRIu64 ": left out a row of totals", path, csv_table_line(table));
}

char *foreign_text(const struct csv_table *table, enum foreign_kind kind, int column)
{
    char *text = csv_table_copy(table, column);
    return kind == FOREIGN_RCP || kind == FOREIGN_OCCUPANCY ? rcp_unescape(text) : text;
}
