/* A pipeline that only one side uses is put in a place: its debug name or, with none, its parent,
 * its stages and the last sibling before it that both sides have. Where a place holds as many from
 * each side, they pair up in order. Otherwise a match would be a guess, and none is made. */
#include "cli/model/compare/edits.h"

#include "cli/support/memory.h"

#include <string.h>

struct place {
    ARRAY(const struct pipeline *) pipelines[SIDE_COUNT];
};

struct search {
    struct view views[SIDE_COUNT];
    struct names *paths[SIDE_COUNT], *used[SIDE_COUNT];
    ARRAY(struct place) places;
    struct names *place_names, *placed;
    bool has_no_places[SIDE_COUNT];
    bool by_name;
};

static const struct pipeline *pipeline_of(const struct view_row *row)
{
    return timer_is(&row->timer, TIMER_PIPELINE) ? row->pipeline : NULL;
}

/* Where no pipeline has a timer, as in a program that only compiled, all of them count. */
static void note_used(struct search *search, enum side side, const struct capture *capture)
{
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct pipeline *used =
            capture_pipeline(capture, capture->timers.items[i].pipeline_id);
        if (used)
            names_add(&search->used[side], used->hash, i);
    }
    search->has_no_places[side] =
        capture->timers.count == 0 || (capture->counted && !search->used[side]);
    for (size_t i = 0; search->has_no_places[side] && i < capture->pipelines.count; i++)
        names_add(&search->used[side], capture->pipelines.items[i].hash, i);
}

static bool uses_own_pipeline(const struct search *search, enum side side,
                              const struct capture *capture)
{
    for (size_t i = 0; i < capture->pipelines.count; i++) {
        const char *hash = capture->pipelines.items[i].hash;
        if (names_have(search->used[side], hash) && !names_have(search->used[!side], hash))
            return true;
    }
    return false;
}

static void note_paths(struct search *search, enum side side)
{
    const view_rows *tree = &search->views[side].tree;
    for (size_t i = 0; i < tree->count; i++)
        names_add_borrowed(&search->paths[side], tree->items[i].timer.path, i);
}

static void put(struct search *search, enum side side, const struct pipeline *pipeline,
                const char *parent, const char *after)
{
    if (!pipeline || !*pipeline->hash || names_have(search->used[!side], pipeline->hash))
        return;
    char *name = !search->by_name && find_hash_digits(pipeline->name, pipeline->hash)
                     ? must_format("%s\n%s\n%s", parent, after, pipeline->stages)
                     : must_strdup(pipeline->name);
    size_t place = names_add(&search->place_names, name, search->places.count);
    if (place == search->places.count)
        MUST_PUSH(search->places, (struct place){0});

    must_append(&name, "\n", "%s", pipeline->hash);
    if (!names_have(search->placed, name))
        MUST_PUSH(search->places.items[place].pipelines[side], pipeline);
    names_add(&search->placed, name, place);
    free(name);
}

static void put_all(struct search *search, enum side side)
{
    const struct capture *capture = search->views[side].capture;
    const view_rows *tree = &search->views[side].tree;
    const char **last_shared_child = must_calloc(tree->count, sizeof *last_shared_child);
    for (size_t i = 0; i < tree->count; i++) {
        const struct timer *timer = &tree->items[i].timer;
        if (timer->parent == NO_PARENT)
            continue;
        const char **after = &last_shared_child[timer->parent];
        put(search, side, pipeline_of(&tree->items[i]), tree->items[timer->parent].timer.path,
            *after ? *after : "");
        if (names_have(search->paths[!side], timer->path))
            *after = timer->path;
    }
    free(last_shared_child);
    for (size_t i = 0; search->has_no_places[side] && i < capture->pipelines.count; i++)
        put(search, side, &capture->pipelines.items[i], "", "");
}

static void pair_up(struct edits *edits, const struct place *place)
{
    if (place->pipelines[BASE].count != place->pipelines[NEW].count)
        return;
    for (size_t i = 0; i < place->pipelines[BASE].count; i++) {
        const struct pipeline *old = place->pipelines[BASE].items[i],
                              *new = place->pipelines[NEW].items[i];
        if (names_have(edits->renames.by_old_hash, old->hash) ||
            names_have(edits->by_new_hash, new->hash))
            continue;
        names_add(&edits->renames.by_old_hash, old->hash, edits->old_selves.count);
        names_add(&edits->by_new_hash, new->hash, edits->old_selves.count);
        MUST_PUSH(edits->renames.new_hashes, new->hash);
        MUST_PUSH(edits->old_selves, old);
    }
}

bool edits_find(struct edits *edits, const struct capture *const runs[SIDE_COUNT],
                const struct view_options *options)
{
    /* Groups stay, since they may be what makes the parents match. */
    struct view_options whole = {.groups = options->groups,
                                 .keeps_numbers = options->keeps_numbers,
                                 .fixed_labels = options->fixed_labels,
                                 .totals_only = true};
    /* Another tool's file has names and no code, so there a pair is no edit. */
    edits->renames.keeps_names = capture_is_imported(runs[BASE]) || capture_is_imported(runs[NEW]);
    struct search search = {.by_name = edits->renames.keeps_names};
    note_used(&search, BASE, runs[BASE]);
    note_used(&search, NEW, runs[NEW]);
    bool may_pair =
        uses_own_pipeline(&search, BASE, runs[BASE]) && uses_own_pipeline(&search, NEW, runs[NEW]);
    bool succeeded = !may_pair || (view_build(&search.views[BASE], runs[BASE], &whole) &&
                                   view_build(&search.views[NEW], runs[NEW], &whole));
    if (may_pair && succeeded) {
        note_paths(&search, BASE);
        note_paths(&search, NEW);
        put_all(&search, BASE);
        put_all(&search, NEW);
    }
    for (size_t i = 0; i < search.places.count; i++) {
        pair_up(edits, &search.places.items[i]);
        ARRAY_FREE(search.places.items[i].pipelines[BASE]);
        ARRAY_FREE(search.places.items[i].pipelines[NEW]);
    }

    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        view_free(&search.views[side]);
        names_free(&search.paths[side]);
        names_free(&search.used[side]);
    }
    ARRAY_FREE(search.places);
    names_free(&search.place_names);
    names_free(&search.placed);
    return succeeded;
}

const struct pipeline *edits_old_self(const struct edits *edits, const struct pipeline *pipeline)
{
    size_t edit = pipeline ? names_find(edits->by_new_hash, pipeline->hash) : NOT_NAMED;
    return edit == NOT_NAMED || edits->renames.keeps_names ? NULL : edits->old_selves.items[edit];
}

void edits_free(struct edits *edits)
{
    names_free(&edits->renames.by_old_hash);
    ARRAY_FREE(edits->renames.new_hashes);
    names_free(&edits->by_new_hash);
    ARRAY_FREE(edits->old_selves);
}
