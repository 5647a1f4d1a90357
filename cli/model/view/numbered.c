/* A label with a counter in it, such as `Submit 7`, makes a new timer each time, so that no timer
 * shows what the work costs. Such labels are gathered as `Submit #`, which is also the layer's name
 * for them once a parent has too many. A fixed set, such as a model's layers, recurs and stays
 * apart.
 *
 * The tree is taken level by level, since `layer 3` recurs only once its parents are gathered. */
#include "cli/model/view/source.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "core/format/name_forms.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LEAST_NAMES 3

/* The timers of one name under one gathered parent. */
struct namesakes {
    uint64_t calls, frames;
    bool recurs_elsewhere;
    bool is_folded; /* by the layer, to one of several names: it takes in many that do not recur */
    size_t family;  /* NO_ROW if the name has no number */
};

/* The labels under one gathered parent whose names differ only in their numbers. */
struct family {
    size_t names, recurring_names;
    bool was_folded; /* by the layer */
};

struct level {
    struct view *view;
    ARRAY(struct namesakes) namesakes;
    ARRAY(struct family) families;
    struct names *by_name, *by_pattern;
    const struct names *fixed; /* the names that recur in some one place */
};

/* The caller frees it. */
static char *without_numbers(const char *name)
{
    char *pattern = must_strdup(name);
    name_hide_numbers(pattern, name);
    return pattern;
}

static size_t index_under(struct names **names, size_t parent, const char *name, size_t next)
{
    char *key = must_format("%zu/%s", parent, name);
    size_t index = names_add(names, key, next);
    free(key);
    return index;
}

static size_t add_label(struct level *level, size_t parent, const struct timer *timer)
{
    size_t index = index_under(&level->by_name, parent, timer->name, level->namesakes.count);
    if (index == level->namesakes.count) {
        char *pattern = without_numbers(timer->name);
        size_t family = index_under(&level->by_pattern, parent, pattern, level->families.count);
        if (family == level->families.count)
            MUST_PUSH(level->families, (struct family){0});
        bool has_number = strcmp(pattern, timer->name) != 0;
        level->families.items[family].was_folded |= !has_number;
        bool is_folded = has_number && !strpbrk(timer->name, DIGITS);
        MUST_PUSH(
            level->namesakes,
            (struct namesakes){.is_folded = is_folded,
                               .recurs_elsewhere =
                                   names_have(level->fixed, timer->name) ||
                                   names_have(level->view->options->fixed_labels, timer->name),
                               .family = has_number ? family : NO_ROW});
        free(pattern);
    }
    struct namesakes *namesakes = &level->namesakes.items[index];
    namesakes->calls = known_sum(namesakes->calls, timer->count);
    namesakes->frames = known_sum(namesakes->frames, timer->frames);
    return index;
}

/* In a capture of one frame nothing can recur, and so nothing can be told from a fixed set. */
static bool calls_recur(const struct capture *capture, uint64_t calls, uint64_t in_frames)
{
    uint64_t frames = or_zero(capture_number(capture, FACT_FRAMES));
    return frames == 1 || (calls > 1 && (frames == 0 || in_frames > 1));
}

static bool recurs(const struct level *level, const struct namesakes *namesakes)
{
    return !namesakes->is_folded &&
           (namesakes->recurs_elsewhere ||
            calls_recur(level->view->capture, namesakes->calls, namesakes->frames));
}

static bool is_gathered(const struct level *level, const struct namesakes *namesakes)
{
    if (namesakes->family == NO_ROW || recurs(level, namesakes))
        return false;
    const struct family *family = &level->families.items[namesakes->family];
    return (family->was_folded || family->names >= LEAST_NAMES) &&
           2 * family->recurring_names < family->names;
}

static void count_names(struct level *level)
{
    for (size_t i = 0; i < level->namesakes.count; i++) {
        const struct namesakes *namesakes = &level->namesakes.items[i];
        if (namesakes->family == NO_ROW)
            continue;
        level->families.items[namesakes->family].names++;
        level->families.items[namesakes->family].recurring_names += recurs(level, namesakes);
    }
}

/* A filter for `Submit 7` asks for that one. */
static void give_group(const struct view_options *options, struct view_source *source)
{
    char *pattern = without_numbers(source->timer->name);
    if (view_filter_accepts(options, pattern) || !view_filter_accepts(options, source->timer->name))
        source->group = pattern;
    else
        free(pattern);
}

static bool may_be_numbered(const struct view_source *source)
{
    return !source->group && timer_is(source->timer, TIMER_LABEL) &&
           strpbrk(source->timer->name, DIGITS "#");
}

/* `places` has the same number for timers that will share a row, and this fills it in for one
 * level. */
static void gather_level(struct view *view, const struct names *fixed, size_t depth, size_t *places)
{
    size_t count = view->capture->timers.count;
    struct level level = {.view = view, .fixed = fixed};
    for (size_t i = 0; i < count; i++) {
        const struct timer *timer = view->sources[i].timer;
        if (timer->depth == depth && may_be_numbered(&view->sources[i]))
            places[i] = add_label(&level, places[timer->parent], timer);
    }
    count_names(&level);

    struct names *by_place = NULL;
    for (size_t i = 0; i < count; i++) {
        struct view_source *source = &view->sources[i];
        if (source->timer->depth != depth)
            continue;
        if (may_be_numbered(source) && places[i] < level.namesakes.count &&
            is_gathered(&level, &level.namesakes.items[places[i]]))
            give_group(view->options, source);
        places[i] = index_under(&by_place, places[source->timer->parent],
                                source->group ? source->group : source->timer->name, i);
    }
    names_free(&by_place);
    names_free(&level.by_name);
    names_free(&level.by_pattern);
    ARRAY_FREE(level.namesakes);
    ARRAY_FREE(level.families);
}

void labels_note_fixed(struct names **fixed, const struct capture *capture)
{
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        if (calls_recur(capture, timer->count, timer->frames) && strpbrk(timer->name, DIGITS))
            names_add(fixed, timer->name, i);
    }
}

void sources_gather_numbered(struct view *view)
{
    size_t count = view->capture->timers.count, deepest = 0;
    size_t *places = must_calloc(count, sizeof *places);
    struct names *fixed = NULL;
    labels_note_fixed(&fixed, view->capture);
    for (size_t i = 0; i < count; i++) {
        const struct timer *timer = view->sources[i].timer;
        places[i] = i;
        if (may_be_numbered(&view->sources[i]) && !names_have(fixed, timer->name))
            deepest = greater(deepest, timer->depth);
    }
    for (size_t depth = 1; depth <= deepest; depth++)
        gather_level(view, fixed, depth, places);
    names_free(&fixed);
    free(places);
}
