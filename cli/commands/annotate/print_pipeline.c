/* One pipeline: each stage's listing with what stands out in it, and then its rates. The words come
 * after the listings, where a terminal leaves them in view. */
#include "cli/commands/annotate/print.h"
#include "cli/model/annotation/findings.h"
#include "cli/support/units.h"

#define HEADING_WIDTH 12
#define HOTTEST_LINES 3

static void print_hottest(struct sheet *sheet, const struct annotation *annotation,
                          const struct listing *listing)
{
    const struct listed_line *hottest[HOTTEST_LINES];
    size_t count = listing_hottest(listing, hottest, HOTTEST_LINES);
    char *text = NULL;
    for (size_t rank = 0; rank < count; rank++) {
        const struct shader_count_row *row = &hottest[rank]->row;
        char *place =
            known(row->block) ? place_in_words(annotation, row) : must_strdup("code with no line");
        must_append(&text, ", ", "%s (%s)", place, show_percent(hottest[rank]->share).text);
        free(place);
    }
    if (count > 1)
        sheet_line(sheet, STYLE_BOLD, "Hottest", "%s", text);
    free(text);
}

static void print_stage_heading(struct sheet *sheet, const struct annotated_pipeline *pipeline,
                                const struct annotated_stage *stage)
{
    const char *name = stage->shader->stage;
    uint64_t invocations = stage->totals.executions;
    if (!stage->shader->is_counted) {
        sheet_line(sheet, STYLE_BOLD, "Stage", "%s, not counted: %s", name, stage_note(stage));
        return;
    }
    char *text = invocations ? must_format("%s, %s invocation%s", name,
                                           show_count(invocations).text, plural(invocations))
                             : must_format("%s, which never ran", name);
    if (pipeline->stages.count > 1 && stage->work > 0 && !stage->is_shared)
        must_append(&text, ", ", "%s of the counted work",
                    show_percent(stage->work / pipeline->work).text);
    if (stage->is_shared)
        must_append(&text, "; ", "%s", stage_note(stage));
    sheet_line(sheet, STYLE_BOLD, "Stage", "%s", text);
    free(text);
}

static void print_stage(struct sheet *sheet, const struct listed_pipeline *listed, size_t index,
                        bool shows_all)
{
    const struct annotated_stage *stage = &listed->pipeline->stages.items[index];
    const struct listing *listing = &listed->listings[index];
    if (index > 0)
        sheet_gap(sheet);
    print_stage_heading(sheet, listed->pipeline, stage);
    if (listing->lines.count == 0)
        return;
    sheet_gap(sheet);
    print_listing(listed, index, shows_all);
    if (stage->work > 0 || stage->findings.count > 0 || listing->remarks.count > 0)
        sheet_gap(sheet);
    print_hottest(sheet, listed->annotation, listing);
    for (size_t i = 0; i < stage->findings.count; i++)
        sheet_line(sheet, STYLE_WARNING, i ? "" : "Stands out", "%s",
                   stage->findings.items[i].text);
    for (size_t i = 0; i < listing->remarks.count; i++)
        sheet_line(sheet, STYLE_BOLD, i ? "" : "Source", "%s", listing->remarks.items[i]);
}

static void print_rates(struct sheet *sheet, const struct annotated_pipeline *pipeline)
{
    const struct roofline *roofline = &pipeline->roofline;
    if (known(pipeline->gpu_ns))
        sheet_line(sheet, STYLE_BOLD, "GPU time", "%s", show_duration(pipeline->gpu_ns).text);
    if (roofline->why_no_rates)
        sheet_line(sheet, STYLE_BOLD, "Rates", "none: %s", roofline->why_no_rates);
    const char *heading = "Rates";
    for (enum roof roof = 0; roof < ROOF_COUNT; roof++) {
        if (!(roofline->per_second[roof] > 0))
            continue;
        char *text = must_format("%s %s", show_amount(roofline->per_second[roof] / 1e9).text,
                                 roof_words[roof].unit);
        if (isfinite(roofline->share[roof]))
            must_append(&text, ", ", "%s of the peak", show_percent(roofline->share[roof]).text);
        sheet_line(sheet, STYLE_BOLD, heading, "%s", text);
        heading = "";
        free(text);
    }
    if (roofline->verdict)
        sheet_line(sheet, STYLE_BOLD, "Verdict", "%s", roofline->verdict);
}

void print_listed_pipeline(const struct listed_pipeline *listed, bool shows_all)
{
    struct sheet sheet = {.out = stdout, .indent = HEADING_WIDTH};
    sheet_line(&sheet, STYLE_BOLD, "Pipeline", "%s", pipeline_title(listed->pipeline->pipeline));
    for (size_t i = 0; i < listed->pipeline->stages.count; i++)
        print_stage(&sheet, listed, i, shows_all);
    sheet_gap(&sheet);
    print_rates(&sheet, listed->pipeline);
    for (size_t i = 0; i < listed->annotation->caveats.count; i++)
        sheet_remark(&sheet, listed->annotation->caveats.items[i]);
}
