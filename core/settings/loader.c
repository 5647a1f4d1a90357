#include "core/settings/loader.h"

#include "core/base/array.h"
#include "core/base/hash.h"
#include "core/base/spelling.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define MAX_WARNINGS 32
#define TEXT_BYTES PATH_MAX

/* Says each thing once in a process, and not without end, whatever was taken for a
 * settings file. */
static void warn(const char *text)
{
    static atomic_size_t said[MAX_WARNINGS];
    static atomic_flag said_enough = ATOMIC_FLAG_INIT;

    size_t hash = (size_t)hash_bytes(text, strlen(text), 0) | 1;
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        size_t found = 0;
        if (atomic_compare_exchange_strong(&said[i], &found, hash))
            log_line("%s", text);
        if (found == 0 || found == hash)
            return;
    }
    if (!atomic_flag_test_and_set(&said_enough))
        log_line("the settings have more mistakes, which are not shown");
}

/* Returns the length, which leaves room for more. */
static size_t format_place(char text[TEXT_BYTES], struct setting_place place)
{
    int length = snprintf(text, TEXT_BYTES, "%.*s", TEXT_BYTES - 2 * SETTING_PROBLEM_BYTES,
                          place.name ? place.name : "");
    if (place.line)
        snprintf(text + length, TEXT_BYTES - (size_t)length, ":%u", place.line);
    return strlen(text);
}

void settings_mistake(const struct settings_loader *loader, struct setting_place place,
                      const char *format, ...)
{
    char text[TEXT_BYTES];
    char *end = text + format_place(text, place);
    if (end != text)
        end = stpcpy(end, ": ");
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): wrong when several files are checked */
    vsnprintf(end, sizeof text - (size_t)(end - text), format, arguments);
    va_end(arguments);

    if (loader->listener)
        loader->listener->on_mistake(loader->listener->context, text);
    else
        warn(text);
}

const struct setting *settings_look_up(const struct settings_loader *loader,
                                       struct setting_place place, const char *key)
{
    const struct setting *setting = setting_named(key);
    if (setting)
        return setting;
    const char *unprefixed = spelling_after(key, SETTING_VARIABLE_PREFIX);
    struct spelling spelling = {.typed = unprefixed ? unprefixed : key};
    for (size_t i = 0; i < settings_count(); i++)
        spelling_offer(&spelling, settings_key(i));
    settings_mistake(loader, place, "unknown setting '%.80s'; the nearest is '%s'", key,
                     spelling.nearest);
    return NULL;
}

bool settings_set(const struct settings_loader *loader, struct setting_place place,
                  const struct setting *setting, const char *text)
{
    char problem[SETTING_PROBLEM_BYTES];
    if (!setting_parse(setting, text, loader->settings, problem)) {
        settings_mistake(loader, place, "%s", problem);
        return false;
    }
    if (loader->listener && loader->listener->on_value) {
        char shown[TEXT_BYTES];
        format_place(shown, place);
        loader->listener->on_value(loader->listener->context, setting, shown);
    }
    return true;
}

bool settings_set_from_line(const struct settings_loader *loader, struct setting_place place,
                            const struct setting *setting, char *text)
{
    /* After a word or a number, a comment needs no blank before it. */
    char *comment = strpbrk(text, ";#");
    if (comment && setting->type != SETTING_FOLDER && !setting_takes(setting, text))
        *comment = '\0';
    return settings_set(loader, place, setting, text);
}
