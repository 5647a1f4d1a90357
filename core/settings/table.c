#include "core/settings/table.h"

#include "core/base/array.h"
#include "core/base/ini_file.h"
#include "core/base/os/user_paths.h"
#include "core/base/quantity.h"
#include "core/base/spelling.h"

#include <stdio.h>
#include <string.h>

static const struct setting table[] = {
#define WORDS(...) __VA_ARGS__
#define SETTING(key, type, c_type, field, default_text, words, summary, more)                      \
    {key, default_text, summary, SETTING_##type, offsetof(struct settings, field), {WORDS words}},
#include "core/settings/settings.list"
#undef SETTING
};

_Static_assert(COUNT_OF(table) <= SETTINGS_MAX_COUNT, "the table is too long");
_Static_assert(sizeof(enum detail) == sizeof(unsigned), "a word is stored as an unsigned");

const char *const switch_words[] = {"off", "on", "false", "true", "no", "yes", "0", "1", NULL};

#define MEBIBYTE (UINT64_C(1) << 20)

static const struct unit count_units[] = {{"", 1}, {0}};
static const struct unit time_units[] = {{"", SECOND_NS},
                                         {"ms", MILLISECOND_NS},
                                         {"s", SECOND_NS},
                                         {"m", 60 * SECOND_NS},
                                         {"min", 60 * SECOND_NS},
                                         {"h", 3600 * SECOND_NS},
                                         {0}};
static const struct unit size_units[] = {{"", MEBIBYTE}, {"mb", MEBIBYTE}, {"mib", MEBIBYTE}, {0}};

static const struct {
    const char *syntax;       /* NULL where the setting's words are shown */
    const char *expected;     /* for a type without words */
    const struct unit *units; /* for a number; the first is the one without a name */
} types[] = {
    [SETTING_FOLDER] = {"DIR", "a path under 4096 bytes, and HOME must be set for ~", NULL},
    [SETTING_SWITCH] = {"on|off", NULL, NULL},
    [SETTING_WORD] = {0},
    [SETTING_FRAME] = {0},
    [SETTING_COUNT] = {"N", "a whole number, such as 1000", count_units},
    [SETTING_SECONDS] = {"TIME", "seconds, such as 2.5, or a time in ms, s, m or h", time_units},
    [SETTING_MEBIBYTES] = {"MIB", "MiB, such as 256 or 0.5", size_units},
    [SETTING_LIMIT] = {"Nx|TIME", "a multiple above 1, such as 2x, or a time such as 20ms", NULL},
    [SETTING_SCALE] = {"auto|FACTOR", "auto, or a factor from 0.5 to 8", NULL},
    [SETTING_KEY] = {"KEY", "a key such as f7, m, home or ctrl+shift+f7, or none", NULL},
};

size_t settings_count(void)
{
    return COUNT_OF(table);
}

const struct setting *setting_at(size_t index)
{
    return &table[index];
}

size_t setting_index(const struct setting *setting)
{
    return (size_t)(setting - table);
}

const struct setting *setting_named(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (spelling_equal(table[i].key, key))
            return &table[i];
    }
    return NULL;
}

const char *settings_key(size_t index)
{
    return table[index].key;
}

void setting_variable(const struct setting *setting, char name[SETTING_NAME_BYTES])
{
    snprintf(name, SETTING_NAME_BYTES, SETTING_VARIABLE_PREFIX "%s", setting->key);
    for (char *c = name; *c; c++) {
        if (*c >= 'a' && *c <= 'z')
            *c = (char)(*c - 'a' + 'A');
    }
}

void setting_syntax(const struct setting *setting, char syntax[SETTING_NAME_BYTES])
{
    const char *fixed = types[setting->type].syntax;
    snprintf(syntax, SETTING_NAME_BYTES, "%s", fixed ? fixed : "");
    for (const char *const *word = setting->words; *word; word++) {
        size_t length = strlen(syntax);
        snprintf(syntax + length, SETTING_NAME_BYTES - length, "%s%s", length ? "|" : "", *word);
    }
}

