#include "cli/commands/top/browser.h"

#include "cli/commands/top/head.h"
#include "cli/commands/top/screen.h"
#include "cli/model/capture/caveats.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/support/memory.h"
#include "cli/support/short_formats.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

#include <inttypes.h>
#include <string.h>

#define LINES_ABOVE 4 /* besides the head */
#define LINES_BELOW 2
#define QUIET_AFTER_S 3
#define FIGURES_A_SIDE 4 /* last, mean, min and max */

/* The narrowest screen with room for names beside both sets of figures. */
#define BOTH_SIDES_WIDTH 100

static const struct {
    const char *key, *title;
} orders[] = {
    {"gpu_mean_ns", "GPU mean"}, {"gpu_last_ns", "GPU last"}, {"gpu_max_ns", "GPU max"},
    {"gpu_min_ns", "GPU min"},   {"cpu_mean_ns", "CPU mean"}, {"cpu_last_ns", "CPU last"},
    {"cpu_max_ns", "CPU max"},   {"cpu_min_ns", "CPU min"},   {"name", "name"},
    {"order", "first call"},
};

struct line {
    const struct view_row *row;
    bool has_children, is_folded;
};

struct page {
    ARRAY(struct line) lines;
    size_t cursor;
    size_t levels; /* of the whole tree */
    size_t lines_above;
};

void browser_forget_timers(struct browser *browser)
{
    ARRAY_FREE(browser->toggled);
    browser->cursor_id = 0;
    browser->scroll = 0;
}

static size_t find_toggled(const struct browser *browser, uint64_t id)
{
    size_t index = 0;
    while (index < browser->toggled.count && browser->toggled.items[index] != id)
        index++;
    return index;
}

static bool is_folded(const struct browser *browser, const struct timer *timer)
{
    bool by_level = browser->open_levels > 0 && timer->depth + 1 >= browser->open_levels;
    return by_level != (find_toggled(browser, timer->id) < browser->toggled.count);
}

static void toggle(struct browser *browser, uint64_t id)
{
    size_t index = find_toggled(browser, id);
    if (index < browser->toggled.count)
        browser->toggled.items[index] = browser->toggled.items[--browser->toggled.count];
    else
        MUST_PUSH(browser->toggled, id);
}

static size_t head_lines(const struct live_view *live)
{
    return live->head.frame_count > 0 ? HEAD_LINES : 0;
}

static struct page make_page(const struct browser *browser, struct live_view *live)
{
    struct view *view = &live->view;
    struct view_options options = *browser->options;
    options.sort = (char *)orders[browser->order].key;
    view_select(view, &options);

    struct page page = {.lines_above = LINES_ABOVE + head_lines(live)};
    for (size_t i = 0; i < view->rows.count; i++) {
        const struct view_row *row = view->rows.items[i];
        if (live->frames.is_set && row->timer.frames == 0)
            continue;
        page.levels = row->timer.depth >= page.levels ? row->timer.depth + 1 : page.levels;
        struct line *above = page.lines.count > 0 ? &page.lines.items[page.lines.count - 1] : NULL;
        bool is_child = above && row->timer.depth > above->row->timer.depth;
        if (is_child)
            above->has_children = true;
        if (!is_child || !above->is_folded)
            MUST_PUSH(page.lines, (struct line){row, false, is_folded(browser, &row->timer)});
        /* A cursor that has been folded away rests on the row that hides it. */
        if (row->timer.id == browser->cursor_id)
            page.cursor = page.lines.count - 1;
    }
    return page;
}

static size_t rows_on_screen(const struct page *page)
{
    size_t width = 0;
    size_t height = 0;
    screen_size(&width, &height);
    return height > page->lines_above + LINES_BELOW ? height - page->lines_above - LINES_BELOW : 1;
}

static size_t moved_cursor(const struct page *page, int key)
{
    size_t last = page->lines.count - 1;
    size_t step = key == KEY_PAGE_UP || key == KEY_PAGE_DOWN ? rows_on_screen(page) : 1;
    if (key == KEY_UP || key == 'k' || key == KEY_PAGE_UP)
        return page->cursor > step ? page->cursor - step : 0;
    if (key == KEY_DOWN || key == 'j' || key == KEY_PAGE_DOWN)
        return page->cursor + step < last ? page->cursor + step : last;
    if (key == KEY_HOME || key == 'g')
        return 0;
    return key == KEY_END || key == 'G' ? last : page->cursor;
}

