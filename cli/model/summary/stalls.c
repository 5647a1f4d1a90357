#include "cli/model/summary/stalls.h"

#include "cli/model/summary/summary.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"
#include "cli/support/units.h"

#include <inttypes.h>
#include <string.h>

#define CAUSES_SHOWN 3
#define LEAST_CAUSE_SHARE 0.05
#define HITCHES_EXPLAINED 10

static struct shown show_clock_time(uint64_t ns)
{
    struct shown shown = {SHOWN_BLANK};
    uint64_t tenths = ns / (SECOND_NS / 10);
    if (known(ns))
        snprintf(shown.text, sizeof shown.text, "%" PRIu64 ":%02u.%u", tenths / 600,
                 (unsigned)(tenths / 10 % 60), (unsigned)(tenths % 10));
    return shown;
}

bool stalls_load(struct stalls_report *stalls, const struct capture *capture,
                 const struct view_options *options)
{
    *stalls = (struct stalls_report){0};
    bool succeeded = idle_load(&stalls->idle, capture) &&
                     hitches_load(&stalls->hitches, capture, options->frames, options->time_ns);
    if (options->by == BY_FRAME)
        stalls->explained =
            known_min(stalls->hitches.count, known_max(options->top, HITCHES_EXPLAINED));
    for (size_t i = 0; succeeded && i < stalls->explained; i++)
        succeeded = hitch_explain(&stalls->hitches.items[i], capture);
    return succeeded;
}

void stalls_report_free(struct stalls_report *stalls)
{
    idle_free(&stalls->idle);
    hitches_free(&stalls->hitches);
}

static void print_causes(const struct idle *idle, const char *extent)
{
    if (idle->main_idle_ns == 0)
        return;
    print_paragraph(stdout, STYLE_BOLD, "Idle", SUMMARY_INDENT, "%s between batches on %s%s",
                    show_duration(idle->main_idle_ns).text, idle->stalls.items[0].queue, extent);
    for (size_t i = 0; i < idle->main_count && i < CAUSES_SHOWN; i++) {
        const struct stall *stall = &idle->stalls.items[i];
        double share = known_ratio(stall->idle_ns, idle->main_idle_ns);
        if (share >= LEAST_CAUSE_SHARE)
            print_paragraph(stdout, STYLE_BOLD, "", SUMMARY_INDENT, "%-7s  %6s  %s",
                            show_duration(stall->idle_ns).text, show_percent(share).text,
                            idle_explain(stall->cause));
    }
}

static const char *where_slow(const struct hitch *hitch)
{
    return hitch->slow_ns == hitch->duration_ns ? "" : " on the GPU";
}

void stalls_print(const struct stalls_report *stalls, bool is_range)
{
    const char *extent = is_range ? " (of the whole run)" : "";
    char *bound = idle_describe_bound(&stalls->idle);
    if (bound)
        print_paragraph(stdout, STYLE_BOLD, "Bound by", SUMMARY_INDENT, "%s%s", bound, extent);
    free(bound);
    if (stalls->idle.advice)
        print_paragraph(stdout, STYLE_PLAIN, "", SUMMARY_INDENT, "%s", stalls->idle.advice);
    print_causes(&stalls->idle, extent);

    const struct hitch *worst = stalls->hitches.items;
    if (stalls->hitches.count > 0 && stalls->explained == 0)
        print_paragraph(stdout, STYLE_BOLD, "Hitches", SUMMARY_INDENT,
                        "the worst took %s%s, at %s; --by frame says why",
                        show_duration(worst->slow_ns).text, where_slow(worst),
                        show_clock_time(worst->start_ns).text);
}

void hitches_print(const struct stalls_report *stalls)
{
    if (stalls->explained > 0)
        putchar('\n');
    for (size_t i = 0; i < stalls->explained; i++) {
        const struct hitch *hitch = &stalls->hitches.items[i];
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
    if (stalls->explained > 0 && stalls->explained < stalls->hitches.count)
        print_paragraph(stdout, STYLE_PLAIN, "", SUMMARY_INDENT,
                        "and %zu more: --at goes to a time, and --top lists more",
                        stalls->hitches.count - stalls->explained);
}

static void write_stall(struct records *records, const struct stall *stall)
{
    records_text(records, "queue", stall->queue);
    records_text(records, "cause", stall->cause);
    records_number(records, "idle_ns", stall->idle_ns);
    records_number(records, "gaps", stall->gaps);
    records_number(records, "longest_ns", stall->longest_ns);
    records_end_row(records);
}

static void write_hitch(struct records *records, const struct hitch *hitch)
{
    const struct difference *culprit = hitch->difference_count ? hitch->differences : NULL;
    records_number(records, "frame", hitch->frame);
    records_number(records, "start_ns", hitch->start_ns);
    records_number(records, "duration_ns", hitch->duration_ns);
    records_number(records, "gpu_busy_ns", hitch->gpu_busy_ns);
    records_number(records, "typical_ns", hitch->typical_ns);
    records_text(records, "culprit_kind", culprit ? culprit->kind : "");
    records_text(records, "culprit", culprit ? culprit->name : "");
    records_number(records, "culprit_extra_ns", culprit ? culprit->extra_ns : BLANK);
    records_end_row(records);
}

void stalls_write_json(struct records *object, const struct stalls_report *stalls)
{
    records_text(object, "bound", bound_name(stalls->idle.bound));
    struct records rows = records_begin_list(object, "idle");
    for (size_t i = 0; i < stalls->idle.stalls.count; i++)
        write_stall(&rows, &stalls->idle.stalls.items[i]);
    records_end(&rows);

    rows = records_begin_list(object, "hitches");
    for (size_t i = 0; i < stalls->hitches.count; i++)
        write_hitch(&rows, &stalls->hitches.items[i]);
    records_end(&rows);
}
