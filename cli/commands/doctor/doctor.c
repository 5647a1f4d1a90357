#include "cli/commands/doctor/doctor.h"

#include "cli/commands/doctor/checks.h"
#include "cli/jobs/child.h"
#include "cli/jobs/trial.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/units.h"
#include "cli/support/usage.h"
#include "core/base/os/user_paths.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MAX_TIMEOUT_S 86400

static const struct command_option doctor_options[] = {
    {"timeout", "SECONDS", "Take a driver to hang after this long (default: 30)", option_set_whole,
     offsetof(struct doctor, timeout_s), .least = 1, .most = MAX_TIMEOUT_S},
    {0},
};

const struct syntax doctor_syntax = {
    .name = "doctor",
    .summary = "Check the install, and show what each device can measure",
    .forms = "[PROGRAM] [OPTIONS]",
    .description = "Checks that 'VKLAP=1 PROGRAM' would work in this folder, with these variables: "
                   "the Vulkan loader and drivers, the layer, the settings and the output folder. "
                   "Then it profiles a tiny job on each device. Each problem comes with its cure. "
                   "PROGRAM is not run: its name chooses an [app:NAME] section of the settings, "
                   "and if it is a 32-bit file it needs the 32-bit layer.",
    .options = doctor_options,
    .operands = COMPLETE_FILES,
    .only_operand = "PROGRAM",
    .notes = "The exit status is 1 if there is a problem. A warning leaves it 0.",
    .examples = "vklap doctor\n"
                "vklap doctor ./game",
};

/* The layer goes by the file that runs, past any link. A name that leads to no file stays as
 * it is. */
static const char *find_program(const char *typed, char real[PATH_MAX])
{
    bool found = false;
    char *folders = must_strdup(strchr(typed, '/') ? "" : user_variable_or("PATH", ""));
    for (char *rest = folders, *folder; !found && (folder = strsep(&rest, ":"));) {
        char *path = must_format("%s/%s", folder, typed);
        found = *folder && access(path, X_OK) == 0 && realpath(path, real);
        free(path);
    }
    free(folders);
    return found || realpath(typed, real) ? real : typed;
}

int doctor_command(int argc, char **argv)
{
    struct doctor doctor = {.timeout_s = TRIAL_DEFAULT_TIMEOUT_S};
    struct command_line line;
    if (!command_line_parse(&line, &doctor_syntax, argc, argv, &doctor))
        return line.status;
    char real[PATH_MAX];
    doctor.program = line.operands[0] ? find_program(line.operands[0], real) : NULL;
    child_hold_signals();
    puts("vklap " VKLAP_VERSION);

    finding_heading("Vulkan");
    uint32_t device_count = check_vulkan(&doctor);

    finding_heading("Layer");
    struct installs installs = check_installs(&doctor);
    check_switches(&doctor);
    bool loads = check_loading(&doctor, &installs, device_count > 0);
    installs_free(&installs);

    finding_heading("Settings");
    struct settings settings;
    check_settings(&doctor, &settings);
    check_output(&doctor, &settings);

    if (loads)
        check_devices(&doctor, device_count);

    if (doctor.problems)
        printf("\n%u problem%s.\n", doctor.problems, plural(doctor.problems));
    else
        puts("\nNo problem. Next: vklap run -- PROGRAM");
    return doctor.problems ? EXIT_CHECK_FAILED : EXIT_SUCCESS;
}
