/* The timers as bars, a pie or lines: a chart for each queue, the busiest first, while they fit. */
#include "core/base/order.h"
#include "core/overlay/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CHARTS 3
#define MIN_PLOT_ROWS 3
#define OTHER_SHAPES 768       /* enough for a chart's text and wedges, and the panel's foot */
#define PLOT_HEIGHT_PER_ROW 32 /* half the page's height, as the panel covers the game */

/* The page's, which readers with any common colour blindness can tell apart. */
static const uint32_t palette[] = {INK_SKY,  0xe69f00, 0x009e73, 0xcc79a7,
                                   0xf0e442, 0x0072b2, INK_RED};
#define MAX_SERIES ((int)COUNT_OF(palette))

struct chart {
    const struct live_timer *queue;
    const struct live_timer *series[MAX_SERIES]; /* the costliest first */
    int count;
    uint64_t other_ns; /* the rest of the queue's time */

    /* The queue's time, or the series' if that is more, as when frames in which the queue had
     * untimed work count for them alone. */
    uint64_t whole_ns;
};

/* Gives the costliest children of the timer at that index, in order. Returns how many. */
static int costliest_children(const struct live *live, uint32_t parent,
                              const struct live_timer **found, int room)
{
    int count = 0;
    for (size_t i = 0; i < live->timer_count; i++) {
        const struct live_timer *timer = &live->timers[i];
        if (timer->parent != parent || live_cost_ns(timer) == 0)
            continue;
        int at = count;
        for (; at > 0 && live_cost_ns(found[at - 1]) < live_cost_ns(timer); at--)
            if (at < room)
                found[at] = found[at - 1];
        if (at < room)
            found[at] = timer;
        count = LESSER(count + 1, room);
    }
    return count;
}

/* Like the page's, a chart looks inside a timer that holds nearly all of its queue's time. */
static struct chart chart_of(const struct live *live, const struct live_timer *queue, int room)
{
    struct chart chart = {.queue = queue, .series = {queue}, .count = 1};
    for (int count = 1; count && live_cost_ns(chart.series[0]) * 20 >= live_cost_ns(queue) * 19;) {
        uint32_t parent = (uint32_t)(chart.series[0] - live->timers);
        if ((count = costliest_children(live, parent, chart.series, room)))
            chart.count = count;
    }
    uint64_t series_ns = 0;
    for (int i = 0; i < chart.count; i++)
        series_ns += live_cost_ns(chart.series[i]);
    chart.whole_ns = greater(live_cost_ns(queue), series_ns);
    chart.other_ns = chart.whole_ns - series_ns;
    /* What is left may be only rounding, or too little to show. */
    if (chart.other_ns < 500)
        chart.other_ns = 0;
    return chart;
}

/* A chart's entries are its series, and then the rest if there is any. */
struct chart_entry {
    const char *title;
    uint64_t ns;
    uint32_t colour;
};

static int entry_count(const struct chart *chart)
{
    return chart->count + (chart->other_ns > 0);
}

static struct chart_entry entry_at(const struct chart *chart, int i)
{
    if (i == chart->count)
        return (struct chart_entry){"other", chart->other_ns, INK_GREY};
    return (struct chart_entry){chart->series[i]->title, live_cost_ns(chart->series[i]),
                                palette[i]};
}

static void add_legend_row(struct panel *panel, int column, struct chart_entry entry,
                           uint64_t whole_ns)
{
    char figures[64];
    snprintf(figures, sizeof figures, "%s %3" PRIu64 "%%", figure_ms(entry.ns, 3).text,
             divide_rounded(100 * entry.ns, whole_ns));
    picture_box(panel->picture, (float)column, (float)panel->row + 0.25F, 1, 0.5F, entry.colour);
    picture_text(panel->picture, column + 2, panel->row,
                 panel->columns - column - 2 - FIGURE_COLUMNS - 5, INK_TEXT, entry.title);
    picture_text_before(panel->picture, panel->columns, panel->row++, INK_TEXT, figures);
}