static int find_word(const char *const *words, const char *text)
{
    for (int i = 0; words[i]; i++) {
        if (spelling_equal(words[i], text))
            return i;
    }
    return -1;
}

static bool parse_folder(const char *text, char folder[PATH_MAX])
{
    char path[PATH_MAX];
    if (!*text || !user_path(path, text))
        return false;
    snprintf(folder, PATH_MAX, "%s", path);
    return true;
}

static bool parse_word(const struct setting *setting, const char *text, void *field)
{
    int index = find_word(setting->words, text);
    /* Where on and off are among the words, so are their synonyms. */
    int synonym = find_word(switch_words, text);
    if (index < 0 && synonym >= 0)
        index = find_word(setting->words, switch_words[synonym % 2]);
    if (index >= 0)
        *(unsigned *)field = (unsigned)index;
    return index >= 0;
}

static bool parse_frame(const struct setting *setting, const char *text, struct settings *settings)
{
    const char *rest = spelling_after(text, "label");
    if (!rest)
        return parse_word(setting, text, &settings->frame);

    char typed[2 * SETTINGS_LABEL_BYTES];
    rest += strspn(rest, " \t");
    if (*rest != ':' || strlen(rest) > sizeof typed)
        return false;
    snprintf(typed, sizeof typed, "%s", rest + 1);
    const char *label = ini_unquote(typed);
    if (!label || !*label || strlen(label) >= SETTINGS_LABEL_BYTES)
        return false;
    settings->frame = FRAME_LABEL;
    snprintf(settings->frame_label, SETTINGS_LABEL_BYTES, "%s", label);
    return true;
}

/* A bare number is a multiple, since no frame takes seconds. */
static bool parse_limit(const char *text, struct time_limit *limit)
{
    static const struct unit multiples[] = {{"", 1000}, {"x", 1000}, {0}};
    static const struct unit times[] = {
        {"us", 1000}, {"ms", MILLISECOND_NS}, {"s", SECOND_NS}, {0}};
    struct time_limit parsed = {0};
    bool is_valid = quantity_parse(text, multiples, &parsed.thousandths)
                        ? parsed.thousandths > 1000
                        : quantity_parse(text, times, &parsed.ns) && parsed.ns > 0;
    if (is_valid)
        *limit = parsed;
    return is_valid;
}

static void format_limit(const struct time_limit *limit, char value[SETTINGS_VALUE_BYTES])
{
    char number[QUANTITY_TEXT_BYTES];
    quantity_format(limit->ns + limit->thousandths, limit->ns ? MILLISECOND_NS : 1000, number);
    snprintf(value, SETTINGS_VALUE_BYTES, "%s%s", number, limit->ns ? "ms" : "x");
}

static bool parse_scale(const char *text, uint64_t *scale_pct)
{
    static const struct unit factors[] = {{"", 100}, {"x", 100}, {0}};
    uint64_t pct = 0;
    bool is_valid = spelling_equal(text, "auto") ||
                    (quantity_parse(text, factors, &pct) && pct >= 50 && pct <= 800);
    if (is_valid)
        *scale_pct = pct;
    return is_valid;
}

static void format_scale(uint64_t scale_pct, char value[SETTINGS_VALUE_BYTES])
{
    if (scale_pct)
        quantity_format(scale_pct, 100, value);
    else
        snprintf(value, SETTINGS_VALUE_BYTES, "auto");
}

