/* The panel's head: the frame rate, a graph of frame times, what bounds them, and the last hitch.
 */
#include "core/base/order.h"
#include "core/overlay/parts.h"

#include <inttypes.h>
#include <stdio.h>

#define GRAPH_ROWS 3
#define ROWS_FOR_GRAPH 12 /* with fewer left, the timers get them */

static void add_rates(struct panel *panel, const struct live_head *head)
{
    char fps[32] = "-", busy[32] = "-";
    if (head->fps_tenths != BLANK)
        snprintf(fps, sizeof fps, "%" PRIu64 ".%" PRIu64, head->fps_tenths / 10,
                 head->fps_tenths % 10);
    if (head->gpu_busy_pct != BLANK)
        snprintf(busy, sizeof busy, "%" PRIu64 "%%", head->gpu_busy_pct);
    panel_say(panel, INK_TEXT, "%s fps   frame %s ms   max %s ms", fps,
              figure_ms(head->frame_mean_ns, 2).text, figure_ms(head->frame_max_ns, 2).text);

    static const char *const bounds[BOUND_COUNT + 1] = {
        [BOUND_GPU] = "bound by the GPU",         [BOUND_CPU] = "bound by the CPU",
        [BOUND_DISPLAY] = "bound by the display", [BOUND_UNCLEAR] = "no clear bound",
        [BOUND_COUNT] = "bound unknown",
    };
    panel_say(panel, INK_TEXT, "GPU %s ms   busy %s   %s", figure_ms(head->gpu_mean_ns, 2).text,
              busy, bounds[head->bound]);
}

/* A bar for each frame, with the newest on the right, and its GPU time in front. */
static void add_graph(struct panel *panel, const struct live_head *head)
{
    if (head->frame_mean_ns == BLANK || head->frame_mean_ns == 0 ||
        panel->end_row - panel->row < ROWS_FOR_GRAPH)
        return;
    /* One long frame must not flatten the others. */
    uint64_t mean_ns = head->frame_mean_ns;
    uint64_t top_ns = greater(mean_ns + mean_ns / 2, lesser(head->frame_max_ns, 4 * mean_ns));
    const float height = GRAPH_ROWS - 0.5F, bottom = (float)panel->row + 0.25F + height;
    float width = (float)(panel->columns - FIGURE_COLUMNS), step = width / RECENT_FRAMES;
    picture_box(panel->picture, 0, bottom - height, width, height, INK_PLOT);
    for (size_t i = 0; i < head->frame_count; i++) {
        size_t age = head->frame_count - 1 - i;
        const uint64_t bars_ns[] = {head->frame_ns[i], head->gpu_busy_ns[i]};
        bool is_hitch = head->last_frame - age == head->hitch.frame;
        const uint32_t colours[] = {is_hitch ? INK_RED : INK_GREY,
                                    is_hitch ? INK_WARNING : INK_SKY};
        for (size_t bar = 0; bar < 2; bar++) {
            float rows = height * (float)lesser(bars_ns[bar], top_ns) / (float)top_ns;
            if (bars_ns[bar] != BLANK)
                picture_box(panel->picture, width - (float)(age + 1) * step, bottom - rows, step,
                            rows, colours[bar]);
        }
    }
    panel_label_scale(panel, top_ns);
    picture_text_before(panel->picture, panel->columns, panel->row + 1, INK_DIM, "frame");
    picture_text_before(panel->picture, panel->columns, panel->row + 2, INK_SKY, "GPU");
    panel->row += GRAPH_ROWS;
}

static void add_hitch(struct panel *panel, const struct live_head *head)
{
    const struct live_hitch *hitch = &head->hitch;
    if (hitch->frame == BLANK) {
        panel_say(panel, INK_DIM, "no hitch yet");
        return;
    }
    char age[48] = "";
    if (head->end_ns != BLANK && head->end_ns >= hitch->end_ns)
        snprintf(age, sizeof age, ", %" PRIu64 " s ago",
                 (head->end_ns - hitch->end_ns) / SECOND_NS);
    panel_say(panel, INK_WARNING, "hitch of %s ms in frame %" PRIu64 "%s",
              figure_ms(hitch->slow_ns, 1).text, hitch->frame, age);
    if (hitch->cause_ns == BLANK)
        panel_say(panel, INK_WARNING, "  %s", hitch->cause);
    else
        panel_say(panel, INK_WARNING, "  +%s ms %s", figure_ms(hitch->cause_ns, 1).text,
                  hitch->cause);
}

static void add_untimed(struct panel *panel, const struct live_head *head)
{
    size_t untimed = 0;
    for (size_t i = 0; i < head->frame_count; i++)
        untimed += head->gpu_busy_ns[i] == BLANK;
    if (untimed)
        panel_say(panel, INK_WARNING, "GPU times lack %zu of %zu frames; the report says why",
                  untimed, head->frame_count);
}

void panel_add_head(struct panel *panel)
{
    add_rates(panel, &panel->live->head);
    add_graph(panel, &panel->live->head);
    add_hitch(panel, &panel->live->head);
    add_untimed(panel, &panel->live->head);
}