static void press_on_tree(struct browser *browser, const struct page *page, int key)
{
    const struct line *line = &page->lines.items[moved_cursor(page, key)];
    const struct timer *timer = &line->row->timer;
    browser->cursor_id = timer->id;

    bool closes = key == KEY_LEFT || key == 'h';
    bool opens = key == KEY_RIGHT || key == 'l';
    bool flips = key == ' ' || key == '\n' || key == 'f';
    if (line->has_children && (flips || (line->is_folded ? opens : closes)))
        toggle(browser, timer->id);
    else if (closes && known(timer->parent_id))
        browser->cursor_id = timer->parent_id;

    if (key == '-' || key == '+' || key == '=') {
        size_t levels = browser->open_levels && browser->open_levels < page->levels
                            ? browser->open_levels
                            : page->levels;
        levels = key != '-' ? levels + 1 : levels > 1 ? levels - 1 : 1;
        browser->open_levels = levels < page->levels ? levels : 0;
        browser->toggled.count = 0;
    }
}

void browser_press(struct browser *browser, struct live_view *live, int key)
{
    if (key == 's' || key == '>')
        browser->order = (browser->order + 1) % COUNT_OF(orders);
    else if (key == 'S' || key == '<')
        browser->order = (browser->order + COUNT_OF(orders) - 1) % COUNT_OF(orders);
    browser->options->reverse ^= key == 'r';
    browser->hides_cpu ^= key == 'c';
    browser->is_paused ^= key == 'p';

    struct page page = make_page(browser, live);
    if (page.lines.count > 0)
        press_on_tree(browser, &page, key);
    ARRAY_FREE(page.lines);
}

static void add_figures(struct table *table, const struct timing *timing, bool is_shown)
{
    const uint64_t figures[FIGURES_A_SIDE] = {timing->last_ns, timing->mean_ns, timing->min_ns,
                                              timing->max_ns};
    for (size_t i = 0; i < FIGURES_A_SIDE; i++) {
        struct shown shown = show_duration(figures[i]);
        char *space = strchr(shown.text, ' ');
        if (space)
            memmove(space, space + 1, strlen(space));
        table_add(table, !is_shown ? "" : known(figures[i]) ? shown.text : " " SHOWN_BLANK);
    }
}

/* Laid out for all of the page, so that scrolling does not move the columns. */
static struct table make_table(const struct browser *browser, const struct page *page, size_t width)
{
#define FIGURE(name)                                                                               \
    {                                                                                              \
        .title = (name), .optional = true, .min_width = 6                                          \
    }
    static const struct table_column columns[] = {
        {.title = "timer", .left = true, .shrinks = true},
        FIGURE("last"),
        FIGURE("mean"),
        FIGURE("min"),
        FIGURE("max"),
        FIGURE("last"),
        FIGURE("mean"),
        FIGURE("min"),
        FIGURE("max"),
        {0},
    };
#undef FIGURE
    struct table table = table_new(columns);
    for (size_t i = 0; i < page->lines.count; i++) {
        const struct line *line = &page->lines.items[i];
        const struct timer *timer = &line->row->timer;
        char *shown = with_short_formats(timer_title(timer));
        char *name = must_format("%s%s%s", line->has_children && line->is_folded ? "+ " : "", shown,
                                 timer->notes & notes_costing(COSTS_TIME) ? " *" : "");
        table_add_indented(&table, STYLE_PLAIN, timer->depth, name);
        free(shown);
        free(name);
        add_figures(&table, &timer->gpu, true);
        add_figures(&table, &timer->cpu, (width >= BOTH_SIDES_WIDTH) != browser->hides_cpu);
    }
    table_lay_out(&table, width);
    return table;
}

/* Takes over the text. */
static void print_fitted(enum style style, char *text, size_t width)
{
    char *printable = text_printable(text);
    char *shortened = text_shortened(printable, width);
    print_styled(stdout, style, shortened);
    free(shortened);
    free(printable);
    free(text);
}

static char *describe_sides(const struct table *table)
{
    char *text = must_format("%*s", (int)table->widths[0], "");
    for (size_t side = 0; side < 2; side++) {
        size_t width = 0;
        for (size_t i = 1 + side * FIGURES_A_SIDE; i <= (side + 1) * FIGURES_A_SIDE; i++)
            width += table->widths[i] ? table->widths[i] + 2 : 0;
        static const char rule[] = "--------------------------------------------";
        if (width > strlen("  GPU "))
            must_append(&text, "  ", "%s %.*s", side ? "CPU" : "GPU",
                        (int)(width - strlen("  GPU ")), rule);
    }
    return text;
}

static char *describe_program(const struct browser *browser, const struct live_view *live)
{
    const struct capture *capture = live->capture;
    time_t quiet_s = time(NULL) - live->written.tv_sec;
    char *text = must_format("%s (pid %s), ", capture_text(capture, FACT_PROGRAM),
                             capture_keyed_text(capture, number_fact_keys[FACT_PID]));
    if (browser->is_paused)
        must_append(&text, "", "view paused");
    else if (capture->coverage.is_complete)
        must_append(&text, "", "ended");
    else if (quiet_s > QUIET_AFTER_S)
        must_append(&text, "", "idle or killed for %lld s", (long long)quiet_s);
    else
        must_append(&text, "", "running");
    char *stale = caveat_stale(capture);
    if (stale)
        must_append(&text, " ", "(%s)", stale);
    free(stale);
    must_append(&text, ", on ", "%s", capture_text(capture, FACT_DEVICE));
    return text;
}

