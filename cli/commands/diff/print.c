#include "cli/commands/diff/print.h"

#include "cli/support/memory.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

#include <string.h>

#define DEFAULT_ROWS 20
#define NAMED_ROWS 5 /* of those that do not fail, which may be half of all */

static struct shown show_change(double fraction)
{
    struct shown shown = {SHOWN_BLANK};
    if (fraction == 0)
        snprintf(shown.text, sizeof shown.text, "0%%");
    else if (fraction > 99.99)
        snprintf(shown.text, sizeof shown.text, ">+9999%%");
    else if (isfinite(fraction))
        snprintf(shown.text, sizeof shown.text, "%+.*f%%", fabs(fraction) < 0.9995, 100 * fraction);
    return shown;
}

static struct shown show_interval(const struct change *change)
{
    struct shown shown = {SHOWN_BLANK};
    if (!isnan(change->low))
        snprintf(shown.text, sizeof shown.text, "%.16s to %.16s", show_change(change->low).text,
                 show_change(change->high).text);
    return shown;
}

/* In full, so that a small change in a large count shows. */
static struct shown show_value(double value)
{
    struct shown shown = show_count(known_round(value));
    if (value < 1000 && value != floor(value))
        snprintf(shown.text, sizeof shown.text, "%.4g", value);
    return shown;
}

/* Frees the table. `more` rows were left out of it. */
static void print_table(struct sheet *sheet, struct table *table, size_t more)
{
    sheet_table(sheet, table);
    if (more > 0)
        sheet_line(sheet, STYLE_PLAIN, "", "and %zu more, which a larger --top shows", more);
    table_free(table);
}

static size_t row_limit(const struct comparison *comparison)
{
    return comparison->options->view.top ? comparison->options->view.top : DEFAULT_ROWS;
}

/* Markdown gets posted, so it has no paths. */
static char *describe_side(const struct comparison *comparison, enum side side, bool is_markdown)
{
    const struct side_summary *summary = &comparison->sides[side];
    char *text = is_markdown ? comparison_side_name(comparison, side)
                             : must_strdup(comparison->options->inputs[side]);
    if (!is_markdown && comparison->options->marks[side])
        must_append(&text, ", ", "mark %s", comparison->options->marks[side]);
    must_append(&text, ": ", "%zu run%s", summary->runs, plural(summary->runs));
    if (*summary->program)
        must_append(&text, " of ", "%s", summary->program);
    if (*summary->device)
        must_append(&text, " on ", "%s", summary->device);
    uint64_t frames = known_round(summary->frames.mean);
    if (frames > 0)
        must_append(&text, ", ", "%s frame%s a run", show_count(frames).text, plural(frames));
    return text;
}

static void print_frame_time(struct sheet *sheet, const char *heading, const struct diff_row *row)
{
    if (isnan(row->change.estimate))
        return;
    char *text = must_format(
        "%s from %s to %s, %s", row->name, show_real_duration(row->value[BASE]).text,
        show_real_duration(row->value[NEW]).text, show_change(row->change.estimate).text);
    if (!isnan(row->change.low))
        must_append(&text, " ", "(%s%s)", show_interval(&row->change).text,
                    row->verdict == VERDICT_NOISE ? ", noise" : "");
    sheet_line(sheet, STYLE_BOLD, heading, "%s", text);
    free(text);
}

/* A count is not slower, and one that is the same in every run has no noise. */
static const char *verdict_word(const struct comparison *comparison, enum verdict verdict)
{
    static const char *const of_counts[] = {"higher", "lower", "same"};
    return diff_is_of_count(comparison->options) && verdict <= VERDICT_NOISE
               ? of_counts[verdict]
               : verdict_names[verdict];
}

static char *describe_verdicts(const struct comparison *comparison)
{
    char *text = NULL;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const char *word = verdict_word(comparison, verdict);
        if (comparison->verdicts[verdict] > 0)
            must_append(&text, ", ", "%zu %s", comparison->verdicts[verdict],
                        strcmp(word, "noise") == 0 ? "not told from noise" : word);
    }
    return text ? text : must_strdup("none to compare");
}

