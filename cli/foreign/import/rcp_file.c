#include "cli/foreign/import/rcp_file.h"

#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/base/hash.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define DEFAULT_SIMDS 4 /* early files have no such column */

char *rcp_unescape(char *text)
{
    static const char *const escapes[][2] = {
        {"&amp;", "&"}, {"&nbsp;", " "}, {"&comma;", ","}, {"&lt;", "<"}, {"&gt;", ">"}};
    char *out = text;
    for (char *in = text; *in;) {
        char character = *in, *next = in + 1;
        for (size_t i = 0; *in == '&' && i < COUNT_OF(escapes); i++) {
            if (strncmp(in, escapes[i][0], strlen(escapes[i][0])) == 0) {
                character = escapes[i][1][0];
                next = in + strlen(escapes[i][0]);
            }
        }
        if (in[0] == '&' && in[1] == '#' && in[2 + strspn(in + 2, DIGITS)] == ';') {
            unsigned long code = strtoul(in + 2, NULL, 10);
            if (code > 0 && code < 0x80) {
                character = (char)code;
                next = strchr(in, ';') + 1;
            }
        }
        *out++ = character;
        in = next;
    }
    *out = '\0';
    return text;
}

char *rcp_header_value(const struct csv_table *table, const char *key, uint64_t *line)
{
    const char *text = NULL;
    for (size_t i = 0; (text = csv_table_preamble(table, i)); i++) {
        text = spelling_after(text + strspn(text, "\"'# \t"), key);
        if (!text || text[strspn(text, " ")] != '=')
            continue;
        text += strspn(text, " =");
        size_t length = strlen(text);
        while (length > 0 && strchr("\",; \t", text[length - 1]))
            length--;
        *line = i + 1;
        return must(strndup(text, length));
    }
    return NULL;
}

static void read_header(struct rcp_file *file, struct csv_table *table)
{
    uint64_t line = 1;
    file->version = rcp_header_value(table, "ProfilerVersion", &line);
    const char *version = file->version ? file->version : "";
    size_t major = strspn(version, DIGITS);
    if (!file->version)
        csv_table_fail_at(table, line, "there is no '# ProfilerVersion=' line above the columns");
    else if (major == 0 || version[major] != '.' || strspn(version + major + 1, DIGITS) == 0)
        csv_table_fail_at(table, line, "ProfilerVersion is '%.60s', not MAJOR.MINOR", version);

    file->application = rcp_header_value(table, "Application", &line);
    file->application = file->application ? rcp_unescape(file->application) : must_strdup("");
    for (int i = 0; csv_table_column_name(table, i); i++)
        MUST_PUSH(file->columns, must_strdup(csv_table_column_name(table, i)));
    for (enum rcp_column column = 0; column < RCP_COLUMN_COUNT; column++)
        file->positions[column] = csv_table_column(table, rcp_column_name(column));
}

static struct rcp_kernel read_kernel(const struct rcp_file *file, struct csv_table *table)
{
    struct rcp_kernel kernel = {
        .name = rcp_unescape(csv_table_copy(table, file->positions[RCP_KERNEL_NAME])),
        .device = rcp_unescape(csv_table_copy(table, file->positions[RCP_DEVICE_NAME])),
        .occupancy_pct = csv_table_real(table, file->positions[RCP_OCCUPANCY])};
    if (isnan(kernel.occupancy_pct) || kernel.occupancy_pct > 100)
        csv_table_fail(table, "%s is '%.60s', which is no percentage",
                       rcp_column_name(RCP_OCCUPANCY),
                       csv_table_text(table, file->positions[RCP_OCCUPANCY]));

    for (enum rcp_column column = 0; column < RCP_COLUMN_COUNT; column++) {
        int position = file->positions[column];
        if (column == RCP_KERNEL_NAME || column == RCP_DEVICE_NAME || column == RCP_OCCUPANCY)
            continue;
        if (position == CSV_NO_COLUMN)
            kernel.numbers[column] = DEFAULT_SIMDS;
        else if (column == RCP_THREAD)
            kernel.numbers[column] = csv_table_id(table, position);
        else
            kernel.numbers[column] = or_zero(csv_table_number(table, position));
    }
    return kernel;
}

