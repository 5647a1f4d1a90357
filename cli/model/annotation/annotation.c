#include "cli/model/annotation/annotation.h"

#include "cli/model/annotation/findings.h"
#include "cli/model/annotation/memory_use.h"
#include "cli/model/capture/count_note_words.h"
#include "cli/model/capture/pipeline_work.h"
#include "cli/support/names.h"
#include "cli/support/units.h"

#include <inttypes.h>
#include <string.h>

char *annotation_file_name(const struct annotation *annotation, const struct shader_count_row *row)
{
    if (!has_line(row))
        return must_strdup("");
    return *row->file && !annotation->hides_source
               ? must_strdup(row->file)
               : must_format("file %" PRIu64, or_zero(row->file_id));
}

char *annotation_function_name(const struct annotation *annotation,
                               const struct shader_count_row *row)
{
    if (!known(row->function_id))
        return must_strdup("");
    /* glslang puts the parameters' types after a name, in a code of its own. */
    return *row->function && !annotation->hides_source
               ? must(strndup(row->function, 1 + strcspn(row->function + 1, "(")))
               : must_format("function %" PRIu64, row->function_id);
}

const char *stage_note(const struct annotated_stage *stage)
{
    if (!stage->shader->is_counted)
        return count_note_explanation(stage->shader->count_note);
    return stage->is_shared ? "its counts are of every pipeline that shares it" : "";
}

static void add_part(struct annotated_stage *stage, const struct counted_shader *shader)
{
    for (size_t i = 0; i < stage->parts.count && shader->users.count > 1; i++)
        if (stage->parts.items[i] == shader)
            return;
    MUST_PUSH(stage->parts, shader);
    count_totals_add(&stage->totals, &shader->totals);
    stage->has_late_depth |= shader->late_depth;
    stage->is_shared |= shader->users.count > 1;
    if (!stage->shader || !shader->is_counted)
        stage->shader = shader;
}

static void add_pipeline(struct annotation *annotation, struct names **twins,
                         const struct counted_pipeline *counted)
{
    const struct pipeline *stored = counted->pipeline;
    char *key =
        must_format("%s\n%zu\n%s", stored->hash, counted->shaders.count, pipeline_title(stored));
    size_t at = names_add(twins, key, annotation->pipelines.count);
    free(key);
    if (at == annotation->pipelines.count)
        MUST_PUSH(annotation->pipelines, (struct annotated_pipeline){.pipeline = stored});

    struct annotated_pipeline *pipeline = &annotation->pipelines.items[at];
    if (!counted->is_counted_only)
        MUST_PUSH(pipeline->ids, stored->id);
    pipeline->gpu_ns = whole_sum(pipeline->gpu_ns, counted->gpu_ns);
    pipeline->least_gpu_ns = known_sum(pipeline->least_gpu_ns, counted->least_gpu_ns);
    if (!pipeline->why_not_paired)
        pipeline->why_not_paired = counted->why_no_rates;
    for (size_t i = 0; i < counted->shaders.count; i++) {
        if (i == pipeline->stages.count)
            MUST_PUSH(pipeline->stages, (struct annotated_stage){.number = i + 1});
        add_part(&pipeline->stages.items[i],
                 &annotation->counts.shaders.items[counted->shaders.items[i]]);
    }
}

static void find_workgroup(struct annotated_stage *stage, const shader_rows *occupancy,
                           uint64_t pipeline_id)
{
    const struct shader_row *found = NULL;
    for (size_t i = shader_rows_first(occupancy, pipeline_id);
         i < occupancy->count && occupancy->items[i].pipeline_id == pipeline_id; i++)
        if (strcmp(occupancy->items[i].stage, stage->shader->stage) == 0)
            found = &occupancy->items[i];
    for (unsigned axis = 0; axis < COUNT_OF(stage->workgroup); axis++)
        stage->workgroup[axis] =
            found ? shader_row_figure(found, FIGURE_WORKGROUP_X + axis) : BLANK;
}

static void describe_stages(const struct annotation *annotation,
                            struct annotated_pipeline *pipeline, const shader_rows *occupancy)
{
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        struct annotated_stage *stage = &pipeline->stages.items[i];
        stage->work = work_of(stage->totals.costs);
        find_workgroup(stage, occupancy, pipeline->ids.count > 0 ? pipeline->ids.items[0] : 0);
        breakdown_make(&stage->breakdown, stage->parts.items,
                       stage->shader->is_counted ? stage->parts.count : 0);
        findings_add(stage, annotation);
        pipeline->work += fmax(stage->work, 0);
    }
}

