#include "cli/model/view/count_groups.h"

#include "cli/model/capture/count_note_words.h"
#include "cli/model/capture/pipeline_work.h"
#include "cli/model/view/source.h"
#include "core/base/hash.h"

#include <inttypes.h>
#include <string.h>

const char counts_are_split[] =
    "counts are kept for each shader, and one of these may also have run elsewhere";

typedef ARRAY(size_t) index_list;

/* A loss outweighs a split. */
static void note_lack(struct view_row *row, const char *why)
{
    const char **own = &row->lacks.why[FROM_SHADERS];
    if (why && (!*own || *own == counts_are_split))
        *own = why;
}

static void add_least(struct count_totals *least, const struct count_totals *more)
{
    least->executions = known_sum(least->executions, more->executions);
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        least->costs[cost] = known_sum(least->costs[cost], more->costs[cost]);
}

static void add_whole(struct view_row *row, const struct view_row *group)
{
    count_totals_add(&row->counts, &group->counts);
    add_least(&row->least_counts, &group->least_counts);
    note_lack(row, group->lacks.why[FROM_SHADERS]);
}

/* Any part of nothing is nothing, so only the figures that the group has become unknown. */
static void add_part(struct view_row *row, const struct view_row *group)
{
    struct count_totals part = {.executions = number_if(group->counts.executions == 0, 0)};
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        part.costs[cost] = number_if(group->counts.costs[cost] == 0, 0);
    count_totals_add(&row->counts, &part);
    note_lack(row, counts_are_split);
    note_lack(row, group->lacks.why[FROM_SHADERS]);
}

static void begin_sum(struct view_row *row)
{
    row->counts = row->least_counts = (struct count_totals){0};
    row->lacks.why[FROM_SHADERS] = NULL;
}

static void end_sum(struct view_row *row, const struct count_groups *groups)
{
    if (!groups->are_least)
        row->least_counts = count_totals_blank();
    if (!groups->why_none)
        return;
    row->counts = count_totals_blank();
    row->lacks.why[FROM_SHADERS] = groups->why_none;
}

/* The same in every run, whatever the order in which the pipelines were made. */
static uint64_t hash_users(const struct shader_counts *counts, const struct counted_shader *shader)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < shader->users.count; i++) {
        const struct pipeline *user = counts->pipelines.items[shader->users.items[i]].pipeline;
        sum += hash_bytes(user->hash, strlen(user->hash),
                          hash_bytes(user->name, strlen(user->name), 0));
    }
    return sum;
}

/* For each of the capture's pipelines, its timers. */
static index_list *find_places(const struct capture *capture)
{
    index_list *places = must_calloc(capture->pipelines.count, sizeof *places);
    for (size_t i = 0; i < capture->timers.count; i++) {
        size_t pipeline = pipeline_at_place(capture, &capture->timers.items[i]);
        if (pipeline != NO_PIPELINE)
            MUST_PUSH(places[pipeline], i);
    }
    return places;
}

struct grouping {
    const struct view *view;
    const struct shader_counts *counts;
    index_list *places;
    bool timers_are_whole;
};

static void add_user(struct count_group *group, const struct grouping *grouping,
                     const struct counted_pipeline *user)
{
    const struct view *view = grouping->view;
    index_list places = {0};
    if (!user->is_counted_only)
        places = grouping->places[user->pipeline - view->capture->pipelines.items];
    MUST_PUSH(group->users, user->pipeline);
    group->is_placed &= places.count > 0;
    for (size_t i = 0; i < places.count; i++) {
        size_t place = places.items[i];
        MUST_PUSH(group->places, place);
        group->row.timer.count =
            known_sum(group->row.timer.count, view->sources[place].timer->count);
        group->row.per_frame |= view_tree_row(view, place)->per_frame;
    }
    if (!capture_is_counted(view->capture) && user->why_no_rates && !user->is_unchecked) {
        group->row.counts = count_totals_blank();
        note_lack(&group->row, "the timed and the counted run may have done different work");
    }
}

static struct count_group new_group(const struct grouping *grouping,
                                    const struct counted_shader *shader)
{
    struct count_group group = {
        .row = {.timer = timer_blank(), .members = 1, .cost_ns = BLANK, .self_cost_ns = BLANK},
        .is_placed = grouping->timers_are_whole};
    group.row.timer.kind = "shaders";
    group.row.timer.queue = "";
    for (size_t i = 0; i < shader->users.count; i++)
        add_user(&group, grouping, &grouping->counts->pipelines.items[shader->users.items[i]]);
    if (!group.is_placed) {
        group.row.timer.count = BLANK;
        group.row.per_frame = grouping->view->scope.frame_count > 0;
    }
    group.row.pipeline = group.users.count == 1 ? group.users.items[0] : NULL;
    return group;
}

/* Takes over `stages`. */
static void name_group(struct count_group *group, char *stages, uint64_t users_hash)
{
    const struct pipeline *first = group->users.items[0];
    struct timer *timer = &group->row.timer;
    timer->name = must_strdup(first->name);
    timer->title = must_strdup(pipeline_title(first));
    if (group->users.count > 1)
        must_append(&timer->title, " ", "and %zu more", group->users.count - 1);
    must_append(&timer->title, " ", "(%s)", stages);
    timer->path = must_format("shaders/%016" PRIx64 "/%s", users_hash, stages);
    free(stages);
}

