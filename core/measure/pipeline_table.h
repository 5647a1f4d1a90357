/* The pipelines and shader objects of one device, by id. Rows outlive the program's objects.
 * Any thread may call these functions; each takes the table's lock for a moment. */
#ifndef VKLAP_CORE_MEASURE_PIPELINE_TABLE_H
#define VKLAP_CORE_MEASURE_PIPELINE_TABLE_H

#include "core/base/os/thread.h"
#include "core/measure/makeup.h"

#define PIPELINE_TABLE_MAX_ROWS 262144
#define PIPELINE_ALIAS (UINT32_C(1) << 31)
#define SHADER_SET_MAX_MEMBERS 8
#define STAGES_TEXT_BYTES 96

/* The values of VkShaderStageFlagBits. */
enum stage {
    STAGE_VERTEX = 0x1,
    STAGE_TESS_CONTROL = 0x2,
    STAGE_TESS_EVALUATION = 0x4,
    STAGE_GEOMETRY = 0x8,
    STAGE_FRAGMENT = 0x10,
    STAGE_COMPUTE = 0x20,
    STAGE_TASK = 0x40,
    STAGE_MESH = 0x80,
};

enum pipeline_kind {
    PIPELINE_GRAPHICS,
    PIPELINE_COMPUTE,
    PIPELINE_RAY_TRACING,
    PIPELINE_LIBRARY,
    PIPELINE_SHADER,
    PIPELINE_SHADER_SET,
};

/* Why a compile time is not known. */
enum compile_gap {
    COMPILE_TIMED,
    COMPILE_SHARED_CALL,
    COMPILE_DEFERRED,
};

struct pipeline_facts {
    uint64_t hash;
    enum pipeline_kind kind;
    uint32_t stages;
    uint64_t compile_ns;
    enum compile_gap compile_gap;
};

struct known_pipeline {
    struct pipeline_facts facts; /* with the time of all its compiles */
    uint64_t compiles;
    char name[NAME_BYTES];
    char title[NAME_BYTES]; /* the best name to show */
};

struct pipeline_record;
struct retired_pipelines;

struct pipeline_table {
    struct os_lock lock;
    ARRAY(struct pipeline_record) records;
    struct retired_pipelines *retired;
    ARRAY(uint32_t) aliases; /* the id that each stands for */
    uint64_t changes;
    struct text_pool texts; /* of the makeups */
};

void pipeline_table_init(struct pipeline_table *table);
void pipeline_table_free(struct pipeline_table *table);

/* Returns the id, which is that of a destroyed pipeline with the same hash if there is one. An id
 * of 0 means that the table is full or there is no memory; the other functions accept it. */
uint32_t pipeline_table_add(struct pipeline_table *table, const struct pipeline_facts *facts);

/* The row takes over the caller's hold. It has the makeup of its latest pipeline, and NULL leaves
 * that as it is. */
void pipeline_table_set_makeup(struct pipeline_table *table, uint32_t id, struct makeup *makeup);

/* The caller releases it. NULL if there was no room for it. */
struct makeup *pipeline_table_makeup(struct pipeline_table *table, uint32_t id);

/* This changes the titles of the pipelines that were made from it. */
void pipeline_table_rename_module(struct pipeline_table *table, struct module *module,
                                  const char *name);

/* A pipeline that took over a row may yet get another name, and so move. An alias moves with
 * it, so that work recorded before then does too. Returns one, or else the id. The functions here
 * accept either. */
uint32_t pipeline_table_alias(struct pipeline_table *table, uint32_t id);
uint32_t pipeline_table_follow(struct pipeline_table *table, uint32_t alias);

/* Takes no lock for a plain id. */
static inline uint32_t pipeline_table_id(struct pipeline_table *table, uint32_t id_or_alias)
{
    return id_or_alias & PIPELINE_ALIAS ? pipeline_table_follow(table, id_or_alias) : id_or_alias;
}

/* Adds a row for graphics shader objects that draw together. Unused members are 0. */
uint32_t pipeline_table_add_set(struct pipeline_table *table,
                                const uint32_t members[SHADER_SET_MAX_MEMBERS]);

void pipeline_table_retire(struct pipeline_table *table, uint32_t id);

/* Returns its id from now on. That changes if it took over the row of a pipeline with
 * another name. */
uint32_t pipeline_table_rename(struct pipeline_table *table, uint32_t id_or_alias,
                               const char *name);

/* False past the last row. */
bool pipeline_table_get(struct pipeline_table *table, uint32_t id, struct known_pipeline *row);

/* Differs from the last answer if any row does. */
uint64_t pipeline_table_changes(struct pipeline_table *table);

/* Such as "vert+frag". */
void stages_text(char text[STAGES_TEXT_BYTES], uint32_t stages);

#endif
