/* The table of a counted capture, which has counts where another has times. */
#include "cli/commands/report/print.h"
#include "cli/model/view/count_groups.h"
#include "cli/model/view/metric.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

#define FIRST_FIGURE_COLUMN 2

struct count_table {
    struct table_column columns[FIRST_FIGURE_COLUMN + SHADER_FIGURE_COUNT + 1];
    struct metric figures[SHADER_FIGURE_COUNT];
    size_t figure_count;
};

/* A figure that no shader has is left out. */
static void lay_out(struct count_table *layout, const struct view *view)
{
    *layout = (struct count_table){
        .columns = {{.left = true, .shrinks = true}, {"calls", .optional = true, .drop = 1}}};
    for (size_t i = 0; i < SHADER_FIGURE_COUNT; i++) {
        struct metric figure = metric_of_shaders(i);
        bool has_any = false;
        for (size_t at = 0; at < view->groups->list.count; at++)
            has_any |= or_zero(metric_least(&figure, &view->groups->list.items[at].row)) > 0 ||
                       or_zero(metric_value(&figure, &view->groups->list.items[at].row)) > 0;
        if (!has_any)
            continue;
        layout->columns[FIRST_FIGURE_COLUMN + layout->figure_count] =
            (struct table_column){figure.name, .drop = (unsigned)i};
        layout->figures[layout->figure_count++] = figure;
    }
}

/* Returns why a cell is blank, or NULL. */
static const char *add_row(struct table *table, const struct count_table *layout,
                           const struct view *view, const struct view_row *row)
{
    char *title = view_row_title(view, row, 1);
    table_add_indented(table, timer_is(&row->timer, TIMER_QUEUE) ? STYLE_BOLD : STYLE_PLAIN,
                       row->timer.depth, title);
    free(title);
    table_add(table, show_count(row->timer.count).text);
    const char *why = NULL;
    for (size_t i = 0; i < layout->figure_count; i++) {
        table_add(table, show_amount(known_real(metric_value(&layout->figures[i], row))).text);
        why = why ? why : metric_lacks(&layout->figures[i], view, row);
    }
    return why;
}

/* Each reason is given once. */
static void note_reason(char **remark, const char *why)
{
    if (why && (!*remark || !strstr(*remark, why)))
        must_append(remark, "; ", "%s", why);
}

void shader_counts_print(struct sheet *sheet, const struct view *view)
{
    struct count_table layout;
    lay_out(&layout, view);
    char *reasons = NULL;
    note_reason(&reasons, view->groups->why_none);

    layout.columns[0].title =
        view->options->by == BY_TREE ? "timer" : view_by_names[view->options->by];
    struct table table = table_new(layout.columns);
    for (size_t i = 0; i < view->rows.count; i++)
        note_reason(&reasons, add_row(&table, &layout, view, view->rows.items[i]));
    sheet_table(sheet, &table);
    table_free(&table);

    layout.columns[0].title = "shaders in no one row";
    table = table_new(layout.columns);
    for (size_t i = 0, shown = 0; i < view->groups->list.count; i++) {
        const struct count_group *group = &view->groups->list.items[i];
        if (!group->has_own_row && view_filter_accepts_timer(view->options, &group->row.timer) &&
            (view->options->top == 0 || shown++ < view->options->top))
            note_reason(&reasons, add_row(&table, &layout, view, &group->row));
    }
    sheet_table(sheet, &table);
    table_free(&table);

    char *remark = reasons ? must_format("Some counts are unknown, as %s.", reasons) : NULL;
    if (view->rows_cut > 0)
        must_append(&remark, " ", "--top leaves out %s row%s.", show_count(view->rows_cut).text,
                    plural(view->rows_cut));
    sheet_remark(sheet, remark);
    free(remark);
    free(reasons);
}
