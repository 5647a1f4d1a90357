#include "cli/commands/run/options.h"

#include "cli/commands/run/run.h"
#include "cli/jobs/environment.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/array.h"
#include "core/base/ini_file.h"
#include "core/base/os/user_paths.h"
#include "core/base/quantity.h"
#include "core/format/run_link.h"
#include "core/settings/table.h"

#include <stdio.h>
#include <string.h>

#define SEPARATOR ":::"
#define ALTERNATE_REPEATS 5
#define LEAST_SENSOR_INTERVAL_NS (SECOND_NS / 10) /* faster polling makes games stutter */

/* A switch by itself means on. */
static char *set_setting(const struct option_use *use)
{
    const struct setting *setting = setting_named(use->option->name);
    const char *value = use->value ? use->value : "on";
    char name[SETTING_NAME_BYTES], problem[SETTING_PROBLEM_BYTES];
    struct settings unused;
    if (strcmp(value, "--") == 0)
        return must_strdup("it needs a value");
    if (!setting_parse(setting, value, &unused, problem))
        return must_strdup(problem);
    setting_variable(setting, name);
    environment_set(name, "%s", value);
    return NULL;
}

/* Each setting is an option: skip_frames is --skip-frames. */
static struct command_option setting_option_at(size_t index)
{
    static struct {
        char name[SETTING_NAME_BYTES], value[SETTING_NAME_BYTES], text[SETTING_PROBLEM_BYTES];
    } texts[SETTINGS_MAX_COUNT];
    if (index >= settings_count())
        return (struct command_option){0};

    const struct setting *setting = setting_at(index);
    char *name = texts[index].name;
    snprintf(name, SETTING_NAME_BYTES, "%s", setting->key);
    for (char *c = name; (c = strchr(c, '_'));)
        *c = '-';
    setting_syntax(setting, texts[index].value);
    snprintf(texts[index].text, sizeof texts[index].text, "%s (default: %s)", setting->summary,
             setting->default_text);
    bool is_switch = setting->type == SETTING_SWITCH;
    static const char *const on_and_off[] = {"on", "off", NULL};
    return (struct command_option){
        .name = name,
        .value = texts[index].value,
        .text = texts[index].text,
        .set = set_setting,
        .heading = index == 0 ? "Settings, which win over the file and over variables" : NULL,
        .letter = strcmp(name, "output") == 0 ? 'o' : '\0',
        .value_is_optional = is_switch,
        .completion = setting->type == SETTING_FOLDER ? COMPLETE_FOLDERS : COMPLETE_NOTHING,
        .words = is_switch ? on_and_off : setting->words,
    };
}

/* Adds to the tags that are already in the environment. The layer keeps a key's last. */
static char *add_tag(const struct option_use *use)
{
    const char *tag = use->value;
    size_t key_length = strcspn(tag, "=");
    if (key_length == 0 || !tag[key_length] || strpbrk(tag, "\r\n"))
        return must_format("'%s' is not KEY=VALUE, on one line", tag);

    const char *tags = user_variable(RUN_TAGS_VARIABLE);
    environment_set(RUN_TAGS_VARIABLE, "%s%s%s", tags ? tags : "", tags ? "\n" : "", tag);
    return NULL;
}

static void ignore_line(void *context, const struct ini_line *line)
{
    (void)context;
    (void)line;
}

/* Mistakes inside the file are the layer's to report, as they are without vklap run. */
static char *set_config(const struct option_use *use)
{
    const char *typed = use->value;
    char path[PATH_MAX];
    const char *problem =
        user_path(path, typed) ? ini_file_read(path, ignore_line, NULL) : "it is not a usable path";
    if (problem)
        return must_format("cannot read the settings in '%s': %s", typed, problem);
    environment_set(SETTINGS_CONFIG_VARIABLE, "%s", path);
    return NULL;
}

static char *set_sensor_interval(const struct option_use *use)
{
    struct settings parsed;
    char problem[SETTING_PROBLEM_BYTES];
    if (!setting_parse(setting_named("duration"), use->value, &parsed, problem) ||
        (parsed.duration_ns > 0 &&
         (parsed.duration_ns < LEAST_SENSOR_INTERVAL_NS || parsed.duration_ns > SECOND_NS)))
        return must_format("'%s' is not 0, or a time from 100ms to 1s", use->value);
    *(uint64_t *)use->field = parsed.duration_ns;
    return NULL;
}

#define AT(member) offsetof(struct run_options, member)

static const struct command_option run_options[] = {
    {"repeat", "N", "Run it N times, or until a run fails", option_set_whole, AT(repeats),
     .least = 1, .most = UINT32_MAX},
    {"alternate", NULL,
     "Run two commands in turn, into DIR/base and DIR/new, for 'vklap diff'; 5 times each unless "
     "--repeat says otherwise",
     option_set_flag, .offset = AT(alternate)},
    {"annotate", NULL, "Run it twice, timed and then counted, for 'vklap annotate'",
     option_set_flag, .offset = AT(annotate)},
    {"stop", NULL, "End the program once --frames or --duration has been measured", option_set_flag,
     .offset = AT(stop)},
    {"sensor-interval", "TIME",
     "Sample the GPU's clocks and throttling this often, and not each second; 0 for never",
     set_sensor_interval, .offset = AT(sensor_interval_ns)},
    {"tag", "KEY=VALUE", "Store a fact in the capture", add_tag, .repeats = true},
    {"config", "FILE", "Read settings from this file, and not from vklap.ini", set_config,
     .completion = COMPLETE_FILES},
    {0},
};

const struct syntax run_syntax = {
    .name = "run",
    .summary = "Run a program under the profiler",
    .forms = "[OPTIONS] [--] PROGRAM [ARGUMENTS]\n"
             "[OPTIONS] --alternate [--] BASE [ARGUMENTS] ::: NEW [ARGUMENTS]",
    .description = "Runs a program under the profiler, and ends with the program's exit status.",
    .options = run_options,
    .more_option_at = setting_option_at,
    .operands = COMPLETE_PROGRAM,
    .notes = "TIME is seconds, or has a unit: 250ms, 1.5s, 2m, 1h.",
    .examples = "vklap run -- vkcube --c 100\n"
                "vklap run --detail draw --skip-frames 60 --frames 300 --stop -- ./game\n"
                "vklap run --annotate -- vkcube --c 100\n"
                "vklap run --repeat 5 --tag branch=main -o base -- ./benchmark\n"
                "vklap run --alternate -o out -- old/benchmark ::: new/benchmark",
};

static int take_programs(struct run_options *options, char **words)
{
    if (!*words)
        return usage_error("run", "no program to run");
    if (options->alternate) {
        char **separator = words;
        while (*separator && strcmp(*separator, SEPARATOR) != 0)
            separator++;
        if (separator == words || !separator[0] || !separator[1])
            return usage_error("run", "--alternate takes two commands with " SEPARATOR " between");
        *separator = NULL;
        options->new_program = separator + 1;
    }
    options->program = words;
    if (!options->repeats)
        options->repeats = options->alternate ? ALTERNATE_REPEATS : 1;
    return EXIT_SUCCESS;
}

int run_options_parse(struct run_options *options, int argc, char **argv)
{
    *options = (struct run_options){.sensor_interval_ns = SECOND_NS};
    struct command_line line;
    if (!command_line_parse(&line, &run_syntax, argc, argv, options))
        return line.status;
    return take_programs(options, line.operands);
}
