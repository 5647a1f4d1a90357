#include "cli/model/annotation/findings.h"

#include "cli/support/names.h"
#include "cli/support/units.h"

#include <inttypes.h>
#include <string.h>

#define MOST_OF_THE_WORK 0.5

/* Code has diverged if it keeps no more of the lanes that the stage started with than the first.
 * That stands out if such code, with its idle lanes, is at least the second share of the work. */
#define DIVERGED_LANES 0.6
#define NOTABLE_DIVERGENCE 0.2

#define FEW_FRAGMENT_LANES 0.5
#define FEW_WORKGROUP_LANES 0.9

char *place_in_words(const struct annotation *annotation, const struct shader_count_row *row)
{
    char *name = (has_line(row) ? annotation_file_name : annotation_function_name)(annotation, row);
    char *place = has_line(row)
                      ? must_format("%s:%" PRIu64, name, row->line)
                      : must_format("block %" PRIu64 "%s%s", row->block, *name ? " of " : "", name);
    free(name);
    return place;
}

static void add_finding(struct annotated_stage *stage, const char *kind,
                        const struct shader_count_row *place, char *text)
{
    MUST_PUSH(stage->findings, (struct finding){kind, text, place});
}

/* An optimiser copies a loop into each caller, and the copies share their line. Returns each loop's
 * work, with that of all copies given to the first. The caller frees the array. */
static double *work_with_copies(const struct breakdown *breakdown)
{
    double *work = must_calloc(breakdown->loops.count, sizeof *work);
    struct names *firsts = NULL;
    for (size_t i = 0; i < breakdown->loops.count; i++) {
        const struct counted_loop *loop = &breakdown->loops.items[i];
        char *key = must_format("%" PRIu64 " %" PRIu64 " %zu", loop->head->file_id,
                                loop->head->line, loop->depth);
        work[has_line(loop->head) ? names_add(&firsts, key, i) : i] += loop->work;
        free(key);
    }
    names_free(&firsts);
    return work;
}

/* Of nested loops that all hold most of the work, the innermost says most. */
static void find_main_loop(struct annotated_stage *stage, const struct annotation *annotation)
{
    const struct counted_loop *loops = stage->breakdown.loops.items, *found = NULL;
    double *work = work_with_copies(&stage->breakdown);
    for (size_t i = 0; i < stage->breakdown.loops.count; i++)
        if (work[i] > MOST_OF_THE_WORK * stage->work && (!found || loops[i].depth > found->depth))
            found = &loops[i];
    if (found) {
        char *place = place_in_words(annotation, found->head);
        add_finding(stage, "loop", found->head,
                    must_format("The loop at %s holds %s of the work.", place,
                                show_percent(work[found - loops] / stage->work).text));
        free(place);
    }
    free(work);
}

static void find_divergence(struct annotated_stage *stage, const struct annotation *annotation)
{
    const struct breakdown *breakdown = &stage->breakdown;
    const struct shader_count_row *worst = NULL;
    double all = 0, diverged = 0, most_idle = 0;
    for (size_t i = 0; i < breakdown->rows.count; i++) {
        const struct shader_count_row *row = &breakdown->rows.items[i];
        double cost = work_with_idle_lanes(row), idle = cost - work_of(row->costs);
        all += cost;
        if (!(lane_use_of(row) <= DIVERGED_LANES * breakdown->lane_use))
            continue;
        diverged += cost;
        if (idle > most_idle) {
            most_idle = idle;
            worst = row;
        }
    }
    if (!worst || !(diverged >= NOTABLE_DIVERGENCE * all))
        return;
    char *place = place_in_words(annotation, worst);
    add_finding(stage, "divergence", worst,
                must_format("Only %s of the lanes are in use at %s, against %s at the start, as "
                            "neighbouring invocations branch apart. With its idle lanes, such "
                            "code is %s of the work.",
                            show_percent(lane_use_of(worst)).text, place,
                            show_percent(breakdown->lane_use).text,
                            show_percent(diverged / all).text));
    free(place);
}

static void find_idle_start(struct annotated_stage *stage)
{
    const char *name = stage->shader->stage;
    double lane_use = stage->breakdown.lane_use;
    if (strcmp(name, "frag") == 0 && lane_use < FEW_FRAGMENT_LANES)
        add_finding(stage, "triangles", NULL,
                    must_format("Its triangles are so small or thin that most lanes are helpers or "
                                "idle: only %s shade a pixel.",
                                show_percent(lane_use).text));
    bool has_workgroups =
        strcmp(name, "comp") == 0 || strcmp(name, "task") == 0 || strcmp(name, "mesh") == 0;
    if (!has_workgroups || !(lane_use < FEW_WORKGROUP_LANES))
        return;
    char *text = must_strdup("Its workgroup");
    const uint64_t *size = stage->workgroup;
    if (known(size_product(size)))
        must_append(&text, " ", "of %" PRIu64 "x%" PRIu64 "x%" PRIu64, size[0], size[1], size[2]);
    must_append(&text, " ",
                "does not fill its subgroups: only %s of the lanes are ever in use. Make its size "
                "along x a multiple of the subgroup size.",
                show_percent(lane_use).text);
    add_finding(stage, "workgroup", NULL, text);
}

void findings_add(struct annotated_stage *stage, const struct annotation *annotation)
{
    find_main_loop(stage, annotation);
    find_divergence(stage, annotation);
    find_idle_start(stage);
    if (stage->has_late_depth)
        add_finding(stage, "late_depth", NULL,
                    must_strdup("Counting turned off the early depth test, so hidden fragments "
                                "are counted too. A plain run may skip them."));
}
