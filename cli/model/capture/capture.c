#include "cli/model/capture/capture.h"

#include "cli/model/capture/building.h"
#include "cli/support/memory.h"

#include <inttypes.h>
#include <string.h>

#define TEXT_OF(number) #number
#define EXPANDED_TEXT_OF(number) TEXT_OF(number)

struct capture *capture_new(void)
{
    struct capture *capture = must_calloc(1, sizeof *capture);
    coverage_read_facts(capture);
    return capture;
}

static void free_facts(fact_list *facts)
{
    for (size_t i = 0; i < facts->count; i++) {
        free(facts->items[i].key);
        free(facts->items[i].value);
    }
    ARRAY_FREE(*facts);
}

void capture_keep_only_facts(const struct capture *loaded)
{
    struct capture *capture = (struct capture *)loaded;
    for (size_t i = 0; i < capture->timers.count; i++)
        timer_free(&capture->timers.items[i]);
    for (size_t i = 0; i < capture->pipelines.count; i++) {
        struct pipeline *pipeline = &capture->pipelines.items[i];
        free(pipeline->name);
        free(pipeline->title);
        free(pipeline->hash);
        free(pipeline->kind);
        free(pipeline->stages);
    }
    ARRAY_FREE(capture->timers);
    ARRAY_FREE(capture->pipelines);
    shader_rows_free(&capture->imported_shaders);
    free(capture->places);
    capture->places = NULL;
}

void capture_free(const struct capture *loaded)
{
    struct capture *capture = (struct capture *)loaded;
    if (!capture)
        return;
    capture_free(capture_partner(capture));
    capture_keep_only_facts(capture);
    free_facts(&capture->facts);
    free_facts(&capture->implied_facts);
    coverage_free(&capture->coverage);
    free(capture->folder);
    free(capture);
}

char *capture_file(const struct capture *capture, const char *name)
{
    return capture->folder ? existing_file(capture->folder, name) : NULL;
}

bool capture_has_file(const struct capture *capture, const char *name)
{
    char *path = capture_file(capture, name);
    bool found = path != NULL;
    free(path);
    return found;
}

struct fact fact_of_text(const char *key, const char *value)
{
    return (struct fact){must_strdup(key), must_strdup(value), BLANK, FACT_TYPE_TEXT};
}

struct fact fact_of_number(const char *key, uint64_t number)
{
    char *value = known(number) ? must_format("%" PRIu64, number) : must_strdup("");
    return (struct fact){must_strdup(key), value, number, FACT_TYPE_NUMBER};
}

void capture_add_text(struct capture *capture, const char *key, const char *value)
{
    MUST_PUSH(capture->facts, fact_of_text(key, value));
}

void capture_add_number(struct capture *capture, const char *key, uint64_t number)
{
    MUST_PUSH(capture->facts, fact_of_number(key, number));
}

static const struct fact *find_fact(const struct capture *capture, const char *key)
{
    static const struct fact none = {.value = "", .number = BLANK};
    const fact_list *const lists[] = {&capture->implied_facts, &capture->facts};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (may_be_same_word(lists[list]->items[i].key, key) &&
                strcasecmp(lists[list]->items[i].key, key) == 0)
                return &lists[list]->items[i];
    return &none;
}

const char *capture_keyed_text(const struct capture *capture, const char *key)
{
    return find_fact(capture, key)->value;
}

uint64_t capture_keyed_number(const struct capture *capture, const char *key)
{
    return find_fact(capture, key)->number;
}

const char *capture_text(const struct capture *capture, enum text_fact fact)
{
    return capture_keyed_text(capture, text_fact_keys[fact]);
}

uint64_t capture_number(const struct capture *capture, enum number_fact fact)
{
    return capture_keyed_number(capture, number_fact_keys[fact]);
}

static bool is_tag(const char *key)
{
    return strncasecmp(key, "tag_", strlen("tag_")) == 0;
}

void capture_drop_tag(struct capture *capture, const char *key)
{
    if (!is_tag(key))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < capture->facts.count; i++) {
        struct fact fact = capture->facts.items[i];
        if (strcasecmp(fact.key, key) == 0) {
            free(fact.key);
            free(fact.value);
        } else {
            capture->facts.items[kept++] = fact;
        }
    }
    capture->facts.count = kept;
}

char *capture_tags(const struct capture *capture)
{
    char *tags = NULL;
    for (size_t i = 0; i < capture->facts.count; i++) {
        const struct fact *fact = &capture->facts.items[i];
        if (is_tag(fact->key))
            must_append(&tags, " ", "%s=%s", fact->key + strlen("tag_"), fact->value);
    }
    return tags ? tags : must_strdup("");
}

