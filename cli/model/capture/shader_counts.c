/* Three steps. shader_counts.csv is read into one *tally* for each shader that has rows. Each row
 * of shaders.csv then becomes a *stage* of its pipeline, which points to its tally. Last, the
 * pipelines that ran claim their stages' tallies, and so it turns out which are shared. */
#include "cli/model/capture/shader_counts.h"

#include "cli/model/capture/pipeline_work.h"
#include "cli/model/capture/streams.h"
#include "cli/support/names.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NONE SIZE_MAX
#define CODE_FOLDER "shaders/"

struct tally {
    uint64_t holder_id; /* the pipeline, library or shader object that the counts are filed under */
    struct counted_shader shader; /* moves to the result when it is claimed */
    size_t claimed_as;            /* its index there, or NONE */
};

struct stage {
    struct counted_shader shader; /* without counts */
    size_t tally;                 /* NONE if it is not counted */
};

typedef ARRAY(struct stage) stage_list;

/* The arrays by pipeline are in the order of the counted capture's. */
struct loader {
    struct shader_counts *counts;
    const struct capture *given, *counted;
    struct names *texts, *tally_index;
    ARRAY(struct tally) tallies;
    stage_list *stages;
    size_t *matches; /* among the given capture's pipelines */
    struct pipeline_work *given_work, *counted_work;
    bool given_timers_are_whole, counted_timers_are_whole;
};

/* Takes over the text. */
static const char *keep(struct loader *loader, char *text)
{
    MUST_PUSH(loader->counts->texts, text);
    return text;
}

/* One copy serves all the rows that repeat a text. */
static const char *intern(struct loader *loader, const char *text)
{
    text_list *texts = &loader->counts->texts;
    size_t index = names_add(&loader->texts, text, texts->count);
    return index < texts->count ? texts->items[index] : keep(loader, must_copy_as_utf8(text));
}

/* The first reason stands. */
static void note_not_whole(struct loader *loader, const char *why)
{
    if (!loader->counts->why_not_whole)
        loader->counts->why_not_whole = why;
}

static void check_facts(struct loader *loader)
{
    const struct capture *counted = loader->counted;
    const char *state = capture_text(counted, FACT_COUNTS_STATE);
    if (!counted->coverage.is_complete)
        note_not_whole(loader, "the counted run is still going, or was killed");
    if (!capture_has_file(counted, shader_counts_schema.name))
        note_not_whole(loader, "shader_counts.csv is missing");
    if (coverage_is_stale(counted, shader_counts_schema.name))
        note_not_whole(loader, "shader_counts.csv is stale");
    if (coverage_is_stale(counted, shaders_schema.name) ||
        coverage_is_stale(counted, pipelines_schema.name))
        note_not_whole(loader, "shaders.csv or pipelines.csv is stale");
    loader->counts->may_be_too_high =
        !spelling_equal(state, "whole") && !spelling_equal(state, "in_flight");
    if (spelling_equal(state, "in_flight"))
        note_not_whole(loader, "some work had not finished when the counts were read");
    else if (spelling_equal(state, "window_edge"))
        note_not_whole(loader, "work near an edge of the measuring window may have been counted "
                               "on the wrong side of it");
    else if (spelling_equal(state, "loop_limit"))
        note_not_whole(loader, "a shader reached the driver's limit on loops, and lost counts");
    else if (!spelling_equal(state, "whole"))
        note_not_whole(loader, "capture.csv does not give counts_state as whole");
}

static size_t find_tally(struct loader *loader, uint64_t holder_id, uint64_t shader)
{
    char key[48];
    snprintf(key, sizeof key, "%" PRIu64 " %" PRIu64, holder_id, shader);
    size_t index = names_add(&loader->tally_index, key, loader->tallies.count);
    if (index == loader->tallies.count)
        MUST_PUSH(loader->tallies, (struct tally){.holder_id = holder_id, .claimed_as = NONE});
    return index;
}

