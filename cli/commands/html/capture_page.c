/* A capture's page holds the report's JSON, and beside it what only the page has: the timeline, the
 * charts over frames and the views' settings. */
#include "cli/commands/html/history.h"
#include "cli/commands/html/pages.h"
#include "cli/commands/html/sensor_series.h"
#include "cli/commands/html/shaders.h"
#include "cli/commands/html/timeline.h"
#include "cli/model/report/json.h"
#include "core/format/idle_causes.h"

struct contents {
    struct report report;
    struct page_timers timers;
    struct overview overview;
    struct history *history;
    struct timeline *timeline;
};

static void write_idle_causes(struct records *object)
{
    struct records causes = records_begin_member(object, "causes");
#define X(id, name, text) records_text(&causes, #name, text);
    IDLE_CAUSES(X)
#undef X
    records_end(&causes);
}

static void write_losses(struct records *object, const struct report *report)
{
    struct records losses = records_begin_member(object, "losses");
    for (size_t i = 0; i < report->gaps.count; i++)
        records_text(&losses, report->gaps.items[i].reason, report->gaps.items[i].cost);
    records_end(&losses);
}

static void write_report(struct records *object, const struct contents *contents)
{
    struct records report = records_begin_member(object, "report");
    report_write_fields(&report, &contents->report);
    struct records list = records_begin_list(&report, "timers");
    for (size_t i = 0; i < contents->timers.list.count; i++)
        report_write_timer(&list, &contents->report, contents->timers.list.items[i].row);
    records_end(&list);
    records_end(&report);
}

static void write_contents(struct page *page, const struct contents *contents,
                           const struct named_views *layout)
{
    struct records object = page_begin_data(page, "page");
    records_text(&object, "kind", "capture");
    write_report(&object, contents);
    write_idle_causes(&object);
    write_losses(&object, &contents->report);
    layout_write_json(layout, &object);
    page_timers_write_charted(&contents->timers, &object);
    page_shaders_write(page, &contents->report.shaders, &object);
    overview_write(&contents->overview, &object);
    sensor_series_write(&contents->report.sensors, &contents->overview, &object);
    history_write(contents->history, &object);
    records_texts(&object, "left_out", &page->left_out);
    page_end_data(page, &object);
}

/* One scan serves the lines over frames, and weighs the timeline's rows. */
static bool read_trace(struct page *page, struct contents *contents)
{
    contents->timers = page_timers_choose(page, &contents->report.view);
    contents->history = history_new(&contents->timers, &contents->overview);
    contents->timeline = timeline_new(&contents->timers, &contents->report.hitches);
    return history_read_recent(contents->history) &&
           timeline_weigh(contents->timeline, history_consumer(contents->history));
}

bool page_of_capture(struct page *page, const struct capture *capture,
                     const struct view_options *options, const struct named_views *layout,
                     const struct source_request *source)
{
    struct contents contents = {0};
    bool succeeded = report_by_timer(&contents.report, capture, options) &&
                     report_explain_hitches(&contents.report, contents.report.hitches.count) &&
                     overview_read(&contents.overview, &contents.report.scope) &&
                     read_trace(page, &contents) &&
                     timeline_write(contents.timeline, page, &contents.overview) &&
                     page_annotation_write(page, capture, source);
    if (succeeded)
        write_contents(page, &contents, layout);
    timeline_free(contents.timeline);
    history_free(contents.history);
    page_timers_free(&contents.timers);
    overview_free(&contents.overview);
    report_free(&contents.report);
    return succeeded;
}
