/* The places and the keys are those of Khronos's layers, so that one file serves all. */
#include "core/settings/files.h"

#include "core/base/ini_file.h"
#include "core/base/os/file_io.h"
#include "core/base/os/user_paths.h"
#include "core/base/spelling.h"

#include <stdio.h>
#include <string.h>

#define FILE_NAME "vk_layer_settings.txt"
#define KEY_PREFIX "vklap_profiler."
#define PRINTED_DECIMALS 6

static bool is_file(const char *path)
{
    return path_kind_of(path, NULL) == PATH_FILE;
}

bool settings_find_shared_file(char path[PATH_MAX])
{
    if (user_is_privileged())
        return false;
    if (user_xdg_path(path, "XDG_DATA_HOME", "~/.local/share", "vulkan/settings.d/" FILE_NAME) &&
        is_file(path))
        return true;

    const char *named = user_variable(SETTINGS_SHARED_VARIABLE);
    enum path_kind kind = named && user_path(path, named) ? path_kind_of(path, NULL) : PATH_ABSENT;
    if (kind == PATH_ABSENT)
        return user_path(path, FILE_NAME) && is_file(path);
    size_t length = strlen(path), room = PATH_MAX - length;
    if (kind == PATH_FOLDER && (size_t)snprintf(path + length, room, "/" FILE_NAME) >= room)
        return false;
    return is_file(path);
}

/* Vulkan Configurator prints a fraction with %f, in the user's locale. With that many decimals, a
 * comma cannot stand between thousands. */
static void point_for_comma(char *value)
{
    char *comma = value + strspn(value, "0123456789");
    if (*comma == ',' && strlen(comma + 1) == PRINTED_DECIMALS)
        *comma = '.';
}

static void read_pair(const struct settings_loader *loader, struct setting_place place,
                      const char *key, char *value)
{
    const struct setting *setting = settings_look_up(loader, place, key);
    if (!setting || !*value)
        return;
    if (setting->type == SETTING_SECONDS || setting->type == SETTING_MEBIBYTES)
        point_for_comma(value);
    /* Vulkan Configurator writes every key, so this one is no choice of a folder. */
    if (settings_set_from_line(loader, place, setting, value) && setting->type == SETTING_FOLDER)
        loader->settings->output_is_default = strcmp(value, setting->default_text) == 0;
}

/* Other layers' lines are not ours to judge. */
static bool is_meant_for_us(const struct ini_line *line)
{
    char prefix[SETTING_NAME_BYTES];
    snprintf(prefix, sizeof prefix, "%.*s", (int)strcspn(line->name, ".=") + 1, line->name);
    struct spelling spelling = {.typed = prefix};
    spelling_offer(&spelling, KEY_PREFIX);
    return spelling.edits <= 2 || spelling_after(prefix, "vklap") ||
           spelling_after(prefix, "vk_layer_vklap") || setting_named(line->name);
}

struct file_reader {
    const struct settings_loader *loader;
    const char *path;
};

static void read_line(void *context, const struct ini_line *line)
{
    const struct file_reader *reader = context;
    struct setting_place place = {reader->path, line->number};
    const char *key = spelling_after(line->name, KEY_PREFIX);
    if (key && line->kind == INI_LINE_PAIR)
        read_pair(reader->loader, place, key, line->value);
    else if (line->kind != INI_LINE_SECTION && is_meant_for_us(line))
        settings_mistake(reader->loader, place, "expected " KEY_PREFIX "KEY = VALUE, not '%.80s'",
                         line->name);
}

void settings_read_shared(const struct settings_loader *loader)
{
    char path[PATH_MAX];
    if (!settings_find_shared_file(path))
        return;
    const char *problem = ini_file_read(path, read_line, &(struct file_reader){loader, path});
    if (problem)
        settings_mistake(loader, (struct setting_place){0}, "cannot read the settings in %s: %s",
                         path, problem);
}
