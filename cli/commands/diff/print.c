/* In Markdown, any text from a capture is in a table, which escapes it. */
#include "cli/commands/diff/print.h"

#include "cli/support/memory.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

#include <string.h>

#define DEFAULT_ROWS 20
#define INDENT 12
#define NAMED_UNPROVEN 5 /* on a noisy machine, half of all timers may be */
#define NOTED_DOUBT 0.02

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

/* For text of our own. */
static void print_line(const struct comparison *comparison, FILE *out, enum style style,
                       const char *heading, const char *text)
{
    if (comparison->options->markdown)
        fprintf(out, "**%s:** %s\n\n", heading, text);
    else
        print_paragraph(out, style, heading, INDENT, "%s", text);
}

/* Frees the table. `more` rows were left out of it. */
static void print_table(const struct comparison *comparison, struct table *table, size_t more)
{
    bool markdown = comparison->options->markdown;
    if (table_row_count(table) > 0) {
        fputs(markdown ? "" : "\n", stdout);
        (markdown ? table_print_markdown : table_print)(table, stdout);
        fputs(markdown ? "\n" : "", stdout);
    }
    if (more > 0)
        printf("and %zu more, which a larger --top shows%s", more, markdown ? "\n\n" : "\n");
    table_free(table);
}

static size_t row_limit(const struct comparison *comparison)
{
    return comparison->options->view.top ? comparison->options->view.top : DEFAULT_ROWS;
}

static char *describe_side(const struct comparison *comparison, enum side side)
{
    const struct side_summary *summary = &comparison->sides[side];
    char *text = must_format("%s: %zu run%s", comparison->options->inputs[side], summary->runs,
                             plural(summary->runs));
    if (*summary->program)
        must_append(&text, " of ", "%s", summary->program);
    if (*summary->device)
        must_append(&text, " on ", "%s", summary->device);
    uint64_t frames = known_round(summary->frames.mean);
    if (frames > 0)
        must_append(&text, ", ", "%s frame%s a run", show_count(frames).text, plural(frames));
    return text;
}

static void print_sides_and_warnings(const struct comparison *comparison)
{
    static const struct table_column columns[] = {
        {"Compared", .left = true}, {" ", .left = true}, {0}};
    struct table table = table_new(columns);
    for (size_t i = 0; i < SIDE_COUNT + comparison->warnings.count; i++) {
        bool is_side = i < SIDE_COUNT;
        const char *heading = !is_side ? "Warning" : i == BASE ? "Base" : "New";
        char *text = is_side ? describe_side(comparison, (enum side)i)
                             : must_strdup(comparison->warnings.items[i - SIDE_COUNT]);
        if (comparison->options->markdown) {
            table_add(&table, heading);
            table_add(&table, text);
        } else {
            print_paragraph(stdout, is_side ? STYLE_BOLD : STYLE_WARNING, heading, INDENT, "%s",
                            text);
        }
        free(text);
    }
    print_table(comparison, &table, 0);
}

static char *describe_frame_time(const struct comparison *comparison)
{
    const struct change *change = &comparison->frame_time;
    if (isnan(change->estimate))
        return NULL;
    char *text = must_format("p50 from %s to %s, %s",
                             show_real_duration(comparison->sides[BASE].frame_p50_ns.mean).text,
                             show_real_duration(comparison->sides[NEW].frame_p50_ns.mean).text,
                             show_change(change->estimate).text);
    if (!isnan(change->low))
        must_append(&text, " ", "(%s%s)", show_interval(change).text,
                    change_is_real(change) ? "" : ", noise");
    return text;
}

static char *describe_verdicts(const struct comparison *comparison)
{
    char *text = NULL;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (comparison->verdicts[verdict] > 0)
            must_append(&text, ", ", "%zu %s", comparison->verdicts[verdict],
                        verdict == VERDICT_NOISE ? "not told from noise" : verdict_names[verdict]);
    return text ? text : must_strdup("none to compare");
}

static void print_summary(const struct comparison *comparison)
{
    char *frame_time = describe_frame_time(comparison);
    char *verdicts = describe_verdicts(comparison);
    if (frame_time)
        print_line(comparison, stdout, STYLE_BOLD, "Frame time", frame_time);
    print_line(comparison, stdout, STYLE_BOLD, "Timers", verdicts);
    free(frame_time);
    free(verdicts);
}

static char *diff_row_remarks(const struct diff_row *row)
{
    note_set notes = row->notes & notes_costing(COSTS_TIME);
    char *text = notes ? notes_text(notes) : NULL;
    if (row->is_scaled)
        must_append(&text, ", ", "scaled mean");
    if (row->doubt.most - row->doubt.least > NOTED_DOUBT || row->outcome == OUTCOME_MIGHT_FAIL)
        must_append(&text, ", ", "run length");
    if (row->outcome == OUTCOME_UNPROVEN)
        must_append(&text, ", ", "unproven");
    if (row->old_name && strcmp(row->old_name, row->name) != 0)
        must_append(&text, ", ", "was %s", row->old_name);
    else if (row->old_name)
        must_append(&text, ", ", "edited");
    return text ? text : must_strdup("");
}

