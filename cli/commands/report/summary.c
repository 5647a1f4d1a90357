/* A report's first lines, which give the answer, and its last, which say how to get a better one.
 */
#include "cli/commands/report/print.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>

#define LEADER_MAX_LEVELS 4
#define LEADER_MAX_WIDTH 160
#define LEADER_MIN_NAME_WIDTH 12
#define CAUSES_SHOWN 3
#define LEAST_CAUSE_SHARE 0.05
#define BOUND_WORTH_NAMING 0.1 /* of the frames */

/* Takes over the text, and prints nothing for NULL. */
static void print_line(enum style style, const char *heading, char *text)
{
    if (text)
        print_paragraph(stdout, style, heading, SUMMARY_INDENT, "%s", text);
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
    return text ? text : must_strdup("unknown");
}

static char *describe_own_time(const struct report *report)
{
    if (!known(report->layer_gpu_ns))
        return NULL;
    return must_format("%s more%s went on vklap's own resets and copies, which are in no timer",
                       show_duration(report->layer_gpu_ns).text,
                       scope_is_range(&report->scope) ? " of the whole run" : "");
}

/* With as many of its parents as there is room for. */
static char *fitted_title(const struct view *view, const struct view_row *row, size_t width)
{
    for (size_t levels = LEADER_MAX_LEVELS;; levels--) {
        char *title = view_row_title(view, row, levels);
        if (leader_is_self(row))
            must_append(&title, " ", "(self)");
        char *printable = text_printable(title);
        char *fitted =
            levels == 1 || text_width(printable) <= width ? text_shortened(printable, width) : NULL;
        free(printable);
        free(title);
        if (fitted)
            return fitted;
    }
}

static void print_leader(const char *heading, const struct view *view, const struct view_row *row,
                         uint64_t ns, uint64_t whole_ns)
{
    char *text = must_format("%-7s", show_duration(ns).text);
    if (known(whole_ns))
        must_append(&text, "  ", "%6s", show_percent(known_ratio(ns, whole_ns)).text);
    size_t width = known_less(known_min(terminal_width(stdout), LEADER_MAX_WIDTH),
                              SUMMARY_INDENT + strlen(text) + 2);
    char *title = fitted_title(view, row, known_max(width, LEADER_MIN_NAME_WIDTH));
    must_append(&text, "  ", "%s", title);
    free(title);
    print_line(STYLE_BOLD, heading, text);
}

static void print_leaders(const char *heading, const struct view *view,
                          const struct leaders *leaders)
{
    for (size_t i = 0; i < leaders->count; i++)
        print_leader(i == 0 ? heading : "", view, leaders->rows[i], leaders->ns[i],
                     leaders->whole_ns);
}

static void print_warm_up(const struct report *report)
{
    if (report->warm_up_ns == 0)
        return;
    print_line(STYLE_BOLD, "Warm-up",
               must_format("%s extra in first calls, left out of the cost per %s",
                           show_duration(report->warm_up_ns).text,
                           known(report->view.frame_ns) ? "frame" : "call"));
    print_leaders("", &report->view, &report->warmed_up);
}

/* Such as "the GPU, in 97.0% of frames". NULL if nothing is known. */
static char *describe_bound(const struct idle *idle)
{
    static const char *const words[] = {"the GPU", "the CPU", "the display", "no one thing"};
    if (idle->judged_frames == 0)
        return idle->bound == BOUND_UNCLEAR ? NULL : must_strdup(words[idle->bound]);

    double share = known_ratio(idle->frames[idle->bound], idle->judged_frames);
    char *text = must_format("%s, in %s of frames", words[idle->bound], show_percent(share).text);
    for (enum bound bound = 0; bound < BOUND_UNCLEAR; bound++) {
        share = known_ratio(idle->frames[bound], idle->judged_frames);
        if (bound != idle->bound && share >= BOUND_WORTH_NAMING)
            must_append(&text, "; ", "%s in %s", words[bound], show_percent(share).text);
    }
    return text;
}

static struct shown show_clock_time(uint64_t ns)
{
    struct shown shown = {SHOWN_BLANK};
    uint64_t tenths = ns / (SECOND_NS / 10);
    if (known(ns))
        snprintf(shown.text, sizeof shown.text, "%" PRIu64 ":%02u.%u", tenths / 600,
                 (unsigned)(tenths / 10 % 60), (unsigned)(tenths % 10));
    return shown;
}

static void print_causes(const struct idle *idle, const char *extent)
{
    if (idle->main_idle_ns == 0)
        return;
    print_paragraph(stdout, STYLE_BOLD, "Idle", SUMMARY_INDENT, "%s between batches on %s%s",
                    show_duration(idle->main_idle_ns).text, idle->stalls.items[0].queue, extent);
    for (size_t i = 0; i < idle->main_count && i < CAUSES_SHOWN; i++) {
        const struct stall *stall = &idle->stalls.items[i];
        if (stall->share >= LEAST_CAUSE_SHARE)
            print_paragraph(stdout, STYLE_BOLD, "", SUMMARY_INDENT, "%-7s  %6s  %s",
                            show_duration(stall->idle_ns).text, show_percent(stall->share).text,
                            idle_explain(stall->cause));
    }
}