/* For anything that begins with its id. */
static int compare_ids(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return compare_numbers(left, right);
}

static size_t timer_index(const struct capture *capture, uint64_t id)
{
    size_t count = capture->timers.count;
    if (id - 1 < count && capture->places[id - 1].id == id)
        return capture->places[id - 1].index;
    const struct timer_place *place =
        count ? bsearch(&id, capture->places, count, sizeof *place, compare_ids) : NULL;
    return place ? place->index : SIZE_MAX;
}

const struct timer *capture_timer(const struct capture *capture, uint64_t id)
{
    size_t index = timer_index(capture, id);
    return index == SIZE_MAX ? NULL : &capture->timers.items[index];
}

const struct pipeline *capture_pipeline(const struct capture *capture, uint64_t id)
{
    if (capture->pipelines.count == 0)
        return NULL;
    return bsearch(&id, capture->pipelines.items, capture->pipelines.count, sizeof(struct pipeline),
                   compare_ids);
}

static void sort_places(struct capture *capture)
{
    for (size_t i = 0; i < capture->timers.count; i++)
        capture->places[i] = (struct timer_place){capture->timers.items[i].id, i};
    qsort(capture->places, capture->timers.count, sizeof *capture->places, compare_ids);
}

static const char *find_parents(struct capture *capture, size_t *culprit)
{
    struct timer *timers = capture->timers.items;
    for (size_t i = 0; i < capture->timers.count; i++) {
        *culprit = capture->places[i].index;
        if (i > 0 && capture->places[i - 1].id == capture->places[i].id)
            return "another timer has the same id";
    }
    for (size_t i = 0; i < capture->timers.count; i++) {
        *culprit = i;
        timers[i].parent = timer_index(capture, timers[i].parent_id);
        if (known(timers[i].parent_id) && timers[i].parent == NO_PARENT)
            return "no timer has this row's parent_id";
    }
    for (size_t i = 0; i < capture->timers.count; i++) {
        *culprit = i;
        timers[i].depth = 0;
        for (size_t above = timers[i].parent; above != NO_PARENT; above = timers[above].parent) {
            if (above == i)
                return "this timer is its own ancestor";
            if (++timers[i].depth > CAPTURE_MAX_DEPTH)
                return "the tree is deeper than the limit of " EXPANDED_TEXT_OF(CAPTURE_MAX_DEPTH);
        }
    }
    return NULL;
}

struct stretch {
    size_t size, position, next_child;
};

/* In place, since a second array would be the largest thing in memory. */
static void move_to_positions(struct timer *timers, struct stretch *stretches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        while (stretches[i].position != i) {
            size_t position = stretches[i].position;
            struct timer displaced = timers[position];
            timers[position] = timers[i];
            timers[i] = displaced;
            stretches[i].position = stretches[position].position;
            stretches[position].position = position;
        }
    }
}

/* Gives each timer a stretch as long as its subtree, inside its parent's, level by level. */
static void put_in_tree_order(struct capture *capture)
{
    size_t count = capture->timers.count;
    struct timer *timers = capture->timers.items;
    struct stretch *stretches = must_calloc(count, sizeof *stretches);

    size_t deepest = 0;
    for (size_t i = 0; i < count; i++) {
        deepest = timers[i].depth > deepest ? timers[i].depth : deepest;
        for (size_t above = i; above != NO_PARENT; above = timers[above].parent)
            stretches[above].size++;
    }

    size_t next_root = 0;
    for (size_t depth = 0; depth <= deepest; depth++) {
        for (size_t i = 0; i < count; i++) {
            if (timers[i].depth != depth)
                continue;
            size_t parent = timers[i].parent;
            size_t *next = depth ? &stretches[parent].next_child : &next_root;
            stretches[i].position = *next;
            stretches[i].next_child = *next + 1;
            timers[i].parent = depth ? stretches[parent].position : NO_PARENT;
            *next += stretches[i].size;
        }
    }
    move_to_positions(timers, stretches, count);
    free(stretches);
}

const char *capture_link_timers(struct capture *capture, size_t *culprit)
{
    free(capture->places);
    capture->places = must_calloc(capture->timers.count, sizeof *capture->places);
    sort_places(capture);
    const char *fault = find_parents(capture, culprit);
    if (!fault) {
        put_in_tree_order(capture);
        sort_places(capture);
    }
    return fault;
}
