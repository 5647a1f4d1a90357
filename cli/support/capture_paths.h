/* Tells a capture's folder and files from others, by their names alone. */
#ifndef VKLAP_CLI_SUPPORT_CAPTURE_PATHS_H
#define VKLAP_CLI_SUPPORT_CAPTURE_PATHS_H

#include <stdbool.h>

/* The path of that file, which the caller frees, or NULL if there is none. */
char *existing_file(const char *folder, const char *name);

/* Whether the folder has a capture.csv. */
bool is_capture(const char *folder);

/* Whether a file of that name is appended to, and so is in a hitch's folder too. */
bool is_growing_file(const char *name);

/* Whether a capture may have a CSV file of that name. */
bool is_capture_csv(const char *name);

/* The folder of the capture whose CSV file this is, which the caller frees, or NULL. */
char *capture_around(const char *path);

#endif
