#include "core/settings/files.h"

#include "core/base/ini_file.h"
#include "core/base/os/file_io.h"
#include "core/base/os/user_paths.h"
#include "core/base/spelling.h"

#include <stdio.h>
#include <string.h>

bool settings_find_file(char path[PATH_MAX])
{
    const char *named = user_variable(SETTINGS_CONFIG_VARIABLE);
    if (named) {
        if (!user_path(path, named))
            snprintf(path, PATH_MAX, "%s", named);
        return true;
    }
    return (!user_is_privileged() && user_path(path, "vklap.ini") && path_is_taken(path)) ||
           (user_xdg_path(path, "XDG_CONFIG_HOME", "~/.config", "vklap/vklap.ini") &&
            path_is_taken(path));
}

enum section {
    SECTION_GENERAL,
    SECTION_THIS_PROGRAM,
    SECTION_OTHER_PROGRAM, /* checked, but not applied */
    SECTION_SKIPPED,
};

struct file_reader {
    const struct settings_loader *loader;
    struct setting_place place;
    enum section section;
    uint64_t set_for_program; /* a bit for each key that the general section can no longer change */
};

static bool names_this_program(const struct settings_loader *loader, const char *name)
{
    return (loader->executable_name && spelling_equal_but_case(loader->executable_name, name)) ||
           (loader->application_name && spelling_equal_but_case(loader->application_name, name));
}

static enum section read_section(const struct file_reader *reader, const struct ini_line *line)
{
    if (spelling_equal(line->name, "vklap"))
        return SECTION_GENERAL;
    if (spelling_equal(line->name, "report"))
        return SECTION_SKIPPED;

    const char *rest = spelling_after(line->name, "app");
    if (rest && rest[strspn(rest, " \t")] == ':') {
        const char *program = ini_unquote(strchr(line->name, ':') + 1);
        if (program && *program)
            return names_this_program(reader->loader, program) ? SECTION_THIS_PROGRAM
                                                               : SECTION_OTHER_PROGRAM;
    }

    struct spelling spelling = {.typed = line->name};
    spelling_offer(&spelling, "vklap");
    spelling_offer(&spelling, "report");
    settings_mistake(reader->loader, reader->place, "unknown section [%.80s] is skipped; %s [%s]",
                     line->name,
                     spelling_is_close(&spelling) ? "the nearest is" : "use [vklap], [report] or",
                     spelling_is_close(&spelling) ? spelling.nearest : "app:NAME");
    return SECTION_SKIPPED;
}

static void check_pair(const struct file_reader *reader, const struct setting *setting, char *value)
{
    const struct settings_listener *listener = reader->loader->listener;
    struct settings unapplied;
    struct settings_listener mistakes_only = listener ? *listener : (struct settings_listener){0};
    mistakes_only.on_value = NULL;
    struct settings_loader checker = {&unapplied, .listener = listener ? &mistakes_only : NULL};
    settings_set_from_line(&checker, reader->place, setting, value);
}

static void read_pair(struct file_reader *reader, const struct ini_line *line)
{
    const struct setting *setting = settings_look_up(reader->loader, reader->place, line->name);
    if (!setting)
        return;
    bool for_program = reader->section == SECTION_THIS_PROGRAM;
    uint64_t bit = UINT64_C(1) << setting_index(setting);
    if (reader->section == SECTION_OTHER_PROGRAM ||
        (!for_program && (reader->set_for_program & bit)))
        check_pair(reader, setting, line->value);
    else if (settings_set_from_line(reader->loader, reader->place, setting, line->value) &&
             for_program)
        reader->set_for_program |= bit;
}

static void read_line(void *context, const struct ini_line *line)
{
    struct file_reader *reader = context;
    reader->place.line = line->number;
    if (line->kind == INI_LINE_SECTION) {
        reader->section = read_section(reader, line);
    } else if (line->kind == INI_LINE_BAD_SECTION) {
        /* What follows may be meant for another program. */
        reader->section = SECTION_SKIPPED;
        settings_mistake(
            reader->loader, reader->place,
            "expected [SECTION] alone on its line, so '%.80s' is skipped with its keys",
            line->name);
    } else if (reader->section == SECTION_SKIPPED) {
        return;
    } else if (line->kind == INI_LINE_PAIR) {
        read_pair(reader, line);
    } else {
        settings_mistake(reader->loader, reader->place, "expected KEY = VALUE%s, not '%.80s'",
                         strpbrk(line->name, "\"'") ? " with any quotes around the whole value"
                                                    : "",
                         line->name);
    }
}

void settings_read_ini(const struct settings_loader *loader)
{
    char path[PATH_MAX];
    if (!settings_find_file(path))
        return;
    struct file_reader reader = {.loader = loader, .place.name = path};
    const char *problem = ini_file_read(path, read_line, &reader);
    if (problem)
        settings_mistake(loader, (struct setting_place){0}, "cannot read the settings in %s: %s",
                         path, problem);
}
