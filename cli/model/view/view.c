/* A view is built in four steps.
 *
 *     1. scope.c finds the frames or batches in the range.
 *     2. Each of the capture's timers is given a row: in the tree, and by name or pipeline.
 *     3. tally.c reads the trace, if there is a range or a row gathers several timers.
 *     4. gathering.c sums each row's timers, and costs.c sets warm-up apart. */
#include "cli/model/view/view.h"

#include "cli/model/capture/titles.h"
#include "cli/model/view/count_groups.h"
#include "cli/model/view/gathering.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "cli/support/short_formats.h"

#include <inttypes.h>
#include <string.h>

static struct view_row blank_row(char *name, char *path)
{
    struct view_row row = {.timer = timer_blank(), .cost_ns = BLANK, .self_cost_ns = BLANK};
    row.counts = row.least_counts = count_totals_blank();
    row.timer.kind = row.timer.queue = "";
    row.timer.name = name;
    row.timer.path = path;
    return row;
}

/* Takes over `path`. The name lasts as long as the view. With no index, every row is new. */
static size_t find_or_add_row(view_rows *rows, struct names **index, char *name, char *path)
{
    size_t row = index ? names_add(index, path, rows->count) : rows->count;
    if (row < rows->count) {
        free(path);
        return row;
    }
    MUST_PUSH(*rows, blank_row(name, path));
    return rows->count - 1;
}

char *view_group_name(const struct view_options *options, const struct timer *timer)
{
    char *group = NULL;
    for (size_t i = 0; !group && i < options->groups.count; i++) {
        group = pattern_group_name(options->groups.items[i], timer->name);
        if (!group && timer->title)
            group = pattern_group_name(options->groups.items[i], timer->title);
    }
    return group;
}

bool view_filter_accepts_group(const struct view_options *options, const struct timer *timer)
{
    char *group = view_group_name(options, timer);
    bool is_accepted =
        group ? view_filter_accepts(options, group) : view_filter_accepts_timer(options, timer);
    free(group);
    return is_accepted;
}

static char *shown_name(const struct view_source *source)
{
    return source->group ? source->group : source->timer->name;
}

/* The last part of a timer's own path is kept, since it tells namesakes apart. */
static char *path_in_tree(const struct view *view, const struct view_source *source,
                          bool has_groups)
{
    size_t parent = source->timer->parent;
    if (parent == NO_PARENT || !has_groups)
        return source->group ? timer_path_join(NULL, source->group)
                             : must_strdup(source->timer->path);
    const char *above = view_tree_row(view, parent)->timer.path;
    const char *old_above = view->sources[parent].timer->path;
    if (source->group || strncmp(source->timer->path, old_above, strlen(old_above)) != 0)
        return timer_path_join(above, shown_name(source));
    return must_format("%s%s", above, source->timer->path + strlen(old_above));
}

static void place_in_tree(struct view *view, struct gathering *tree)
{
    bool has_groups = false;
    for (size_t i = 0; i < view->capture->timers.count; i++)
        has_groups |= view->sources[i].group != NULL;
    struct names *index = NULL;
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        struct view_source *source = &view->sources[i];
        size_t new_row = view->tree.count;
        source->tree_row = tree->row_of[i] =
            find_or_add_row(&view->tree, has_groups ? &index : NULL, shown_name(source),
                            path_in_tree(view, source, has_groups));
        if (source->tree_row == new_row && source->timer->parent != NO_PARENT) {
            struct timer *place = &view->tree.items[new_row].timer;
            place->parent = view->sources[source->timer->parent].tree_row;
            place->depth = view->tree.items[place->parent].timer.depth + 1;
        }
    }
    names_free(&index);
}

static void place_by_name(struct view *view, struct gathering *flat)
{
    struct names *index = NULL;
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        char *name = shown_name(&view->sources[i]);
        flat->row_of[i] = find_or_add_row(&view->flat, &index, name, timer_path_join(NULL, name));
    }
    names_free(&index);
}