static bool parse_value(const struct setting *setting, const char *text, struct settings *settings)
{
    void *field = (char *)settings + setting->offset;
    switch (setting->type) {
    case SETTING_FOLDER:
        if (!parse_folder(text, field))
            return false;
        settings->output_is_default = false;
        return true;
    case SETTING_SWITCH: {
        int index = find_word(switch_words, text);
        if (index >= 0)
            *(bool *)field = index % 2;
        return index >= 0;
    }
    case SETTING_WORD:
        return parse_word(setting, text, field);
    case SETTING_FRAME:
        if (!parse_frame(setting, text, settings))
            return false;
        if (settings->frame != FRAME_LABEL)
            settings->frame_label[0] = '\0';
        return true;
    case SETTING_LIMIT:
        return parse_limit(text, field);
    case SETTING_SCALE:
        return parse_scale(text, field);
    case SETTING_KEY:
        return key_chord_parse(text, field);
    case SETTING_COUNT:
        return quantity_parse_whole(text, field);
    case SETTING_SECONDS:
    case SETTING_MEBIBYTES:
        return quantity_parse(text, types[setting->type].units, field);
    }
    return false;
}

static void explain(const struct setting *setting, const char *text,
                    char problem[SETTING_PROBLEM_BYTES])
{
    struct spelling spelling = {.typed = text};
    const char *const *words = setting->type == SETTING_SWITCH ? switch_words : setting->words;
    for (; *words && **words != '0'; words++) /* the digits are near to every short word */
        spelling_offer(&spelling, *words);

    char syntax[SETTING_NAME_BYTES], expected[160];
    setting_syntax(setting, syntax);
    if (!spelling.nearest)
        snprintf(expected, sizeof expected, "%s", types[setting->type].expected);
    else if (setting->type == SETTING_FRAME && spelling_after(text, "label"))
        snprintf(expected, sizeof expected, "%s, with a NAME of 1 to %d bytes", syntax,
                 SETTINGS_LABEL_BYTES - 1);
    else if (*text)
        snprintf(expected, sizeof expected, "%s; the nearest is '%s'", syntax, spelling.nearest);
    else
        snprintf(expected, sizeof expected, "%s", syntax);
    snprintf(problem, SETTING_PROBLEM_BYTES, "bad value '%.80s': %s takes %s", text, setting->key,
             expected);
}

bool setting_parse(const struct setting *setting, const char *text, struct settings *settings,
                   char problem[SETTING_PROBLEM_BYTES])
{
    if (parse_value(setting, text, settings))
        return true;
    explain(setting, text, problem);
    return false;
}

bool setting_takes(const struct setting *setting, const char *text)
{
    struct settings unused;
    return parse_value(setting, text, &unused);
}

void settings_defaults(struct settings *settings)
{
    memset(settings, 0, sizeof *settings);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        parse_value(&table[i], table[i].default_text, settings);
    settings->output_is_default = true;
}

void settings_format(const struct settings *settings, size_t index,
                     char value[SETTINGS_VALUE_BYTES])
{
    const struct setting *setting = &table[index];
    const void *field = (const char *)settings + setting->offset;
    const struct unit *units = types[setting->type].units;
    if (units)
        quantity_format(*(const uint64_t *)field, units[0].size, value);
    else if (setting->type == SETTING_LIMIT)
        format_limit(field, value);
    else if (setting->type == SETTING_SCALE)
        format_scale(*(const uint64_t *)field, value);
    else if (setting->type == SETTING_KEY)
        key_chord_format(*(const struct key_chord *)field, value);
    else if (setting->type == SETTING_FOLDER)
        snprintf(value, SETTINGS_VALUE_BYTES, "%s", (const char *)field);
    else if (setting->type == SETTING_SWITCH)
        snprintf(value, SETTINGS_VALUE_BYTES, "%s", switch_words[*(const bool *)field]);
    else if (setting->type == SETTING_FRAME && settings->frame == FRAME_LABEL)
        snprintf(value, SETTINGS_VALUE_BYTES, "label:%s", settings->frame_label);
    else
        snprintf(value, SETTINGS_VALUE_BYTES, "%s", setting->words[*(const unsigned *)field]);
}
