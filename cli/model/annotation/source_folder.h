/* Finds source files beneath the folder that the user named.
 *
 * A module may name any path, so that path is never opened. The folder is walked once, without
 * following links, and the module's path only chooses among the regular files that the walk found.
 */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_SOURCE_FOLDER_H
#define VKLAP_CLI_MODEL_ANNOTATION_SOURCE_FOLDER_H

#include "cli/support/memory.h"

#define SOURCE_FOLDER_MAX_ENTRIES 1000000

struct source_folder;

/* NULL after a printed fault. */
struct source_folder *source_folder_open(const char *path);

/* Accepts NULL. */
void source_folder_free(struct source_folder *folder);

/* The caller frees all three. */
struct found_source {
    char *path, *text; /* or NULL */
    char *problem;     /* why they are, as a phrase */
};

/* Reads the file whose path ends most like `named_path`. Several that fit equally well are a
 * problem, unless their text is the same. */
struct found_source source_folder_read(const struct source_folder *folder, const char *named_path);

#endif
