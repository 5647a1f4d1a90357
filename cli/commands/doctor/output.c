/* Whether a capture could be written. The output folder is not made, and nothing is left in it. */
#include "cli/commands/doctor/checks.h"
#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/writer/ledger.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SMALLEST_CAPTURE_BYTES (1 << 20)

struct place {
    int error;
    uint64_t free_bytes; /* or BLANK */
};

/* The folder itself, or else the one in which the layer would begin to make it. */
static void find_existing(char existing[PATH_MAX], const char *folder)
{
    snprintf(existing, PATH_MAX, "%s", folder);
    struct stat status;
    for (char *slash; lstat(existing, &status) != 0 && errno == ENOENT &&
                      (slash = strrchr(existing, '/')) && slash[1];)
        slash[slash == existing] = '\0';
}

/* Permissions do not tell of a quota, or of a file system such as /proc. */
static struct place try_place(const char *folder)
{
    char existing[PATH_MAX];
    find_existing(existing, folder);
    char *probe = must_format("%s/.vklap-doctor-XXXXXX", existing);
    struct place place = {.error = mkdtemp(probe) ? 0 : errno, .free_bytes = BLANK};
    if (!place.error)
        rmdir(probe);
    free(probe);

    struct statvfs space;
    if (statvfs(existing, &space) == 0 && space.f_blocks > 0)
        place.free_bytes = (uint64_t)space.f_bavail * space.f_frsize;
    return place;
}

static void check_room(struct doctor *doctor, const struct settings *settings, const char *folder,
                       uint64_t free_bytes)
{
    if (free_bytes < SMALLEST_CAPTURE_BYTES) {
        finding_problem(doctor, "The output folder's disk is full: %s has %s free", folder,
                        show_bytes(free_bytes).text);
        finding_cure("Free some space, or name a folder on another disk with VKLAP_OUTPUT.");
        return;
    }
    finding_good("Captures can be written to %s", folder);
    if (ledger_count_bytes(folder) >= settings->output_limit_bytes)
        finding_warning("The folder is past output_limit_mb, so new captures keep summaries only. "
                        "Delete old ones, or raise the limit.");
    else if (free_bytes < settings->trace_limit_bytes)
        finding_warning("Only %s is free there, and one capture may take more. Free some space, or "
                        "lower trace_limit_mb.",
                        show_bytes(free_bytes).text);
}

void check_output(struct doctor *doctor, const struct settings *settings)
{
    struct place place = try_place(settings->output);
    if (!place.error) {
        check_room(doctor, settings, settings->output, place.free_bytes);
        return;
    }
    char state[PATH_MAX];
    if (settings->output_is_default && settings_state_folder(state)) {
        struct place fallback = try_place(state);
        if (!fallback.error) {
            finding_warning("Cannot write to %s (%s), so captures go to the fallback.",
                            settings->output, strerror(place.error));
            check_room(doctor, settings, state, fallback.free_bytes);
            return;
        }
    }
    finding_problem(doctor, "Cannot write to the output folder %s: %s", settings->output,
                    strerror(place.error));
    finding_cure("Name a folder that you can write to, with VKLAP_OUTPUT or the setting 'output'.");
}
