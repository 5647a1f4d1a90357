/* A report's first lines, which give the answer, and its last, which say how to get a better one.
 */
#include "cli/commands/report/print.h"
#include "cli/model/view/marks.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>

#define LEADER_MAX_LEVELS 4
#define LEADER_MAX_WIDTH 160
#define LEADER_MIN_NAME_WIDTH 12
#define CAUSES_SHOWN 3
#define HITCHES_SHOWN 20
#define LEAST_CAUSE_SHARE 0.05
#define BOUND_WORTH_NAMING 0.1 /* of the frames */

/* Takes over the text, and prints nothing for NULL. */
static void print_line(struct sheet *sheet, enum style style, const char *heading, char *text)
{
    if (text)
        sheet_line(sheet, style, heading, "%s", text);
    free(text);
}

static char *describe_program(const struct capture *capture)
{
    const char *program = capture_text(capture, FACT_PROGRAM);
    char *text = must_strdup(*program ? program : "(unknown)");
    if (*capture_text(capture, FACT_DEVICE))
        must_append(&text, " on ", "%s", capture_text(capture, FACT_DEVICE));
    char *tags = capture_tags(capture);
    if (*tags)
        must_append(&text, "; ", "%s", tags);
    free(tags);
    return text;
}

static char *describe_scope(const struct capture *capture, const struct scope *scope)
{
    char *text = NULL;
    if (scope->frame_count > 0)
        must_append(&text, "", "%s frame%s", show_count(scope->frame_count).text,
                    plural(scope->frame_count));
    if (known(scope->submit_count))
        must_append(&text, " and ", "%s submit%s", show_count(scope->submit_count).text,
                    plural(scope->submit_count));

    uint64_t duration_ns = capture_number(capture, FACT_DURATION_NS);
    struct range range = scope->frames.is_set ? scope->frames : scope->submits;
    if (range.is_set)
        must_append(&text, " ", "(%s %" PRIu64 " to %" PRIu64 ")",
                    scope->frames.is_set ? "frames" : "submits", range.first, range.last);
    else if (known(duration_ns))
        must_append(&text, " of ", "a run of %s", show_duration(duration_ns).text);

    const char *detail = capture_keyed_text(capture, "setting_detail");
    if (*detail && !spelling_equal(detail, "pipeline"))
        must_append(&text, ", ", "at detail = %s", detail);
    if (spelling_equal(capture_keyed_text(capture, "setting_isolate"), "on"))
        must_append(&text, ", ", "with isolate = on");
    if (!capture->coverage.is_complete)
        must_append(&text, "; ", "the program is still running, or was killed");
    return text;
}

static char *describe_frame_time(const struct report *report)
{
    const struct scope *scope = &report->scope;
    if (scope->frame_count == 0 || !known(scope->frame_mean_ns))
        return NULL;
    return must_format(
        "p50 %s, p99 %s, max %s%s; mean %s (%s fps)", show_duration(scope->frame_p50_ns).text,
        show_duration(scope->frame_p99_ns).text, show_duration(scope->frame_max_ns).text,
        report->slowest_is_start_up ? " (the first)" : "", show_duration(scope->frame_mean_ns).text,
        show_amount(known_ratio(SECOND_NS, scope->frame_mean_ns)).text);
}

static char *describe_busy(const struct report *report)
{
    const struct scope *scope = &report->scope;
    const struct view *view = report->has_timers ? &report->view : NULL;
    double share = report->busy_share;
    char *text = NULL;
    if (!isnan(share) && scope->frame_count > 0)
        must_append(&text, "", "%s of frame time", show_percent(share).text);
    else if (!isnan(share))
        must_append(&text, "", "%s of the %s from its first work to its last",
                    show_percent(share).text, show_duration(scope->gpu_span_ns).text);
    if (view && known(view->frame_ns))
        must_append(&text, "; ", "%s of work per frame", show_duration(view->frame_ns).text);
    if (view && known(view->total_ns))
        must_append(&text, known(view->frame_ns) ? ", " : "; ", "%s in all",
                    show_duration(view->total_ns).text);
    if (capture_is_counted(report->capture))
        return text;
    /* A range of batches has no such figure, and nothing is wrong with the capture. */
    return text || scope->submits.is_set ? text : must_strdup("unknown");
}

