/* Lays out the overlay's panel: from a live result to a picture. It allocates nothing, and any
 * thread may call it. */
#ifndef VKLAP_CORE_OVERLAY_PANEL_H
#define VKLAP_CORE_OVERLAY_PANEL_H

#include "core/measure/live.h"
#include "core/overlay/panel_views.h"
#include "core/overlay/picture.h"

struct panel_request {
    const struct live *live; /* NULL until there is one */
    const struct panel_view *view;
    const struct settings *settings;
    uint32_t width_px, height_px; /* of the window, as its user sees it */
    bool has_keys, shows_mark;
};

/* The picture is within the window. It has no shapes if the window is too small for it. */
void panel_draw(struct picture *picture, const struct panel_request *request);

#endif
