/* The views that the overlay's key steps through. Any thread may call these functions. */
#ifndef VKLAP_CORE_OVERLAY_PANEL_VIEWS_H
#define VKLAP_CORE_OVERLAY_PANEL_VIEWS_H

#include "core/settings/views.h"

struct panel_view {
    char name[VIEW_NAME_BYTES];
    uint32_t values[VIEW_KEY_COUNT];
};

struct panel_views {
    struct panel_view items[MAX_VIEWS];
    uint32_t count;
    uint32_t first; /* `count` if it starts hidden */
};

/* The named views, or else one for each tab and one for the detailed table. */
void panel_views_make(struct panel_views *views, const struct named_views *settings);

/* The view after that many presses of the key. NULL if the panel is then hidden. */
const struct panel_view *panel_views_after(const struct panel_views *views, uint32_t presses);

#endif