static char *describe_own_time(const struct report *report)
{
    if (!known(report->layer_gpu_ns))
        return NULL;
    return must_format("%s more%s went on vklap's own resets and copies, which are in no timer",
                       show_duration(report->layer_gpu_ns).text,
                       scope_is_range(&report->scope) ? " of the whole run" : "");
}

/* With as many of its parents as there is room for. The caller frees it. */
static char *leader_title(const struct view *view, const struct view_row *row, size_t width)
{
    for (size_t levels = LEADER_MAX_LEVELS;; levels--) {
        char *title = view_row_title(view, row, levels);
        if (leader_is_self(row))
            must_append(&title, " ", "(self)");
        char *printable = text_printable(title);
        free(title);
        if (levels == 1 || text_width(printable) <= width)
            return printable;
        free(printable);
    }
}

static void print_leaders(struct sheet *sheet, const char *heading, const struct view *view,
                          const struct leaders *leaders)
{
    char *figures[LEADERS], *titles[LEADERS];
    struct fitted_text fitted[LEADERS];
    size_t line_width = sheet->is_markdown ? UNLIMITED_WIDTH : terminal_width(sheet->out);
    for (size_t i = 0; i < leaders->count; i++) {
        figures[i] = must_format("%-7s", show_duration(leaders->ns[i]).text);
        if (known(leaders->whole_ns))
            must_append(&figures[i], "  ", "%6s",
                        show_percent(known_ratio(leaders->ns[i], leaders->whole_ns)).text);
        size_t width = greater(known_less(lesser(line_width, LEADER_MAX_WIDTH),
                                          SUMMARY_INDENT + strlen(figures[i]) + 2),
                               LEADER_MIN_NAME_WIDTH);
        titles[i] = leader_title(view, leaders->rows[i], width);
        fitted[i] = (struct fitted_text){titles[i], width, NULL};
    }
    texts_fit(fitted, leaders->count);
    for (size_t i = 0; i < leaders->count; i++) {
        sheet_line(sheet, STYLE_BOLD, i == 0 ? heading : "", "%s  %s", figures[i],
                   fitted[i].fitted);
        free(figures[i]);
        free(titles[i]);
        free(fitted[i].fitted);
    }
}

static void print_warm_up(struct sheet *sheet, const struct report *report)
{
    if (report->warm_up_ns == 0)
        return;
    print_line(sheet, STYLE_BOLD, "Warm-up",
               must_format("%s extra in first calls, left out of the cost per %s",
                           show_duration(report->warm_up_ns).text,
                           known(report->view.frame_ns) ? "frame" : "call"));
    print_leaders(sheet, "", &report->view, &report->warmed_up);
}

/* In these modes a present waits for no refresh, so the time goes on presenting itself. */
static struct shown show_bound(const struct capture *capture, enum bound bound)
{
    static const char *const words[] = {"the GPU", "the CPU", "the display", "no one thing"};
    const char *mode = capture_text(capture, FACT_PRESENT_MODE);
    struct shown shown;
    if (bound == BOUND_DISPLAY &&
        (spelling_equal(mode, "immediate") || spelling_equal(mode, "mailbox")))
        snprintf(shown.text, sizeof shown.text, "presenting (%.12s mode)", mode);
    else
        snprintf(shown.text, sizeof shown.text, "%s", words[bound]);
    return shown;
}

/* Such as "the GPU, in 97.0% of frames". NULL if nothing is known. */
static char *describe_bound(const struct capture *capture, const struct idle *idle)
{
    struct shown main_bound = show_bound(capture, idle->bound);
    if (idle->judged_frames == 0)
        return idle->bound == BOUND_UNCLEAR ? NULL : must_strdup(main_bound.text);
    double share = known_ratio(idle->frames[idle->bound], idle->judged_frames);
    char *text = must_format("%s, in %s of frames", main_bound.text, show_percent(share).text);
    for (enum bound bound = 0; bound < BOUND_UNCLEAR; bound++) {
        share = known_ratio(idle->frames[bound], idle->judged_frames);
        if (bound != idle->bound && share >= BOUND_WORTH_NAMING)
            must_append(&text, "; ", "%s in %s", show_bound(capture, bound).text,
                        show_percent(share).text);
    }
    return text;
}