static void print_summary(struct sheet *sheet, const struct comparison *comparison)
{
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        char *text = describe_side(comparison, side, sheet->is_markdown);
        sheet_line(sheet, STYLE_BOLD, side == BASE ? "Base" : "New", "%s", text);
        free(text);
    }
    for (size_t i = 0; i < comparison->warnings.count; i++)
        sheet_line(sheet, STYLE_WARNING, "Warning", "%s", comparison->warnings.items[i]);
    const struct diff_row *mean = &comparison->frame_time[FRAME_MEAN];
    print_frame_time(sheet, "Frame time", &comparison->frame_time[FRAME_PERCENTILE]);
    const struct diff_row *percentile = &comparison->frame_time[FRAME_PERCENTILE];
    if (mean->outcome > percentile->outcome ||
        (mean->verdict < VERDICT_NOISE && mean->verdict != percentile->verdict))
        print_frame_time(sheet, "", mean);
    char *verdicts = describe_verdicts(comparison);
    sheet_line(sheet, STYLE_BOLD, "Timers", "%s", verdicts);
    free(verdicts);
}

static char *diff_row_remarks(const struct diff_row *row)
{
    note_set notes = row->notes & notes_costing(COSTS_TIME);
    char *text = notes ? notes_text(notes) : NULL;
    if (row->is_at_one_length)
        must_append(&text, ", ", "at equal lengths");
    if (row->unjudged && strcmp(row->unjudged, CALLS_DIFFER) == 0)
        must_append(&text, ", ", "calls differ");
    if (row->outcome == OUTCOME_UNPROVEN || row->outcome == OUTCOME_UNSETTLED)
        must_append(&text, ", ", "unproven");
    if (row->old_name && strcmp(row->old_name, row->name) != 0)
        must_append(&text, ", ", "was %s", row->old_name);
    else if (row->old_name)
        must_append(&text, ", ", "edited");
    return text ? text : must_strdup("");
}

static void add_timer(struct table *table, const struct comparison *comparison,
                      const struct diff_row *row)
{
    enum style style = row->verdict == VERDICT_SLOWER   ? STYLE_BAD
                       : row->verdict == VERDICT_FASTER ? STYLE_GOOD
                       : row->verdict == VERDICT_NOISE  ? STYLE_DIM
                                                        : STYLE_PLAIN;
    table_add(table, row->title);
    bool is_count = diff_is_of_count(comparison->options);
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        table_add(table, (is_count ? show_value : show_real_duration)(row->value[side]).text);
    table_add_styled(table, style, show_change(row->change.estimate).text);
    table_add(table, is_count && row->change.low == row->change.high
                         ? ""
                         : show_interval(&row->change).text);
    table_add_styled(table, style,
                     row->outcome == OUTCOME_FAILS ? "FAIL"
                                                   : verdict_word(comparison, row->verdict));
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        table_add(table, is_count ? "" : show_real_duration(row->total_ns[side]).text);
    char *remarks = diff_row_remarks(row);
    table_add(table, remarks);
    free(remarks);
}

static void print_timers(struct sheet *sheet, const struct comparison *comparison, enum basis basis)
{
    const struct diff_options *options = comparison->options;
    bool is_gpu_time = strcmp(options->metric.name, "mean") == 0 ||
                       (basis == PER_RUN && diff_is_of_percentile(options));
    char *title = must_format("%s per %s", is_gpu_time ? "GPU time" : options->metric.name,
                              basis_names[basis]);
    const struct table_column columns[] = {
        {title, .left = true, .shrinks = true},
        {.title = "base"},
        {.title = "new"},
        {.title = "change"},
        {"95% interval", .optional = true},
        {"verdict", .left = true},
        {"base total", .optional = true, .drop = 3},
        {"new total", .optional = true, .drop = 4},
        {"note", .left = true, .optional = true, .drop = 2},
        {0},
    };
    struct table table = table_new(columns);
    size_t place = 0, more = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        if (row->basis != basis)
            continue;
        /* Large noise must not crowd out a finding. */
        bool is_finding =
            row->matters && (row->verdict < VERDICT_NOISE || row->verdict >= VERDICT_ADDED);
        if (place++ < row_limit(comparison) || row->outcome == OUTCOME_FAILS ||
            (is_finding && !options->view.top))
            add_timer(&table, comparison, row);
        else
            more++;
    }
    print_table(sheet, &table, more);
    free(title);
}