static const char *where_slow(const struct hitch *hitch)
{
    return hitch->slow_ns == hitch->duration_ns ? "" : " on the GPU";
}

static void print_stalls(const struct report *report)
{
    const char *extent = scope_is_range(&report->scope) ? " (of the whole run)" : "";
    char *bound = describe_bound(&report->idle);
    if (bound)
        print_paragraph(stdout, STYLE_BOLD, "Bound by", SUMMARY_INDENT, "%s%s", bound, extent);
    free(bound);
    if (report->idle.advice)
        print_paragraph(stdout, STYLE_PLAIN, "", SUMMARY_INDENT, "%s", report->idle.advice);
    print_causes(&report->idle, extent);

    const struct hitch *worst = report->hitches.items;
    if (report->hitches.count > 0 && report->hitches_explained == 0)
        print_paragraph(stdout, STYLE_BOLD, "Hitches", SUMMARY_INDENT,
                        "the worst took %s%s, at %s; --by frame says why",
                        show_duration(worst->slow_ns).text, where_slow(worst),
                        show_clock_time(worst->start_ns).text);
}

void hitches_print(const struct report *report)
{
    if (report->hitches_explained > 0)
        putchar('\n');
    for (size_t i = 0; i < report->hitches_explained; i++) {
        const struct hitch *hitch = &report->hitches.items[i];
        print_paragraph(stdout, STYLE_WARNING, i == 0 ? "Hitches" : "", SUMMARY_INDENT,
                        "frame %" PRIu64 " at %s took %s%s, against %s:", hitch->frame,
                        show_clock_time(hitch->start_ns).text, show_duration(hitch->slow_ns).text,
                        where_slow(hitch), show_duration(hitch->typical_ns).text);
        for (size_t j = 0; j < hitch->difference_count; j++) {
            char *text = difference_describe(&hitch->differences[j]);
            print_paragraph(stdout, STYLE_PLAIN, "", SUMMARY_INDENT + 2, "%s", text);
            free(text);
        }
        if (hitch_caveat(hitch))
            print_paragraph(stdout, STYLE_PLAIN, "", SUMMARY_INDENT + 2, "%s", hitch_caveat(hitch));
    }
    if (report->hitches_explained > 0 && report->hitches_explained < report->hitches.count)
        print_paragraph(stdout, STYLE_PLAIN, "", SUMMARY_INDENT,
                        "and %zu more: --at goes to a time, and --top lists more",
                        report->hitches.count - report->hitches_explained);
}

static void print_gap_line(const char **heading, char *text)
{
    print_line(STYLE_WARNING, *heading, text);
    *heading = "";
}

static void print_unmeasured(const struct report *report)
{
    const char *heading = "Unmeasured";
    if (report->missed_window)
        print_gap_line(&heading, must_strdup(report->missed_window));
    for (size_t i = 0; i < report->gaps.count; i++) {
        const struct gap *gap = &report->gaps.items[i];
        print_gap_line(&heading,
                       must_format("%s (%s case%s%s): %s [%s]", gap->cost,
                                   show_count(gap->count).text, plural(gap->count),
                                   scope_is_range(&report->scope) ? " in the whole run" : "",
                                   gap->explanation, gap->reason));
    }
    for (size_t i = 0; i < report->caveats.count; i++)
        print_gap_line(&heading, must_strdup(report->caveats.items[i]));
    if (*heading && !capture_is_imported(report->capture))
        print_line(STYLE_BOLD, heading, must_strdup("nothing"));
}

void summary_print(const struct report *report)
{
    const struct capture *capture = report->capture;
    print_line(STYLE_BOLD, "Program", describe_program(capture));
    if (capture_is_imported(capture))
        print_line(STYLE_BOLD, "Read from",
                   must_strdup(capture_keyed_text(capture, "imported_from")));
    print_line(STYLE_BOLD, "Measured", describe_scope(capture, &report->scope));
    print_line(STYLE_BOLD, "Frame time", describe_frame_time(report));
    print_line(STYLE_BOLD, "GPU busy", describe_busy(report));
    print_line(STYLE_PLAIN, "", describe_own_time(report));
    if (report->has_timers) {
        print_leaders("Costliest", &report->view, &report->costliest);
        print_warm_up(report);
    }
    print_stalls(report);
    print_unmeasured(report);
}

void hints_print(const struct report *report)
{
    if (report->hints.count > 0)
        putchar('\n');
    for (size_t i = 0; i < report->hints.count; i++)
        print_paragraph(stdout, STYLE_BOLD, "Hint", SUMMARY_INDENT, "%s", report->hints.items[i]);
}

void budgets_print(const budget_list *budgets, FILE *out)
{
    for (size_t i = 0; i < budgets->count; i++) {
        const struct budget *budget = &budgets->items[i];
        print_paragraph(out, budget->holds ? STYLE_GOOD : STYLE_BAD,
                        budget->holds ? "Budget ok" : "Budget FAIL", SUMMARY_INDENT, "%s: %s",
                        budget->rule, budget->finding);
    }
}
