/* A capture as the commands see it: its facts, timers and pipelines, and how much of the run they
 * cover. The long files stay on disk, and scan.h reads them.
 *
 * A loaded capture is constant, owns its strings, and must not be copied or moved. Another
 * profiler's files become a capture too: building.h has the functions for that. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_CAPTURE_H
#define VKLAP_CLI_MODEL_CAPTURE_CAPTURE_H

#include "cli/model/capture/coverage.h"
#include "cli/model/capture/shader_rows.h"
#include "cli/model/capture/timer.h"
#include "cli/support/capture_paths.h"

#define CAPTURE_MAX_DEPTH 256
#define CAPTURE_MAX_TIMERS (1 << 20)

struct fact {
    char *key;
    char *value;
    uint64_t number; /* BLANK for a text */
    enum fact_type type;
};

typedef ARRAY(struct fact) fact_list;

struct pipeline {
    uint64_t id;
    char *name, *hash, *kind, *stages;
    char *title; /* as a timer's */
    uint64_t compiles, compile_ns;
};

static inline const char *pipeline_title(const struct pipeline *pipeline)
{
    return pipeline->title ? pipeline->title : pipeline->name;
}

struct timer_place {
    uint64_t id;
    size_t index;
};

struct capture {
    char *folder;                     /* NULL if it was imported */
    fact_list facts;                  /* the rows of capture.csv */
    fact_list implied_facts;          /* those that migration.c supplies for an older capture */
    ARRAY(struct timer) timers;       /* in tree order: each is followed by its descendants */
    ARRAY(struct pipeline) pipelines; /* by id */
    struct timer_place *places;       /* by id */
    shader_rows imported_shaders;     /* in order of pipeline */
    struct coverage coverage;

    /* Where the run's shader counts are, or NULL. That is the capture itself if it is a counted
     * one, or else its partner (pairs.h), which it owns. */
    const struct capture *counted;
};

struct renames;

/* These print the file, line and cause of a fault, and return NULL.
 *
 * capture_load_facts reads capture.csv alone. capture_load_summaries adds the timers and pipelines,
 * and is quick enough to repeat each second. To both, the capture has no trace. capture_load also
 * finds out what the trace covers, and applies `renames` unless that is NULL. */
const struct capture *capture_load_facts(const char *folder);
const struct capture *capture_load_summaries(const char *folder);
const struct capture *capture_load(const char *folder, const struct renames *renames);

/* As capture_load, for one of the captures of runs.h, which hold facts only. The result has its
 * partner's summaries too. */
const struct capture *capture_load_found(const struct capture *found,
                                         const struct renames *renames);

/* Frees its timers, pipelines and shaders, for an owner that has no more use for them. */
void capture_keep_only_facts(const struct capture *loaded);

/* Accepts NULL. */
void capture_free(const struct capture *loaded);

static inline bool capture_is_imported(const struct capture *capture)
{
    return !capture->folder;
}

/* Whether its shaders were counted, which slows them, so that its times are not the program's. */
static inline bool capture_is_counted(const struct capture *capture)
{
    return capture->counted == capture;
}

/* The counted capture that goes with a timed one, or NULL. */
static inline const struct capture *capture_partner(const struct capture *capture)
{
    return capture_is_counted(capture) ? NULL : capture->counted;
}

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

/* NULL if no row has that id. */
const struct timer *capture_timer(const struct capture *capture, uint64_t id);
const struct pipeline *capture_pipeline(const struct capture *capture, uint64_t id);

#endif
