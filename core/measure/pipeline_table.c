/* Programs destroy pipelines and make the same ones again, and each should keep one row. So a
 * destroyed pipeline's row is retired, and a new pipeline with the same hash takes it over. If
 * the new one is then given another name, the row goes back to its earlier pipeline, and the new
 * one finds another row. */
#include "core/measure/pipeline_table.h"

#include "core/base/hash.h"

#include <stdio.h>
#include <string.h>

#define MAX_ALIASES (1U << 20)
#define TEXTS_LIMIT_BYTES ((size_t)32 << 20)

/* A retired row is in the list of its hash and, if it has a name, in that of its hash and name. */
enum listing {
    BY_HASH,
    BY_NAME,
    LISTING_COUNT,
};

struct pipeline_record {
    struct pipeline_facts facts;
    uint64_t compiles;
    uint64_t earlier_compile_ns; /* the part of facts.compile_ns from before it was taken over */
    char *name;
    struct makeup *makeup;
    bool taken_over; /* and not named since */
    struct link {
        uint32_t previous, next;
    } retired[LISTING_COUNT];
    uint32_t members[SHADER_SET_MAX_MEMBERS];
};

/* A list of rows whose pipelines are destroyed, the latest first. */
struct retired_pipelines {
    uint64_t key;
    uint32_t first;
    UT_hash_handle hh;
};

void pipeline_table_init(struct pipeline_table *table)
{
    *table = (struct pipeline_table){.lock = OS_LOCK_FREE};
    text_pool_init(&table->texts, TEXTS_LIMIT_BYTES);
}

void pipeline_table_free(struct pipeline_table *table)
{
    for (size_t i = 0; i < table->records.count; i++) {
        free(table->records.items[i].name);
        makeup_release(table->records.items[i].makeup);
    }
    text_pool_free(&table->texts);
    ARRAY_FREE(table->records);
    ARRAY_FREE(table->aliases);
    struct retired_pipelines *retired = table->retired;
    HASH_CLEAR(hh, table->retired);
    while (retired) {
        struct retired_pipelines *next = retired->hh.next;
        free(retired);
        retired = next;
    }
}

static uint32_t resolve(const struct pipeline_table *table, uint32_t id)
{
    return id & PIPELINE_ALIAS ? table->aliases.items[id & ~PIPELINE_ALIAS] : id;
}

static struct pipeline_record *record_of(struct pipeline_table *table, uint32_t id)
{
    id = resolve(table, id);
    return id > 0 && id <= table->records.count ? &table->records.items[id - 1] : NULL;
}

static bool has_name(const struct pipeline_record *record, const char *name)
{
    return record->name && strcmp(record->name, name) == 0;
}

static uint64_t list_key(uint64_t hash, const char *name)
{
    return name ? hash_bytes(name, strlen(name), hash) : hash;
}

static struct retired_pipelines *find_list(struct pipeline_table *table, uint64_t key)
{
    struct retired_pipelines *list;
    HASH_FIND(hh, table->retired, &key, sizeof key, list);
    return list;
}

static struct retired_pipelines *need_list(struct pipeline_table *table, uint64_t key)
{
    struct retired_pipelines *list = find_list(table, key);
    if (list || !(list = calloc(1, sizeof *list)))
        return list;
    list->key = key;
    HASH_ADD(hh, table->retired, key, sizeof key, list);
    if (list->hh.tbl)
        return list;
    free(list);
    return NULL;
}

/* Returns how many lists the row belongs in, or 0 if there was no memory for them. */
static int lists_of(struct pipeline_table *table, const struct pipeline_record *record,
                    struct retired_pipelines *lists[LISTING_COUNT])
{
    lists[BY_HASH] = need_list(table, record->facts.hash);
    lists[BY_NAME] = need_list(table, list_key(record->facts.hash, record->name));
    return lists[BY_HASH] && lists[BY_NAME] ? 1 + (record->name != NULL) : 0;
}

/* Takes a retired row with that hash, and with that name unless it is NULL. */
static uint32_t take_retired(struct pipeline_table *table, uint64_t hash, const char *name)
{
    struct retired_pipelines *found = find_list(table, list_key(hash, name)), *lists[LISTING_COUNT];
    uint32_t id = found ? found->first : 0;
    const struct pipeline_record *record = record_of(table, id);
    for (int i = record ? lists_of(table, record, lists) : 0; i-- > 0;) {
        struct link link = record->retired[i];
        *(link.previous ? &record_of(table, link.previous)->retired[i].next : &lists[i]->first) =
            link.next;
        if (link.next)
            record_of(table, link.next)->retired[i].previous = link.previous;
    }
    return id;
}