/* Pipelines that share a name stay apart, with their hash in their path. */
static void place_by_pipeline(struct view *view, struct gathering *flat)
{
    struct names *index = NULL;
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        const struct view_source *source = &view->sources[i];
        if (!timer_is(source->timer, TIMER_PIPELINE))
            continue;
        const struct pipeline *pipeline =
            source->group ? NULL : capture_pipeline(view->capture, source->timer->pipeline_id);
        char *name = pipeline && *pipeline->name ? pipeline->name : shown_name(source);
        char *path = timer_path_join(NULL, name);
        if (pipeline && *pipeline->hash)
            must_append(&path, "/", "%s", pipeline->hash);
        flat->row_of[i] = find_or_add_row(&view->flat, &index, name, path);
    }
    names_free(&index);
}

/* Replaces the sources' figures with those of the range. */
static void restrict_sources(struct view *view, struct tally **tallies)
{
    size_t count = view->capture->timers.count;
    view->in_range = must_calloc(count, sizeof *view->in_range);
    for (size_t i = 0; i < count; i++) {
        struct timer *timer = &view->in_range[i];
        *timer = *view->sources[i].timer;
        view->sources[i].timer = timer;
        tally_copy_all(tallies[i], &view->scope, timer);
        view->sources[i].blanks = tally_blanks(tallies[i]);
        timer->gpu_self_ns = timer->gpu.total_ns;
        timer->once &= view->scope.frame_count != 1;
        if (timer->parent != NO_PARENT) {
            struct timer *parent = &view->in_range[timer->parent];
            parent->gpu_self_ns = known_less(parent->gpu_self_ns, timer->gpu.total_ns);
        }
    }
}

static bool may_tally(const struct view *view)
{
    return scope_is_range(&view->scope) ||
           (!view->options->totals_only && view->scope.trace->is_whole);
}

/* Of the whole run, for the rows that gather several timers. */
static bool read_percentiles(struct view *view, struct tally **const *maps, size_t map_count)
{
    view->lacks_percentiles = !may_tally(view);
    return view->lacks_percentiles ||
           tally_trace(&view->scope, maps, map_count,
                       view->options->percentiles_are_optional ? &view->lacks_percentiles : NULL);
}

static bool read_trace(struct view *view, struct gathering *tree, struct gathering *flat)
{
    struct tally **maps[3];
    size_t map_count = 0;
    if (gathering_plan(tree))
        maps[map_count++] = tree->tally_of;
    if (gathering_plan(flat))
        maps[map_count++] = flat->tally_of;
    if (!scope_is_range(&view->scope))
        return map_count == 0 || read_percentiles(view, maps, map_count);

    size_t count = view->capture->timers.count;
    struct tally **own = must_calloc(count, sizeof *own);
    for (size_t i = 0; i < count; i++)
        own[i] = tally_new();
    maps[map_count++] = own;
    bool succeeded = tally_trace(&view->scope, maps, map_count, NULL);
    restrict_sources(view, own);
    for (size_t i = 0; i < count; i++)
        tally_free(own[i]);
    free(own);
    return succeeded;
}

/* A row has a title only if it is no group, and all of its timers have that one. */
static void keep_agreed_title(struct view_row *row, const struct view_source *source)
{
    const char *title = source->group ? NULL : source->timer->title;
    if (row->timer.title && (!title || strcmp(title, row->timer.title) != 0))
        row->timer.title = NULL;
}

