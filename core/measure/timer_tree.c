#include "core/measure/timer_tree.h"

#include "core/base/prefetch.h"
#include "core/base/utf8.h"

#include <string.h>

#define OTHER_NAME "(other)"
#define CROWD_TIMERS 4096
#define USUAL_NAME_BYTES 24

struct named_key {
    struct timer_key key;
    char name[3 * NAME_BYTES + 1]; /* room for repairs */
    size_t name_bytes;
};

_Static_assert(offsetof(struct measured_timer, name) - offsetof(struct measured_timer, key) ==
                   offsetof(struct named_key, name),
               "the name follows the key, so that the two are hashed as one");

static struct measured_timer *find(const struct timer_tree *tree, const struct timer_key *key,
                                   size_t name_bytes)
{
    struct measured_timer *timer;
    HASH_FIND(hh, tree->by_key, key, sizeof *key + name_bytes, timer);
    return timer;
}

static struct measured_timer *allocate(enum timer_kind kind, size_t name_bytes)
{
    size_t align = _Alignof(struct distribution);
    size_t cpu_offset = (sizeof(struct measured_timer) + name_bytes + align - 1) / align * align;
    size_t pass_offset = cpu_offset + (kind <= TIMER_PASS ? sizeof(struct distribution) : 0);
    char *block = calloc(1, pass_offset + (kind == TIMER_PASS ? sizeof(struct pass_history) : 0));
    struct measured_timer *timer = (void *)block;
    if (timer && kind <= TIMER_PASS)
        timer->cpu = (void *)(block + cpu_offset);
    if (timer && kind == TIMER_PASS)
        timer->pass = (void *)(block + pass_offset);
    return timer;
}

static struct measured_timer *add(struct timer_tree *tree, struct measured_timer *parent,
                                  struct timer_key key, const char *name, bool name_is_key,
                                  enum note *why_not)
{
    if (tree->count == TREE_MAX_TIMERS) {
        *why_not = NOTE_TREE_FULL;
        return NULL;
    }
    *why_not = NOTE_OUT_OF_RESOURCES;
    size_t name_bytes = strlen(name);
    struct measured_timer *timer = allocate(key.kind, name_bytes);
    if (!timer)
        return NULL;
    timer->key = key;
    timer->name_bytes = (uint32_t)name_bytes;
    memcpy(timer->name, name, name_bytes + 1);
    HASH_ADD_KEYPTR(hh, tree->by_key, &timer->key, sizeof key + (name_is_key ? name_bytes : 0),
                    timer);
    if (!timer->hh.tbl) {
        free(timer);
        return NULL;
    }

    timer->id = ++tree->count;
    tree->changes++;
    timer->parent = parent;
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = timer;
    parent->last_child = timer;
    parent->named_children += name_is_key;
    for (struct measured_timer *ancestor = parent; ancestor; ancestor = ancestor->parent)
        ancestor->descendants++;
    return timer;
}

/* Turns each string of digits into one '#'. False if there were none. */
static bool fold_digits(struct named_key *named)
{
    size_t kept = 0;
    bool any = false, in_digits = false;
    for (size_t i = 0; i < named->name_bytes; i++) {
        bool digit = named->name[i] >= '0' && named->name[i] <= '9';
        if (!digit)
            named->name[kept++] = named->name[i];
        else if (!in_digits)
            named->name[kept++] = '#';
        in_digits = digit;
        any |= digit;
    }
    named->name[kept] = '\0';
    named->name_bytes = kept;
    return any;
}

/* Numbered labels normally fold into one timer after 256 siblings. If each holds a large frame, 256
 * of them would fill the tree and leave no room for the folded one. So folding starts early. */
static bool is_crowded(const struct timer_tree *tree, const struct measured_timer *parent,
                       unsigned eighths)
{
    return tree->count >= TREE_MAX_TIMERS / 8 * eighths && parent->descendants >= CROWD_TIMERS;
}

__attribute__((noinline)) static struct measured_timer *
look_up_name(struct timer_tree *tree, struct measured_timer *parent, enum timer_kind kind,
             const char *name, size_t name_bytes, enum note *why_not)
{
    struct named_key named;
    named.key = (struct timer_key){.parent_id = parent->id, .kind = kind};
    memcpy(named.name, name, name_bytes);
    struct measured_timer *timer = find(tree, &named.key, name_bytes);
    if (timer)
        return timer;

    named.name_bytes = utf8_repair(named.name, name, name_bytes);
    if (named.name_bytes != name_bytes)
        timer = find(tree, &named.key, named.name_bytes);

    bool folded = false;
    if (!timer && (parent->named_children >= TREE_MAX_SIBLINGS || is_crowded(tree, parent, 6)) &&
        fold_digits(&named)) {
        folded = true;
        timer = find(tree, &named.key, named.name_bytes);
    }
    if (!timer && (parent->named_children >= 2 * TREE_MAX_SIBLINGS ||
                   (!folded && is_crowded(tree, parent, 7)))) {
        folded = true;
        memcpy(named.name, OTHER_NAME, sizeof OTHER_NAME);
        timer = find(tree, &named.key, strlen(OTHER_NAME));
    }
    if (!timer)
        timer = add(tree, parent, named.key, named.name, true, why_not);
    if (timer)
        *why_not = folded ? NOTE_FOLDED : NOTE_NONE;
    return timer;
}

