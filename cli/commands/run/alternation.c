#include "cli/commands/run/alternation.h"

#include "cli/jobs/environment.h"
#include "cli/support/terminal.h"
#include "core/base/log.h"
#include "core/settings/table.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool has_entries(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(entries));)
        found = entry->d_name[0] != '.';
    closedir(entries);
    return found;
}

bool alternation_begin(struct alternation *sides, const char *base_program)
{
    struct settings settings;
    settings_load(&settings, basename(base_program), NULL);
    for (int side = 0; side < 2; side++) {
        char *folder = sides->folders[side];
        if (snprintf(folder, PATH_MAX, "%s/%s", settings.output, side ? "new" : "base") >=
            PATH_MAX) {
            log_line("the output folder's path is too long");
            return false;
        }
        if (has_entries(folder)) {
            log_line("%s has earlier runs, which would be mixed with these; choose another folder "
                     "with -o",
                     folder);
            return false;
        }
    }
    return true;
}

bool alternation_enter(const struct alternation *sides, uint64_t run)
{
    /* Base, new, new, base: were one always first, a steady drift would favour it. */
    bool is_new = (run + 1) / 2 % 2;
    char variable[SETTING_NAME_BYTES];
    setting_variable(setting_named("output"), variable);
    environment_set(variable, "%s", sides->folders[is_new]);
    return is_new;
}

void alternation_suggest_diff(const struct alternation *sides)
{
    char *base = text_shell_word(sides->folders[0]), *new = text_shell_word(sides->folders[1]);
    log_line("to compare: vklap diff %s %s", base, new);
    free(base);
    free(new);
}