static void finish_rows(struct view *view)
{
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        const struct view_source *source = &view->sources[i];
        keep_agreed_title(&view->tree.items[source->tree_row], source);
        if (view->all == &view->flat && source->shown_row != NO_ROW)
            keep_agreed_title(&view->flat.items[source->shown_row], source);
    }
    view->total_ns = view->frame_ns = BLANK;
    bool is_short = false;
    for (size_t i = 0; i < view->tree.count; i++) {
        struct view_row *row = &view->tree.items[i];
        if (row->timer.parent != NO_PARENT) {
            row->timer.parent_id = view->tree.items[row->timer.parent].timer.id;
            continue;
        }
        view->total_ns = known_sum(view->total_ns, row->timer.gpu.total_ns);
        if (row->per_frame)
            view->frame_ns = known_sum(view->frame_ns, row->cost_ns);
        is_short |= row->per_frame && !known(row->cost_ns) && known(row->timer.gpu.total_ns);
    }
    view->frame_ns = number_if(!is_short, view->frame_ns);
    for (size_t i = 0; i < view->flat.count; i++) {
        struct view_row *row = &view->flat.items[i];
        row->timer.parent_id = BLANK;
        if (row->members > 1)
            row->timer.id = BLANK;
    }
}

bool view_build(struct view *view, const struct capture *capture,
                const struct view_options *options)
{
    *view = (struct view){.capture = capture, .options = options};
    bool is_flat = options->by == BY_NAME || options->by == BY_PIPELINE;
    view->all = is_flat ? &view->flat : &view->tree;
    view->sources = must_calloc(capture->timers.count, sizeof *view->sources);
    if (!scope_find(&view->scope, capture, options))
        return false;
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        view->sources[i].timer = timer;
        view->sources[i].group =
            timer_is(timer, TIMER_QUEUE) ? NULL : view_group_name(options, timer);
    }

    if (!options->keeps_numbers)
        sources_gather_numbered(view);

    struct gathering tree = gathering_new(view, &view->tree);
    struct gathering flat = gathering_new(view, &view->flat);
    place_in_tree(view, &tree);
    if (is_flat)
        (options->by == BY_NAME ? place_by_name : place_by_pipeline)(view, &flat);
    for (size_t i = 0; i < capture->timers.count; i++)
        view->sources[i].shown_row = (is_flat ? &flat : &tree)->row_of[i];
    bool succeeded = read_trace(view, &tree, &flat);
    sources_find_lacks(view);
    if (view->lacks_percentiles) {
        gathering_drop_tallies(&tree);
        gathering_drop_tallies(&flat);
    }
    gathering_sum(&tree);
    gathering_sum(&flat);
    succeeded = succeeded && sources_find_costs(view);
    gathering_sum_costs(&tree);
    gathering_sum_costs(&flat);
    gathering_free(&tree);
    gathering_free(&flat);
    finish_rows(view);
    return succeeded && (!options->with_shader_counts || count_groups_add_to(view));
}

static void free_rows(view_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        free(rows->items[i].timer.path);
        ARRAY_FREE(rows->items[i].timer.counters);
    }
    ARRAY_FREE(*rows);
}

void view_free(struct view *view)
{
    for (size_t i = 0; view->sources && i < view->capture->timers.count; i++)
        free(view->sources[i].group);
    free(view->sources);
    free(view->in_range);
    count_groups_free(view->groups);
    free_rows(&view->tree);
    free_rows(&view->flat);
    ARRAY_FREE(view->rows);
    *view = (struct view){0};
}

const struct view_row *view_tree_row(const struct view *view, size_t timer_index)
{
    return &view->tree.items[view->sources[timer_index].tree_row];
}

char *view_row_title(const struct view *view, const struct view_row *row, size_t levels)
{
    const struct timer *chain[CAPTURE_MAX_DEPTH + 1];
    size_t count = 0;
    for (const struct timer *timer = &row->timer; timer;) {
        chain[count++] = timer;
        timer = timer->parent == NO_PARENT ? NULL : &view->tree.items[timer->parent].timer;
        if (count >= levels || (timer && timer_is(timer, TIMER_QUEUE)))
            break;
    }
    return titles_join(chain, count);
}

static bool path_ends_with(const char *path, const char *ending)
{
    size_t length = strlen(path);
    size_t ending_length = strlen(ending);
    if (ending_length > length || strcmp(path + length - ending_length, ending) != 0)
        return false;
    size_t start = length - ending_length;
    size_t backslashes = 0;
    while (backslashes + 2 <= start && path[start - 2 - backslashes] == '\\')
        backslashes++;
    return start == 0 || (path[start - 1] == '/' && backslashes % 2 == 0);
}

