/* A listing as gcov has it: the counts, the line's number, and then its text.
 *
 * The counts are a table. The text is printed after each row, since it is cut at its end where a
 * table would cut a name in the middle. */
#include "cli/commands/annotate/cost_columns.h"
#include "cli/commands/annotate/print.h"
#include "cli/support/units.h"

#include <inttypes.h>
#include <string.h>

#define TAB_WIDTH 4
#define GAP "  "
#define CUT ".."

/* Counts give way to the text until it has this much of the terminal's width. */
#define TEXT_SHARE 0.45
#define LEAST_TEXT_WIDTH 16 /* for headings and folds */

/* A line with this much of the work is wrapped, and any other is cut. */
#define WRAPPED_SHARE 0.02
#define MAX_WRAPPED_ROWS 5

enum column {
    COLUMN_HOT,
    COLUMN_WORK,
    COLUMN_EXECUTIONS,
    COLUMN_LANES,
    COLUMN_COSTS,
    COLUMN_NUMBER = COLUMN_COSTS + COST_COUNT,
    COLUMN_COUNT,
};

/* What follows one row of the table. */
struct ending {
    char *text; /* printable */
    enum style style;
    bool is_heading; /* its row is empty */
    bool is_wrapped; /* it matters too much to be cut at the terminal's edge */
};

struct printing {
    const struct annotation *annotation;
    const struct annotated_stage *stage;
    struct table table;
    ARRAY(struct ending) endings;
    size_t code_width; /* of the longest line that has code */
};

/* The caller frees it. */
static char *printable_source(const char *text)
{
    char *spaced = must(malloc(TAB_WIDTH * strlen(text) + 1)), *out = spaced;
    for (; *text; text++)
        for (size_t left = *text == '\t' ? TAB_WIDTH - (size_t)(out - spaced) % TAB_WIDTH : 1;
             left > 0; left--)
            *out++ = (char)(*text == '\t' ? ' ' : *text);
    while (out > spaced && out[-1] == ' ')
        out--;
    *out = '\0';
    char *printable = text_printable(spaced);
    free(spaced);
    return printable;
}

/* Takes over the text. */
static void end_row(struct printing *printing, char *text, struct ending ending)
{
    ending.text = printable_source(text);
    MUST_PUSH(printing->endings, ending);
    free(text);
}

/* A row with no counts but, where it is not zero, a share of the work. */
static void add_plain_cells(struct printing *printing, double share, const char *number)
{
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        table_add_styled(&printing->table, STYLE_DIM,
                         column == COLUMN_NUMBER              ? number
                         : column == COLUMN_WORK && share > 0 ? show_percent(share).text
                                                              : "");
}

static void add_heading(struct printing *printing, const struct shader_count_row *row)
{
    add_plain_cells(printing, 0, "");
    char *text = has_line(row) ? annotation_file_name(printing->annotation, row)
                 : printing->stage->breakdown.has_lines
                     ? must_strdup("code with no line")
                     : annotation_function_name(printing->annotation, row);
    end_row(printing, text, (struct ending){.style = STYLE_BOLD, .is_heading = true});
}

/* In place of a block's text. The caller frees it. */
static char *describe_block(const struct annotated_stage *stage, const struct shader_count_row *row)
{
    const struct counted_loop *loop = breakdown_loop(&stage->breakdown, row->loop);
    if (!loop || has_line(row))
        return must_strdup("");
    if (loop->block != row->block)
        return must_format("%*sin loop %" PRIu64, 2 * (int)loop->depth, "", loop->block);
    return must_format("%*sloop %" PRIu64 ": %s of the work", 2 * (int)loop->depth - 2, "",
                       loop->block, show_percent(loop->work / stage->work).text);
}

static void add_line(struct printing *printing, const struct listed_line *line)
{
    const struct shader_count_row *row = &line->row;
    char number[24] = SHOWN_BLANK;
    if (has_line(row) || known(row->block))
        snprintf(number, sizeof number, "%" PRIu64, has_line(row) ? row->line : row->block);
    enum style style = line->is_hot ? STYLE_BAD : row->executions == 0 ? STYLE_DIM : STYLE_PLAIN;
    if (line_has_code(line)) {
        struct table *table = &printing->table;
        table_add_styled(table, style, line->is_hot ? ">" : "");
        table_add_styled(table, style, line->share > 0 ? show_percent(line->share).text : "");
        table_add_styled(table, style, show_count(row->executions).text);
        char lanes[32] = "";
        if (isfinite(lane_use_of(row)))
            snprintf(lanes, sizeof lanes, "%.0f%%", 100 * lane_use_of(row));
        table_add_styled(table, style, lanes);
        cost_cells_add(table, style, row->costs);
        table_add_styled(table, STYLE_DIM, number);
    } else {
        add_plain_cells(printing, 0, number);
    }
    end_row(printing, line->text ? must_strdup(line->text) : describe_block(printing->stage, row),
            (struct ending){.style = style, .is_wrapped = line->share >= WRAPPED_SHARE});
    if (line_has_code(line))
        printing->code_width =
            greater(printing->code_width,
                    text_width(printing->endings.items[printing->endings.count - 1].text));
}

