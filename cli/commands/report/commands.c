/* The rows of report --by draw. */
#include "cli/commands/report/print.h"
#include "cli/model/capture/titles.h"
#include "cli/support/units.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_stretch(const struct listed_command *command)
{
    return timer_is(command->timer, TIMER_PIPELINE);
}

static void write_command(struct records *records, const struct listed_command *command)
{
    const struct timer *timer = command->timer;
    records_number(records, "number", command->number);
    records_text(records, "kind", timer->kind);
    records_text(records, "name", timer->name);
    records_text(records, "path", timer->path);
    records_cells(records, &trace_schema, &command->row);
    records_text(records, "title", timer_title(timer));
    records_end_row(records);
}

void commands_write(const struct report *report, enum format format)
{
    struct records records = records_begin(stdout, format);
    write_command(&records, &(struct listed_command){.timer = &(struct timer){0}});
    for (size_t i = 0; i < report->commands.count; i++)
        write_command(&records, &report->commands.items[i]);
    records_end(&records);
}

/* From below its queue down to its pipeline. The caller frees it. */
static char *describe_place(const struct capture *capture, const struct listed_command *command)
{
    const struct timer *timer = command->timer;
    if (!is_stretch(command))
        timer = &capture->timers.items[timer->parent];
    const struct timer *chain[CAPTURE_MAX_DEPTH];
    size_t count = 0;
    for (; timer->parent != NO_PARENT; timer = &capture->timers.items[timer->parent])
        chain[count++] = timer;
    return count > 0 ? titles_join(chain, count) : must_strdup(timer->name);
}

static void add_command(struct table *table, const struct report *report,
                        const struct listed_command *command)
{
    static const enum statistic shown[] = {STATISTIC_IA_VERTICES, STATISTIC_CLIP_INVOCATIONS,
                                           STATISTIC_CLIP_PRIMITIVES, STATISTIC_FS_INVOCATIONS,
                                           STATISTIC_CS_INVOCATIONS};
    const struct trace_row *row = &command->row;
    char *place = describe_place(report->capture, command), *launch = NULL;
    for (size_t axis = 0; axis < 3 && known(row->launch[axis]); axis++)
        must_append(&launch, "x", "%" PRIu64, row->launch[axis]);
    table_add(table, show_count(command->number).text);
    table_add(table, place);
    table_add(table, !is_stretch(command) ? command->timer->name : launch ? "" : "(stretch)");
    table_add(table, show_duration(row->duration_ns).text);
    table_add(table, show_percent(known_ratio(row->duration_ns, report->commands_ns)).text);
    table_add(table, launch ? launch : SHOWN_BLANK);
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        table_add(table, show_count(row->statistics[shown[i]]).text);
    free(place);
    free(launch);
}

void commands_print(struct sheet *sheet, const struct report *report)
{
    static const struct table_column columns[] = {
        {.title = "#"},
        {"timer", .left = true, .shrinks = true},
        {"command", .left = true, .optional = true, .drop = 2},
        {.title = "GPU"},
        {"share", .drop = 3},
        {"launch", .optional = true, .drop = 4},
        {"vertices", .optional = true},
        {"primitives", .optional = true, .drop = 1},
        {"after clip", .optional = true, .drop = 1},
        {"fragments", .optional = true},
        {"invocations", .optional = true},
        {0},
    };
    struct table table = table_new(columns);
    bool has_stretches = false;
    for (size_t i = 0; i < report->commands.count; i++) {
        const struct listed_command *command = &report->commands.items[i];
        add_command(&table, report, command);
        has_stretches |= is_stretch(command) && !known(command->row.launch[0]);
    }
    sheet_table(sheet, &table);
    table_free(&table);

    char *text = NULL;
    if (report->frame_was_chosen && capture_is_counted(report->capture))
        must_append(&text, " ", "This is frame %" PRIu64 "; --frames N shows another.",
                    report->scope.frames.first);
    else if (report->frame_was_chosen)
        must_append(&text, " ",
                    "Frame %" PRIu64 " has the median GPU time; --frames N shows another.",
                    report->scope.frames.first);
    if (report->commands.count == 0)
        must_append(&text, " ", "No name matches the filter.");
    if (report->commands_cut > 0)
        must_append(&text, " ", "--top leaves out %s row%s.", show_count(report->commands_cut).text,
                    plural(report->commands_cut));
    if (has_stretches)
        must_append(&text, " ",
                    "A stretch may be several commands with one pipeline; 'vklap run "
                    "--detail draw' times each.");
    sheet_remark(sheet, text);
    free(text);
}
