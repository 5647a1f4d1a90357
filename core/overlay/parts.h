/* The parts of the panel, which fill it from the top down. */
#ifndef VKLAP_CORE_OVERLAY_PARTS_H
#define VKLAP_CORE_OVERLAY_PARTS_H

#include "core/base/array.h"
#include "core/base/quantity.h"
#include "core/measure/distribution.h"
#include "core/overlay/panel.h"

#define FIGURE_COLUMNS 8
#define LINE_BYTES (LIVE_TEXT_BYTES + 128)

struct panel {
    struct picture *picture;
    const struct live *live;
    const uint32_t *view; /* by enum view_key */
    int columns;
    int row, end_row; /* the next free one, and the first that a part may not use */
};

/* Fills the next row, if there is one. */
void panel_say(struct panel *panel, uint32_t colour, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Milliseconds with no unit, or "-" for a blank. Long times lose decimals, to fit a column. */
struct figure_text {
    char text[24];
};
struct figure_text figure_ms(uint64_t ns, int decimals);

/* Labels the top of the plot that starts in the next row. */
void panel_label_scale(const struct panel *panel, uint64_t top_ns);

/* Its GPU time in a frame, or 0 if that is not known. */
static inline uint64_t live_cost_ns(const struct live_timer *timer)
{
    return timer->gpu.per_frame_ns == BLANK ? 0 : timer->gpu.per_frame_ns;
}

void panel_add_head(struct panel *panel);
void panel_add_table(struct panel *panel);
void panel_add_charts(struct panel *panel);

#endif