static void add_legend(struct panel *panel, int column, const struct chart *chart,
                       uint64_t whole_ns)
{
    for (int i = 0; i < entry_count(chart); i++)
        add_legend_row(panel, column, entry_at(chart, i), whole_ns);
}

static void add_bars(struct panel *panel, const struct chart *chart)
{
    int name_columns = 0;
    for (int i = 0; i < entry_count(chart); i++)
        name_columns = GREATER(name_columns, (int)strlen(entry_at(chart, i).title));
    name_columns = LESSER(name_columns, (panel->columns - FIGURE_COLUMNS) * 2 / 3);
    float width = (float)(panel->columns - FIGURE_COLUMNS - name_columns - 1);
    uint64_t longest_ns = greater(live_cost_ns(chart->series[0]), chart->other_ns);
    for (int i = 0; i < entry_count(chart); i++, panel->row++) {
        struct chart_entry entry = entry_at(chart, i);
        picture_text(panel->picture, 0, panel->row, name_columns, INK_TEXT, entry.title);
        picture_box(panel->picture, (float)name_columns + 1, (float)panel->row + 0.125F,
                    width * (float)entry.ns / (float)longest_ns, 0.75F, entry.colour);
        picture_text_before(panel->picture, panel->columns, panel->row, INK_TEXT,
                            figure_ms(entry.ns, 3).text);
    }
}

static void add_stacked_bar(struct panel *panel, const struct chart *chart)
{
    uint64_t whole_ns = chart->whole_ns;
    float x = 0;
    for (int i = 0; i < entry_count(chart); i++) {
        struct chart_entry entry = entry_at(chart, i);
        float width = (float)panel->columns * (float)entry.ns / (float)whole_ns;
        picture_box(panel->picture, x, (float)panel->row + 0.125F, width, 0.75F, entry.colour);
        x += width;
    }
    panel->row++;
    add_legend(panel, 0, chart, whole_ns);
}

/* The colour mixed with another, of which it takes that many eighths. */
static uint32_t mixed(uint32_t colour, uint32_t other, uint32_t eighths)
{
    uint32_t mix = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mix |= ((colour >> shift & 0xff) * (8 - eighths) + (other >> shift & 0xff) * eighths) / 8
               << shift;
    return mix;
}

struct pie {
    struct point centre;
    float radius, whole_ns;
    uint32_t levels;
};

/* Each level lies over its parent, with a smaller radius and a lighter colour. */
static void add_wedges(const struct panel *panel, const struct pie *pie,
                       const struct live_timer *timer, uint32_t level, float from, uint32_t colour)
{
    float shrink = level ? 0.5F * (float)level / (float)(pie->levels - 1) : 0;
    float to = from + (float)live_cost_ns(timer) / pie->whole_ns;
    picture_wedge(panel->picture, pie->centre, pie->radius * (1 - shrink), from, LESSER(to, 1),
                  colour);
    const struct live_timer *children[MAX_SERIES];
    uint32_t index = (uint32_t)(timer - panel->live->timers);
    int count =
        level + 1 < pie->levels ? costliest_children(panel->live, index, children, MAX_SERIES) : 0;
    for (int i = 0; i < count; i++) {
        add_wedges(panel, pie, children[i], level + 1, from,
                   mixed(colour, 0xffffff, i % 2 ? 4 : 2));
        from += (float)live_cost_ns(children[i]) / pie->whole_ns;
    }
}

