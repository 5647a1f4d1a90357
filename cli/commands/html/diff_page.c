#include "cli/commands/html/pages.h"
#include "cli/inputs/sides.h"
#include "cli/model/compare/json.h"
#include "cli/support/units.h"

#define MAX_ROWS 1000

static void note_rows(struct page *page, size_t count, const char *what)
{
    if (count > MAX_ROWS)
        page_leave_out(page, "The page has the first %s of %s %s; 'vklap diff' has them all.",
                       show_count(MAX_ROWS).text, show_count(count).text, what);
}

bool page_of_diff(struct page *page, char *const inputs[SIDE_COUNT],
                  const struct view_options *options)
{
    struct diff_options diff = diff_options_default();
    diff.inputs[BASE] = inputs[BASE];
    diff.inputs[NEW] = inputs[NEW];
    diff.view = *options;
    diff.marks[BASE] = diff.marks[NEW] = options->mark;
    diff.view.totals_only = true;
    struct comparison comparison = {.options = &diff};
    bool succeeded = comparison_read(&comparison);
    if (succeeded) {
        comparison_judge(&comparison);
        struct records object = page_begin_data(page, "page");
        records_text(&object, "kind", "diff");
        struct records fields = records_begin_member(&object, "diff");
        comparison_write_fields(&fields, &comparison, MAX_ROWS);
        records_end(&fields);
        note_rows(page, comparison.rows.count, "timers, the largest change first");
        note_rows(page, comparison.counts.count, "counts");
        note_rows(page, comparison.shaders.count, "shaders");
        records_texts(&object, "left_out", &page->left_out);
        page_end_data(page, &object);
    }
    comparison_free(&comparison);
    return succeeded;
}
