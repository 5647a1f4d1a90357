#include "cli/commands/rows/rows.h"

#include "cli/foreign/import/readers.h"
#include "cli/model/view/view.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/progress.h"
#include "cli/support/records.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"
#include "cli/support/usage.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>

#define MAX_NAME_WIDTH 32

struct rows_options {
    const char *path, *kernel;
    uint64_t row; /* 0: all */
    ARRAY(const char *) values;
    struct view_options view;
    enum format format;
};

struct listing {
    const struct rows_options *options;
    struct csv_table *table;
    enum foreign_kind kind;
    int name_columns[2], counter_name, counter_value;
    size_t name_width;
    struct records records;
    bool *was_found; /* for each of the options' values */

    char *kernel;
    uint64_t row, sub_row, rows_chosen;
    bool has_heading;
};

static char *add_value(const struct option_use *use)
{
    struct rows_options *options = use->field;
    MUST_PUSH(options->values, use->value);
    return NULL;
}

#define AT(member) offsetof(struct rows_options, member)

static const struct command_option rows_options[] = {
    {"row", "N", "Only this row, from 1, with its sub-kernel rows", option_set_whole, AT(row),
     .least = 1},
    {"kernel", "NAME", "Only rows with exactly this name", option_set_text, .offset = AT(kernel)},
    FILTER_OPTION(AT(view), "Only names that match, in any case"),
    {"value", "NAME", "Only this column, or this counter of rocprofv3's", add_value,
     .repeats = true},
    FORMAT_OPTION(AT(format)),
    {0},
};

const struct syntax rows_syntax = {
    .name = "rows",
    .summary = "List the values in another profiler's CSV file",
    .forms = "FILE [OPTIONS]",
    .description = "Lists the values in each row of a CSV file of RCP or rocprofv3, by name. RCP's "
                   "sub-kernel rows are listed with the kernel before them.",
    .options = rows_options,
    .operands = COMPLETE_FILES,
    .examples = "vklap rows session.csv --row 3\n"
                "vklap rows session.csv --filter blur --value Time --value WorkGroupSize\n"
                "vklap rows 1234_counter_collection.csv --format csv",
};

static void find_columns(struct listing *listing)
{
    static const char *const names[] = {"Kernel_Name", "Function", "Direction", "Operation",
                                        "Name"};
    struct csv_table *table = listing->table;
    listing->name_columns[0] = csv_table_column(table, "Method");
    listing->name_columns[1] = CSV_NO_COLUMN;
    for (size_t i = 0; i < COUNT_OF(names) && listing->name_columns[1] == CSV_NO_COLUMN; i++)
        listing->name_columns[1] = csv_table_column(table, names[i]);
    listing->counter_name = csv_table_column(table, "Counter_Name");
    listing->counter_value = csv_table_column(table, "Counter_Value");
    for (int column = 0; csv_table_column_name(table, column); column++)
        listing->name_width =
            known_max(listing->name_width, strlen(csv_table_column_name(table, column)));
    listing->name_width = known_min(listing->name_width, MAX_NAME_WIDTH);
}

static void write_value(struct listing *listing, const char *name, const char *value)
{
    struct records *records = &listing->records;
    records_number(records, "row", listing->row);
    records_number(records, "sub_kernel", listing->sub_row ? listing->sub_row : BLANK);
    records_number(records, "line", csv_table_line(listing->table));
    records_text(records, "kernel", listing->kernel);
    records_text(records, "name", name);
    records_text(records, "value", value);
    records_end_row(records);
}

static void print_value(struct listing *listing, const char *name, const char *value)
{
    if (!listing->has_heading) {
        char *kernel = text_printable(listing->kernel);
        char *heading = must_format("Row %" PRIu64, listing->row);
        if (listing->sub_row)
            must_append(&heading, ", ", "sub-kernel %" PRIu64, listing->sub_row);
        print_styled(stdout, STYLE_BOLD, heading);
        printf(": %s\n", kernel);
        free(heading);
        free(kernel);
        listing->has_heading = true;
    }
    char *shown_name = text_printable(name), *shown_value = text_printable(value);
    printf("  %-*s  %s\n", (int)listing->name_width, shown_name, shown_value);
    free(shown_value);
    free(shown_name);
}

