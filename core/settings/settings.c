/* Which source of settings wins, and the variables. */
#include "core/settings/settings.h"

#include "core/base/array.h"
#include "core/base/ini_file.h"
#include "core/base/os/user_paths.h"
#include "core/base/spelling.h"
#include "core/settings/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Khronos's layers make this of a layer's name, and Vulkan Configurator writes it into scripts. */
#define KHRONOS_PREFIX "VK_VKLAP_PROFILER_"

bool settings_state_folder(char path[PATH_MAX])
{
    return user_xdg_path(path, "XDG_STATE_HOME", "~/.local/state", "vklap");
}

static void read_variable(const struct settings_loader *loader, const struct setting *setting,
                          const char *name)
{
    const char *value = user_variable(name);
    if (!value)
        return;
    /* Files of variables and launchers' text boxes pass on the blanks and quotes around a value. */
    char copy[2 * SETTINGS_LABEL_BYTES];
    bool fits = (size_t)snprintf(copy, sizeof copy, "%s", value) < sizeof copy;
    const char *bare = fits && !setting_takes(setting, value) ? ini_unquote(copy) : NULL;
    settings_set(loader, (struct setting_place){.name = name}, setting, bare ? bare : value);
}

static void read_variables(const struct settings_loader *loader, const struct setting *setting)
{
    char name[SETTING_NAME_BYTES], long_name[sizeof KHRONOS_PREFIX + SETTING_NAME_BYTES];
    setting_variable(setting, name);
    snprintf(long_name, sizeof long_name, KHRONOS_PREFIX "%s",
             name + strlen(SETTING_VARIABLE_PREFIX));
    read_variable(loader, setting, long_name);
    read_variable(loader, setting, name);
}

/* Scripts may have VKLAP_ variables of their own, so only one that is nearly ours is a mistake. */
static void check_variable_name(const struct settings_loader *loader, const char *name)
{
    static const char *const others[] = {"CONFIG", "DISABLE", "TAGS"};
    const char *ending = name + strlen(SETTING_VARIABLE_PREFIX);
    struct spelling spelling = {.typed = ending};
    for (size_t i = 0; i < settings_count(); i++)
        spelling_offer(&spelling, settings_key(i));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        spelling_offer(&spelling, others[i]);
    if (!spelling_is_close(&spelling))
        return;

    char nearest[SETTING_NAME_BYTES];
    setting_variable(&(struct setting){.key = spelling.nearest}, nearest);
    if (strcmp(name, nearest) != 0)
        settings_mistake(loader, (struct setting_place){0},
                         "unknown variable %s; the nearest is %s", name, nearest);
}

static void check_variable_names(const struct settings_loader *loader)
{
    for (char **entry = user_variables(); entry && *entry; entry++) {
        if (strncmp(*entry, SETTING_VARIABLE_PREFIX, strlen(SETTING_VARIABLE_PREFIX)) != 0)
            continue;
        char name[SETTING_NAME_BYTES];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        if (user_variable(name))
            check_variable_name(loader, name);
    }
}

/* Vulkan Configurator writes every key into the shared file, changed or not. Were that read last,
 * nothing in vklap.ini would count. */
void settings_read_all(const struct settings_loader *loader)
{
    int saved_errno = errno;
    settings_read_shared(loader);
    settings_read_ini(loader);
    for (size_t i = 0; i < settings_count(); i++)
        read_variables(loader, setting_at(i));
    check_variable_names(loader);
    errno = saved_errno;
}

void settings_load(struct settings *settings, const char *executable_name,
                   const char *application_name)
{
    settings_defaults(settings);
    settings_read_all(&(struct settings_loader){settings, executable_name, application_name, NULL});
}
