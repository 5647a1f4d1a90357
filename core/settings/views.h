/* The named views of the timers, as the [report] section sets them for the page and the overlay.
 * KEY sets every view, and NAME.KEY makes a view and sets that one.
 *
 * These structures own no memory and may be copied. Any thread may call the functions. */
#ifndef VKLAP_CORE_SETTINGS_VIEWS_H
#define VKLAP_CORE_SETTINGS_VIEWS_H

#include "core/base/spelling.h"

#include <stdint.h>

#define MAX_VIEWS 16
#define VIEW_NAME_BYTES 256
#define VIEW_PROBLEM_BYTES 256

enum view_tab {
    VIEW_TAB_TABLE,
    VIEW_TAB_BARS,
    VIEW_TAB_PIE,
    VIEW_TAB_LINES,
};

enum view_key {
    VIEW_SHOW,
    VIEW_TAB,
    VIEW_PLOT_HEIGHT,
    VIEW_DETAILED,
    VIEW_LEVELS,
    VIEW_STACKED,
    VIEW_CPU_TOTAL,
    VIEW_PIE_LEVELS,
    VIEW_CPU_LINE,
    VIEW_GPU_LINES,
    VIEW_GPU_FILLS,
    VIEW_SHARED_MAX_Y,
    VIEW_SCALE_MAX_Y,
    VIEW_KEY_COUNT,
};

enum view_key_type {
    VIEW_TAKES_SWITCH, /* 0 or 1 */
    VIEW_TAKES_TAB,    /* an enum view_tab */
    VIEW_TAKES_WHOLE,
    VIEW_TAKES_LEVELS, /* a whole number, or 0 for all */
    VIEW_TAKES_FACTOR, /* in hundredths */
};

struct view_key_schema {
    const char *name;
    enum view_key_type type;
    uint32_t fallback, least, most;
};

extern const struct view_key_schema view_keys[VIEW_KEY_COUNT];
extern const char *const view_tab_names[]; /* ends with NULL */

struct named_view {
    char name[VIEW_NAME_BYTES];
    bool is_set[VIEW_KEY_COUNT];
    uint32_t values[VIEW_KEY_COUNT];
};

/* All zeros is the default. */
struct named_views {
    struct named_view common;
    struct named_view named[MAX_VIEWS]; /* in the order in which they were first named */
    size_t count;
};

/* The KEY of NAME.KEY. */
const char *views_key_of(const char *name);

bool views_have_key(const char *name);
void views_offer_keys(struct spelling *spelling);

/* For a name that they have. If the value is bad, says what is wrong. A comment may follow it. */
bool views_set(struct named_views *views, const char *name, const char *value,
               char problem[VIEW_PROBLEM_BYTES]);

/* The view's own value, else the common one, else the default. `view` may be the common one. */
uint32_t views_value(const struct named_views *views, const struct named_view *view,
                     enum view_key key);

/* For the layer: fills them from the file that the settings come from. A bad value costs a line on
 * stderr. The section's other keys are the command's to judge. */
void views_load(struct named_views *views);

#endif