/* Returns the end of the lines that it stands for. */
static size_t add_fold(struct printing *printing, const struct listing *listing, size_t first)
{
    size_t end = first;
    double share = 0;
    for (; end < listing->lines.count && listing->lines.items[end].is_folded; end++)
        share += fmax(listing->lines.items[end].share, 0);
    add_plain_cells(printing, share, ":");
    const char *what = printing->stage->breakdown.has_lines ? "lines" : "blocks";
    end_row(printing, must_format("(%s %s)", show_count(end - first).text, what),
            (struct ending){.style = STYLE_DIM});
    return end;
}

/* Returns how many lines it folded. */
static size_t add_lines(struct printing *printing, const struct listing *listing, bool shows_all)
{
    const struct listed_line *last = NULL;
    size_t shown = 0;
    for (size_t i = 0; i < listing->lines.count;) {
        const struct listed_line *line = &listing->lines.items[i];
        if (line->is_folded && !shows_all) {
            i = add_fold(printing, listing, i);
            continue;
        }
        if (!last || !lines_are_together(last, line))
            add_heading(printing, &line->row);
        add_line(printing, line);
        last = line;
        shown++;
        i++;
    }
    return listing->lines.count - shown;
}

/* No character takes more cells than bytes, so this many of them fit. */
static size_t bytes_that_fit(const char *text, size_t room)
{
    size_t bytes = strnlen(text, room);
    while (bytes > 0 && ((unsigned char)text[bytes] & 0xc0) == 0x80)
        bytes--;
    return bytes;
}

static void print_part(enum style style, const char *text, size_t bytes, const char *after)
{
    char *part = must_format("%.*s%s", (int)bytes, text, after);
    print_styled(stdout, style, part);
    free(part);
}

static void print_ending(const struct ending *ending, size_t column, size_t width)
{
    const char *text = ending->text;
    size_t room = width - lesser(width, column);
    const size_t indent = lesser(strspn(text, " ") + TAB_WIDTH, room / 3);
    for (size_t rows = 1; ending->is_wrapped && rows < MAX_WRAPPED_ROWS && text_width(text) > room;
         rows++) {
        size_t bytes = bytes_that_fit(text, room);
        const char *space = memrchr(text + bytes / 2, ' ', bytes - bytes / 2);
        bytes = space ? (size_t)(space - text) : bytes;
        print_part(ending->style, text, bytes, "");
        printf("\n%*s", (int)(column + indent), "");
        text += bytes + strspn(text + bytes, " ");
        room = width - lesser(width, column + indent);
    }
    if (text_width(text) <= room)
        print_styled(stdout, ending->style, text);
    else
        print_part(ending->style, text, bytes_that_fit(text, room - lesser(room, strlen(CUT))),
                   CUT);
}

static void print_rows(struct printing *printing)
{
    struct table *table = &printing->table;
    size_t width = terminal_width(stdout), counts_width = 0;
    size_t text_room = lesser(greater(printing->code_width, LEAST_TEXT_WIDTH) + strlen(GAP),
                              (size_t)(TEXT_SHARE * (double)width));
    table_lay_out(table, width - text_room);
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        counts_width += table->widths[column] ? table->widths[column] + strlen(GAP) : 0;
    table->line_width = UNLIMITED_WIDTH; /* a row without its number would mislead */

    table_print_row(table, TABLE_HEADER, stdout);
    putchar('\n');
    for (size_t row = 0; row < printing->endings.count; row++) {
        const struct ending *ending = &printing->endings.items[row];
        table_print_row(table, row, stdout);
        if (*ending->text) {
            printf("%*s", (int)(ending->is_heading ? counts_width : strlen(GAP)), "");
            print_ending(ending, counts_width, width);
        }
        putchar('\n');
        free(ending->text);
    }
}

void print_listing(const struct listed_pipeline *listed, size_t stage, bool shows_all)
{
    struct printing printing = {listed->annotation,
                                .stage = &listed->pipeline->stages.items[stage]};
    const uint64_t *totals = printing.stage->totals.costs;
    bool has_lines = printing.stage->breakdown.has_lines;
    struct table_column columns[COLUMN_COUNT + 1] = {
        [COLUMN_HOT] = {"", .optional = true},
        [COLUMN_WORK] = {"work", .optional = true},
        [COLUMN_EXECUTIONS] = {.title = "executions"},
        [COLUMN_LANES] = {"lanes", .optional = true, .drop = 1},
        [COLUMN_NUMBER] = {.title = has_lines ? "line" : "block"},
    };
    cost_columns_fill(&columns[COLUMN_COSTS], totals, 1);
    printing.table = table_new(columns);
    size_t folded = add_lines(&printing, &listed->listings[stage], shows_all);
    print_rows(&printing);
    if (folded > 0)
        printf("--all shows the %s folded %s.\n", show_count(folded).text,
               has_lines ? "lines" : "blocks");
    print_dropped_costs(&printing.table, COLUMN_COSTS, totals);
    table_free(&printing.table);
    ARRAY_FREE(printing.endings);
}