static void print_details(struct sheet *sheet, const struct comparison *comparison,
                          const char *title, const detail_changes *details)
{
    const struct table_column columns[] = {{title, .left = true, .shrinks = true},
                                           {"figure", .left = true},
                                           {.title = "base"},
                                           {.title = "new"},
                                           {"change", .drop = 1},
                                           {0}};
    struct table table = table_new(columns);
    size_t shown = known_min(details->count, row_limit(comparison));
    for (size_t i = 0; i < shown; i++) {
        const struct detail_change *detail = &details->items[i];
        table_add(&table, detail->title);
        table_add(&table, detail->what);
        table_add(&table, show_value(detail->values[BASE]).text);
        table_add(&table, show_value(detail->values[NEW]).text);
        table_add(&table, detail->values[BASE] > 0
                              ? show_change(detail->values[NEW] / detail->values[BASE] - 1).text
                              : SHOWN_BLANK);
    }
    print_table(sheet, &table, details->count - shown);
}

static void print_hiding(struct sheet *sheet, const struct gate *gate)
{
    char *text = NULL;
    for (size_t i = 0; i < gate->hiding.count; i++)
        must_append(&text, ", ", "%s in %s", show_change(gate->hiding.items[i]->change.high).text,
                    gate->hiding.items[i]->title);
    if (text)
        sheet_line(sheet, STYLE_PLAIN, "", "the noise could hide up to %s", text);
    free(text);
}

void gate_print(struct sheet *sheet, const struct gate *gate)
{
    bool fails = gate->outcome == OUTCOME_FAILS;
    enum style style = fails                             ? STYLE_BAD
                       : gate->outcome == OUTCOME_PASSES ? STYLE_GOOD
                                                         : STYLE_WARNING;
    sheet_gap(sheet);
    sheet_line(sheet, style,
               fails               ? "Failed"
               : gate_passes(gate) ? "Passed"
                                   : "Not judged",
               "%s", gate->summary);
    for (size_t i = 0; i < gate->rows.count && (fails || i < NAMED_ROWS); i++) {
        const struct diff_row *row = gate->rows.items[i];
        if (row->unjudged && strcmp(row->unjudged, gate->summary) != 0)
            sheet_line(sheet, STYLE_PLAIN, "", "%s: %s", row->title, row->unjudged);
        else if (row->unjudged)
            sheet_line(sheet, STYLE_PLAIN, "", "%s", row->title);
        else if (!(row->change.low < row->change.high))
            sheet_line(sheet, STYLE_PLAIN, "", "%s: %s", row->title,
                       show_change(row->change.estimate).text);
        else
            sheet_line(sheet, STYLE_PLAIN, "", "%s: %s (%s)", row->title,
                       show_change(row->change.estimate).text, show_interval(&row->change).text);
    }
    print_hiding(sheet, gate);
}

void comparison_print(struct sheet *sheet, const struct comparison *comparison)
{
    print_summary(sheet, comparison);
    print_timers(sheet, comparison, PER_FRAME);
    print_timers(sheet, comparison, PER_RUN);
    print_timers(sheet, comparison, PER_CALL);
    print_details(sheet, comparison, "Counts", &comparison->counts);
    print_details(sheet, comparison, "Shaders", &comparison->shaders);
}