static bool is_asked_for(struct listing *listing, const char *name)
{
    bool is_asked = listing->options->values.count == 0;
    for (size_t i = 0; i < listing->options->values.count; i++)
        if (spelling_equal(name, listing->options->values.items[i]))
            is_asked = listing->was_found[i] = true;
    return is_asked;
}

static void list_row(struct listing *listing)
{
    const char *name = NULL;
    listing->has_heading = false;
    for (int column = 0; (name = csv_table_column_name(listing->table, column)); column++) {
        bool is_asked = is_asked_for(listing, name);
        const char *counter = csv_table_text(listing->table, listing->counter_name);
        if (!is_asked && column == listing->counter_value)
            is_asked = is_asked_for(listing, name = counter);
        char *value = foreign_text(listing->table, listing->kind, column);
        if (is_asked && *value)
            (listing->options->format == FORMAT_TABLE ? print_value : write_value)(listing, name,
                                                                                   value);
        free(value);
    }
}

static void list_rows(struct listing *listing)
{
    const struct rows_options *options = listing->options;
    const int *columns = listing->name_columns;
    bool is_rcp = listing->kind == FOREIGN_RCP, is_chosen = false;
    while (csv_table_next(listing->table)) {
        if (is_rcp && rcp_row_is_total(listing->table))
            continue;
        char *kernel = is_rcp ? rcp_row_kernel(listing->table, columns[0], columns[1])
                              : foreign_text(listing->table, listing->kind, columns[1]);
        if (is_rcp && !*kernel) {
            free(kernel);
            listing->sub_row++;
            if (listing->row == 0)
                csv_table_fail(listing->table, RCP_ORPHAN_ROW);
        } else {
            free(listing->kernel);
            listing->kernel = kernel;
            listing->sub_row = 0;
            if (options->row > 0 && listing->row == options->row)
                return;
            listing->row++;
            is_chosen = (options->row == 0 || listing->row == options->row) &&
                        (!options->kernel || strcmp(kernel, options->kernel) == 0) &&
                        view_filter_accepts(&options->view, kernel);
            listing->rows_chosen += is_chosen;
        }
        if (is_chosen)
            list_row(listing);
    }
}

/* False after saying what was asked for and is not there. */
static bool found_everything(const struct listing *listing)
{
    const struct rows_options *options = listing->options;
    if (options->row > listing->row) {
        log_line("--row: %s has %" PRIu64 " row%s", options->path, listing->row,
                 plural(listing->row));
        return false;
    }
    if (listing->rows_chosen == 0 && options->kernel) {
        log_line("--kernel: no row is named '%s'; --filter takes part of a name", options->kernel);
        return false;
    }
    for (size_t i = 0; i < options->values.count && listing->rows_chosen > 0; i++) {
        if (!listing->was_found[i]) {
            log_line("--value: there is no '%s'; --row 1 lists the names",
                     options->values.items[i]);
            return false;
        }
    }
    return true;
}

static bool list_file(const struct rows_options *options)
{
    struct listing listing = {.options = options, .kind = foreign_kind_of(options->path)};
    if (listing.kind == FOREIGN_NONE) {
        foreign_explain_none(options->path);
        return false;
    }
    listing.table = foreign_open(options->path, listing.kind);
    listing.was_found = must_calloc(options->values.count, sizeof *listing.was_found);
    find_columns(&listing);
    bool has_records = options->format != FORMAT_TABLE && !csv_table_failed(listing.table);
    if (has_records) {
        listing.records = records_begin(stdout, options->format);
        write_value(&listing, "", "");
    }
    list_rows(&listing);
    if (has_records)
        records_end_output(&listing.records);
    bool succeeded = csv_table_close(listing.table) && found_everything(&listing);
    free(listing.was_found);
    free(listing.kernel);
    return succeeded;
}

int rows_command(int argc, char **argv)
{
    struct rows_options options = {0};
    text_use_utf8();
    progress_disable();
    struct command_line line;
    if (command_line_parse(&line, &rows_syntax, argc, argv, &options)) {
        options.path = line.operands[0];
        if (line.operand_count != 1)
            line.status = usage_error("rows", "it takes one FILE");
        else if (!list_file(&options))
            line.status = EXIT_BAD_USAGE;
    }
    ARRAY_FREE(options.values);
    view_options_free(&options.view);
    return line.status;
}
