#include "cli/inputs/sides.h"

#include "cli/inputs/load.h"
#include "cli/model/view/marks.h"
#include "cli/support/memory.h"
#include "cli/support/progress.h"
#include "core/base/log.h"

#include <string.h>
#include <sys/stat.h>

static bool take_runs(const struct input_runs *runs, text_list *paths)
{
    /* Leaving a run out could hide the very failure that a gate is there for. */
    if (runs->unreadable > 0)
        return false;
    for (size_t i = 0; i < runs->runs.count; i++) {
        const char *first = capture_text(runs->runs.items[0].busiest, FACT_PROGRAM);
        const char *program = capture_text(runs->runs.items[i].busiest, FACT_PROGRAM);
        if (strcmp(program, first) != 0) {
            log_line("%s has runs of both '%s' and '%s', which are not repeats; name one capture, "
                     "or give each program a folder with 'vklap run -o'",
                     runs->folder, first, program);
            return false;
        }
        MUST_PUSH(*paths, must_strdup(runs->runs.items[i].busiest->folder));
    }
    return true;
}

static void warn_of_other_captures(struct comparison *comparison, enum side side,
                                   const struct input_runs *runs)
{
    size_t count = 0;
    char *programs = NULL;
    struct names *listed = NULL;
    for (size_t i = 0; i < runs->runs.count; i++) {
        const struct input_run *run = &runs->runs.items[i];
        for (size_t j = 0; j < run->captures.count; j++) {
            if (run->captures.items[j] == run->busiest)
                continue;
            const char *program = capture_text(run->captures.items[j], FACT_PROGRAM);
            if (names_add(&listed, program, count) == count)
                must_append(&programs, ", ", "'%s'", program);
            count++;
        }
    }
    if (count > 0)
        comparison_warn(comparison, side == BASE ? "others in base" : "others in new",
                        "only each run's busiest capture is compared, so %s leaves out %zu of %s",
                        side_names[side], count, programs);
    free(programs);
    names_free(&listed);
}

/* What is not a folder of runs is one run, for input_load to read or refuse. */
static bool list_runs(struct comparison *comparison, enum side side, text_list *paths)
{
    const char *input = comparison->options->inputs[side];
    if (input_is_foreign(input))
        return input_list_foreign(paths, input);
    struct input_runs runs = {0};
    struct stat status;
    bool listed = stat(input, &status) != 0 || !S_ISDIR(status.st_mode) ||
                  (input_find_runs(&runs, input) && take_runs(&runs, paths));
    if (listed && runs.runs.count > 0 && !isnan(comparison->options->threshold))
        listed = input_has_every_run(&runs, runs.runs.items[0].busiest);
    bool gates_counts = !isnan(comparison->options->threshold) &&
                        metric_is_of_shaders(&comparison->options->metric);
    for (size_t i = 0; listed && gates_counts && i < runs.runs.count; i++)
        listed = input_has_all_counts(&runs.runs.items[i]);
    warn_of_other_captures(comparison, side, &runs);
    input_runs_free(&runs);
    if (paths->count == 0)
        MUST_PUSH(*paths, must_strdup(input));
    return listed;
}

struct reading {
    text_list paths[SIDE_COUNT];
    const struct capture
        *as_written[SIDE_COUNT]; /* each side's first run, in which edits are found */
    const struct capture *compared[SIDE_COUNT]; /* the part of those that is compared */
    struct edits edits;
    struct view_options view; /* a copy, with the labels that stay apart on both sides */
};

/* Counts are compared among a counted capture's own timers and frames, whatever the timed one did.
 */
static const struct capture *compared_part(const struct view_options *options,
                                           const struct capture *run)
{
    return options->with_shader_counts && run->counted ? run->counted : run;
}

/* NULL after a printed fault. */
static const struct capture *add_run(struct comparison *comparison, const struct reading *reading,
                                     enum side side, size_t index)
{
    const struct capture *run = input_load_renamed(reading->paths[side].items[index],
                                                   side == BASE ? &reading->edits.renames : NULL);
    if (!run)
        return NULL;
    struct view view = {0};
    struct view_options options = reading->view;
    options.mark = (char *)comparison->options->marks[side];
    const char *shortfall = mark_shortfall(&options, run);
    if (shortfall) {
        comparison->mark_shortfall = shortfall;
        comparison_warn(comparison, shortfall, "in %s, %s", side_names[side], shortfall);
    }
    if (view_options_place(&options, run) &&
        view_build(&view, compared_part(&options, run), &options) &&
        comparison_begin_run(comparison, side, &view)) {
        comparison_check_facts(comparison, side, view.capture, reading->compared);
        comparison_add_timers(comparison, side, &view, &reading->edits);
        view_free(&view);
        return run;
    }
    view_free(&view);
    capture_free(run);
    return NULL;
}

static bool add_runs(struct comparison *comparison, const struct reading *reading)
{
    const struct capture *first[SIDE_COUNT] = {NULL};
    struct progress progress;
    progress_begin(&progress, "runs", reading->paths[BASE].count + reading->paths[NEW].count);
    bool succeeded = true;
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; succeeded && i < reading->paths[side].count; i++) {
            progress_show(&progress, comparison->sides[BASE].runs + comparison->sides[NEW].runs);
            const struct capture *run = add_run(comparison, reading, side, i);
            succeeded = run != NULL;
            if (i == 0)
                first[side] = run;
            else
                capture_free(run);
        }
    }
    progress_end(&progress);
    if (succeeded && comparison->options->per == PER_FRAME && !comparison_has_frames(comparison)) {
        log_line("--per frame needs frames in every run; 'vklap run --frame' can define them");
        succeeded = false;
    }
    succeeded = succeeded && comparison_add_shaders(comparison, first);
    capture_free(first[BASE]);
    capture_free(first[NEW]);
    return succeeded;
}

bool comparison_read(struct comparison *comparison)
{
    const struct diff_options *options = comparison->options;
    struct reading reading = {.view = options->view};
    struct names *fixed = NULL;
    bool succeeded = true;
    for (enum side side = BASE; succeeded && side < SIDE_COUNT; side++) {
        if (list_runs(comparison, side, &reading.paths[side]))
            reading.as_written[side] = input_load(reading.paths[side].items[0]);
        succeeded = reading.as_written[side] != NULL;
        if (succeeded) {
            reading.compared[side] = compared_part(&reading.view, reading.as_written[side]);
            labels_note_fixed(&fixed, reading.compared[side]);
        }
        comparison->sides[side].planned_runs = reading.paths[side].count;
    }
    reading.view.fixed_labels = fixed;
    succeeded = succeeded && edits_find(&reading.edits, reading.compared, &reading.view) &&
                add_runs(comparison, &reading);

    edits_free(&reading.edits);
    names_free(&fixed);
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        capture_free(reading.as_written[side]);
        text_list_free(&reading.paths[side]);
    }
    return succeeded;
}
