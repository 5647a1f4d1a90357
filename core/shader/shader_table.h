/* The shaders of one device's pipelines, by pipeline id, kept after the program destroys them.
 *
 * Records are immutable, are shared by pipelines that are alike, and last as long as the table. Any
 * thread may call the table's functions; each takes its lock for a moment. */
#ifndef VKLAP_CORE_SHADER_SHADER_TABLE_H
#define VKLAP_CORE_SHADER_SHADER_TABLE_H

#include "core/base/array.h"
#include "core/base/os/thread.h"
#include "core/shader/shader.h"

/* Past the first, new records lose their raw statistics. Past the second, they are not kept. */
#define SHADER_TABLE_STATISTICS_BYTES ((size_t)48 << 20)
#define SHADER_TABLE_MAX_BYTES ((size_t)64 << 20)

struct shader_entry {
    struct shader shader;

    /* In the text: the executable's name, then the name and value of each statistic. All are
     * terminated strings. */
    uint32_t text_offset;
    uint32_t statistic_count;
};

struct shader_record {
    const struct shader_entry *entries;
    size_t count;
    const char *text;
};

/* A record that one thread is putting together. All zeros is empty. */
struct shader_draft {
    ARRAY(struct shader_entry) entries;
    ARRAY(char) text;
    bool failed; /* for want of memory */
};

/* For each shader: begin, add its statistics, and end. */
void shader_draft_begin(struct shader_draft *draft, const char *executable);
void shader_draft_statistic(struct shader_draft *draft, const char *name, const char *value);
void shader_draft_end(struct shader_draft *draft, const struct shader *shader);
void shader_draft_free(struct shader_draft *draft);

/* Pipelines that were made again share a row. Either record may be NULL. */
struct shader_place {
    const struct shader_record *shown; /* the first, or the first with statistics */
    const struct shader_record *latest;
};

struct stored_record;

struct shader_table {
    struct os_lock lock;
    struct stored_record *by_contents;
    ARRAY(struct shader_place) by_pipeline;
    size_t bytes;
    uint64_t changes;
};

void shader_table_init(struct shader_table *table);
void shader_table_free(struct shader_table *table);

/* Frees the draft. NULL if there is no room or memory. */
const struct shader_record *shader_table_keep(struct shader_table *table,
                                              struct shader_draft *draft);

void shader_table_assign(struct shader_table *table, uint32_t pipeline_id,
                         const struct shader_record *record);

/* For a pipeline whose new name gave it another row. */
void shader_table_move(struct shader_table *table, uint32_t from_id, uint32_t to_id);

struct shader_place shader_table_get(struct shader_table *table, uint32_t pipeline_id);

/* Differs from the last answer if any pipeline's record does. */
uint64_t shader_table_changes(struct shader_table *table);

#endif
