#include "cli/commands/report/print.h"
#include "cli/model/capture/caveats.h"
#include "cli/model/capture/shader_words.h"
#include "cli/model/view/metric.h"
#include "cli/support/memory.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

#include <string.h>

#define PARTIAL_MARK "*"

struct section {
    const struct view *view;
    const shader_rows *shaders;
    bool per_frame;
    struct metric sort; /* if it has a name, it is a column that stays */
};

typedef struct shown cell_function(const struct section *section, const struct view_row *row);

/* A cell is the metric's value, unless there is a function for it. */
struct column {
    const char *title;
    const char *metric;
    cell_function *function;
    unsigned drop;
    bool optional;
};

static struct shown show_text(const char *text)
{
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%s", text);
    return shown;
}

static struct shown share_cell(const struct section *section, const struct view_row *row)
{
    return show_percent(row_share(section->view, row));
}

static struct shown calls_per_frame_cell(const struct section *section, const struct view_row *row)
{
    return show_amount(row_calls_per_frame(section->view, row));
}

static struct shown kind_cell(const struct section *section, const struct view_row *row)
{
    return show_text(section->view->options->by == BY_NAME ? row->timer.kind : "");
}

/* In the tree, a label would only repeat or blur the rates of the work under it. */
static struct shown rate_cell(const struct section *section, const struct view_row *row)
{
    const struct timer *timer = &row->timer;
    struct rate rate = row_rate(row);
    struct shown shown = {""};
    if (!isnan(rate.ns) && !timer_is(timer, TIMER_QUEUE) &&
        !(timer_is(timer, TIMER_LABEL) && section->view->options->by == BY_TREE))
        snprintf(shown.text, sizeof shown.text, "%.24s/%s", show_real_duration(rate.ns).text,
                 rate.short_unit);
    return shown;
}

static struct shown overdraw_cell(const struct section *section, const struct view_row *row)
{
    (void)section;
    double fragments = timer_fragments_per_pixel(&row->timer);
    return isnan(fragments) ? show_text("") : show_amount(fragments);
}

static struct shown overlap_cell(const struct section *section, const struct view_row *row)
{
    (void)section;
    const struct timer *timer = &row->timer;
    return timer->gpu_overlap_ns == 0
               ? show_text("")
               : show_percent(known_ratio(timer->gpu_overlap_ns, timer->gpu.total_ns));
}

/* Another tool's calls and markers have no GPU time to be judged by. */
static struct shown cpu_total_cell(const struct section *section, const struct view_row *row)
{
    return capture_is_imported(section->view->capture) ? show_duration(row->timer.cpu.total_ns)
                                                       : show_text("");
}

static struct shown compile_cell(const struct section *section, const struct view_row *row)
{
    bool is_shown = section->view->options->by == BY_PIPELINE && row->pipeline;
    return is_shown ? show_duration(row->pipeline->compile_ns) : show_text("");
}

static struct shown occupancy_cell(const struct section *section, const struct view_row *row)
{
    const struct shader_row *shader = shader_rows_lowest(section->shaders, row->pipeline);
    return shader ? show_occupancy(shader) : show_text("");
}

/* Its first digits, as in the name of a pipeline that has none. */
static struct shown hash_cell(const struct section *section, const struct view_row *row)
{
    struct shown shown = {""};
    if (section->view->options->by == BY_PIPELINE && row->pipeline && *row->pipeline->hash)
        snprintf(shown.text, sizeof shown.text, "%.8s", row->pipeline->hash + 1);
    return strstr(row->timer.name, shown.text) ? show_text("") : shown;
}

static const struct column frame_columns[] = {
    {"GPU/frame", "mean", NULL, 0, false},
    {"share", NULL, share_cell, 1, false},
    {"self", "self", NULL, 7, false},
    {"p50", "p50", NULL, 8, true},
    {"p95", "p95", NULL, 3, true},
    {"CPU/frame", "cpu", NULL, 6, true},
    {"calls/frame", NULL, calls_per_frame_cell, 5, false},
    {"total", "total", NULL, 11, false},
    {"overlap", NULL, overlap_cell, 4, true},
    {"occupancy", NULL, occupancy_cell, 2, true},
    {"rate", NULL, rate_cell, 4, true},
    {"frag/pixel", NULL, overdraw_cell, 9, true},
    {"compile", NULL, compile_cell, 10, true},
    {"hash", NULL, hash_cell, 6, true},
    {"kind", NULL, kind_cell, 12, true},
    {0},
};

static const struct column call_columns[] = {
    {"total", "total", NULL, 0, false},
    {"share", NULL, share_cell, 3, false},
    {"self", "self", NULL, 7, false},
    {"calls", "calls", NULL, 2, false},
    {"GPU/call", "mean", NULL, 1, false},
    {"p50", "p50", NULL, 8, true},
    {"p95", "p95", NULL, 6, true},
    {"CPU total", NULL, cpu_total_cell, 3, true},
    {"CPU/call", "cpu", NULL, 9, true},
    {"overlap", NULL, overlap_cell, 5, true},
    {"occupancy", NULL, occupancy_cell, 4, true},
    {"rate", NULL, rate_cell, 5, true},
    {"frag/pixel", NULL, overdraw_cell, 10, true},
    {"compile", NULL, compile_cell, 11, true},
    {"hash", NULL, hash_cell, 6, true},
    {"kind", NULL, kind_cell, 12, true},
    {0},
};

#define NOTE_DROP 13

struct cell_source {
    struct metric metric;
    cell_function *function;
};

struct layout {
    ARRAY(struct table_column) titles;
    ARRAY(struct cell_source) cells;
};