struct shown show_clock_time(uint64_t ns)
{
    struct shown shown = {SHOWN_BLANK};
    uint64_t tenths = ns / (SECOND_NS / 10);
    if (known(ns))
        snprintf(shown.text, sizeof shown.text, "%" PRIu64 ":%02u.%u", tenths / 600,
                 (unsigned)(tenths / 10 % 60), (unsigned)(tenths % 10));
    return shown;
}

static void print_causes(struct sheet *sheet, const struct idle *idle, const char *extent)
{
    if (idle->main_idle_ns == 0)
        return;
    sheet_line(sheet, STYLE_BOLD, "Idle", "%s between batches on %s%s",
               show_duration(idle->main_idle_ns).text, idle->stalls.items[0].queue, extent);
    for (size_t i = 0; i < idle->main_count && i < CAUSES_SHOWN; i++) {
        const struct stall *stall = &idle->stalls.items[i];
        if (stall->share >= LEAST_CAUSE_SHARE)
            sheet_line(sheet, STYLE_BOLD, "", "%-7s  %6s  %s", show_duration(stall->idle_ns).text,
                       show_percent(stall->share).text, idle_explain(stall->cause));
    }
}

static const char *where_slow(const struct hitch *hitch)
{
    return hitch->slow_ns == hitch->duration_ns ? "" : " on the GPU";
}

static void print_stalls(struct sheet *sheet, const struct report *report)
{
    const char *extent = scope_is_range(&report->scope) ? " (of the whole run)" : "";
    char *bound = describe_bound(report->capture, &report->idle);
    if (bound)
        sheet_line(sheet, STYLE_BOLD, "Bound by", "%s%s", bound, extent);
    free(bound);
    if (report->idle.advice)
        sheet_line(sheet, STYLE_PLAIN, "", "%s", report->idle.advice);
    print_causes(sheet, &report->idle, extent);

    const struct hitch *worst = report->hitches.items;
    if (report->hitches.count == 0 || !report->has_timers)
        return;
    sheet_line(sheet, STYLE_BOLD, "Hitches", "%s; the worst took %s%s, at %s; --by frame says why",
               show_count(report->hitch_count).text, show_duration(worst->slow_ns).text,
               where_slow(worst), show_clock_time(worst->start_ns).text);
    if (report->hitch_caveat)
        sheet_line(sheet, STYLE_PLAIN, "", "%s", report->hitch_caveat);
}

static void print_marks(struct sheet *sheet, const struct report *report)
{
    const struct kept_mark *mark = mark_named(report->capture, report->options.mark);
    char *text = mark ? mark_title(mark) : marks_list(report->capture);
    if (mark && known(mark->start_ns) && known(mark->duration_ns))
        must_append(&text, " ", "holds the %s up to %s", show_duration(mark->duration_ns).text,
                    show_clock_time(mark->start_ns + mark->duration_ns).text);
    else if (text && !mark)
        must_append(&text, "; ", "--mark shows one");
    print_line(sheet, STYLE_BOLD, mark ? "Mark" : "Marks", text);
}

static void print_hitch(struct sheet *sheet, const char *heading, const struct hitch *hitch)
{
    sheet_line(sheet, STYLE_WARNING, heading,
               "frame %" PRIu64 " at %s took %s%s, against %s:", hitch->frame,
               show_clock_time(hitch->start_ns).text, show_duration(hitch->slow_ns).text,
               where_slow(hitch), show_duration(hitch->typical_ns).text);
    sheet->indent += 2;
    for (size_t i = 0; i < hitch->cause_count; i++)
        print_line(sheet, STYLE_PLAIN, "", hitch_cause_describe(&hitch->causes[i]));
    if (hitch->cause_count > 0 &&
        known_ratio(hitch->unexplained_ns, hitch_excess_ns(hitch)) >= LEAST_CAUSE_SHARE)
        sheet_line(sheet, STYLE_PLAIN, "", "+%s unexplained",
                   show_duration(hitch->unexplained_ns).text);
    if (hitch_caveat(hitch))
        sheet_line(sheet, STYLE_PLAIN, "", "%s", hitch_caveat(hitch));
    sheet->indent -= 2;
}