static void count_by_thread(struct rcp_file *file)
{
    struct thread_place {
        size_t index;
        UT_hash_handle hh;
    } *places = must_calloc(file->kernels.count + 1, sizeof *places), *by_id = NULL;

    for (size_t i = 0; i < file->kernels.count; i++) {
        struct rcp_kernel *kernel = &file->kernels.items[i];
        const uint64_t *id = &kernel->numbers[RCP_THREAD];
        struct thread_place *place = NULL;
        HASH_FIND(hh, by_id, id, sizeof *id, place);
        if (!place) {
            place = &places[file->threads.count];
            place->index = file->threads.count;
            HASH_ADD_KEYPTR(hh, by_id, id, sizeof *id, place);
            must(place->hh.tbl);
            MUST_PUSH(file->threads, (struct rcp_thread){.id = *id});
        }
        kernel->index = file->threads.items[place->index].kernel_count++;
    }
    HASH_CLEAR(hh, by_id);
    free(places);
}

/* RCP itself ignores the count, so a file that has had rows taken out is still read. */
static void check_count(const struct rcp_file *file, const struct csv_table *table,
                        const char *path)
{
    uint64_t line = 0;
    char *stated = rcp_header_value(table, "KernelCount", &line);
    if (stated && strtoull(stated, NULL, 10) != file->kernels.count)
        log_line("%s:%" PRIu64 ": warning: KernelCount is %.20s, but there are %zu rows", path,
                 line, stated, file->kernels.count);
    free(stated);
}

bool rcp_file_read(struct rcp_file *file, const char *path)
{
    *file = (struct rcp_file){0};
    const char *required[RCP_COLUMN_COUNT] = {0};
    for (enum rcp_column column = 0; column < RCP_SIMDS; column++)
        required[column] = rcp_column_name(column);

    struct csv_table *table = csv_table_open(path, required, CSV_ROW_SEPARATORS);
    read_header(file, table);
    while (csv_table_next(table)) {
        if (file->kernels.count == RCP_FILE_MAX_KERNELS)
            csv_table_fail(table, "more than the limit of %d kernels", RCP_FILE_MAX_KERNELS);
        else
            MUST_PUSH(file->kernels, read_kernel(file, table));
    }
    if (!csv_table_failed(table)) {
        check_count(file, table, path);
        count_by_thread(file);
    }
    return csv_table_close(table);
}

void rcp_file_free(struct rcp_file *file)
{
    for (size_t i = 0; i < file->kernels.count; i++) {
        free(file->kernels.items[i].name);
        free(file->kernels.items[i].device);
    }
    free(file->version);
    free(file->application);
    text_list_free(&file->columns);
    ARRAY_FREE(file->threads);
    ARRAY_FREE(file->kernels);
}

enum rcp_column rcp_file_column_at(const struct rcp_file *file, size_t position)
{
    enum rcp_column column = 0;
    while (column < RCP_COLUMN_COUNT && (size_t)file->positions[column] != position)
        column++;
    return column;
}

size_t rcp_file_kernel_count(const struct rcp_file *file, uint64_t thread)
{
    for (size_t i = 0; i < file->threads.count; i++)
        if (file->threads.items[i].id == thread)
            return file->threads.items[i].kernel_count;
    return 0;
}

const struct rcp_kernel *rcp_file_kernel(const struct rcp_file *file, uint64_t thread, size_t index)
{
    for (size_t i = 0; i < file->kernels.count; i++) {
        const struct rcp_kernel *kernel = &file->kernels.items[i];
        if (kernel->numbers[RCP_THREAD] == thread && kernel->index == index)
            return kernel;
    }
    return NULL;
}
