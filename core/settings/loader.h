/* The steps of settings_load, for a caller that has values of its own to give, or wants to know
 * where each came from. One thread uses a loader at a time. */
#ifndef VKLAP_CORE_SETTINGS_LOADER_H
#define VKLAP_CORE_SETTINGS_LOADER_H

#include "core/settings/table.h"

/* Where a value was given. */
struct setting_place {
    const char *name; /* of a file, a variable or an extension */
    unsigned line;    /* in a file, or 0 */
};

/* The strings last until each function returns. */
struct settings_listener {
    void (*on_value)(void *context, const struct setting *setting, const char *place);
    void (*on_mistake)(void *context, const char *text);
    void *context;
};

struct settings_loader {
    struct settings *settings;                      /* starts as settings_defaults leaves it */
    const char *executable_name, *application_name; /* either may be NULL */
    const struct settings_listener *listener;       /* if NULL, mistakes go to stderr */
};

/* Reads the files and the variables, which win over whatever was set before. */
void settings_read_all(const struct settings_loader *loader);

/* The setting with that key, or NULL after reporting the mistake. */
const struct setting *settings_look_up(const struct settings_loader *loader,
                                       struct setting_place place, const char *key);

/* Sets a value. False after reporting that the text is bad. */
bool settings_set(const struct settings_loader *loader, struct setting_place place,
                  const struct setting *setting, const char *text);

/* The same for a value in a file, which may have a comment right after it. It changes the text. */
bool settings_set_from_line(const struct settings_loader *loader, struct setting_place place,
                            const struct setting *setting, char *text);

/* `place` may be all zeros. */
void settings_mistake(const struct settings_loader *loader, struct setting_place place,
                      const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif
