/* The timers as a tree. If they do not all fit, the costliest stay. */
#include "core/base/order.h"
#include "core/overlay/parts.h"

#define MAX_ROWS 14
#define MIN_NAME_COLUMNS 20

struct table_column {
    const char *group, *title;
    size_t offset; /* of its figure in a live timer */
};

#define AT(member) offsetof(struct live_timer, member)

static const struct table_column brief[] = {
    {"", "GPU", AT(gpu.per_frame_ns)},
    {"", "CPU", AT(cpu.per_frame_ns)},
};
static const struct table_column detailed[] = {
    {"GPU", "mean", AT(gpu.mean_ns)}, {"", "last", AT(gpu.last_ns)},
    {"", "min", AT(gpu.min_ns)},      {"", "max", AT(gpu.max_ns)},
    {"CPU", "mean", AT(cpu.mean_ns)}, {"", "last", AT(cpu.last_ns)},
    {"", "min", AT(cpu.min_ns)},      {"", "max", AT(cpu.max_ns)},
};

static bool is_unfolded(const struct panel *panel, const struct live_timer *timer)
{
    return panel->view[VIEW_LEVELS] == 0 || timer->depth <= panel->view[VIEW_LEVELS];
}

/* Returns how many had no room. */
static size_t choose_rows(const struct panel *panel, int room, bool *is_shown)
{
    const struct live *live = panel->live;
    size_t left_out = live->timers_left_out;
    for (size_t i = 0; i < live->timer_count; i++)
        left_out += is_unfolded(panel, &live->timers[i]);
    if (left_out > (size_t)room)
        room--; /* for the line that says so */
    for (; room > 0; room--, left_out--) {
        const struct live_timer *best = NULL;
        for (size_t i = 0; i < live->timer_count; i++) {
            const struct live_timer *timer = &live->timers[i];
            if (!is_shown[i] && is_unfolded(panel, timer) &&
                (timer->parent == LIVE_NO_PARENT || is_shown[timer->parent]) &&
                (!best || live_cost_ns(timer) > live_cost_ns(best)))
                best = timer;
        }
        if (!best)
            break;
        is_shown[best - live->timers] = true;
    }
    return left_out;
}

void panel_add_table(struct panel *panel)
{
    bool is_detailed = panel->view[VIEW_DETAILED];
    const struct table_column *columns = is_detailed ? detailed : brief;
    int count = (int)(is_detailed ? COUNT_OF(detailed) : COUNT_OF(brief));
    while (count > 1 && panel->columns - count * FIGURE_COLUMNS < MIN_NAME_COLUMNS)
        count /= 2;
    int name_columns = panel->columns - count * FIGURE_COLUMNS;
    int room = panel->end_row - panel->row - 1 - is_detailed;
    if (room < 2)
        return;

    struct picture *picture = panel->picture;
    for (int i = 0; i < count; i++) {
        int end = name_columns + (i + 1) * FIGURE_COLUMNS;
        picture_text_before(picture, end, panel->row, INK_DIM, columns[i].group);
        picture_text_before(picture, end, panel->row + is_detailed, INK_DIM, columns[i].title);
    }
    panel->row += is_detailed;
    picture_text(picture, 0, panel->row++, name_columns, INK_DIM,
                 is_detailed ? "ms, when it ran" : "ms per frame");

    bool is_shown[LIVE_MAX_TIMERS] = {0};
    size_t left_out = choose_rows(panel, LESSER(room, MAX_ROWS), is_shown);
    for (size_t at = 0; at < panel->live->timer_count; at++) {
        if (!is_shown[at])
            continue;
        const struct live_timer *timer = &panel->live->timers[at];
        uint32_t colour = timer->depth ? INK_TEXT : INK_SKY;
        int indent = LESSER((int)timer->depth, name_columns / 2);
        picture_text(picture, indent, panel->row, name_columns - indent, colour, timer->title);
        for (int i = 0; i < count; i++) {
            uint64_t ns = *(const uint64_t *)((const char *)timer + columns[i].offset);
            picture_text_before(picture, name_columns + (i + 1) * FIGURE_COLUMNS, panel->row,
                                ns == BLANK ? INK_GREY : colour, figure_ms(ns, 3).text);
        }
        panel->row++;
    }
    if (left_out)
        panel_say(panel, INK_DIM, "and %zu more", left_out);
}