static void add_row(struct loader *loader, struct counted_shader *shader,
                    struct shader_count_row row, enum counts_depth depth)
{
    if (!shader->stage)
        shader->stage = intern(loader, row.stage);
    if (row.block == 1)
        shader->totals.executions = row.executions;
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        shader->totals.costs[cost] = whole_sum(shader->totals.costs[cost], row.costs[cost]);
    if (depth != COUNTS_WITH_ROWS)
        return;
    row.stage = shader->stage;
    row.function = intern(loader, row.function);
    row.file = intern(loader, row.file);
    MUST_PUSH(shader->rows, row);
}

static int compare_rows(const void *first, const void *second)
{
    const struct shader_count_row *a = first, *b = second;
    int order = compare_numbers(a->block, b->block);
    order = order ? order : compare_numbers(a->file_id, b->file_id);
    return order ? order : compare_numbers(a->line, b->line);
}

/* The layer writes them in order of block, but a spreadsheet may have sorted them. */
static void order_rows(struct counted_shader *shader)
{
    struct shader_count_row *rows = shader->rows.items;
    for (size_t i = 1; i < shader->rows.count; i++)
        if (rows[i].block < rows[i - 1].block)
            qsort(rows, shader->rows.count, sizeof *rows, compare_rows);
}

static bool read_tallies(struct loader *loader, enum counts_depth depth)
{
    struct shader_count_row row, last = {0};
    size_t tally = NONE;
    struct stream *stream = stream_summary(loader->counted, &shader_counts_schema, &row, false);
    while (stream_next(stream)) {
        if (tally == NONE || row.pipeline_id != last.pipeline_id || row.shader != last.shader)
            tally = find_tally(loader, row.pipeline_id, row.shader);
        add_row(loader, &loader->tallies.items[tally].shader, row, depth);
        last = row;
    }
    uint64_t expected = capture_number(loader->counted, FACT_SHADER_COUNTS_ROWS);
    if (stream_rows(stream) != expected)
        note_not_whole(loader, "shader_counts.csv does not have as many rows as capture.csv says");
    loader->counts->may_be_too_high |= stream_rows(stream) > expected;
    for (size_t i = 0; i < loader->tallies.count; i++)
        order_rows(&loader->tallies.items[i].shader);
    return stream_close(stream);
}

/* A capture may come from anyone, so its rows may name no file outside its folder of shaders. */
static const char *saved_code(struct loader *loader, const char *file)
{
    bool is_inside = strncmp(file, CODE_FOLDER, strlen(CODE_FOLDER)) == 0 &&
                     !strchr(file + strlen(CODE_FOLDER), '/');
    char *path = is_inside ? capture_file(loader->counted, file) : NULL;
    return path ? keep(loader, path) : NULL;
}

static unsigned parse_arithmetic(const char *words)
{
    return (strcasestr(words, "fp16") ? ARITHMETIC_FP16 : 0) |
           (strcasestr(words, "fp64") ? ARITHMETIC_FP64 : 0) |
           (strcasestr(words, "matrix") ? ARITHMETIC_MATRIX : 0);
}

static bool read_stages(struct loader *loader)
{
    struct shader_file_row row;
    struct stream *stream = stream_summary(loader->counted, &shaders_schema, &row, false);
    while (stream_next(stream)) {
        size_t pipeline = pipeline_index(loader->counted, row.pipeline_id);
        if (pipeline == NO_PIPELINE || !spelling_equal(row.kind, "spirv"))
            continue;
        bool is_counted = known(row.counted_in) && known(row.counted_as);
        struct stage stage = {
            .shader = {.stage = intern(loader, row.stage),
                       .entry_point = intern(loader, row.entry_point),
                       .module_name = intern(loader, row.module_name),
                       .source_file = intern(loader, row.source_file),
                       .spirv_path = saved_code(loader, row.file),
                       .is_counted = is_counted,
                       .count_note = is_counted ? "" : intern(loader, row.count_note),
                       .late_depth = row.late_depth == 1,
                       .arithmetic = parse_arithmetic(row.arithmetic),
                       .totals = count_totals_blank()},
            .tally = is_counted ? find_tally(loader, row.counted_in, row.counted_as) : NONE,
        };
        MUST_PUSH(loader->stages[pipeline], stage);
    }
    return stream_close(stream);
}

