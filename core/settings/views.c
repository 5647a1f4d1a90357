#include "core/settings/views.h"

#include "core/base/ini_file.h"
#include "core/base/quantity.h"
#include "core/settings/loader.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const char *const view_tab_names[] = {"table", "bars", "pie", "lines", NULL};

const struct view_key_schema view_keys[VIEW_KEY_COUNT] = {
    [VIEW_SHOW] = {"show", VIEW_TAKES_SWITCH, true, 0, 0},
    [VIEW_TAB] = {"tab", VIEW_TAKES_TAB, VIEW_TAB_TABLE, 0, 0},
    [VIEW_PLOT_HEIGHT] = {"plot_height", VIEW_TAKES_WHOLE, 250, 50, 2000},
    [VIEW_DETAILED] = {"detailed", VIEW_TAKES_SWITCH, false, 0, 0},
    [VIEW_LEVELS] = {"levels", VIEW_TAKES_LEVELS, 0, 1, 256},
    [VIEW_STACKED] = {"stacked", VIEW_TAKES_SWITCH, false, 0, 0},
    [VIEW_CPU_TOTAL] = {"cpu_total", VIEW_TAKES_SWITCH, true, 0, 0},
    [VIEW_PIE_LEVELS] = {"pie_levels", VIEW_TAKES_WHOLE, 1, 1, 256},
    [VIEW_CPU_LINE] = {"cpu_line", VIEW_TAKES_SWITCH, true, 0, 0},
    [VIEW_GPU_LINES] = {"gpu_lines", VIEW_TAKES_SWITCH, true, 0, 0},
    [VIEW_GPU_FILLS] = {"gpu_fills", VIEW_TAKES_SWITCH, true, 0, 0},
    [VIEW_SHARED_MAX_Y] = {"shared_max_y", VIEW_TAKES_SWITCH, false, 0, 0},
    [VIEW_SCALE_MAX_Y] = {"scale_max_y", VIEW_TAKES_FACTOR, 120, 1, 100},
};

const char *views_key_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* VIEW_KEY_COUNT if there is none. */
static enum view_key find_key(const char *name)
{
    enum view_key key = 0;
    while (key < VIEW_KEY_COUNT && !spelling_equal(views_key_of(name), view_keys[key].name))
        key++;
    return key;
}

bool views_have_key(const char *name)
{
    return find_key(name) < VIEW_KEY_COUNT;
}

void views_offer_keys(struct spelling *spelling)
{
    for (enum view_key key = 0; key < VIEW_KEY_COUNT; key++)
        spelling_offer(spelling, view_keys[key].name);
}

static bool parse_word(const struct view_key_schema *key, const char *text, uint64_t *value,
                       char problem[VIEW_PROBLEM_BYTES])
{
    bool is_tab = key->type == VIEW_TAKES_TAB;
    const char *const *words = is_tab ? view_tab_names : switch_words;
    struct spelling spelling = {.typed = text};
    for (size_t i = 0; words[i]; i++) {
        *value = is_tab ? i : i % 2;
        if (spelling_equal(text, words[i]))
            return true;
        spelling_offer(&spelling, words[i]);
    }
    char hint[32] = "";
    if (spelling_is_close(&spelling))
        snprintf(hint, sizeof hint, "; did you mean '%s'?", spelling.nearest);
    snprintf(problem, VIEW_PROBLEM_BYTES, "%s: '%.80s' is not %s%s", key->name, text,
             is_tab ? "table, bars, pie or lines" : "on or off", hint);
    return false;
}

static bool parse(const struct view_key_schema *key, const char *text, uint64_t *value,
                  char problem[VIEW_PROBLEM_BYTES])
{
    if (key->type == VIEW_TAKES_SWITCH || key->type == VIEW_TAKES_TAB)
        return parse_word(key, text, value, problem);
    *value = 0;
    if (key->type == VIEW_TAKES_LEVELS && spelling_equal(text, "all"))
        return true;
    uint64_t one = key->type == VIEW_TAKES_FACTOR ? 100 : 1;
    bool parsed = key->type == VIEW_TAKES_FACTOR
                      ? quantity_parse(text, (const struct unit[]){{"", one}, {0}}, value)
                      : quantity_parse_whole(text, value);
    if (parsed && *value >= key->least * one && *value <= key->most * one)
        return true;
    snprintf(problem, VIEW_PROBLEM_BYTES, "%s: '%.80s' is not %sa number from %u to %u", key->name,
             text, key->type == VIEW_TAKES_LEVELS ? "'all' or " : "", key->least, key->most);
    return false;
}

/* NULL if it would be one too many. */
static struct named_view *view_named(struct named_views *views, const char *name)
{
    int length = (int)(views_key_of(name) - name) - 1;
    if (length <= 0)
        return &views->common;
    struct named_view made = {0};
    snprintf(made.name, sizeof made.name, "%.*s", length, name);
    for (size_t i = 0; i < views->count; i++)
        if (spelling_equal_but_case(views->named[i].name, made.name))
            return &views->named[i];
    if (views->count == MAX_VIEWS)
        return NULL;
    views->named[views->count] = made;
    return &views->named[views->count++];
}

bool views_set(struct named_views *views, const char *name, const char *value,
               char problem[VIEW_PROBLEM_BYTES])
{
    struct named_view *view = view_named(views, name);
    if (!view) {
        snprintf(problem, VIEW_PROBLEM_BYTES, "a page has at most %d views", MAX_VIEWS);
        return false;
    }
    char bare[VIEW_PROBLEM_BYTES];
    snprintf(bare, sizeof bare, "%.*s", (int)strcspn(value, ";#"), value);
    enum view_key key = find_key(name);
    uint64_t parsed;
    if (key == VIEW_KEY_COUNT || !parse(&view_keys[key], bare, &parsed, problem))
        return false;
    view->is_set[key] = true;
    view->values[key] = (uint32_t)parsed;
    return true;
}

uint32_t views_value(const struct named_views *views, const struct named_view *view,
                     enum view_key key)
{
    if (view->is_set[key])
        return view->values[key];
    return views->common.is_set[key] ? views->common.values[key] : view_keys[key].fallback;
}

struct views_reader {
    struct named_views *views;
    char path[PATH_MAX];
    bool in_report;
};

static void read_line(void *context, const struct ini_line *line)
{
    struct views_reader *reader = context;
    char problem[VIEW_PROBLEM_BYTES];
    if (line->kind == INI_LINE_SECTION || line->kind == INI_LINE_BAD_SECTION)
        reader->in_report = line->kind == INI_LINE_SECTION && spelling_equal(line->name, "report");
    else if (reader->in_report && line->kind == INI_LINE_PAIR && views_have_key(line->name) &&
             !views_set(reader->views, line->name, line->value, problem))
        settings_mistake(&(struct settings_loader){0},
                         (struct setting_place){reader->path, line->number}, "%s", problem);
}

void views_load(struct named_views *views)
{
    int saved_errno = errno;
    *views = (struct named_views){0};
    struct views_reader reader = {.views = views};
    /* If the file cannot be read, loading the settings has said so. */
    if (settings_find_file(reader.path))
        ini_file_read(reader.path, read_line, &reader);
    errno = saved_errno;
}
