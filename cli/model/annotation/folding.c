/* A short listing is shown whole. A longer one is folded around the lines that ran, and if it is
 * then still long, around those with a notable share of the work. Blocks have no text to read, and
 * so skip the middle step. */
#include "cli/model/annotation/folding.h"

#define SHORT_LINES 60
#define LONG_LINES 100
#define CONTEXT_LINES 2
#define NOTABLE_SHARE 0.01
#define HOTTEST_LINES 10 /* are shown if no line has that share */

/* A fold takes a line itself, so one of fewer lines than this saves too little. */
#define LEAST_FOLDED_LINES 3

static bool is_at(const struct shader_count_row *row, const struct shader_count_row *place)
{
    return has_line(place) ? row->file_id == place->file_id && row->line == place->line
                           : row->block == place->block;
}

static bool is_notable(const struct listed_line *line, const struct annotated_stage *stage)
{
    for (size_t i = 0; i < stage->findings.count; i++)
        if (stage->findings.items[i].place && is_at(&line->row, stage->findings.items[i].place))
            return true;
    const struct counted_loop *loop = breakdown_loop(&stage->breakdown, line->row.loop);
    return line->share >= NOTABLE_SHARE ||
           (loop && is_at(&line->row, loop->head) && loop->work >= NOTABLE_SHARE * stage->work);
}

static void unfold_around(struct listing *listing, size_t at)
{
    struct listed_line *lines = listing->lines.items;
    size_t context = lines[at].text ? CONTEXT_LINES : 0;
    for (size_t i = at - lesser(at, context); i <= at + context && i < listing->lines.count; i++)
        lines[i].is_folded &= !lines_are_together(&lines[i], &lines[at]);
}

/* Returns how many lines are shown. */
static size_t fold_to(struct listing *listing, const struct annotated_stage *stage,
                      bool shows_all_that_ran)
{
    struct listed_line *lines = listing->lines.items;
    size_t count = listing->lines.count, shown = 0;
    for (size_t i = 0; i < count; i++)
        lines[i].is_folded = true;
    for (size_t i = 0; i < count; i++)
        if (shows_all_that_ran ? or_zero(lines[i].row.executions) > 0
                               : is_notable(&lines[i], stage))
            unfold_around(listing, i);
    const struct listed_line *hottest[HOTTEST_LINES];
    for (size_t rank = listing_hottest(listing, hottest, HOTTEST_LINES); rank-- > 0;)
        if (hottest[0]->share < NOTABLE_SHARE)
            unfold_around(listing, (size_t)(hottest[rank] - lines));
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (lines[first].is_folded && end < count && lines[end].is_folded)
            end++;
        for (size_t i = first; i < end && end - first < LEAST_FOLDED_LINES; i++, shown++)
            lines[i].is_folded = false;
    }
    return shown;
}

void listing_fold(struct listing *listing, const struct annotated_stage *stage)
{
    if (listing->lines.count <= SHORT_LINES)
        return;
    if (!stage->breakdown.has_lines || fold_to(listing, stage, true) > LONG_LINES)
        fold_to(listing, stage, false);
}
