/* The counts of one device's shaders: those that the GPU is still adding to, and the totals of
 * pipelines that are gone. Any thread may call these functions; each takes the table's lock. */
#ifndef VKLAP_CORE_SHADER_COUNTING_COUNT_TABLE_H
#define VKLAP_CORE_SHADER_COUNTING_COUNT_TABLE_H

#include "core/base/os/thread.h"
#include "core/format/count_notes.h"
#include "core/shader/counting/block_map.h"

/* Whose counts they are. It has no padding, and is hashed whole. */
struct count_owner {
    const struct block_map *map;
    uint32_t pipeline_id, shader;
};

/* The counters of one rewritten shader, in mapped memory. Its maker owns it, and changes it only
 * while it is not in the table. */
struct live_counts {
    struct count_owner owner;
    const volatile struct block_counter *counters;
    struct live_counts *prev, *next;
};

struct count_table {
    struct os_lock lock;
    struct kept_map *maps;
    size_t room_bytes; /* for more of them */
    struct live_counts *live;
    struct count_total *totals;
    bool has_lost; /* some counts, for want of memory */
};

struct listed_counts {
    struct count_owner owner;
    struct block_counter *counters;
};

/* One for each shader that has run, by pipeline and shader. It borrows the table's maps. */
struct count_list {
    ARRAY(struct listed_counts) shaders;
    bool met_loop_limit; /* some shader did, and lost counts */
    bool failed;
};

void count_table_init(struct count_table *table, uint64_t limit_bytes);
void count_table_free(struct count_table *table);

/* Returns the table's copy, which lasts as long as the table, and may empty `map` for it. NULL,
 * with the reason in `note`, if there is no room. */
const struct block_map *count_table_keep_map(struct count_table *table, struct block_map *map,
                                             enum count_note *note);

void count_table_add(struct count_table *table, struct live_counts *live);

/* For when a pipeline has moved to another row. */
void count_table_move(struct count_table *table, struct live_counts *live, uint32_t pipeline_id);

/* Takes it out, and keeps its counts. The GPU must be done with it. */
void count_table_retire(struct count_table *table, struct live_counts *live);

/* Fills an empty list with the counts as they are now. */
void count_table_list(struct count_table *table, struct count_list *list);
void count_list_free(struct count_list *list);

#endif
