/* Turns the schema's rows into CSV. A failure is kept in the writer, as for any other cell. */
#ifndef VKLAP_CORE_FORMAT_ROW_TEXT_H
#define VKLAP_CORE_FORMAT_ROW_TEXT_H

#include "core/base/csv_writer.h"
#include "core/format/schema.h"

/* These append cells, and leave the row open. `row` is of the schema's row type. */
void csv_header(struct csv_writer *csv, const struct file_schema *schema);
void csv_row(struct csv_writer *csv, const struct file_schema *schema, const void *row);

/* A schema of only the columns from `first` up to, but not including, `end`. */
static inline struct file_schema schema_part(const struct file_schema *schema, size_t first,
                                             size_t end)
{
    return (struct file_schema){schema->name, schema->columns + first, end - first};
}

#endif