void hitches_print(struct sheet *sheet, const struct report *report)
{
    size_t shown = lesser(report->hitches.count,
                          report->options.top ? greater(report->options.top, HITCHES_SHOWN / 2)
                                              : HITCHES_SHOWN);
    if (shown > 0)
        sheet_gap(sheet);
    for (size_t i = 0; i < shown; i++)
        print_hitch(sheet,
                    sheet->is_markdown ? "Hitch"
                    : i == 0           ? "Hitches"
                                       : "",
                    &report->hitches.items[i]);
    if (shown < report->hitches.count)
        sheet_line(sheet, STYLE_PLAIN, "",
                   "and %zu more: --at goes to a time, and --top lists more",
                   report->hitches.count - shown);
    if (report->hitch_caveat)
        sheet_line(sheet, STYLE_PLAIN, "", "%s", report->hitch_caveat);
}

static void print_gap_line(struct sheet *sheet, const char **heading, char *text)
{
    print_line(sheet, STYLE_WARNING, *heading, text);
    *heading = "";
}

static void print_unmeasured(struct sheet *sheet, const struct report *report)
{
    const char *heading = "Unmeasured";
    if (report->missed_window)
        print_gap_line(sheet, &heading, must_strdup(report->missed_window));
    for (size_t i = 0; i < report->gaps.count; i++) {
        const struct gap *gap = &report->gaps.items[i];
        print_gap_line(sheet, &heading,
                       must_format("%s (%s case%s%s): %s [%s]", gap->cost,
                                   show_count(gap->count).text, plural(gap->count),
                                   scope_is_range(&report->scope) ? " in the whole run" : "",
                                   gap->explanation, gap->reason));
    }
    for (size_t i = 0; i < report->caveats.count; i++)
        print_gap_line(sheet, &heading, must_strdup(report->caveats.items[i]));
    if (*heading && !capture_is_imported(report->capture))
        print_line(sheet, STYLE_BOLD, heading, must_strdup("nothing"));
}

void summary_print(struct sheet *sheet, const struct report *report)
{
    const struct capture *capture = report->capture;
    print_line(sheet, STYLE_BOLD, "Program", describe_program(capture));
    if (capture_is_imported(capture))
        print_line(sheet, STYLE_BOLD, "Read from",
                   must_strdup(capture_keyed_text(capture, "imported_from")));
    print_line(sheet, STYLE_BOLD, "Measured", describe_scope(capture, &report->scope));
    print_marks(sheet, report);
    print_line(sheet, STYLE_BOLD, "Frame time", describe_frame_time(report));
    print_line(sheet, STYLE_BOLD, "GPU busy", describe_busy(report));
    print_line(sheet, STYLE_PLAIN, "", describe_own_time(report));
    if (report->has_timers) {
        print_leaders(sheet, "Costliest", &report->view, &report->costliest);
        print_warm_up(sheet, report);
    }
    print_stalls(sheet, report);
    sensors_print(sheet, &report->sensors);
    print_unmeasured(sheet, report);
}

void hints_print(struct sheet *sheet, const struct report *report)
{
    if (report->hints.count > 0)
        sheet_gap(sheet);
    for (size_t i = 0; i < report->hints.count; i++)
        sheet_line(sheet, STYLE_BOLD, "Hint", "%s", report->hints.items[i]);
}

void budgets_print(struct sheet *sheet, const budget_list *budgets)
{
    static const char *const headings[] = {"Budget ok", "Not judged", "Budget FAIL"};
    static const enum style styles[] = {STYLE_GOOD, STYLE_WARNING, STYLE_BAD};
    sheet_gap(sheet);
    for (size_t i = 0; i < budgets->count; i++) {
        const struct budget *budget = &budgets->items[i];
        char *text = budget_describe(budget);
        sheet_line(sheet, styles[budget->state], headings[budget->state], "%s: %s", budget->rule,
                   text);
        free(text);
    }
}
