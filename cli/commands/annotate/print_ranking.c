/* A row for each shader, and the command that leads on. */
#include "cli/commands/annotate/choose.h"
#include "cli/commands/annotate/cost_columns.h"
#include "cli/commands/annotate/print.h"
#include "cli/support/units.h"

#include <string.h>

#define MAX_PIPELINES 20

enum column {
    COLUMN_TITLE,
    COLUMN_STAGE,
    COLUMN_TIME,
    COLUMN_WORK,
    COLUMN_EXECUTIONS,
    COLUMN_LANES,
    COLUMN_COSTS,
    COLUMN_FLOP_RATE = COLUMN_COSTS + COST_COUNT,
    COLUMN_BYTE_RATE,
    COLUMN_BOUND,
    COLUMN_FINDINGS,
    COLUMN_COUNT,
};

/* The reasons for blank cells, each with the number that stands for it in the table. */
struct footnotes {
    text_list texts;
    struct names *numbers;
};

static void add_footnote(struct footnotes *footnotes, char **cell, const char *what,
                         const char *why)
{
    char *text = must_format("%s: %s.", what, why);
    size_t at = names_add(&footnotes->numbers, text, footnotes->texts.count);
    must_append(cell, " ", "[%zu]", at + 1);
    if (at == footnotes->texts.count)
        MUST_PUSH(footnotes->texts, text);
    else
        free(text);
}

static void add_rate(struct table *table, const struct roofline *roofline, enum roof roof)
{
    double rate = roofline->per_second[roof] / 1e9;
    char *text = must_strdup(rate == 0 ? "" : show_amount(rate).text);
    if (rate > 0 && isfinite(roofline->share[roof]))
        must_append(&text, " ", "%3.0f%%", 100 * roofline->share[roof]);
    table_add(table, text);
    free(text);
}

static void add_findings(struct table *table, struct footnotes *footnotes,
                         const struct annotated_pipeline *pipeline,
                         const struct annotated_stage *stage, bool explains_rates)
{
    char *text = NULL;
    for (size_t i = 0; i < stage->findings.count; i++)
        must_append(&text, " ", "%s", stage->findings.items[i].kind);
    if (*stage_note(stage))
        add_footnote(footnotes, &text, stage->shader->is_counted ? "Shared" : "Not counted",
                     stage_note(stage));
    else if (explains_rates && pipeline->roofline.why_no_rates)
        add_footnote(footnotes, &text, "No rates", pipeline->roofline.why_no_rates);
    table_add(table, text ? text : "");
    free(text);
}

static void add_pipeline(struct table *table, struct footnotes *footnotes,
                         const struct annotation *annotation,
                         const struct annotated_pipeline *pipeline, bool explains_rates)
{
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        const struct annotated_stage *stage = &pipeline->stages.items[i];
        table_add(table, i ? "" : pipeline_title(pipeline->pipeline));
        table_add(table, stage->shader->stage);
        table_add(table, i ? "" : show_duration(pipeline->gpu_ns).text);
        table_add(table, show_percent(stage->work / annotation->work).text);
        table_add(table, show_amount(known_real(stage->totals.executions)).text);
        table_add(table, show_percent(stage->breakdown.busy_lanes).text);
        cost_cells_add(table, STYLE_PLAIN, stage->totals.costs);
        for (int rate = 0; rate < 2; rate++) {
            if (i == 0)
                add_rate(table, &pipeline->roofline, rate ? ROOF_MEMORY : ROOF_FLOPS);
            else
                table_add(table, "");
        }
        table_add(table, i ? "" : pipeline->roofline.bound);
        add_findings(table, footnotes, pipeline, stage, explains_rates && i == 0);
    }
}

/* Why no pipeline has rates, if that is the same for all. */
static const char *common_lack(const struct annotation *annotation)
{
    const char *first = annotation->pipelines.items[0].roofline.why_no_rates;
    for (size_t i = 1; i < annotation->pipelines.count && first; i++) {
        const char *other = annotation->pipelines.items[i].roofline.why_no_rates;
        if (!other || strcmp(other, first) != 0)
            return NULL;
    }
    return first;
}