/* NULL if the counts are of just the work that was timed. */
static const char *why_no_rates(const struct annotated_pipeline *pipeline)
{
    if (pipeline->why_not_paired)
        return pipeline->why_not_paired;
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        const struct annotated_stage *stage = &pipeline->stages.items[i];
        if (!stage->shader->is_counted)
            return "not all of its stages were counted";
        if (stage->is_shared && stage->totals.executions > 0)
            return "it shares a stage, and so its counts, with other pipelines";
        if (stage->has_late_depth)
            return "its counts include hidden fragments, which the timed run may have skipped";
    }
    if (pipeline->stages.count == 0)
        return "none of its stages is known";
    return pipeline->gpu_ns == 0 ? "it took no time that could be measured" : NULL;
}

/* What the timed capture says beyond the times. The arrays are in the order of its pipelines. */
struct timed_run {
    struct pipeline_work *work;
    uint64_t *warm_up_ns;
    uint64_t most_memory_bytes;
};

/* A driver may compile a shader in its first call. The caller frees the array. */
static uint64_t *find_warm_up(const struct capture *capture)
{
    uint64_t *warm_up_ns = must_calloc(capture->pipelines.count, sizeof *warm_up_ns);
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        size_t at = pipeline_at_place(capture, timer);
        uint64_t later_ns = known_quotient(known_less(timer->gpu.total_ns, timer->gpu_first_ns),
                                           known_less(timer->gpu.count, 1));
        if (at != NO_PIPELINE && known(later_ns))
            warm_up_ns[at] = known_max(warm_up_ns[at], known_less(timer->gpu_first_ns, later_ns));
    }
    return warm_up_ns;
}

static struct roofline find_roofline(const struct annotation *annotation,
                                     const struct annotated_pipeline *pipeline,
                                     const struct timed_run *run)
{
    const char *why_not = why_no_rates(pipeline);
    if (why_not)
        return roofline_blank(why_not);

    struct count_totals totals = {0};
    struct roofline_input input = {&totals, pipeline->gpu_ns,
                                   .most_memory_bytes = run->most_memory_bytes};
    for (size_t i = 0; i < pipeline->ids.count; i++) {
        size_t at = pipeline_index(annotation->capture, pipeline->ids.items[i]);
        const struct pipeline_work *work = &run->work[at];
        input.commands = whole_sum(
            input.commands, known_max(work->calls, known_sum(work->draws, work->dispatches)));
        input.warm_up_ns = known_sum(input.warm_up_ns, run->warm_up_ns[at]);
    }
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        const struct annotated_stage *stage = &pipeline->stages.items[i];
        count_totals_add(&totals, &stage->totals);
        input.arithmetic |= stage->shader->arithmetic;
    }
    return roofline_make(&input, &annotation->peaks);
}

bool annotation_has_peaks(const struct annotation *annotation)
{
    return isfinite(annotation->peaks.of[PEAK_FP32].per_second) &&
           isfinite(peaks_memory_rate(&annotation->peaks, 1, 0));
}

/* Such a pipeline has no row, since the counted capture says nothing of it. */
static void note_timed_only(struct annotation *annotation, const struct timed_run *run)
{
    const struct capture *capture = annotation->capture;
    size_t count = 0;
    for (size_t i = 0; i < capture->pipelines.count; i++)
        count += run->work[i].places > 0;
    for (size_t i = 0; i < annotation->pipelines.count; i++) {
        const struct annotated_pipeline *pipeline = &annotation->pipelines.items[i];
        for (size_t id = 0; id < pipeline->ids.count && count > 0; id++)
            count -= run->work[pipeline_index(capture, pipeline->ids.items[id])].places > 0;
    }
    if (count > 0)
        MUST_PUSH(annotation->caveats,
                  must_format("The counted run lacks %zu pipeline%s that the timed one ran.", count,
                              plural(count)));
}