static bool was_executed(const struct tally *tally)
{
    return tally->shader.totals.executions != 0;
}

enum ran {
    DID_NOT_RUN,
    MAY_HAVE_RUN,
    RAN
};

/* Where no timer tells, the counts do. */
static enum ran find_whether_ran(const struct loader *loader, size_t index)
{
    const struct pipeline *pipeline = &loader->counted->pipelines.items[index];
    if (loader->counted_work[index].places > 0)
        return RAN;
    if (spelling_equal(pipeline->kind, "library"))
        return DID_NOT_RUN;
    bool is_object = spelling_equal(pipeline->kind, "shader"), is_possible = false;
    for (size_t i = 0; i < loader->stages[index].count; i++) {
        const struct stage *stage = &loader->stages[index].items[i];
        const struct tally *tally =
            stage->tally == NONE ? NULL : &loader->tallies.items[stage->tally];
        if (tally && is_object)
            return DID_NOT_RUN; /* its counts go to the sets that have it */
        if (tally && was_executed(tally) && tally->holder_id == pipeline->id)
            return RAN;
        if (tally && !was_executed(tally) && spelling_equal(stage->shader.stage, "vert"))
            return DID_NOT_RUN;
        is_possible |= !tally || was_executed(tally);
    }
    return is_possible && !loader->counted_timers_are_whole ? MAY_HAVE_RUN : DID_NOT_RUN;
}

/* Gives the stage to the pipeline that was added last. */
static void claim(struct loader *loader, const struct stage *stage)
{
    struct shader_counts *counts = loader->counts;
    struct tally *tally = stage->tally == NONE ? NULL : &loader->tallies.items[stage->tally];
    size_t index = tally ? tally->claimed_as : NONE, user = counts->pipelines.count - 1;
    if (index == NONE) {
        struct counted_shader shader = stage->shader;
        shader.late_depth = false;
        index = counts->shaders.count;
        if (tally) {
            shader.totals = tally->shader.totals;
            shader.rows = tally->shader.rows;
            tally->claimed_as = index;
        }
        MUST_PUSH(counts->shaders, shader);
    }
    struct counted_shader *shader = &counts->shaders.items[index];
    if (shader->users.count > 0 && shader->users.items[shader->users.count - 1] == user)
        return;
    shader->late_depth |=
        stage->shader.late_depth && !counts->pipelines.items[user].has_same_fragments;
    MUST_PUSH(shader->users, user);
    MUST_PUSH(counts->pipelines.items[user].shaders, index);
}

/* What the pipeline with that index in the counted capture did in the timed one. NULL if it did
 * not run there, or if some of that run's work has no timer of its pipeline. */
static const struct pipeline_work *timed_work(const struct loader *loader, size_t index)
{
    size_t match = loader->matches[index];
    return loader->given != loader->counted && loader->given_timers_are_whole &&
                   match != NO_PIPELINE && loader->given_work[match].places > 0
               ? &loader->given_work[match]
               : NULL;
}

/* Traces are long, so they are read only if statistics leave some pipeline's work unknown. */
static void read_launches_if_needed(struct loader *loader)
{
    for (size_t i = 0; loader->counted_timers_are_whole && i < loader->counted->pipelines.count;
         i++) {
        const struct pipeline_work *timed = timed_work(loader, i);
        if (timed && !pipeline_work_is_comparable(timed, &loader->counted_work[i])) {
            pipeline_work_add_launches(loader->given_work, loader->given);
            pipeline_work_add_launches(loader->counted_work, loader->counted);
            return;
        }
    }
}

