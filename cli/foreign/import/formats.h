/* The kinds of file that other profilers write, told apart by their columns. A new one takes a
 * name here, and its signs and its reader in the tables of formats.c. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_FORMATS_H
#define VKLAP_CLI_FOREIGN_IMPORT_FORMATS_H

#include "cli/support/csv_table.h"

/* A run's files are read in this order. */
enum foreign_kind {
    FOREIGN_KERNELS,
    FOREIGN_DISPATCHES, /* of rocprof v1 and v2, and omniperf: kernels with a column for each
                           counter */
    FOREIGN_COUNTERS,
    FOREIGN_COPIES,
    FOREIGN_CALLS, /* API calls and markers */
    FOREIGN_OPERATIONS,
    FOREIGN_STATISTICS,
    FOREIGN_RCP,

    /* These hold no work. */
    FOREIGN_AGENTS,
    FOREIGN_METRICS,
    FOREIGN_OCCUPANCY,
    FOREIGN_NONE,
};

static inline bool foreign_holds_work(enum foreign_kind kind)
{
    return kind < FOREIGN_AGENTS;
}

struct foreign_file {
    char *path;
    enum foreign_kind kind;
};

struct ledger;

/* Adds a file that holds work to the ledger. A bad row is printed, and noted there. False after a
 * printed fault that ended the file. */
typedef bool foreign_reader(struct ledger *ledger, const struct foreign_file *file);
foreign_reader foreign_read;

/* Prints nothing. FOREIGN_NONE for all but a regular file, since a pipe can be read only once. */
enum foreign_kind foreign_kind_of(const char *path);

/* Prints why a file is of no kind. */
void foreign_explain_none(const char *path);

/* Such as "rocprofv3 kernel trace". */
const char *foreign_title(enum foreign_kind kind);

/* Never NULL. It has failed if a column that the kind cannot do without is missing. Except in
 * the list of agents, whose rows are told by their order, it reads on after a bad row. */
struct csv_table *foreign_open(const char *path, enum foreign_kind kind);

/* The first of the names, which end with NULL, that the table has. */
int foreign_first_column(struct csv_table *table, const char *const *names);
#define FOREIGN_COLUMN(table, ...) foreign_first_column(table, (const char *[]){__VA_ARGS__, NULL})

/* Whether the cell is blank, or has a mark for that, such as RCP's NA. */
bool foreign_is_blank(const struct csv_table *table, int column);

/* As csv_table_number and csv_table_real, with those marks. */
uint64_t foreign_number(struct csv_table *table, int column);
double foreign_real(struct csv_table *table, int column);

/* Whether the row's first filled cell is a word such as "Total". A kernel may have that name too,
 * so the caller must see another sign before it calls foreign_skip_total, which says so
 * on stderr. */
bool foreign_is_labelled_total(const struct csv_table *table);
void foreign_skip_total(const struct csv_table *table, const char *path);

/* The cell without RCP's escapes, if the file is RCP's. The caller frees it. */
char *foreign_text(const struct csv_table *table, enum foreign_kind kind, int column);

#endif
