#include "cli/commands/run/annotating.h"

#include "cli/jobs/environment.h"
#include "cli/support/terminal.h"
#include "core/base/log.h"
#include "core/base/spelling.h"
#include "core/settings/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_shaders(const char *value)
{
    char variable[SETTING_NAME_BYTES];
    setting_variable(setting_named("shaders"), variable);
    environment_set(variable, "%s", value);
}

struct annotating annotating_begin(const char *program)
{
    struct settings settings;
    settings_load(&settings, basename(program), NULL);
    if (settings.delay_ns || settings.duration_ns)
        log_line("warning: the counted run is slower, so with delay or duration it measures other "
                 "work, and rates will be blank; --skip-frames and --frames keep the two alike");
    return (struct annotating){.saves_code = settings.shaders != SHADERS_COUNT};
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