/* A peak that is too low makes a share too high, and so can give a false bound. */
static void note_unsteady_peaks(struct annotation *annotation)
{
    char *names = NULL;
    for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        if (kind != PEAK_FP64 && annotation->peaks.of[kind].spread > PEAKS_WIDE_SPREAD)
            must_append(&names, ", ", "%s", peak_names[kind]);
    if (names)
        MUST_PUSH(annotation->caveats,
                  must_format("Some peaks were unsteady and may be too low (%s), so shares of them "
                              "may be too high and verdicts wrong. Run 'vklap peaks' again on a "
                              "quiet machine.",
                              names));
    free(names);
}

static bool add_rooflines(struct annotation *annotation)
{
    const struct capture *capture = annotation->capture;
    bool has_rates = false;
    for (size_t i = 0; i < annotation->pipelines.count; i++)
        has_rates |= !why_no_rates(&annotation->pipelines.items[i]);
    peaks_load(&annotation->peaks, capture);
    if (has_rates && !annotation_has_peaks(annotation))
        MUST_PUSH(annotation->caveats,
                  must_strdup("No peaks are kept for this device and driver. Run 'vklap peaks' "
                              "once, and each pipeline gets its share of them and a verdict."));
    if (has_rates)
        note_unsteady_peaks(annotation);

    struct timed_run run = {pipeline_work_gather(capture), find_warm_up(capture), BLANK};
    bool succeeded = !has_rates || !annotation_has_peaks(annotation) ||
                     memory_use_read(capture, &run.most_memory_bytes);
    for (size_t i = 0; i < annotation->pipelines.count; i++) {
        struct annotated_pipeline *pipeline = &annotation->pipelines.items[i];
        pipeline->roofline = find_roofline(annotation, pipeline, &run);
    }
    note_timed_only(annotation, &run);
    free(run.work);
    free(run.warm_up_ns);
    return succeeded;
}

static int compare_pipelines(const void *first, const void *second)
{
    const struct annotated_pipeline *a = first, *b = second;
    int order = compare_numbers(b->least_gpu_ns, a->least_gpu_ns);
    order = order ? order : (b->work > a->work) - (b->work < a->work);
    return order ? order : compare_numbers(a->pipeline->id, b->pipeline->id);
}

bool annotation_make(struct annotation *annotation)
{
    const struct shader_counts *counts = &annotation->counts;
    if (!shader_counts_load(&annotation->counts, annotation->capture, COUNTS_WITH_ROWS))
        return false;
    if (!counts->counted)
        return true;
    if (counts->why_not_whole)
        MUST_PUSH(annotation->caveats,
                  must_format("The counts are not whole: %s.", counts->why_not_whole));

    struct names *twins = NULL;
    for (size_t i = 0; i < counts->pipelines.count; i++)
        add_pipeline(annotation, &twins, &counts->pipelines.items[i]);
    names_free(&twins);
    for (size_t i = 0; i < counts->shaders.count; i++)
        annotation->work += fmax(work_of(counts->shaders.items[i].totals.costs), 0);

    shader_rows occupancy = {0};
    bool succeeded = shader_rows_from_capture(&occupancy, annotation->capture);
    for (size_t i = 0; i < annotation->pipelines.count && succeeded; i++)
        describe_stages(annotation, &annotation->pipelines.items[i], &occupancy);
    shader_rows_free(&occupancy);
    if (annotation->pipelines.count > 0)
        qsort(annotation->pipelines.items, annotation->pipelines.count,
              sizeof *annotation->pipelines.items, compare_pipelines);
    return succeeded && add_rooflines(annotation);
}

static void free_stage(struct annotated_stage *stage)
{
    for (size_t i = 0; i < stage->findings.count; i++)
        free(stage->findings.items[i].text);
    ARRAY_FREE(stage->findings);
    ARRAY_FREE(stage->parts);
    breakdown_free(&stage->breakdown);
}

void annotation_free(struct annotation *annotation)
{
    for (size_t i = 0; i < annotation->pipelines.count; i++) {
        struct annotated_pipeline *pipeline = &annotation->pipelines.items[i];
        for (size_t stage = 0; stage < pipeline->stages.count; stage++)
            free_stage(&pipeline->stages.items[stage]);
        ARRAY_FREE(pipeline->stages);
        ARRAY_FREE(pipeline->ids);
        roofline_free(&pipeline->roofline);
    }
    ARRAY_FREE(annotation->pipelines);
    text_list_free(&annotation->caveats);
    shader_counts_free(&annotation->counts);
}