static void add_timer(struct table *table, const struct diff_row *row)
{
    enum style style = row->verdict == VERDICT_SLOWER   ? STYLE_BAD
                       : row->verdict == VERDICT_FASTER ? STYLE_GOOD
                       : row->verdict == VERDICT_NOISE  ? STYLE_DIM
                                                        : STYLE_PLAIN;
    table_add(table, row->title);
    table_add(table, show_real_duration(row->cost_ns[BASE]).text);
    table_add(table, show_real_duration(row->cost_ns[NEW]).text);
    table_add_styled(table, style, show_change(row->change.estimate).text);
    table_add(table, show_interval(&row->change).text);
    table_add_styled(table, style,
                     row->outcome == OUTCOME_FAILS ? "FAIL" : verdict_names[row->verdict]);
    table_add(table, show_real_duration(row->total_ns[BASE]).text);
    table_add(table, show_real_duration(row->total_ns[NEW]).text);
    char *remarks = diff_row_remarks(row);
    table_add(table, remarks);
    free(remarks);
}

static void print_timers(const struct comparison *comparison, enum basis basis)
{
    const struct diff_options *options = comparison->options;
    char *title =
        must_format("%s per %s", options->cost == COST_MEAN ? "GPU time" : options->metric.name,
                    basis == PER_FRAME ? "frame" : "call");
    const struct table_column columns[] = {
        {title, .left = true, .shrinks = true},
        {.title = "base"},
        {.title = "new"},
        {.title = "change"},
        {"95% interval", .optional = true},
        {"verdict", .left = true},
        {"base total", .drop = 3},
        {"new total", .drop = 4},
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
            row->matters && (change_is_real(&row->change) || row->verdict >= VERDICT_ADDED);
        if (place++ < row_limit(comparison) || row->outcome == OUTCOME_FAILS ||
            (is_finding && !options->view.top))
            add_timer(&table, row);
        else
            more++;
    }
    print_table(comparison, &table, more);
    free(title);
}

static void print_details(const struct comparison *comparison, const char *title,
                          const detail_changes *details)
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
    print_table(comparison, &table, details->count - shown);
}

static char *describe_gate(const struct comparison *comparison, enum outcome worst)
{
    size_t count = comparison->outcomes[worst];
    double percent = 100 * comparison->options->threshold;
    if (worst == OUTCOME_FAILS)
        return must_format("%zu timer%s slower by more than %g%%", count,
                           count == 1 ? " is" : "s are", percent);

    char *text = must_format("no timer is shown to be slower by more than %g%%", percent);
    if (worst == OUTCOME_MIGHT_FAIL)
        must_append(&text, ", ", "but %zu may be, depending on how the runs' lengths compare; %s",
                    count,
                    comparison_has_frames(comparison)
                        ? "to tell, run both sides for as many frames"
                        : "to tell, define frames with 'vklap run --frame', or make the runs "
                          "equally long and compare their totals");
    else if (worst == OUTCOME_UNPROVEN)
        must_append(&text, ", ", "but %zu may be, as the runs vary too much; to tell, add runs",
                    count);
    return text;
}

void comparison_print_gate(const struct comparison *comparison, FILE *out)
{
    enum outcome worst = OUTCOME_FAILS;
    while (worst != OUTCOME_PASSES && comparison->outcomes[worst] == 0)
        worst--;
    bool fails = worst == OUTCOME_FAILS;
    enum style style = fails ? STYLE_BAD : worst == OUTCOME_PASSES ? STYLE_GOOD : STYLE_WARNING;
    char *text = describe_gate(comparison, worst);
    print_line(comparison, out, style, fails ? "Failed" : "Passed", text);
    free(text);
    if (worst == OUTCOME_PASSES || comparison->options->markdown)
        return;

    size_t room = worst == OUTCOME_UNPROVEN ? NAMED_UNPROVEN : SIZE_MAX;
    for (size_t i = 0; room > 0 && i < comparison->rows.count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        if (row->outcome != worst)
            continue;
        print_paragraph(out, STYLE_PLAIN, "", INDENT, "%s: %s (%s)", row->title,
                        show_change(row->change.estimate).text, show_interval(&row->change).text);
        room--;
    }
}

void comparison_print(const struct comparison *comparison)
{
    print_sides_and_warnings(comparison);
    print_summary(comparison);
    print_timers(comparison, PER_FRAME);
    print_timers(comparison, PER_CALL);
    print_details(comparison, "Counts", &comparison->counts);
    print_details(comparison, "Shaders", &comparison->shaders);
}