static void retire(struct pipeline_table *table, uint32_t id)
{
    struct pipeline_record *record = record_of(table, id);
    struct retired_pipelines *lists[LISTING_COUNT];
    for (int i = record ? lists_of(table, record, lists) : 0; i-- > 0;) {
        record->retired[i] = (struct link){.next = lists[i]->first};
        if (lists[i]->first)
            record_of(table, lists[i]->first)->retired[i].previous = id;
        lists[i]->first = id;
    }
}

static uint32_t append(struct pipeline_table *table, struct pipeline_record record)
{
    if (table->records.count == PIPELINE_TABLE_MAX_ROWS || !ARRAY_PUSH(table->records, record))
        return 0;
    table->changes++;
    return (uint32_t)table->records.count;
}

static uint32_t add_compile(struct pipeline_table *table, const struct pipeline_facts *facts,
                            const char *name)
{
    uint32_t id = take_retired(table, facts->hash, name);
    if (!id)
        return append(table, (struct pipeline_record){.facts = *facts, .compiles = 1});

    struct pipeline_record *record = &table->records.items[id - 1];
    record->taken_over = true;
    record->compiles++;
    record->earlier_compile_ns = record->facts.compile_ns;
    record->facts.compile_ns += facts->compile_ns;
    if (facts->compile_gap != COMPILE_TIMED)
        record->facts.compile_gap = facts->compile_gap;
    table->changes++;
    return id;
}

uint32_t pipeline_table_add(struct pipeline_table *table, const struct pipeline_facts *facts)
{
    os_lock_take(&table->lock);
    uint32_t id = add_compile(table, facts, NULL);
    os_lock_release(&table->lock);
    return id;
}

static void set_makeup(struct pipeline_table *table, uint32_t id, struct makeup *makeup)
{
    struct pipeline_record *record = makeup ? record_of(table, id) : NULL;
    makeup_release(record ? record->makeup : makeup);
    if (record)
        record->makeup = makeup;
    table->changes++;
}

void pipeline_table_set_makeup(struct pipeline_table *table, uint32_t id, struct makeup *makeup)
{
    os_lock_take(&table->lock);
    set_makeup(table, id, makeup);
    os_lock_release(&table->lock);
}

struct makeup *pipeline_table_makeup(struct pipeline_table *table, uint32_t id)
{
    os_lock_take(&table->lock);
    const struct pipeline_record *record = record_of(table, id);
    struct makeup *makeup = record ? makeup_hold(record->makeup) : NULL;
    os_lock_release(&table->lock);
    return makeup;
}

void pipeline_table_rename_module(struct pipeline_table *table, struct module *module,
                                  const char *name)
{
    const char *kept = name_keep(&table->texts, name);
    os_lock_take(&table->lock);
    module->name = kept ? kept : "";
    table->changes += module->holders > 1;
    os_lock_release(&table->lock);
}

uint32_t pipeline_table_alias(struct pipeline_table *table, uint32_t id)
{
    os_lock_take(&table->lock);
    const struct pipeline_record *record = record_of(table, id);
    if (record && record->taken_over && table->aliases.count < MAX_ALIASES &&
        ARRAY_PUSH(table->aliases, id))
        id = PIPELINE_ALIAS | (uint32_t)(table->aliases.count - 1);
    os_lock_release(&table->lock);
    return id;
}

uint32_t pipeline_table_follow(struct pipeline_table *table, uint32_t alias)
{
    os_lock_take(&table->lock);
    uint32_t id = resolve(table, alias);
    os_lock_release(&table->lock);
    return id;
}

uint32_t pipeline_table_add_set(struct pipeline_table *table,
                                const uint32_t members[SHADER_SET_MAX_MEMBERS])
{
    struct pipeline_record set = {.facts.kind = PIPELINE_SHADER_SET};
    struct makeup *makeup = makeup_new();
    bool whole = makeup != NULL;
    memcpy(set.members, members, sizeof set.members);
    os_lock_take(&table->lock);
    for (size_t i = 0; i < SHADER_SET_MAX_MEMBERS; i++) {
        const struct pipeline_record *member = record_of(table, members[i]);
        if (member) {
            whole = whole && makeup_add_stages(makeup, member->makeup, members[i]);
            set.facts.stages |= member->facts.stages;
            set.facts.hash = hash_bytes(&member->facts.hash, sizeof(uint64_t), set.facts.hash);
        }
    }
    uint32_t id = append(table, set);
    if (whole)
        makeup->disassembly.note = CODE_NOT_OFFERED;
    set_makeup(table, whole ? id : 0, makeup);
    os_lock_release(&table->lock);
    return id;
}

void pipeline_table_retire(struct pipeline_table *table, uint32_t id)
{
    os_lock_take(&table->lock);
    retire(table, resolve(table, id));
    os_lock_release(&table->lock);
}

