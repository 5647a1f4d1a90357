/* A capture's summaries in memory: capture.csv, timers.csv and pipelines.csv. streams.h reads its
 * other files. A capture owns its strings, and but for `growing` is read-only once loaded.
 *
 * Another profiler's file becomes a capture too: start with capture_new, add facts, pipelines and
 * timers, and call capture_link_timers. Its `folder` is NULL, so it has no streams. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_CAPTURE_H
#define VKLAP_CLI_MODEL_CAPTURE_CAPTURE_H

#include "cli/model/capture/timer.h"
#include "cli/support/capture_paths.h"
#include "core/base/array.h"
#include "core/format/stream_files.h"

#define CAPTURE_MAX_DEPTH 256
#define CAPTURE_MAX_TIMERS (1 << 20)

struct fact {
    char *key;
    char *value;
    uint64_t number; /* BLANK for a text */
    enum fact_type type;
};

struct pipeline {
    uint64_t id;
    char *name, *hash, *kind, *stages;
    uint64_t compiles, compile_ns;
};

struct timer_place {
    uint64_t id;
    size_t index;
};

/* Where a growing file ends. streams.c fills in the rest when it first reads that far. */
struct growing_file {
    uint64_t least_rows; /* with fewer it is short */
    bool is_read, is_short;
    uint64_t last_submit; /* of trace.csv; BLANK if it has no rows */
};

struct capture {
    char *folder;
    char *excerpt; /* a hitch's folder, whose growing files stand in for the capture's; or NULL */
    struct growing_file *growing; /* those in `folder`, by stream_id; NULL if none is counted */
    ARRAY(struct fact) facts;
    ARRAY(struct timer) timers;       /* in tree order: each is followed by its descendants */
    ARRAY(struct pipeline) pipelines; /* by id */
    struct timer_place *places;       /* by id */
    struct imported *imported;        /* NULL unless it is another profiler's: see cli/import */
};

/* These print the file, line and cause of a fault, and return NULL. The first reads capture.csv
 * alone. */
struct capture *capture_load_facts(const char *folder);
struct capture *capture_load(const char *folder);

/* Accepts NULL. */
void capture_free(struct capture *capture);

bool capture_has_file(const struct capture *capture, const char *name);

/* The path of one of its files, which the caller frees, or NULL if it has no such file. */
char *capture_file(const struct capture *capture, const char *name);

/* A row of capture.csv: "" or BLANK where there is none. */
const char *capture_text(const struct capture *capture, enum text_fact fact);
uint64_t capture_number(const struct capture *capture, enum number_fact fact);

/* The same for one of a family of keys, such as "setting_detail". */
const char *capture_keyed_text(const struct capture *capture, const char *key);
uint64_t capture_keyed_number(const struct capture *capture, const char *key);

/* The user's tags as "KEY=VALUE KEY=VALUE", which the caller frees. */
char *capture_tags(const struct capture *capture);

/* False while the program runs, and if it was killed. */
bool capture_is_complete(const struct capture *capture);

/* NULL if no row has that id. */
const struct timer *capture_timer(const struct capture *capture, uint64_t id);
const struct pipeline *capture_pipeline(const struct capture *capture, uint64_t id);

struct capture *capture_new(void);

/* These copy the strings. */
void capture_add_text(struct capture *capture, const char *key, const char *value);
void capture_add_number(struct capture *capture, const char *key, uint64_t number);

/* Forgets an earlier tag of that key. Does nothing if the key is not a tag's. */
void capture_drop_tag(struct capture *capture, const char *key);

/* Puts the timers in tree order by `id` and `parent_id`, and sets `parent` and `depth`. Siblings
 * keep their order. Returns NULL, or else why they are no tree, and in `culprit` the index to
 * blame. */
const char *capture_link_timers(struct capture *capture, size_t *culprit);

#endif