static void print_table(const struct annotation *annotation, size_t count, bool explains_rates)
{
    uint64_t totals[COST_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t stage = 0; stage < annotation->pipelines.items[i].stages.count; stage++)
            for (enum cost cost = 0; cost < COST_COUNT; cost++)
                totals[cost] = known_sum(
                    totals[cost],
                    annotation->pipelines.items[i].stages.items[stage].totals.costs[cost]);
    bool has_peaks = annotation_has_peaks(annotation);
    struct table_column columns[COLUMN_COUNT + 1] = {
        [COLUMN_TITLE] = {"pipeline", .left = true, .shrinks = true},
        [COLUMN_STAGE] = {"stage", .left = true},
        [COLUMN_TIME] = {"GPU time", .optional = true},
        [COLUMN_WORK] = {.title = "work"},
        [COLUMN_EXECUTIONS] = {"executions", .drop = 3},
        [COLUMN_LANES] = {"busy lanes", .optional = true, .drop = 2},
        [COLUMN_FLOP_RATE] = {has_peaks ? "GFLOP/s peak" : "GFLOP/s", .optional = true, .drop = 1},
        [COLUMN_BYTE_RATE] = {has_peaks ? "GB/s peak" : "GB/s", .optional = true, .drop = 1},
        [COLUMN_BOUND] = {"bound", .left = true, .optional = true},
        [COLUMN_FINDINGS] = {"stands out", .left = true, .optional = true},
    };
    cost_columns_fill(&columns[COLUMN_COSTS], totals, 3);

    struct table table = table_new(columns);
    struct footnotes footnotes = {0};
    for (size_t i = 0; i < count; i++)
        add_pipeline(&table, &footnotes, annotation, &annotation->pipelines.items[i],
                     explains_rates);
    table_print(&table, stdout);
    if (count < annotation->pipelines.count)
        printf("and %s more pipelines, which --all lists\n",
               show_count(annotation->pipelines.count - count).text);
    print_dropped_costs(&table, COLUMN_COSTS, totals);
    for (size_t i = 0; i < footnotes.texts.count; i++)
        print_paragraph(stdout, STYLE_PLAIN, "", 0, "[%zu] %s", i + 1, footnotes.texts.items[i]);
    table_free(&table);
    text_list_free(&footnotes.texts);
    names_free(&footnotes.numbers);
}

static void append_argument(char **command, const char *option, const char *value)
{
    char *word = value ? text_shell_word(value) : NULL;
    if (word)
        must_append(command, " ", "%s%s", option, word);
    free(word);
}

static void print_next_command(struct sheet *sheet, const struct annotation *annotation,
                               const char *input, const char *source)
{
    const struct annotated_pipeline *first = annotation->pipelines.items;
    while (first->work == 0)
        if (++first == annotation->pipelines.items + annotation->pipelines.count)
            return;
    char *command = must_strdup("vklap annotate");
    append_argument(&command, "", input);
    append_argument(&command, "--name ", name_that_chooses(annotation, first));
    append_argument(&command, "--source ", source);
    char *printable = text_printable(command);
    sheet_gap(sheet);
    printf("Line by line: %s\n", printable);
    free(printable);
    free(command);
}

void print_ranking(const struct annotation *annotation, const char *input, const char *source,
                   bool shows_all)
{
    struct sheet sheet = {.out = stdout, .has_begun = true};
    if (annotation->pipelines.count == 0) {
        puts("No shader ran while the run was measured.");
    } else {
        const char *lack = common_lack(annotation);
        print_table(annotation,
                    lesser(annotation->pipelines.count, shows_all ? SIZE_MAX : MAX_PIPELINES),
                    !lack);
        if (lack) {
            sheet_gap(&sheet);
            sheet_line(&sheet, STYLE_PLAIN, "", "No rates: %s.", lack);
        }
    }
    for (size_t i = 0; i < annotation->caveats.count; i++)
        sheet_remark(&sheet, annotation->caveats.items[i]);
    if (annotation->pipelines.count > 0)
        print_next_command(&sheet, annotation, input, source);
}