static void make_groups(struct count_groups *groups, const struct grouping *grouping)
{
    const struct shader_counts *counts = grouping->counts;
    struct names *index = NULL;
    char **stages = must_calloc(counts->shaders.count, sizeof *stages);
    uint64_t *hashes = must_calloc(counts->shaders.count, sizeof *hashes);
    for (size_t i = 0; i < counts->shaders.count; i++) {
        const struct counted_shader *shader = &counts->shaders.items[i];
        uint64_t hash = hash_users(counts, shader);
        size_t at = names_add_number(&index, hash, groups->list.count);
        if (at == groups->list.count)
            MUST_PUSH(groups->list, new_group(grouping, shader));
        hashes[at] = hash;
        if (!stages[at] || !strstr(stages[at], shader->stage))
            must_append(&stages[at], "+", "%s", shader->stage);

        struct view_row *row = &groups->list.items[at].row;
        count_totals_add(&row->counts, &shader->totals);
        add_least(&row->least_counts, &shader->totals);
        note_lack(row, shader->is_counted ? NULL : count_note_as_lack(shader->count_note));
    }
    for (size_t i = 0; i < groups->list.count; i++) {
        name_group(&groups->list.items[i], stages[i], hashes[i]);
        end_sum(&groups->list.items[i].row, groups);
    }
    free(hashes);
    free(stages);
    names_free(&index);
}

/* How a row stands to the group that is being handed out. */
struct claim {
    size_t places;       /* of the group's, that the row holds */
    size_t latest_place; /* from 1, so that nested namesakes count a place once */
};

static size_t row_of(const struct view *view, const view_rows *rows, size_t timer)
{
    return rows == &view->tree ? view->sources[timer].tree_row : view->sources[timer].shown_row;
}

/* Gives `group` to the rows that hold some of `places`. With `is_placed`, it ran only there. */
static void hand_out(const struct view *view, view_rows *rows, struct claim *claims,
                     const struct count_group *group)
{
    index_list touched = {0};
    for (size_t i = 0; i < group->places.count; i++) {
        for (size_t timer = group->places.items[i]; timer != NO_PARENT;
             timer = view->sources[timer].timer->parent) {
            size_t row = row_of(view, rows, timer);
            if (row != NO_ROW && claims[row].latest_place != i + 1) {
                if (claims[row].places++ == 0)
                    MUST_PUSH(touched, row);
                claims[row].latest_place = i + 1;
            }
            if (!group->is_placed)
                break; /* the rows above get it from hand_out_unplaced */
        }
    }
    for (size_t i = 0; i < touched.count; i++) {
        size_t row = touched.items[i];
        bool has_all = group->is_placed && claims[row].places == group->places.count;
        (has_all ? add_whole : add_part)(&rows->items[row], &group->row);
        claims[row] = (struct claim){0};
    }
    ARRAY_FREE(touched);
}

/* Work whose place is unknown may be in any timer but a pipeline's. Only a lone queue has all of
 * it.
 */
static void hand_out_unplaced(const struct view *view, view_rows *rows)
{
    struct view_row unplaced = {0};
    bool has_any = false;
    for (size_t i = 0; i < view->groups->list.count; i++) {
        if (!view->groups->list.items[i].is_placed) {
            add_whole(&unplaced, &view->groups->list.items[i].row);
            has_any = true;
        }
    }
    size_t queues = 0;
    for (size_t i = 0; i < view->capture->timers.count; i++)
        queues += view->sources[i].timer->parent == NO_PARENT;
    for (size_t i = 0; has_any && i < view->capture->timers.count; i++) {
        const struct timer *timer = view->sources[i].timer;
        size_t row = row_of(view, rows, i);
        if (row != NO_ROW && !timer_is(timer, TIMER_PIPELINE))
            (timer->parent == NO_PARENT && queues == 1 ? add_whole : add_part)(&rows->items[row],
                                                                               &unplaced);
    }
}

static bool is_command_of_pipeline(const struct view *view, size_t timer)
{
    size_t parent = view->sources[timer].timer->parent;
    return parent != NO_PARENT && timer_is(view->sources[parent].timer, TIMER_PIPELINE);
}

static void give_to_rows(const struct view *view, view_rows *rows)
{
    struct claim *claims = must_calloc(rows->count, sizeof *claims);
    for (size_t i = 0; i < rows->count; i++)
        begin_sum(&rows->items[i]);
    for (size_t i = 0; i < view->groups->list.count; i++)
        hand_out(view, rows, claims, &view->groups->list.items[i]);
    hand_out_unplaced(view, rows);
    for (size_t i = 0; i < view->capture->timers.count; i++)
        if (row_of(view, rows, i) != NO_ROW && is_command_of_pipeline(view, i))
            add_part(&rows->items[row_of(view, rows, i)],
                     &(struct view_row){.counts = count_totals_blank()});
    for (size_t i = 0; i < rows->count; i++)
        end_sum(&rows->items[i], view->groups);
    free(claims);
}