/* NULL if nothing shows that the timed capture's time is of other work than was counted. */
static const char *explain_no_rates(struct loader *loader, size_t index)
{
    const struct pipeline_work *timed = timed_work(loader, index);
    if (loader->given == loader->counted)
        return "the run has no timed capture; 'vklap run --annotate' makes one";
    if (!loader->given->coverage.is_complete)
        return "the timed run is still going, or was killed";
    if (loader->counts->why_not_whole)
        return loader->counts->why_not_whole;
    if (!loader->given_timers_are_whole || !loader->counted_timers_are_whole)
        return "some work has no timer of its pipeline";
    if (!timed)
        return "the two runs did different work: it ran only when counted";
    char *difference = pipeline_work_difference(timed, &loader->counted_work[index]);
    if (difference)
        return keep(loader, difference);
    return known(timed->gpu_ns) ? NULL : "some of its calls were not timed";
}

static void add_pipeline(struct loader *loader, size_t index, bool surely_ran)
{
    size_t match = loader->matches[index];
    const struct pipeline_work *timed = timed_work(loader, index);
    const struct pipeline_work *counted = &loader->counted_work[index];
    const char *why_no_rates = explain_no_rates(loader, index);
    bool is_unchecked = timed && !why_no_rates && !pipeline_work_is_comparable(timed, counted);
    if (is_unchecked)
        why_no_rates = "the work of the two runs could not be compared, as it has neither "
                       "pipeline statistics nor launch sizes; try '--statistics on'";
    MUST_PUSH(loader->counts->pipelines,
              (struct counted_pipeline){
                  .pipeline = match == NO_PIPELINE ? &loader->counted->pipelines.items[index]
                                                   : &loader->given->pipelines.items[match],
                  .is_counted_only = match == NO_PIPELINE,
                  .surely_ran = surely_ran,
                  .counted_calls = number_if(loader->counted_timers_are_whole, counted->calls),
                  .gpu_ns = timed ? timed->gpu_ns : BLANK,
                  .least_gpu_ns = timed ? timed->least_gpu_ns : 0,
                  .why_no_rates = why_no_rates,
                  .is_unchecked = is_unchecked,
                  .has_same_fragments = timed && loader->counted_timers_are_whole &&
                                        pipeline_work_has_same_fragments(timed, counted),
              });
}

/* Whether shaders.csv has each of the stages that pipelines.csv names. */
static bool has_every_stage(const struct pipeline *pipeline, const stage_list *stages)
{
    for (const char *name = pipeline->stages; *name; name += *name == '+') {
        size_t length = strcspn(name, "+"), i = 0;
        while (i < stages->count && !memmem(stages->items[i].shader.stage,
                                            strlen(stages->items[i].shader.stage), name, length))
            i++;
        if (i == stages->count)
            return false;
        name += length;
    }
    return true;
}

static void add_pipelines_that_ran(struct loader *loader)
{
    for (size_t i = 0; i < loader->counted->pipelines.count; i++) {
        const stage_list *stages = &loader->stages[i];
        if (!has_every_stage(&loader->counted->pipelines.items[i], stages))
            note_not_whole(loader, "shaders.csv lacks some stages");
        enum ran ran = find_whether_ran(loader, i);
        if (ran == DID_NOT_RUN)
            continue;
        add_pipeline(loader, i, ran == RAN);
        for (size_t at = 0; at < stages->count; at++)
            claim(loader, &stages->items[at]);
    }
}

/* The layer learns of a set of shader objects only from a timer. Counts that no pipeline has
 * claimed are therefore listed under the shader object or library itself. */
