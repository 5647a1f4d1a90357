#include "core/overlay/panel_views.h"

#include <stdio.h>

static struct panel_view *add(struct panel_views *views, const struct named_views *settings,
                              const struct named_view *source, const char *name)
{
    struct panel_view *view = &views->items[views->count++];
    snprintf(view->name, sizeof view->name, "%s", name);
    for (enum view_key key = 0; key < VIEW_KEY_COUNT; key++)
        view->values[key] = views_value(settings, source, key);
    return view;
}

/* Only the one that the settings ask for is shown at first. */
static void add_tab(struct panel_views *views, const struct named_views *settings,
                    enum view_tab tab, bool is_detailed)
{
    const char *name = is_detailed ? "detailed" : view_tab_names[tab];
    uint32_t *values = add(views, settings, &settings->common, name)->values;
    if (values[VIEW_TAB] != tab || (tab == VIEW_TAB_TABLE && values[VIEW_DETAILED] != is_detailed))
        values[VIEW_SHOW] = false;
    values[VIEW_TAB] = tab;
    values[VIEW_DETAILED] = is_detailed;
}

void panel_views_make(struct panel_views *views, const struct named_views *settings)
{
    views->count = views->first = 0;
    for (size_t i = 0; i < settings->count; i++)
        add(views, settings, &settings->named[i], settings->named[i].name);
    for (enum view_tab tab = 0; settings->count == 0 && view_tab_names[tab]; tab++) {
        add_tab(views, settings, tab, false);
        if (tab == VIEW_TAB_TABLE)
            add_tab(views, settings, tab, true);
    }
    while (views->first < views->count && !views->items[views->first].values[VIEW_SHOW])
        views->first++;
}

const struct panel_view *panel_views_after(const struct panel_views *views, uint32_t presses)
{
    uint32_t index = (views->first + presses) % (views->count + 1);
    return index < views->count ? &views->items[index] : NULL;
}