static bool has_own_row(const struct view *view, const struct count_group *group)
{
    const struct view_row *row =
        group->is_placed ? view_shown_row(view, group->places.items[0]) : NULL;
    for (size_t i = 1; row && i < group->places.count; i++)
        if (view_shown_row(view, group->places.items[i]) != row)
            return false;
    return row && row->lacks.why[FROM_SHADERS] != counts_are_split;
}

static bool load_groups(struct count_groups *groups, const struct view *view)
{
    const struct capture *capture = view->capture;
    if (!capture->counted || scope_is_range(&view->scope)) {
        groups->why_none = capture->counted ? COUNTS_HAVE_NO_RANGE : RUN_HAS_NO_COUNTS;
        return true;
    }
    struct shader_counts counts;
    bool succeeded = shader_counts_load(&counts, capture, COUNTS_TOTALS);
    groups->why_none = succeeded ? counts.why_not_whole : "the shader counts could not be read";
    groups->are_least = succeeded && !counts.may_be_too_high;
    if (succeeded) {
        struct grouping grouping = {view, &counts, find_places(capture),
                                    pipeline_timers_are_whole(capture)};
        make_groups(groups, &grouping);
        for (size_t i = 0; i < capture->pipelines.count; i++)
            ARRAY_FREE(grouping.places[i]);
        free(grouping.places);
    }
    shader_counts_free(&counts);
    return succeeded;
}

bool count_groups_add_to(struct view *view)
{
    struct count_groups *groups = view->groups = must_calloc(1, sizeof *groups);
    bool succeeded = load_groups(groups, view);
    give_to_rows(view, &view->tree);
    if (view->all == &view->flat)
        give_to_rows(view, &view->flat);
    for (size_t i = 0; i < groups->list.count; i++)
        groups->list.items[i].has_own_row = has_own_row(view, &groups->list.items[i]);
    return succeeded;
}

void count_groups_free(struct count_groups *groups)
{
    for (size_t i = 0; groups && i < groups->list.count; i++) {
        struct count_group *group = &groups->list.items[i];
        free(group->row.timer.name);
        free(group->row.timer.title);
        free(group->row.timer.path);
        ARRAY_FREE(group->users);
        ARRAY_FREE(group->places);
    }
    if (groups)
        ARRAY_FREE(groups->list);
    free(groups);
}

/* A choice, with the timers under the chosen ones. */
struct reach {
    struct count_choice choice;
    bool *timers;
    bool has_every_queue;
    bool may_hold_unplaced; /* a chosen timer is no pipeline's */
    bool has_lone_command;  /* one is chosen without its pipeline */
};

static struct reach reach_of(const struct view *view, struct count_choice choice)
{
    size_t count = view->capture->timers.count;
    struct reach reach = {choice, must_calloc(count, sizeof(bool)), .has_every_queue = count > 0};
    for (size_t i = 0; i < count; i++) {
        const struct timer *timer = view->sources[i].timer;
        bool is_under = timer->parent != NO_PARENT && reach.timers[timer->parent];
        bool is_outermost = choice.timers[i] && !is_under;
        reach.timers[i] = is_under || choice.timers[i];
        reach.has_every_queue &= reach.timers[i];
        reach.may_hold_unplaced |= is_outermost && !timer_is(timer, TIMER_PIPELINE);
        reach.has_lone_command |= is_outermost && is_command_of_pipeline(view, i);
    }
    return reach;
}

enum overlap {
    OUTSIDE,
    PARTLY_INSIDE,
    INSIDE
};

static enum overlap overlap_of(const struct view *view, const struct reach *reach,
                               const struct count_group *group)
{
    size_t users = 0, places = 0;
    for (size_t i = 0; i < group->users.count; i++) {
        const struct pipeline *user = group->users.items[i];
        users += capture_pipeline(view->capture, user->id) == user &&
                 reach->choice.pipelines[pipeline_index(view->capture, user->id)];
    }
    for (size_t i = 0; i < group->places.count; i++)
        places += reach->timers[group->places.items[i]];
    if (reach->has_every_queue || users == group->users.count ||
        (group->is_placed && places == group->places.count))
        return INSIDE;
    return users > 0 || places > 0 || (!group->is_placed && reach->may_hold_unplaced)
               ? PARTLY_INSIDE
               : OUTSIDE;
}

void count_groups_sum(const struct view *view, struct count_choice choice, struct view_row *row,
                      bool *is_inside)
{
    struct reach reach = reach_of(view, choice);
    begin_sum(row);
    for (size_t i = 0; i < view->groups->list.count; i++) {
        const struct count_group *group = &view->groups->list.items[i];
        enum overlap overlap = overlap_of(view, &reach, group);
        if (overlap != OUTSIDE)
            (overlap == INSIDE ? add_whole : add_part)(row, &group->row);
        if (is_inside)
            is_inside[i] = overlap == INSIDE;
    }
    if (reach.has_lone_command)
        add_part(row, &(struct view_row){.counts = count_totals_blank()});
    end_sum(row, view->groups);
    free(reach.timers);
}