/* Gives a row back to its earlier pipeline, and finds another for the one that took it over. */
static uint32_t move_out(struct pipeline_table *table, uint32_t id, const char *name)
{
    struct pipeline_facts facts = table->records.items[id - 1].facts;
    facts.compile_ns -= table->records.items[id - 1].earlier_compile_ns;
    uint32_t moved = add_compile(table, &facts, name);
    if (moved) {
        set_makeup(table, moved, makeup_hold(table->records.items[id - 1].makeup));
        table->records.items[id - 1].compiles--;
        table->records.items[id - 1].facts.compile_ns -= facts.compile_ns;
        retire(table, id);
    }
    return moved;
}

uint32_t pipeline_table_rename(struct pipeline_table *table, uint32_t id_or_alias, const char *name)
{
    char shortened[NAME_BYTES];
    name_shorten(shortened, name);
    os_lock_take(&table->lock);
    uint32_t id = resolve(table, id_or_alias);
    struct pipeline_record *record = record_of(table, id);
    if (record && record->taken_over && name && name[0] && !has_name(record, shortened)) {
        id = move_out(table, id, shortened);
        record = record_of(table, id);
        if (id_or_alias & PIPELINE_ALIAS)
            table->aliases.items[id_or_alias & ~PIPELINE_ALIAS] = id;
    }
    if (record) {
        free(record->name);
        record->name = name && name[0] ? strdup(shortened) : NULL;
        record->taken_over = false;
        table->changes++;
    }
    os_lock_release(&table->lock);
    return id;
}

void stages_text(char text[STAGES_TEXT_BYTES], uint32_t stages)
{
    static const struct {
        uint32_t bit;
        const char *name;
    } names[] = {
        {STAGE_TASK, "task"},
        {STAGE_MESH, "mesh"},
        {STAGE_VERTEX, "vert"},
        {STAGE_TESS_CONTROL, "tesc"},
        {STAGE_TESS_EVALUATION, "tese"},
        {STAGE_GEOMETRY, "geom"},
        {STAGE_FRAGMENT, "frag"},
        {STAGE_COMPUTE, "comp"},
        {0x100, "rgen"},
        {0x200, "rahit"},
        {0x400, "rchit"},
        {0x800, "rmiss"},
        {0x1000, "rint"},
        {0x2000, "rcall"},
        {~UINT32_C(0x3fff), "other"},
    };
    char *out = text;
    *out = '\0';
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (stages & names[i].bit)
            out = stpcpy(stpcpy(out, out == text ? "" : "+"), names[i].name);
}

static void generated_name(char name[NAME_BYTES], const struct pipeline_facts *facts)
{
    char stages[STAGES_TEXT_BYTES];
    stages_text(stages, facts->stages);
    snprintf(name, NAME_BYTES, "%s %08x", stages[0] ? stages : "state",
             (unsigned)(facts->hash >> 32));
}

/* From what its shaders are called, if they are called anything. */
static void generated_title(const struct pipeline_record *record, char title[NAME_BYTES])
{
    makeup_title(record->makeup, title);
    size_t length = strlen(title);
    if (length > 0)
        snprintf(title + length, NAME_BYTES - length, " %08x",
                 (unsigned)(record->facts.hash >> 32));
    else
        generated_name(title, &record->facts);
}

/* Joins the members' names, or their titles, if any has a name. */
static bool set_name(struct pipeline_table *table, const struct pipeline_record *set, bool as_title,
                     char name[NAME_BYTES])
{
    char joined[SHADER_SET_MAX_MEMBERS * NAME_BYTES], *out = joined;
    bool named = false;
    for (size_t i = 0; i < SHADER_SET_MAX_MEMBERS; i++) {
        const struct pipeline_record *member = record_of(table, set->members[i]);
        if (!member)
            continue;
        if (!member->name && as_title)
            generated_title(member, name);
        else if (!member->name)
            generated_name(name, &member->facts);
        out = stpcpy(stpcpy(out, out == joined ? "" : "+"), member->name ? member->name : name);
        named |= member->name != NULL;
    }
    if (named)
        name_shorten(name, joined);
    return named;
}

bool pipeline_table_get(struct pipeline_table *table, uint32_t id, struct known_pipeline *row)
{
    os_lock_take(&table->lock);
    const struct pipeline_record *record = record_of(table, id);
    if (record) {
        row->facts = record->facts;
        row->compiles = record->compiles;
        if (record->name) {
            stpcpy(row->name, record->name);
            stpcpy(row->title, record->name);
        } else if (set_name(table, record, false, row->name)) {
            set_name(table, record, true, row->title);
        } else {
            generated_name(row->name, &record->facts);
            generated_title(record, row->title);
        }
    }
    os_lock_release(&table->lock);
    return record != NULL;
}

uint64_t pipeline_table_changes(struct pipeline_table *table)
{
    os_lock_take(&table->lock);
    uint64_t changes = table->changes;
    os_lock_release(&table->lock);
    return changes;
}
