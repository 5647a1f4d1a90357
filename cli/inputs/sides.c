#include "cli/inputs/sides.h"

#include "cli/foreign/import/import.h"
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
static bool list_runs(struct comparison *comparison, enum side side, struct run_list *list)
{
    const char *input = comparison->options->inputs[side];
    if (run_list_find_foreign(list, input))
        return true;
    text_list *paths = &list->paths;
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

/* A run or, if it comes in parts, its first part and what gives the others. */
struct loaded_run {
    const struct capture *part;
    struct import *rest;
};

struct reading {
    struct run_list runs[SIDE_COUNT];
    bool is_in_parts; /* both sides are foreign, so no edit has to be looked for in a whole run */
    /* Each side's first run. Edits and fixed labels are found in these. */
    struct loaded_run as_written[SIDE_COUNT];
    bool must_reload[SIDE_COUNT];               /* to add that run */
    const struct capture *compared[SIDE_COUNT]; /* of each of those, the capture that is compared */
    const struct capture *first[SIDE_COUNT];    /* the same runs as they were added */
    struct edits edits;
    struct names *fixed_labels; /* which stay apart on both sides */
};

/* Counts are compared among a counted capture's own timers and frames, whatever the timed one did.
 */
static const struct capture *compared_capture(const struct view_options *options,
                                              const struct capture *run)
{
    return options->with_shader_counts && run->counted ? run->counted : run;
}

/* It has no part after a printed fault. */
static struct loaded_run load(const struct comparison *comparison, const struct reading *reading,
                              enum side side, size_t index)
{
    const struct run_list *runs = &reading->runs[side];
    if (!reading->is_in_parts)
        return (struct loaded_run){
            run_list_load(runs, index, side == BASE ? &reading->edits.renames : NULL), NULL};
    struct import *import = import_open(&runs->foreign.items[index], &comparison->options->view);
    return (struct loaded_run){import ? import_next_part(import) : NULL, import};
}

/* False after a printed fault. */
static bool add_part(struct comparison *comparison, const struct reading *reading, enum side side,
                     const struct capture *part, bool begins_run)
{
    struct view view = {0};
    struct view_options options = comparison->options->view;
    options.fixed_labels = reading->fixed_labels;
    options.mark = (char *)comparison->options->marks[side];
    const char *shortfall = mark_shortfall(&options, part);
    if (shortfall) {
        comparison->mark_shortfall = shortfall;
        comparison_warn(comparison, shortfall, "in %s, %s", side_names[side], shortfall);
    }
    bool succeeded = view_options_place(&options, part) &&
                     view_build(&view, compared_capture(&options, part), &options) &&
                     (!begins_run || comparison_begin_run(comparison, side, &view));
    if (succeeded && begins_run)
        comparison_check_facts(comparison, side, view.capture, reading->compared);
    if (succeeded)
        comparison_add_timers(comparison, side, &view, &reading->edits);
    view_free(&view);
    return succeeded;
}

/* Uses up `rest`. Shaders are taken from the first run only. */
static bool add_parts(struct comparison *comparison, const struct reading *reading, enum side side,
                      struct loaded_run *run)
{
    bool takes_shaders = reading->is_in_parts && comparison->sides[side].runs == 0;
    bool succeeded = run->part && add_part(comparison, reading, side, run->part, true) &&
                     (!takes_shaders || comparison_add_shaders(comparison, side, run->part));
    if (succeeded && reading->is_in_parts)
        capture_keep_only_facts(run->part);
    while (succeeded && import_has_more_parts(run->rest)) {
        const struct capture *part = import_next_part(run->rest);
        succeeded = add_part(comparison, reading, side, part, false) &&
                    (!takes_shaders || comparison_add_shaders(comparison, side, part));
        capture_free(part);
    }
    import_close(run->rest);
    run->rest = NULL;
    return succeeded;
}

static bool add_runs(struct comparison *comparison, struct reading *reading, enum side side,
                     struct progress *progress)
{
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < reading->runs[side].paths.count; i++) {
        progress_show(progress, comparison->sides[BASE].runs + comparison->sides[NEW].runs);
        bool is_loaded = i == 0 && !reading->must_reload[side];
        struct loaded_run own =
            is_loaded ? (struct loaded_run){0} : load(comparison, reading, side, i);
        struct loaded_run *run = is_loaded ? &reading->as_written[side] : &own;
        succeeded = add_parts(comparison, reading, side, run);
        if (i == 0)
            reading->first[side] = run->part;
        else
            capture_free(run->part);
    }
    return succeeded;
}

