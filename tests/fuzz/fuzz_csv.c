/* Any bytes as a CSV file. The first byte picks the flags. What reads as text must survive being
 * written and read again. */
#include "cli/support/csv_table.h"
#include "cli/support/terminal.h"
#include "core/base/csv_writer.h"
#include "core/base/os/file_io.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct csv_table *open_bytes(const void *bytes, size_t size, unsigned flags)
{
    int file = memfd_create("table.csv", 0);
    if (file < 0 || file_write_all(file, bytes, size) != 0)
        abort();
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct csv_table *table =
        csv_table_open(path, (const char *[]){"name", "ns", NULL}, flags | CSV_SILENT);
    close(file);
    return table;
}

static void check_round_trip(const char *name, uint64_t ns)
{
    struct csv_writer csv = {0};
    csv_cells(&csv, "name,ns,filled");
    csv_end_row(&csv);
    csv_text(&csv, name);
    csv_number_if(&csv, known(ns), ns);
    csv_number(&csv, 1);
    csv_end_row(&csv);
    struct csv_table *table = open_bytes(csv.text.items, csv.text.count, CSV_GUARDED_TEXT);
    if (!csv_table_next(table) || csv_table_number(table, 1) != ns ||
        (!strstr(name, "\r\n") && strcmp(csv_table_text(table, 0), name) != 0))
        abort();
    csv_table_close(table);
    csv_writer_free(&csv);
}

static void check_display(const char *text, size_t width)
{
    char *printable = text_printable(text);
    char *shortened = text_shortened(printable, width);
    if (text_width(shortened) > width || strpbrk(shortened, "\033\r\n\a\b"))
        abort();
    free(shortened);
    free(printable);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    struct csv_table *table = open_bytes(data + 1, size - 1, data[0] % CSV_SILENT);
    int name = csv_table_column(table, "name");
    int ns = csv_table_column(table, "ns");
    int start = csv_table_column(table, "start");
    int share = csv_table_column(table, "share");
    for (size_t row = 0; csv_table_next(table); row++) {
        char *copy = csv_table_copy(table, name);
        check_display(csv_table_text(table, name), data[0] / CSV_SILENT);
        uint64_t value = csv_table_number(table, ns);
        if (row < 2)
            check_round_trip(copy, value);
        if (or_zero(value) > NUMBER_MAX || or_zero(csv_table_instant(table, start)) > NUMBER_MAX ||
            isinf(csv_table_real(table, share)))
            abort();
        free(copy);
    }
    csv_table_close(table);
    return 0;
}