__attribute__((noinline)) static struct measured_timer *
look_up_number(struct timer_tree *tree, struct measured_timer *parent, struct timer_key key,
               const char *name, enum note *why_not)
{
    struct measured_timer *timer = find(tree, &key, 0);
    if (timer || (timer = add(tree, parent, key, name, false, why_not)))
        *why_not = NOTE_NONE;
    return timer;
}

/* NULL before the first. */
static struct measured_timer *opened_last(const struct timer_tree *tree)
{
    return tree->opened[(tree->openings - 1) % TREE_LOOK_AHEAD];
}

/* Programs repeat themselves, so the table is seldom needed. Returns the timer that came next last
 * time, if it has that key. */
static struct measured_timer *guess(const struct timer_tree *tree, struct timer_key key)
{
    const struct measured_timer *last = opened_last(tree);
    struct measured_timer *timer = last ? last->opened_next : NULL;
    bool fits = timer && timer->key.parent_id == key.parent_id && timer->key.kind == key.kind &&
                timer->key.number == key.number;
    return fits ? timer : NULL;
}

/* A large tree does not fit in the CPU's cache. So a timer is asked for well before it is likely to
 * be opened, and its histograms half way there, when it has arrived. */
static inline struct measured_timer *follow(struct timer_tree *tree, struct measured_timer *timer)
{
    if (!timer)
        return NULL;
    struct measured_timer *last = opened_last(tree);
    if (last)
        last->opened_next = timer;

    size_t place = tree->openings++ % TREE_LOOK_AHEAD;
    if (tree->opened[place])
        tree->opened[place]->opened_later = timer;
    tree->opened[place] = timer;
    if (timer->opened_later)
        prefetch(&timer->opened_later->gpu, sizeof *timer - offsetof(struct measured_timer, gpu) +
                                                USUAL_NAME_BYTES + sizeof *timer->cpu);
    const struct measured_timer *earlier =
        tree->opened[(place + TREE_LOOK_AHEAD / 2) % TREE_LOOK_AHEAD];
    const struct measured_timer *soon = earlier ? earlier->opened_later : NULL;
    if (soon)
        distribution_prefetch(&soon->gpu);
    if (soon && soon->cpu)
        distribution_prefetch(soon->cpu);
    return timer;
}

struct measured_timer *timer_by_name(struct timer_tree *tree, struct measured_timer *parent,
                                     enum timer_kind kind, const char *name, size_t name_bytes,
                                     enum note *why_not)
{
    struct measured_timer *timer = guess(tree, (struct timer_key){parent->id, kind, 0});
    if (!timer || timer->name_bytes != name_bytes || memcmp(timer->name, name, name_bytes) != 0)
        timer = look_up_name(tree, parent, kind, name, name_bytes, why_not);
    return follow(tree, timer);
}

struct measured_timer *timer_by_number(struct timer_tree *tree, struct measured_timer *parent,
                                       enum timer_kind kind, uint32_t number, const char *name,
                                       enum note *why_not)
{
    struct timer_key key = {parent->id, kind, number};
    struct measured_timer *timer = guess(tree, key);
    return follow(tree, timer ? timer : look_up_number(tree, parent, key, name, why_not));
}

struct measured_timer *timer_next(const struct measured_timer *timer)
{
    if (timer->first_child)
        return timer->first_child;
    while (timer && !timer->next_sibling)
        timer = timer->parent;
    return timer ? timer->next_sibling : NULL;
}

void timer_tree_free(struct timer_tree *tree)
{
    struct measured_timer *timer = tree->by_key;
    HASH_CLEAR(hh, tree->by_key);
    while (timer) {
        struct measured_timer *next = timer->hh.next;
        distribution_free(&timer->gpu);
        if (timer->cpu)
            distribution_free(timer->cpu);
        follower_free(&timer->gpu_in_frame);
        if (timer->pass)
            ARRAY_FREE(timer->pass->uses);
        free(timer);
        timer = next;
    }
    *tree = (struct timer_tree){0};
}
