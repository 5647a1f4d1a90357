#include "core/overlay/panel.h"

#include "core/base/order.h"
#include "core/overlay/parts.h"

#include <stdio.h>
#include <string.h>

#define COLUMNS 56
#define DETAILED_COLUMNS 96
#define MIN_COLUMNS 24
#define MIN_ROWS 3
#define ROWS_FOR_RULE 12 /* with fewer left, the timers get its row */
#define PLAIN_LINE_PX 16 /* at a scale of 1 */
#define AUTO_LINES 45    /* in the window's shorter side */

static uint32_t line_px(const struct panel_request *request)
{
    uint32_t scale_pct = (uint32_t)request->settings->overlay_scale_pct;
    if (scale_pct)
        return PLAIN_LINE_PX * scale_pct / 100;
    uint32_t wanted_px = LESSER(request->width_px, request->height_px) / AUTO_LINES;
    return LESSER(GREATER(wanted_px, PLAIN_LINE_PX), 2 * request->width_px / (COLUMNS + 2));
}

/* NULL if there are figures to show. */
static const char *why_no_figures(const struct live *live)
{
    if (live && live->withholds_times)
        return "no times: counting slows the shaders";
    if (live && live->head.frame_count > 0)
        return NULL;
    if (live && live->window == WINDOW_WAITING)
        return "measuring has not begun";
    return live && live->window == WINDOW_CLOSED ? "measuring has ended" : "waiting for frames";
}

static void add_body(struct panel *panel)
{
    const char *why = why_no_figures(panel->live);
    if (why) {
        panel_say(panel, INK_TEXT, "%s", why);
        return;
    }
    if (panel->live->window == WINDOW_CLOSED)
        panel_say(panel, INK_WARNING, "measuring has ended; these were its last frames");
    panel_add_head(panel);
    if (panel->end_row - panel->row >= ROWS_FOR_RULE)
        picture_box(panel->picture, 0, (float)panel->row++ + 0.5F, (float)panel->columns, 1.0F / 16,
                    INK_GREY);
    if (panel->view[VIEW_TAB] == VIEW_TAB_TABLE)
        panel_add_table(panel);
    else
        panel_add_charts(panel);
}

static int add_key(struct panel *panel, int column, struct key_chord chord, const char *use)
{
    char key[KEY_CHORD_TEXT_BYTES], text[LINE_BYTES];
    key_chord_format(chord, key);
    snprintf(text, sizeof text, "  %s %s", key, use);
    bool fits = column + (int)strlen(text) <= panel->columns;
    return chord.keysym && fits
               ? picture_text(panel->picture, column, panel->row, panel->columns, INK_DIM, text)
               : column;
}

static void add_foot(struct panel *panel, const struct panel_request *request)
{
    if (request->shows_mark) {
        panel_say(panel, INK_WARNING, "%s", request->live->mark.text);
        return;
    }
    char text[LINE_BYTES];
    snprintf(text, sizeof text, "vklap %s", request->view->name);
    int column = picture_text(panel->picture, 0, panel->row, MIN_COLUMNS, INK_DIM, text);
    if (request->has_keys) {
        column = add_key(panel, column, request->settings->overlay_key, "view");
        add_key(panel, column, request->settings->mark_key, "mark");
    }
    panel->row++;
}

void panel_draw(struct picture *picture, const struct panel_request *request)
{
    const uint32_t *view = request->view->values;
    picture_begin(picture, font_choose(line_px(request)));
    int wanted =
        view[VIEW_TAB] == VIEW_TAB_TABLE && view[VIEW_DETAILED] ? DETAILED_COLUMNS : COLUMNS;
    int room = picture_columns_in(picture, request->width_px);
    int rows = picture_rows_in(picture, request->height_px);
    if (room < MIN_COLUMNS || rows < MIN_ROWS) {
        picture->shape_count = 0;
        return;
    }
    struct panel panel = {picture, request->live, view, LESSER(wanted, room), 0, rows - 1};
    add_body(&panel);
    panel.end_row++;
    add_foot(&panel, request);
    picture_end(picture, panel.columns, panel.row);

    enum overlay_position corner = request->settings->overlay_position;
    bool is_right = corner == OVERLAY_TOP_RIGHT || corner == OVERLAY_BOTTOM_RIGHT;
    bool is_low = corner == OVERLAY_BOTTOM_LEFT || corner == OVERLAY_BOTTOM_RIGHT;
    picture->left_px = is_right ? request->width_px - picture->width_px : 0;
    picture->top_px = is_low ? request->height_px - picture->height_px : 0;
}
