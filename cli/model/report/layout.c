#include "cli/model/report/layout.h"

#include "cli/model/view/options.h"
#include "cli/support/memory.h"
#include "core/settings/table.h"

#include <inttypes.h>
#include <string.h>

#define MAX_VIEWS 16
#define HUNDREDTHS 100

enum key_type {
    KEY_SWITCH,
    KEY_TAB,
    KEY_WHOLE,
    KEY_LEVELS, /* a whole number, or "all" for 0 */
    KEY_FACTOR, /* in hundredths */
};

static const char *const tab_names[] = {"table", "bars", "pie", "lines", NULL};

static const struct key {
    const char *name;
    enum key_type type;
    uint64_t fallback, least, most;
} keys[LAYOUT_KEY_COUNT] = {
    {"show", KEY_SWITCH, true, 0, 0},          {"tab", KEY_TAB, 0, 0, 0},
    {"plot_height", KEY_WHOLE, 250, 50, 2000}, {"detailed", KEY_SWITCH, false, 0, 0},
    {"levels", KEY_LEVELS, 0, 1, 256},         {"stacked", KEY_SWITCH, false, 0, 0},
    {"cpu_total", KEY_SWITCH, true, 0, 0},     {"pie_levels", KEY_WHOLE, 1, 1, 256},
    {"cpu_line", KEY_SWITCH, true, 0, 0},      {"gpu_lines", KEY_SWITCH, true, 0, 0},
    {"gpu_fills", KEY_SWITCH, true, 0, 0},     {"shared_max_y", KEY_SWITCH, false, 0, 0},
    {"scale_max_y", KEY_FACTOR, 120, 1, 100},
};

const char *layout_key_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static const struct key *find_key(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (spelling_equal(layout_key_of(name), keys[i].name))
            return &keys[i];
    return NULL;
}

bool layout_has_key(const char *name)
{
    return find_key(name) != NULL;
}

void layout_offer_keys(struct spelling *spelling)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        spelling_offer(spelling, keys[i].name);
}

static char *parse(const struct key *key, const char *text, uint64_t *value)
{
    if (key->type == KEY_SWITCH || key->type == KEY_TAB) {
        int word = 0;
        char *cause = choose_word(text, key->type == KEY_TAB ? tab_names : switch_words, &word);
        *value = key->type == KEY_TAB ? (uint64_t)word : word % 2 == 1;
        return cause;
    }
    *value = 0;
    if (key->type == KEY_LEVELS && spelling_equal(text, "all"))
        return NULL;
    uint64_t one = key->type == KEY_FACTOR ? HUNDREDTHS : 1;
    bool parsed = key->type == KEY_FACTOR
                      ? quantity_parse(text, (const struct unit[]){{"", one}, {0}}, value)
                      : quantity_parse_whole(text, value);
    if (parsed && *value >= key->least * one && *value <= key->most * one)
        return NULL;
    return must_format("'%.80s' is not %sa number from %" PRIu64 " to %" PRIu64, text,
                       key->type == KEY_LEVELS ? "'all' or " : "", key->least, key->most);
}

/* NULL if it would be one too many. */
static struct named_view *view_named(struct layout *layout, const char *name)
{
    size_t length = (size_t)(layout_key_of(name) - name);
    if (length <= 1)
        return &layout->common;
    struct named_view made = {.name = must(strndup(name, length - 1))};
    size_t at = 0;
    while (at < layout->views.count &&
           !spelling_equal_but_case(layout->views.items[at].name, made.name))
        at++;
    if (at == layout->views.count && at < MAX_VIEWS)
        MUST_PUSH(layout->views, made);
    else
        free(made.name);
    return at < MAX_VIEWS ? &layout->views.items[at] : NULL;
}

static char *set_in_view(struct named_view *view, const struct key *key, const char *value)
{
    uint64_t parsed;
    char *cause = parse(key, value, &parsed);
    if (cause) {
        char *problem = must_format("%s: %s", key->name, cause);
        free(cause);
        return problem;
    }
    view->is_set[key - keys] = true;
    view->values[key - keys] = parsed;
    return NULL;
}

char *layout_set(struct layout *layout, const char *name, const char *value)
{
    struct named_view *view = view_named(layout, name);
    return view ? set_in_view(view, find_key(name), value)
                : must_format("a page has at most %d views", MAX_VIEWS);
}

static void write_view(struct records *list, const struct named_view *view,
                       const struct named_view *common)
{
    records_text(list, "name", view->name ? view->name : "Timers");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        uint64_t value = view->is_set[i]     ? view->values[i]
                         : common->is_set[i] ? common->values[i]
                                             : keys[i].fallback;
        if (keys[i].type == KEY_SWITCH)
            records_flag(list, keys[i].name, value);
        else if (keys[i].type == KEY_TAB)
            records_text(list, keys[i].name, tab_names[value]);
        else if (keys[i].type == KEY_FACTOR)
            records_real(list, keys[i].name, (double)value / HUNDREDTHS);
        else
            records_number(list, keys[i].name, value);
    }
    records_end_row(list);
}

void layout_write_json(const struct layout *layout, struct records *object)
{
    struct records list = records_begin_list(object, "views");
    for (size_t i = 0; i < layout->views.count; i++)
        write_view(&list, &layout->views.items[i], &layout->common);
    if (layout->views.count == 0) {
        /* Nobody named a view, so a second is there for the asking. */
        struct named_view second = {.name = "Second view"};
        free(set_in_view(&second, find_key("show"), "off"));
        free(set_in_view(&second, find_key("tab"), "pie"));
        write_view(&list, &layout->common, &layout->common);
        write_view(&list, &second, &layout->common);
    }
    records_end(&list);
}

void layout_free(struct layout *layout)
{
    for (size_t i = 0; i < layout->views.count; i++)
        free(layout->views.items[i].name);
    ARRAY_FREE(layout->views);
}