static bool is_shown_as(const struct timer *timer, const char *name)
{
    char *shown = timer_is(timer, TIMER_PASS) ? with_short_formats(timer->name) : NULL;
    bool is_same = shown && strcmp(shown, name) == 0;
    free(shown);
    return is_same;
}

static void find_shader_counts(const struct view *view, const char *name, const size_t *row_of,
                               struct view_row *row)
{
    const struct capture *capture = view->capture;
    bool *timers = must_calloc(capture->timers.count, sizeof *timers);
    bool *pipelines = must_calloc(capture->pipelines.count, sizeof *pipelines);
    for (size_t i = 0; i < capture->timers.count; i++)
        timers[i] = row_of[i] != NO_ROW;
    for (size_t i = 0; i < capture->pipelines.count; i++) {
        const struct pipeline *pipeline = &capture->pipelines.items[i];
        pipelines[i] = strcmp(pipeline->name, name) == 0 || title_is(pipeline->title, name);
    }
    count_groups_sum(view, (struct count_choice){timers, pipelines}, row, NULL);
    /* As with a timer, a pipeline that did not run is not found. */
    if (row->members == 0 && row->counts.executions != 0)
        for (size_t i = 0; i < capture->pipelines.count; i++)
            row->members += pipelines[i];
    free(pipelines);
    free(timers);
}

/* Gives the one row of `gathering` the timers that go by that name. */
static void place_by_search(const struct view *view, const char *name, struct gathering *gathering)
{
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        const struct timer *own = view->sources[i].timer;
        const struct timer *grouped = &view_tree_row(view, i)->timer;
        const struct pipeline *pipeline = timer_is(own, TIMER_PIPELINE)
                                              ? capture_pipeline(view->capture, own->pipeline_id)
                                              : NULL;
        if (strcmp(own->name, name) == 0 || strcmp(grouped->name, name) == 0 ||
            (pipeline && strcmp(pipeline->name, name) == 0) || path_ends_with(own->path, name) ||
            path_ends_with(grouped->path, name) || is_shown_as(own, name) ||
            title_is(own->title, name))
            gathering->row_of[i] = 0;
    }
}

void view_find(const struct view *view, struct view_search *searches, size_t count)
{
    view_rows *rows = must_calloc(count, sizeof *rows);
    struct gathering *gatherings = must_calloc(count, sizeof *gatherings);
    ARRAY(struct tally **) maps = {0};
    for (size_t i = 0; i < count; i++) {
        searches[i].row = blank_row("", "");
        rows[i] = (view_rows){&searches[i].row, 1, 1};
        gatherings[i] = gathering_new(view, &rows[i]);
        place_by_search(view, searches[i].name, &gatherings[i]);
        if (gathering_plan(&gatherings[i]) && may_tally(view))
            MUST_PUSH(maps, gatherings[i].tally_of);
    }

    bool lacks_trace = maps.count == 0;
    bool was_read = lacks_trace || tally_trace(&view->scope, maps.items, maps.count,
                                               scope_is_range(&view->scope) ? NULL : &lacks_trace);
    for (size_t i = 0; i < count; i++) {
        searches[i].has_failed = !was_read && gatherings[i].tallies[0];
        if (lacks_trace)
            gathering_drop_tallies(&gatherings[i]);
        gathering_sum(&gatherings[i]);
        gathering_sum_costs(&gatherings[i]);
        if (view->groups)
            find_shader_counts(view, searches[i].name, gatherings[i].row_of, &searches[i].row);
        gathering_free(&gatherings[i]);
    }
    ARRAY_FREE(maps);
    free(gatherings);
    free(rows);
}

const struct view_row *view_shown_row(const struct view *view, size_t timer_index)
{
    size_t row = view->sources[timer_index].shown_row;
    return row == NO_ROW ? NULL : &view->all->items[row];
}