static char *describe_figures(const struct browser *browser, const struct live_view *live)
{
    if (capture_is_counted(live->capture))
        return must_strdup(TIMES_ARE_WITHHELD);
    char *text = live->frames.is_set ? must_format("Per frame, over frames %" PRIu64 " to %" PRIu64,
                                                   live->frames.first, live->frames.last)
                                     : must_strdup("No recent frames: per call, since the start");
    must_append(&text, "; ", "sorted by %s%s", orders[browser->order].title,
                browser->options->reverse ? ", reversed" : "");
    if (browser->options->filters.count > 0)
        must_append(&text, "; ", "filtered%s%s", *browser->filter.text ? " by " : "",
                    browser->filter.text);
    return text;
}

static void print_heading_line(const struct browser *browser, const struct live_view *live,
                               const struct table *table, size_t line)
{
    if (line == 0)
        print_fitted(STYLE_BOLD, describe_program(browser, live), table->line_width);
    else if (line <= head_lines(live))
        print_fitted(STYLE_PLAIN, head_line(&live->head, line - 1, table->line_width),
                     table->line_width);
    else if (line == head_lines(live) + 1)
        print_fitted(STYLE_PLAIN, describe_figures(browser, live), table->line_width);
    else if (line == head_lines(live) + 2)
        print_fitted(STYLE_DIM, describe_sides(table), table->line_width);
    else
        table_print_row(table, TABLE_HEADER, stdout);
}

static char *describe_cursor(const struct live_view *live, const struct page *page)
{
    if (page->lines.count == 0)
        return must_strdup(live->view.options->filters.count > 0 ? "No timer matches"
                                                                 : "No timers so far");
    const struct view_row *row = page->lines.items[page->cursor].row;
    char *text = view_row_title(&live->view, row, CAPTURE_MAX_DEPTH);
    for (enum note note = 0; note < NOTE_COUNT; note++)
        if (row->timer.notes & note_bit(note) & notes_costing(COSTS_TIME))
            must_append(&text, " * ", "%s", note_name(note));
    return text;
}

static char *describe_keys(const struct browser *browser)
{
    if (browser->filter.is_typing)
        return must_format("/%s_  %s", browser->filter.text,
                           browser->filter.is_bad ? "(not a pattern yet)"
                                                  : "(enter keeps it, escape clears it)");
    return must_strdup(browser->notice ? browser->notice
                                       : "q quit  m mark  / filter  s sort  r reverse  space fold  "
                                         "-/+  c CPU  p pause");
}

static void draw_page(struct browser *browser, struct live_view *live, size_t width)
{
    struct page page = make_page(browser, live);
    struct table table = make_table(browser, &page, width);
    for (size_t line = 0; line < page.lines_above; line++) {
        screen_begin_line(line, false);
        print_heading_line(browser, live, &table, line);
    }

    size_t rows = rows_on_screen(&page);
    size_t lowest = page.cursor >= rows ? page.cursor + 1 - rows : 0;
    size_t highest = known_min(page.cursor, page.lines.count > rows ? page.lines.count - rows : 0);
    browser->scroll = known_max(lowest, known_min(browser->scroll, highest));
    for (size_t i = 0; i < rows; i++) {
        size_t row = browser->scroll + i;
        screen_begin_line(page.lines_above + i, row == page.cursor);
        if (row < page.lines.count)
            table_print_row(&table, row, stdout);
    }

    screen_begin_line(page.lines_above + rows, false);
    print_fitted(STYLE_PLAIN, describe_cursor(live, &page), width);
    screen_begin_line(page.lines_above + rows + 1, false);
    print_fitted(browser->filter.is_typing || browser->notice ? STYLE_BOLD : STYLE_DIM,
                 describe_keys(browser), width);
    table_free(&table);
    ARRAY_FREE(page.lines);
}

void browser_draw(struct browser *browser, struct live_view *live, const char *folder)
{
    size_t width = 0;
    size_t height = 0;
    screen_size(&width, &height);
    if (live) {
        draw_page(browser, live, width);
        return;
    }
    for (size_t line = height; line-- > 0;)
        screen_begin_line(line, false);
    print_fitted(STYLE_PLAIN, must_format("Waiting for a capture in %s; q quits", folder), width);
}

void browser_print(struct browser *browser, struct live_view *live)
{
    struct page page = make_page(browser, live);
    struct table table = make_table(browser, &page, terminal_width(stdout));
    for (size_t line = 0; line < page.lines_above + page.lines.count; line++) {
        if (line < page.lines_above)
            print_heading_line(browser, live, &table, line);
        else
            table_print_row(&table, line - page.lines_above, stdout);
        putchar('\n');
    }
    table_free(&table);
    ARRAY_FREE(page.lines);
}
