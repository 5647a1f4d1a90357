/* The files that one command writes. Each is written under a temporary name, and takes its own only
 * when all are whole, so a fault or an interruption leaves what was there. No file of a capture is
 * ever replaced. A process has one set at a time. */
#ifndef VKLAP_CLI_SUPPORT_OUTPUT_H
#define VKLAP_CLI_SUPPORT_OUTPUT_H

#include "core/base/array.h"
#include "core/base/csv_writer.h"

#include <stdio.h>

struct output {
    char *path;      /* as the user would write it */
    char *target;    /* with links followed */
    char *temporary; /* NULL for a device or a pipe, which is written in place */
    FILE *file;      /* NULL for one that is to be removed */
    char *buffer;    /* the file's, or NULL */
};

/* Set `input_folder`, and leave the rest zero. */
struct outputs {
    const char *input_folder;
    ARRAY(struct output) files;
    char *made_folder;
    bool failed; /* and the fault is printed */
};

/* "-" is standard output. NULL if the set has failed, now or before. */
FILE *outputs_open(struct outputs *outputs, const char *path);

/* Asks for a file of an earlier export to go, as this one has nothing to put in it. */
void outputs_leave_out(struct outputs *outputs, const char *path);

/* Makes the folder and those above it, unless they are there. */
void outputs_make_folder(struct outputs *outputs, const char *path);

/* Ends the last row, moves the rows to the file and empties the writer. `file` may be NULL. */
void outputs_write_row(FILE *file, struct csv_writer *row);

/* Whether it is worth going on. */
bool outputs_are_good(struct outputs *outputs);

/* With `keep`, puts the files in place and names them on stderr. Frees the set. */
bool outputs_finish(struct outputs *outputs, bool keep);

#endif