static bool load_first_run(const struct comparison *comparison, struct reading *reading,
                           enum side side)
{
    reading->as_written[side] = load(comparison, reading, side, 0);
    const struct capture *run = reading->as_written[side].part;
    if (!run)
        return false;
    reading->compared[side] = compared_capture(&comparison->options->view, run);
    labels_note_fixed(&reading->fixed_labels, reading->compared[side]);
    return true;
}

/* Of foreign runs, only a base with labels depends on the new side. */
static bool base_depends_on_new(const struct reading *reading)
{
    const struct capture *base = reading->compared[BASE];
    bool depends = !reading->is_in_parts || reading->runs[BASE].paths.count > 1;
    for (size_t i = 0; !depends && i < base->timers.count; i++)
        depends = timer_is(&base->timers.items[i], TIMER_LABEL);
    return depends;
}

/* Loads the new side's first run, for what it says of the base's names. */
static bool look_ahead(const struct comparison *comparison, struct reading *reading)
{
    if (!load_first_run(comparison, reading, NEW))
        return false;
    /* Its other parts would take up memory all the while that the base is read. */
    struct loaded_run *new = &reading->as_written[NEW];
    reading->must_reload[NEW] = import_has_more_parts(new->rest);
    import_close(new->rest);
    new->rest = NULL;
    if (reading->must_reload[NEW])
        capture_keep_only_facts(new->part);

    struct view_options options = comparison->options->view;
    options.fixed_labels = reading->fixed_labels;
    bool succeeded =
        reading->is_in_parts || edits_find(&reading->edits, reading->compared, &options);
    reading->must_reload[BASE] = reading->edits.old_selves.count > 0;
    return succeeded;
}

static bool add_sides(struct comparison *comparison, struct reading *reading)
{
    if (!load_first_run(comparison, reading, BASE) ||
        (base_depends_on_new(reading) && !look_ahead(comparison, reading)))
        return false;
    struct progress progress;
    progress_begin(&progress, "runs",
                   comparison->sides[BASE].planned_runs + comparison->sides[NEW].planned_runs);
    bool succeeded = add_runs(comparison, reading, BASE, &progress) &&
                     (reading->compared[NEW] || load_first_run(comparison, reading, NEW)) &&
                     add_runs(comparison, reading, NEW, &progress);
    progress_end(&progress);
    if (succeeded && comparison->options->per == PER_FRAME && !comparison_has_frames(comparison)) {
        log_line("--per frame needs frames in every run; 'vklap run --frame' can define them");
        return false;
    }
    if (!succeeded || reading->is_in_parts)
        return succeeded;
    comparison_add_shader_counts(comparison, reading->first);
    return comparison_add_shaders(comparison, BASE, reading->first[BASE]) &&
           comparison_add_shaders(comparison, NEW, reading->first[NEW]);
}

bool comparison_read(struct comparison *comparison)
{
    struct reading reading = {.is_in_parts = true};
    bool succeeded = true;
    for (enum side side = BASE; succeeded && side < SIDE_COUNT; side++) {
        succeeded = list_runs(comparison, side, &reading.runs[side]);
        reading.is_in_parts &= reading.runs[side].foreign.count > 0;
        comparison->sides[side].planned_runs = reading.runs[side].paths.count;
    }
    succeeded = succeeded && add_sides(comparison, &reading);

    edits_free(&reading.edits);
    names_free(&reading.fixed_labels);
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        if (reading.must_reload[side])
            capture_free(reading.first[side]);
        capture_free(reading.as_written[side].part);
        import_close(reading.as_written[side].rest);
        run_list_free(&reading.runs[side]);
    }
    return succeeded;
}
