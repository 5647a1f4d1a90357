/* The settings in force, where each came from, and those that would leave a run unmeasured. */
#include "cli/commands/doctor/checks.h"
#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/settings/loader.h"

#include <inttypes.h>
#include <string.h>

#define MAX_MISTAKES_SHOWN 20
#define SHORTEST_USEFUL_WINDOW_NS 100000000

struct sources {
    char *places[SETTINGS_MAX_COUNT]; /* NULL for a default */
    text_list mistakes;
};

static void note_value(void *context, const struct setting *setting, const char *place)
{
    char **kept = &((struct sources *)context)->places[setting_index(setting)];
    free(*kept);
    *kept = must_strdup(place);
}

static void note_mistake(void *context, const char *text)
{
    MUST_PUSH(((struct sources *)context)->mistakes, must_strdup(text));
}

static const char *place_of(const struct sources *sources, const char *key)
{
    return sources->places[setting_index(setting_named(key))];
}

static void print_files(void)
{
    char path[PATH_MAX];
    if (settings_find_shared_file(path))
        finding_fact("File: %s", path);
    if (settings_find_file(path))
        finding_fact("File: %s", path);
}

static void print_values(const struct settings *settings, const struct sources *sources)
{
    for (size_t i = 0; i < settings_count(); i++) {
        char value[SETTINGS_VALUE_BYTES];
        settings_format(settings, i, value);
        const char *place = sources->places[i];
        finding_fact("%s = %s (%s%s)", settings_key(i), value, place ? "from " : "",
                     place ? place : "default");
    }
}

static void report_mistakes(struct doctor *doctor, const text_list *mistakes)
{
    for (size_t i = 0; i < mistakes->count && i < MAX_MISTAKES_SHOWN; i++)
        finding_problem(doctor, "%s", mistakes->items[i]);
    if (mistakes->count > MAX_MISTAKES_SHOWN)
        finding_fact("There are %zu more mistakes.", mistakes->count - MAX_MISTAKES_SHOWN);
    if (mistakes->count > 0)
        finding_cure("Correct or remove %s. The layer goes on without.",
                     mistakes->count > 1 ? "each" : "it");
}

/* Whether these leave anything to measure depends on the program. */
static void check_window(const struct settings *settings)
{
    if (settings->skip_frames)
        finding_warning("Nothing is measured until %" PRIu64 " frames have ended.%s",
                        settings->skip_frames,
                        settings->frame == FRAME_AUTO
                            ? " A program that never presents has none: give it frame = submit."
                            : "");
    if (settings->delay_ns)
        finding_warning("Nothing is measured in the first %s.",
                        show_duration(settings->delay_ns).text);
    if (settings->duration_ns && settings->duration_ns < SHORTEST_USEFUL_WINDOW_NS)
        finding_warning("The window closes after %s, and may measure nothing. Raise 'duration'.",
                        show_duration(settings->duration_ns).text);
    if (settings->frame == FRAME_LABEL && settings->detail == DETAIL_SUBMIT)
        finding_warning("With detail = submit, only a queue's label can end a frame. For a command "
                        "buffer's, use detail = pass.");
}

void check_settings(struct doctor *doctor, struct settings *settings)
{
    struct sources sources = {0};
    struct settings_listener listener = {note_value, note_mistake, &sources};
    const char *name = doctor->program ? basename(doctor->program) : NULL;
    settings_defaults(settings);
    settings_read_all(&(struct settings_loader){settings, name, NULL, &listener});

    print_files();
    print_values(settings, &sources);
    report_mistakes(doctor, &sources.mistakes);
    if (!settings->enabled) {
        finding_problem(doctor, "The setting 'enabled' is off, from %s",
                        place_of(&sources, "enabled"));
        finding_cure(
            "Remove that.%s",
            name ? "" : " If an [app:NAME] section turns it on, check with 'vklap doctor NAME'.");
    }
    check_window(settings);

    for (size_t i = 0; i < settings_count(); i++)
        free(sources.places[i]);
    text_list_free(&sources.mistakes);
}
