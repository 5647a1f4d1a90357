#include "cli/commands/html/pages.h"
#include "cli/inputs/sides.h"
#include "cli/support/units.h"

#define MAX_ROWS 1000

static void write_words(struct records *object, const struct comparison *comparison)
{
    records_key(object, "words");
    struct records words = records_begin_object(object->out);
    records_text(&words, "program", comparison->sides[NEW].program);
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        records_own_text(&words, side_names[side], comparison_describe_side(comparison, side));
    records_own_text(&words, "frame_time", comparison_describe_frame_time(comparison));
    records_own_text(&words, "timers", comparison_describe_verdicts(comparison));
    records_end(&words);
}

static size_t rows_shown(struct page *page, size_t count, const char *what)
{
    if (count > MAX_ROWS)
        page_leave_out(page, "The page has the first %s of %s %s; 'vklap diff' has them all.",
                       show_count(MAX_ROWS).text, show_count(count).text, what);
    return known_min(count, MAX_ROWS);
}

static void write_timers(struct page *page, struct records *object,
                         const struct comparison *comparison)
{
    struct records list = records_begin_list(object, "timers");
    size_t count = rows_shown(page, comparison->rows.count, "timers, the largest change first");
    for (size_t i = 0; i < count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        records_text(&list, "title", row->title);
        records_text(&list, "per", row->basis == PER_FRAME ? "frame" : "call");
        records_real(&list, "base_ns", row->cost_ns[BASE]);
        records_real(&list, "new_ns", row->cost_ns[NEW]);
        records_real(&list, "change", row->change.estimate);
        records_real(&list, "low", row->change.low);
        records_real(&list, "high", row->change.high);
        records_text(&list, "verdict", verdict_names[row->verdict]);
        records_real(&list, "base_total_ns", row->total_ns[BASE]);
        records_real(&list, "new_total_ns", row->total_ns[NEW]);
        records_own_text(&list, "note", diff_row_remarks(row));
        records_end_row(&list);
    }
    records_end(&list);
}

static void write_details(struct page *page, struct records *object, const char *name,
                          detail_changes details)
{
    details.count = rows_shown(page, details.count, name);
    details_write(object, name, &details);
}

bool page_of_diff(struct page *page, char *const inputs[SIDE_COUNT],
                  const struct view_options *options)
{
    struct diff_options diff = diff_options_default();
    diff.inputs[BASE] = inputs[BASE];
    diff.inputs[NEW] = inputs[NEW];
    diff.view = *options;
    diff.view.totals_only = true;
    struct comparison comparison = {.options = &diff};
    bool succeeded = comparison_read(&comparison);
    if (succeeded) {
        comparison_judge(&comparison);
        struct records object = page_begin_data(page, "page");
        records_text(&object, "kind", "diff");
        write_words(&object, &comparison);
        records_texts(&object, "warnings", &comparison.warnings);
        write_timers(page, &object, &comparison);
        write_details(page, &object, "counts", comparison.counts);
        write_details(page, &object, "shaders", comparison.shaders);
        records_texts(&object, "left_out", &page->left_out);
        page_end_data(page, &object);
    }
    comparison_free(&comparison);
    return succeeded;
}
