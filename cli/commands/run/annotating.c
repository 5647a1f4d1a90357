#include "cli/commands/run/annotating.h"

#include "cli/jobs/environment.h"
#include "cli/support/terminal.h"
#include "core/base/ini_file.h"
#include "core/base/log.h"
#include "core/base/spelling.h"
#include "core/settings/loader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_shaders(const char *value)
{
    char variable[SETTING_NAME_BYTES];
    setting_variable(setting_named("shaders"), variable);
    environment_set(variable, "%s", value);
}

/* settings_load has reported them. */
static void ignore_mistake(void *context, const char *text)
{
    (void)context;
    (void)text;
}

static void look_for_count(void *is_found, const struct ini_line *line)
{
    const struct setting *shaders = setting_named("shaders");
    if (line->kind != INI_LINE_PAIR || setting_named(line->name) != shaders)
        return;
    struct settings settings = {0};
    struct settings_loader loader = {
        &settings, .listener = &(struct settings_listener){.on_mistake = ignore_mistake}};
    settings_set_from_line(&loader, (struct setting_place){0}, shaders, line->value);
    *(bool *)is_found |= settings.shaders == SHADERS_COUNT;
}

/* The command may be a wrapper that goes on to start any program, so every section counts. */
static bool may_save_code(const struct settings *settings)
{
    char variable[SETTING_NAME_BYTES], path[PATH_MAX];
    setting_variable(setting_named("shaders"), variable);
    const char *given = getenv(variable);
    if (settings->shaders == SHADERS_COUNT)
        return false;
    if (given && setting_takes(setting_named("shaders"), given)) {
        if (settings->shaders == SHADERS_OFF)
            log_line("with shaders = off, --annotate still counts, but stores no code");
        return settings->shaders != SHADERS_OFF;
    }
    bool has_count = false;
    if (settings_find_file(path))
        ini_file_read(path, look_for_count, &has_count);
    if (has_count)
        log_line("storing no code, as %s has shaders = count; '--shaders both' stores it", path);
    return !has_count;
}

struct annotating annotating_begin(const char *program)
{
    struct settings settings;
    settings_load(&settings, basename(program), NULL);
    if (settings.delay_ns || settings.duration_ns)
        log_line("warning: the counted run is slower, so with delay or duration it measures other "
                 "work, and rates will be blank; --skip-frames and --frames keep the two alike");
    return (struct annotating){.saves_code = may_save_code(&settings)};
}

void annotating_enter_timed(struct annotating *annotating)
{
    annotating->input_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
    set_shaders("off");
}

void annotating_enter_counted(const struct annotating *annotating)
{
    bool has_same_input = annotating->input_offset >= 0 &&
                          lseek(STDIN_FILENO, annotating->input_offset, SEEK_SET) >= 0;
    log_line("running it again, to count inside its shaders%s",
             has_same_input || isatty(STDIN_FILENO) ? ""
                                                    : "; what it read from a pipe is not repeated");
    set_shaders(annotating->saves_code ? "both" : "count");
}

void annotating_suggest_command(const char *program)
{
    struct settings settings;
    settings_load(&settings, basename(program), NULL);
    char *folder = settings.output_is_default ? NULL : text_shell_word(settings.output);
    log_line("to rank the shaders: vklap annotate%s%s", folder ? " " : "", folder ? folder : "");
    free(folder);
}
