#include "cli/sensors/announcements.h"

#include <stdio.h>
#include <string.h>

static bool take_line(struct announcements *announcements, char *rest)
{
    const char *word = strsep(&rest, " ");
    strsep(&rest, " "); /* the process */
    const char *address = strsep(&rest, " ");
    if (!rest || strcmp(word, RUN_PROGRESS_GPU) != 0 || strchr(address, '/'))
        return false;
    snprintf(announcements->pci_address, PCI_ADDRESS_BYTES, "%s", address);
    snprintf(announcements->folder, PATH_MAX, "%s", strsep(&rest, "\n"));
    return true;
}

bool announcements_next(struct announcements *announcements)
{
    FILE *file = fopen(announcements->path, "re");
    if (!file)
        return false;
    bool found = false;
    char line[2 * PATH_MAX];
    if (fseeko(file, announcements->offset, SEEK_SET) == 0) {
        /* A line that meets the end of the file is not whole yet. */
        while (!found && fgets(line, sizeof line, file) && !feof(file)) {
            announcements->offset = ftello(file);
            found = take_line(announcements, line);
        }
    }
    fclose(file);
    return found;
}