static void add_holders_of_the_rest(struct loader *loader)
{
    for (size_t i = 0; i < loader->counted->pipelines.count; i++) {
        bool is_added = false;
        for (size_t at = 0; at < loader->stages[i].count; at++) {
            const struct stage *stage = &loader->stages[i].items[at];
            const struct tally *tally =
                stage->tally == NONE ? NULL : &loader->tallies.items[stage->tally];
            if (!tally || tally->claimed_as != NONE || !was_executed(tally) ||
                tally->holder_id != loader->counted->pipelines.items[i].id)
                continue;
            if (!is_added)
                add_pipeline(loader, i, true);
            is_added = true;
            claim(loader, stage);
        }
    }
    for (size_t i = 0; i < loader->tallies.count; i++)
        if (loader->tallies.items[i].claimed_as == NONE && was_executed(&loader->tallies.items[i]))
            note_not_whole(loader, "shaders.csv lacks some of the shaders that were counted");
}

static void total_pipeline(const struct shader_counts *counts, struct counted_pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->shaders.count; i++) {
        const struct counted_shader *shader = &counts->shaders.items[pipeline->shaders.items[i]];
        bool has_run = shader->totals.executions != 0;
        count_totals_add(&pipeline->totals, &shader->totals);
        if (shader->users.count > 1 && has_run)
            pipeline->totals = count_totals_blank();
        pipeline->surely_ran |= shader->is_counted && shader->users.count == 1 && has_run;
    }
    if (counts->why_not_whole && (!pipeline->why_no_rates || pipeline->is_unchecked)) {
        pipeline->why_no_rates = counts->why_not_whole;
        pipeline->is_unchecked = false;
    }
}

static void free_loader(struct loader *loader)
{
    for (size_t i = 0; i < loader->tallies.count; i++)
        if (loader->tallies.items[i].claimed_as == NONE)
            ARRAY_FREE(loader->tallies.items[i].shader.rows);
    for (size_t i = 0; i < loader->counted->pipelines.count; i++)
        ARRAY_FREE(loader->stages[i]);
    ARRAY_FREE(loader->tallies);
    names_free(&loader->texts);
    names_free(&loader->tally_index);
    free(loader->stages);
    free(loader->matches);
    free(loader->given_work);
    free(loader->counted_work);
}

bool shader_counts_load(struct shader_counts *counts, const struct capture *capture,
                        enum counts_depth depth)
{
    const struct capture *counted = capture->counted;
    *counts = (struct shader_counts){.counted = counted};
    if (!counted)
        return true;
    struct loader loader = {
        .counts = counts,
        .given = capture,
        .counted = counted,
        .stages = must_calloc(counted->pipelines.count, sizeof *loader.stages),
        .matches = pipelines_match(counted, capture),
        .given_work = pipeline_work_gather(capture),
        .counted_work = pipeline_work_gather(counted),
        .given_timers_are_whole = pipeline_timers_are_whole(capture),
        .counted_timers_are_whole = pipeline_timers_are_whole(counted),
    };
    check_facts(&loader);
    bool succeeded = read_tallies(&loader, depth) && read_stages(&loader);
    if (succeeded) {
        read_launches_if_needed(&loader);
        add_pipelines_that_ran(&loader);
        add_holders_of_the_rest(&loader);
        for (size_t i = 0; i < counts->pipelines.count; i++)
            total_pipeline(counts, &counts->pipelines.items[i]);
    }
    free_loader(&loader);
    return succeeded;
}

void shader_counts_free(struct shader_counts *counts)
{
    for (size_t i = 0; i < counts->pipelines.count; i++)
        ARRAY_FREE(counts->pipelines.items[i].shaders);
    for (size_t i = 0; i < counts->shaders.count; i++) {
        ARRAY_FREE(counts->shaders.items[i].users);
        ARRAY_FREE(counts->shaders.items[i].rows);
    }
    ARRAY_FREE(counts->pipelines);
    ARRAY_FREE(counts->shaders);
    text_list_free(&counts->texts);
}