static void add_pie(struct panel *panel, const struct chart *chart, int rows)
{
    uint64_t busy_ns = chart->whole_ns, frame_ns = panel->live->head.frame_mean_ns;
    uint64_t whole_ns =
        panel->view[VIEW_CPU_TOTAL] && frame_ns != BLANK ? greater(frame_ns, busy_ns) : busy_ns;
    rows = LESSER(rows, panel->columns / 6);
    float half = (float)rows / 2;
    struct pie pie = {{2 * half, (float)panel->row + half},
                      half - 0.25F,
                      (float)whole_ns,
                      panel->view[VIEW_PIE_LEVELS]};
    picture_wedge(panel->picture, pie.centre, pie.radius, (float)busy_ns / pie.whole_ns, 1,
                  INK_PLOT);
    float from = 0;
    for (int i = 0; i < chart->count; i++) {
        add_wedges(panel, &pie, chart->series[i], 0, from, palette[i]);
        from += (float)live_cost_ns(chart->series[i]) / pie.whole_ns;
    }
    picture_wedge(panel->picture, pie.centre, pie.radius, from, (float)busy_ns / pie.whole_ns,
                  INK_GREY);

    int end_row = panel->row + rows, column = 2 * rows + 1;
    add_legend(panel, column, chart, whole_ns);
    if (whole_ns > busy_ns)
        add_legend_row(panel, column,
                       (struct chart_entry){"rest of the frame", whole_ns - busy_ns, INK_PLOT},
                       whole_ns);
    panel->row = GREATER(panel->row, end_row);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A multiple of the 95th percentile, so that a hitch does not flatten the rest. */
static float top_of_scale_ns(const struct panel *panel, const float *frame_ns,
                             const struct live_timer *queue)
{
    size_t count = panel->live->head.frame_count;
    float highest_ns[RECENT_FRAMES];
    for (size_t i = 0; i < count; i++)
        highest_ns[i] = GREATER(frame_ns[i], queue->gpu_history_ns[i]);
    qsort(highest_ns, count, sizeof *highest_ns, compare_times);
    float top_ns = highest_ns[count * 95 / 100] * (float)panel->view[VIEW_SCALE_MAX_Y] / 100;
    return GREATER(top_ns, 1000);
}

struct plot {
    float width, height, bottom, top_ns;
    size_t frame_count;
};

static struct point plot_point(const struct plot *plot, size_t frame, float ns)
{
    float age = (float)(plot->frame_count - 1 - frame);
    return (struct point){plot->width * (1 - age / (RECENT_FRAMES - 1)),
                          plot->bottom - plot->height * LESSER(ns / plot->top_ns, 1)};
}

/* A time below 0 is not known, and leaves a gap. Without `floor_ns` it draws the line, else the
 * area under it. */
static void add_curve(const struct panel *panel, const struct plot *plot, const float *ns,
                      const float *floor_ns, uint32_t colour)
{
    for (size_t i = 1; i < plot->frame_count; i++) {
        if (ns[i - 1] < 0 || ns[i] < 0)
            continue;
        struct point from = plot_point(plot, i - 1, ns[i - 1]), to = plot_point(plot, i, ns[i]);
        if (floor_ns)
            picture_quad(panel->picture,
                         (const struct point[]){from, to, plot_point(plot, i - 1, floor_ns[i - 1]),
                                                plot_point(plot, i, floor_ns[i])},
                         colour);
        else
            picture_line(panel->picture, from, to, colour);
    }
}

static void add_lines(struct panel *panel, const struct chart *chart, int rows,
                      const struct live_timer *scaling_queue)
{
    const struct live_head *head = &panel->live->head;
    float frame_ns[RECENT_FRAMES], stacks_ns[MAX_SERIES + 2][RECENT_FRAMES] = {{0}};
    for (size_t i = 0; i < head->frame_count; i++) {
        bool is_drawn = panel->view[VIEW_CPU_LINE] && head->frame_ns[i] != BLANK;
        frame_ns[i] = is_drawn ? (float)head->frame_ns[i] : -1;
        for (int j = 0; j < chart->count; j++) {
            float ns = chart->series[j]->gpu_history_ns[i];
            stacks_ns[j + 1][i] = ns < 0 || stacks_ns[j][i] < 0 ? -1 : stacks_ns[j][i] + ns;
        }
        float series_ns = stacks_ns[chart->count][i], queue_ns = chart->queue->gpu_history_ns[i];
        stacks_ns[chart->count + 1][i] =
            series_ns < 0 || queue_ns < 0 ? -1 : GREATER(series_ns, queue_ns);
    }
    struct plot plot = {(float)(panel->columns - FIGURE_COLUMNS), (float)rows - 0.5F,
                        (float)(panel->row + rows) - 0.25F,
                        top_of_scale_ns(panel, frame_ns, scaling_queue), head->frame_count};
    picture_box(panel->picture, 0, plot.bottom - plot.height, plot.width, plot.height, INK_PLOT);
    panel_label_scale(panel, (uint64_t)plot.top_ns);
    if (panel->view[VIEW_CPU_LINE])
        picture_text_before(panel->picture, panel->columns, panel->row + 1, INK_TEXT, "frame");
    panel->row += rows;
    picture_text_before(panel->picture, panel->columns, panel->row - 1, INK_DIM, "0");
    add_legend(panel, 0, chart, chart->whole_ns);

    for (int j = 0; panel->view[VIEW_GPU_FILLS] && j < entry_count(chart); j++)
        add_curve(panel, &plot, stacks_ns[j + 1], stacks_ns[j],
                  mixed(entry_at(chart, j).colour, INK_PLOT, 3));
    for (int j = entry_count(chart); panel->view[VIEW_GPU_LINES] && j-- > 0;)
        add_curve(panel, &plot, stacks_ns[j + 1], NULL, entry_at(chart, j).colour);
    add_curve(panel, &plot, frame_ns, NULL, INK_TEXT);
}

/* False if it has no room. */
static bool add_chart(struct panel *panel, const struct live_timer *queue,
                      const struct live_timer *busiest)
{
    const uint32_t *view = panel->view;
    enum view_tab tab = view[VIEW_TAB];
    int room = panel->end_row - panel->row - 2; /* less its title, and a line on queues left out */
    int plot_rows =
        GREATER((int)divide_rounded(view[VIEW_PLOT_HEIGHT], PLOT_HEIGHT_PER_ROW), MIN_PLOT_ROWS);
    plot_rows = LESSER(plot_rows, tab == VIEW_TAB_LINES ? room / 2 : room);
    /* The legend has a row for the other timers, and the pie's one for the rest of the frame. */
    int series_room = room - (tab == VIEW_TAB_LINES ? plot_rows + 1 : 2);
    if (series_room < 1 || plot_rows < MIN_PLOT_ROWS)
        return false;
    struct chart chart = chart_of(panel->live, queue, LESSER(series_room, MAX_SERIES));
    int curves = tab == VIEW_TAB_LINES ? 2 * entry_count(&chart) + 1 : 0;
    if ((int)panel->picture->shape_count + curves * RECENT_FRAMES + OTHER_SHAPES >
        PICTURE_MAX_SHAPES)
        return false;

    panel_say(panel, INK_DIM, "%s: %s ms per frame", queue->title,
              figure_ms(live_cost_ns(queue), 3).text);
    if (tab == VIEW_TAB_PIE)
        add_pie(panel, &chart, plot_rows);
    else if (tab == VIEW_TAB_LINES)
        add_lines(panel, &chart, plot_rows, view[VIEW_SHARED_MAX_Y] ? busiest : queue);
    else if (view[VIEW_STACKED])
        add_stacked_bar(panel, &chart);
    else
        add_bars(panel, &chart);
    return true;
}

void panel_add_charts(struct panel *panel)
{
    const struct live_timer *queues[LIVE_MAX_TIMERS];
    int count = costliest_children(panel->live, LIVE_NO_PARENT, queues, LIVE_MAX_TIMERS), drawn = 0;
    while (drawn < LESSER(count, MAX_CHARTS) && add_chart(panel, queues[drawn], queues[0]))
        drawn++;
    if (count == 0)
        panel_say(panel, INK_DIM, "no timed work in these frames");
    else if (drawn < count)
        panel_say(panel, INK_DIM, "no room for %d of %d queues", count - drawn, count);
}
