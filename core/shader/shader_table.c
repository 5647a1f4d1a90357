#include "core/shader/shader_table.h"

#include "core/base/hash.h"

#include <string.h>

/* Followed by its entries and then its text. */
struct stored_record {
    uint64_t hash;
    UT_hash_handle hh;
    struct shader_record record;
};

static void add_text(struct shader_draft *draft, const char *text)
{
    size_t bytes = strlen(text) + 1;
    draft->failed |= !ARRAY_RESERVE(draft->text, bytes);
    if (draft->failed)
        return;
    memcpy(draft->text.items + draft->text.count, text, bytes);
    draft->text.count += bytes;
}

void shader_draft_begin(struct shader_draft *draft, const char *executable)
{
    struct shader_entry entry = {.text_offset = (uint32_t)draft->text.count};
    draft->failed |= !ARRAY_PUSH(draft->entries, entry);
    add_text(draft, executable);
}

void shader_draft_statistic(struct shader_draft *draft, const char *name, const char *value)
{
    add_text(draft, name);
    add_text(draft, value);
    if (!draft->failed)
        draft->entries.items[draft->entries.count - 1].statistic_count++;
}

void shader_draft_end(struct shader_draft *draft, const struct shader *shader)
{
    if (!draft->failed)
        draft->entries.items[draft->entries.count - 1].shader = *shader;
}

void shader_draft_free(struct shader_draft *draft)
{
    ARRAY_FREE(draft->entries);
    ARRAY_FREE(draft->text);
}

void shader_table_init(struct shader_table *table)
{
    *table = (struct shader_table){.lock = OS_LOCK_FREE};
}

void shader_table_free(struct shader_table *table)
{
    struct stored_record *stored = table->by_contents;
    HASH_CLEAR(hh, table->by_contents);
    while (stored) {
        struct stored_record *next = stored->hh.next;
        free(stored);
        stored = next;
    }
    ARRAY_FREE(table->by_pipeline);
}

/* Member by member, as padding may hold anything. */
static uint64_t hash_draft(const struct shader_draft *draft)
{
    uint64_t hash = hash_bytes(draft->text.items, draft->text.count, 0);
    for (size_t i = 0; i < draft->entries.count; i++) {
        const struct shader_entry *entry = &draft->entries.items[i];
        const uint32_t rest[] = {entry->shader.stages, entry->shader.notes,
                                 entry->shader.paired_units, entry->shader.flag_added,
                                 entry->statistic_count};
        hash = hash_bytes(entry->shader.figures, sizeof entry->shader.figures, hash);
        hash = hash_bytes(rest, sizeof rest, hash);
    }
    return hash;
}

static void drop_statistics(struct shader_draft *draft)
{
    size_t kept = 0;
    for (size_t i = 0; i < draft->entries.count; i++) {
        struct shader_entry *entry = &draft->entries.items[i];
        const char *executable = draft->text.items + entry->text_offset;
        size_t bytes = strlen(executable) + 1;
        memmove(draft->text.items + kept, executable, bytes);
        if (entry->statistic_count > 0)
            entry->shader.notes |= SHADER_NOTE(NO_ROOM);
        entry->text_offset = (uint32_t)kept;
        entry->statistic_count = 0;
        kept += bytes;
    }
    draft->text.count = kept;
}

static const struct shader_record *find_or_add(struct shader_table *table,
                                               const struct shader_draft *draft, size_t max_bytes)
{
    uint64_t hash = hash_draft(draft);
    struct stored_record *stored;
    HASH_FIND(hh, table->by_contents, &hash, sizeof hash, stored);
    if (stored)
        return &stored->record;

    size_t entry_bytes = draft->entries.count * sizeof(struct shader_entry);
    size_t bytes = sizeof *stored + entry_bytes + draft->text.count;
    if (table->bytes + bytes > max_bytes || !(stored = malloc(bytes)))
        return NULL;
    struct shader_entry *entries = (struct shader_entry *)(stored + 1);
    char *text = (char *)entries + entry_bytes;
    *stored = (struct stored_record){.hash = hash, .record = {entries, draft->entries.count, text}};
    if (draft->entries.count > 0) {
        memcpy(entries, draft->entries.items, entry_bytes);
        memcpy(text, draft->text.items, draft->text.count);
    }
    HASH_ADD(hh, table->by_contents, hash, sizeof hash, stored);
    if (!stored->hh.tbl) {
        free(stored);
        return NULL;
    }
    table->bytes += bytes;
    return &stored->record;
}

const struct shader_record *shader_table_keep(struct shader_table *table,
                                              struct shader_draft *draft)
{
    const struct shader_record *record = NULL;
    if (!draft->failed) {
        os_lock_take(&table->lock);
        record = find_or_add(table, draft, SHADER_TABLE_STATISTICS_BYTES);
        if (!record) {
            drop_statistics(draft);
            record = find_or_add(table, draft, SHADER_TABLE_MAX_BYTES);
        }
        os_lock_release(&table->lock);
    }
    shader_draft_free(draft);
    return record;
}

static bool has_statistics(const struct shader_record *record)
{
    for (size_t i = 0; i < record->count; i++)
        if (record->entries[i].statistic_count > 0)
            return true;
    return false;
}

static struct shader_place place_of(const struct shader_table *table, uint32_t pipeline_id)
{
    if (pipeline_id >= table->by_pipeline.count)
        return (struct shader_place){0};
    return table->by_pipeline.items[pipeline_id];
}

static void assign(struct shader_table *table, uint32_t pipeline_id,
                   const struct shader_record *record)
{
    while (table->by_pipeline.count <= pipeline_id)
        if (!ARRAY_PUSH(table->by_pipeline, (struct shader_place){0}))
            return;
    struct shader_place *place = &table->by_pipeline.items[pipeline_id];
    place->latest = record;
    if (record && (!place->shown || (has_statistics(record) && !has_statistics(place->shown)))) {
        place->shown = record;
        table->changes++;
    }
}

void shader_table_assign(struct shader_table *table, uint32_t pipeline_id,
                         const struct shader_record *record)
{
    os_lock_take(&table->lock);
    if (pipeline_id > 0)
        assign(table, pipeline_id, record);
    os_lock_release(&table->lock);
}

void shader_table_move(struct shader_table *table, uint32_t from_id, uint32_t to_id)
{
    os_lock_take(&table->lock);
    if (to_id > 0 && to_id != from_id)
        assign(table, to_id, place_of(table, from_id).latest);
    os_lock_release(&table->lock);
}

struct shader_place shader_table_get(struct shader_table *table, uint32_t pipeline_id)
{
    os_lock_take(&table->lock);
    struct shader_place place = place_of(table, pipeline_id);
    os_lock_release(&table->lock);
    return place;
}

uint64_t shader_table_changes(struct shader_table *table)
{
    os_lock_take(&table->lock);
    uint64_t changes = table->changes;
    os_lock_release(&table->lock);
    return changes;
}