static struct layout lay_out(const struct section *section, const char *heading)
{
    struct layout layout = {0};
    MUST_PUSH(layout.titles,
              (struct table_column){.title = heading, .left = true, .shrinks = true});
    bool shows_sort = !section->sort.name;
    for (const struct column *column = section->per_frame ? frame_columns : call_columns;
         column->title; column++) {
        struct cell_source source = {.function = column->function};
        if (column->metric)
            free(metric_find(column->metric, &source.metric));
        bool is_sort =
            column->metric && section->sort.name && strcmp(column->metric, section->sort.name) == 0;
        shows_sort |= is_sort;
        /* An imported call has no other time. */
        bool is_kept = is_sort || (capture_is_imported(section->view->capture) && column->metric &&
                                   strcmp(column->metric, "cpu") == 0);
        MUST_PUSH(layout.cells, source);
        MUST_PUSH(layout.titles,
                  (struct table_column){.title = column->title,
                                        .left = column->function == kind_cell,
                                        .optional = column->optional ||
                                                    capture_is_imported(section->view->capture),
                                        .drop = is_kept ? 0 : column->drop});
    }
    if (!shows_sort) {
        MUST_PUSH(layout.cells, (struct cell_source){.metric = section->sort});
        MUST_PUSH(layout.titles, (struct table_column){.title = section->sort.name});
    }
    MUST_PUSH(
        layout.titles,
        (struct table_column){.title = "note", .left = true, .optional = true, .drop = NOTE_DROP});
    MUST_PUSH(layout.titles, (struct table_column){0});
    return layout;
}

static struct shown cell_text(const struct section *section, const struct cell_source *source,
                              const struct view_row *row)
{
    if (source->function)
        return source->function(section, row);
    if (row->timer.count == 1 && !row->per_frame && source->metric.name[0] == 'p')
        return show_text(""); /* one call has no percentiles worth a column */
    uint64_t value = metric_value(&source->metric, row);
    return source->metric.is_duration ? show_duration(value) : show_count(value);
}

/* Launch sizes are not in this table. */
static note_set shown_notes(const struct view_row *row)
{
    return row->timer.notes ? row->timer.notes & ~notes_costing(COSTS_LAUNCH) : 0;
}

/* One-off work hangs from timers in the other table, so its topmost rows name their place. */
static void add_name(struct table *table, const struct view *view, const struct view_row *row)
{
    size_t depth = 0;
    for (size_t above = row->timer.parent;
         above != NO_PARENT && view->tree.items[above].per_frame == row->per_frame;
         above = view->tree.items[above].timer.parent)
        depth++;
    char *name = view_row_title(view, row, depth == 0 ? CAPTURE_MAX_DEPTH : 1);
    if (shown_notes(row))
        must_append(&name, " ", PARTIAL_MARK);
    table_add_indented(table, timer_is(&row->timer, TIMER_QUEUE) ? STYLE_BOLD : STYLE_PLAIN, depth,
                       name);
    free(name);
}

static void print_section(struct sheet *sheet, const struct view *view, const shader_rows *shaders,
                          bool per_frame, const char *heading)
{
    struct section section = {.view = view, .shaders = shaders, .per_frame = per_frame};
    if (view->options->sort)
        free(metric_find(view->options->sort, &section.sort));
    struct layout layout = lay_out(&section, heading);
    struct table table = table_new(layout.titles.items);
    for (size_t i = 0; i < view->rows.count; i++) {
        const struct view_row *row = view->rows.items[i];
        if (row->per_frame != per_frame)
            continue;
        add_name(&table, view, row);
        for (size_t cell = 0; cell < layout.cells.count; cell++)
            table_add(&table, cell_text(&section, &layout.cells.items[cell], row).text);
        char *notes = notes_text(shown_notes(row));
        table_add_styled(&table, STYLE_WARNING, notes);
        free(notes);
    }
    sheet_table(sheet, &table);
    table_free(&table);
    ARRAY_FREE(layout.titles);
    ARRAY_FREE(layout.cells);
}

static char *describe_omissions(const struct view *view)
{
    char *text = NULL;
    char *why_short = caveat_short_timers(view->capture);
    if (view->all->count == 0 && why_short)
        must_append(&text, " ", "There are no timers, as %s.", why_short);
    else if (view->rows.count == 0)
        must_append(&text, " ",
                    view->all->count > 0 && view->options->filters.count > 0
                        ? "No name matches the filter."
                    : view->options->by == BY_PIPELINE ? "No pipeline was timed."
                                                       : "No GPU work was measured.");
    free(why_short);
    if (view->rows_cut > 0)
        must_append(&text, " ", "--top leaves out %s row%s.", show_count(view->rows_cut).text,
                    plural(view->rows_cut));
    for (size_t i = 0; i < view->rows.count; i++) {
        if (shown_notes(view->rows.items[i])) {
            must_append(&text, " ",
                        PARTIAL_MARK " Something in this timer went unmeasured, as said above.");
            break;
        }
    }
    if (view->lacks_percentiles && !capture_is_imported(view->capture))
        must_append(&text, " ",
                    "Rows that gather several timers have no percentiles without a whole trace.");
    return text;
}

void timers_print(struct sheet *sheet, const struct view *view, const shader_rows *shaders)
{
    const char *subject = view->options->by == BY_TREE ? "timer" : view_by_names[view->options->by];
    print_section(sheet, view, shaders, true, subject);
    print_section(sheet, view, shaders, false,
                  view->scope.frame_count > 0 ? "one-off work" : subject);

    char *omissions = describe_omissions(view);
    sheet_remark(sheet, omissions);
    free(omissions);
}
