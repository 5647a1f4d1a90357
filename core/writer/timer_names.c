#include "core/writer/timer_names.h"

#include "core/base/order.h"
#include "core/base/utf8.h"

#include <stdio.h>
#include <string.h>

#define SUFFIX_BYTES sizeof " 01234567 #1234567"

struct timer_name {
    uint32_t name_offset, title_offset; /* a pipeline's */
    uint32_t path_bytes;
    char suffix[SUFFIX_BYTES]; /* tells it from siblings of the same name */
};

/* One last part of a path, under one parent. */
struct claim {
    uint64_t key;
    uint64_t pipeline_hash;
    const struct measured_timer *timer;
};

const char *timer_names_name(const struct timer_names *names, const struct measured_timer *timer)
{
    if (timer->key.kind != TIMER_PIPELINE)
        return timer->name;
    return names->pipeline_names.items + names->by_id[timer->id].name_offset;
}

const char *timer_names_title(const struct timer_names *names, const struct listed_timer *listed)
{
    const struct measured_timer *timer = listed->timer;
    if (timer->key.kind != TIMER_PIPELINE)
        return listed->pass_title ? listed->pass_title : timer->name;
    return names->pipeline_names.items + names->by_id[timer->id].title_offset;
}

static bool take_pipeline_name(struct timer_names *names, const struct measured_timer *timer,
                               struct pipeline_table *pipelines, uint64_t *hash)
{
    struct known_pipeline row;
    if (!pipeline_table_get(pipelines, timer->key.number, &row))
        row = (struct known_pipeline){.name = "(unknown pipeline)", .title = "(unknown pipeline)"};
    if (!ARRAY_RESERVE(names->pipeline_names, 6 * NAME_BYTES + 2))
        return false;
    struct timer_name *name = &names->by_id[timer->id];
    name->name_offset = (uint32_t)names->pipeline_names.count;
    *hash = row.facts.hash;
    char *copy = names->pipeline_names.items + name->name_offset;
    names->pipeline_names.count += utf8_repair(copy, row.name, strlen(row.name)) + 1;
    name->title_offset = (uint32_t)names->pipeline_names.count;
    copy = names->pipeline_names.items + name->title_offset;
    names->pipeline_names.count += utf8_repair(copy, row.title, strlen(row.title)) + 1;
    return true;
}

static uint64_t claim_key(const struct timer_names *names, const struct measured_timer *timer)
{
    char text[3 * NAME_BYTES + SUFFIX_BYTES];
    char *end =
        stpcpy(stpcpy(text, timer_names_name(names, timer)), names->by_id[timer->id].suffix);
    return hash_bytes(text, (size_t)(end - text), timer->key.parent_id);
}

static int compare_keys(const void *a, const void *b)
{
    return compare_numbers(((const struct claim *)a)->key, ((const struct claim *)b)->key);
}

/* In an order that does not depend on which of them happened to run first. */
static int compare_claims(const void *first, const void *second)
{
    const struct claim *a = first, *b = second;
    int order = compare_keys(a, b);
    order = order ? order : compare_numbers(a->timer->key.kind, b->timer->key.kind);
    order = order ? order : compare_numbers(a->pipeline_hash, b->pipeline_hash);
    return order ? order : compare_numbers(a->timer->key.number, b->timer->key.number);
}

static bool is_claimed(const struct timer_names *names, const struct measured_timer *timer,
                       const struct claim *claims, size_t count)
{
    struct claim wanted = {.key = claim_key(names, timer)};
    return bsearch(&wanted, claims, count, sizeof *claims, compare_keys) != NULL;
}

/* Gives suffixes to the claims from `first` up to `end`, which all have one name. */
static void tell_apart(struct timer_names *names, const struct claim *claims, size_t count,
                       size_t first, size_t end)
{
    bool hashes_differ = claims[first].pipeline_hash != claims[end - 1].pipeline_hash;
    unsigned number = 1;
    for (size_t i = first; i < end; i++) {
        const struct claim *claim = &claims[i];
        char *suffix = names->by_id[claim->timer->id].suffix;
        uint32_t short_hash = (uint32_t)(claim->pipeline_hash >> 32);
        bool by_hash = hashes_differ && claim->timer->key.kind == TIMER_PIPELINE;
        int stem = by_hash ? snprintf(suffix, SUFFIX_BYTES, " %08x", short_hash) : 0;
        bool twin = i > first && (!by_hash || claim[-1].pipeline_hash >> 32 == short_hash);
        if (!twin && (!by_hash || !is_claimed(names, claim->timer, claims, count))) {
            number = by_hash ? 1 : number;
            continue;
        }
        do
            snprintf(suffix + stem, SUFFIX_BYTES - (size_t)stem, " #%u", ++number);
        while (is_claimed(names, claim->timer, claims, count));
    }
}

bool timer_names_take(struct timer_names *names, const struct timer_rows *rows,
                      struct pipeline_table *pipelines)
{
    *names = (struct timer_names){.by_id = calloc(rows->all.count + 1, sizeof *names->by_id)};
    struct claim *claims = malloc((rows->all.count + 1) * sizeof *claims);
    bool whole = names->by_id && claims;
    size_t count = 0;
    while (whole && count < rows->all.count) {
        const struct measured_timer *timer = rows->all.items[count].timer;
        uint64_t hash = 0;
        whole =
            timer->key.kind != TIMER_PIPELINE || take_pipeline_name(names, timer, pipelines, &hash);
        if (whole)
            claims[count++] = (struct claim){claim_key(names, timer), hash, timer};
    }
    if (whole)
        qsort(claims, count, sizeof *claims, compare_claims);
    for (size_t first = 0, end = 0; whole && first < count; first = end) {
        while (end < count && claims[end].key == claims[first].key)
            end++;
        if (end - first > 1)
            tell_apart(names, claims, count, first, end);
    }
    free(claims);
    return whole;
}

const char *timer_names_path(struct timer_names *names, const struct measured_timer *timer)
{
    const char *name = timer_names_name(names, timer);
    names->path.count = names->by_id[timer->key.parent_id].path_bytes;
    if (!ARRAY_RESERVE(names->path, 2 * strlen(name) + SUFFIX_BYTES + 2))
        return NULL;
    char *out = names->path.items + names->path.count;
    if (timer->key.parent_id)
        *out++ = '/';
    for (; *name; name++) {
        if (*name == '/' || *name == '\\')
            *out++ = '\\';
        *out++ = *name;
    }
    out = stpcpy(out, names->by_id[timer->id].suffix);
    names->by_id[timer->id].path_bytes = (uint32_t)(out - names->path.items);
    return names->path.items;
}

void timer_names_free(struct timer_names *names)
{
    free(names->by_id);
    ARRAY_FREE(names->pipeline_names);
    ARRAY_FREE(names->path);
}
