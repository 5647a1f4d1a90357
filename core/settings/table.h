/* The rows of settings.list, and the way from text to a value. Any thread may call these. */
#ifndef VKLAP_CORE_SETTINGS_TABLE_H
#define VKLAP_CORE_SETTINGS_TABLE_H

#include "core/settings/settings.h"

enum setting_type {
    SETTING_FOLDER,
    SETTING_SWITCH,    /* bool */
    SETTING_WORD,      /* an enum, in the order of `words` */
    SETTING_FRAME,     /* a word, or label:NAME */
    SETTING_COUNT,     /* uint64_t */
    SETTING_SECONDS,   /* uint64_t nanoseconds */
    SETTING_MEBIBYTES, /* uint64_t bytes */
    SETTING_LIMIT,     /* struct time_limit */
    SETTING_SCALE,     /* uint64_t percent, or 0 for auto */
    SETTING_KEY,       /* struct key_chord */
};

#define SETTINGS_MAX_COUNT 64 /* so that a uint64_t has a bit for each */
#define SETTING_MAX_WORDS 4
#define SETTING_NAME_BYTES 48
#define SETTING_VARIABLE_PREFIX "VKLAP_"
#define SETTING_PROBLEM_BYTES 512

struct setting {
    const char *key;
    const char *default_text;
    const char *summary;
    enum setting_type type;
    size_t offset;                            /* in struct settings */
    const char *words[SETTING_MAX_WORDS + 1]; /* ends with NULL */
};

/* "off", "on" and their likes, in pairs, then NULL. */
extern const char *const switch_words[];

/* For an index below settings_count(). */
const struct setting *setting_at(size_t index);
size_t setting_index(const struct setting *setting);

/* NULL if there is no such key. */
const struct setting *setting_named(const char *key);

/* "VKLAP_" and the key in capitals. */
void setting_variable(const struct setting *setting, char name[SETTING_NAME_BYTES]);

/* What it takes, as --help shows it: "on|off", "TIME". */
void setting_syntax(const struct setting *setting, char syntax[SETTING_NAME_BYTES]);

/* Sets the value. If the text is bad, changes nothing, and says what is wrong and what would do. */
bool setting_parse(const struct setting *setting, const char *text, struct settings *settings,
                   char problem[SETTING_PROBLEM_BYTES]);

/* Whether setting_parse would take the text. */
bool setting_takes(const struct setting *setting, const char *text);

void settings_defaults(struct settings *settings);

#endif
