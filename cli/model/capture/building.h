/* Puts a capture together, for the loader and the importers alone. Start with capture_new, add
 * facts, pipelines and timers, and call capture_link_timers. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_BUILDING_H
#define VKLAP_CLI_MODEL_CAPTURE_BUILDING_H

#include "cli/model/capture/capture.h"

/* A complete capture with nothing in it. */
struct capture *capture_new(void);

/* These copy the strings. */
struct fact fact_of_text(const char *key, const char *value);
struct fact fact_of_number(const char *key, uint64_t number);
void capture_add_text(struct capture *capture, const char *key, const char *value);
void capture_add_number(struct capture *capture, const char *key, uint64_t number);

/* A quick test by the first letter, in either case. It spares most keys a comparison. */
static inline bool may_be_same_word(const char *a, const char *b)
{
    return (*a | 0x20) == (*b | 0x20);
}

/* Forgets an earlier tag of that key. Does nothing if the key is not a tag's. */
void capture_drop_tag(struct capture *capture, const char *key);

/* Puts the timers in tree order by `id` and `parent_id`, and sets `parent` and `depth`. Siblings
 * keep their order. Returns NULL, or else why they are no tree, and in `culprit` the index to
 * blame. */
const char *capture_link_timers(struct capture *capture, size_t *culprit);

/* Brings the facts of a capture from an earlier release up to date. */
void capture_migrate(struct capture *capture);

/* These fill `coverage`: first what follows from the facts, then from the timers, then what needs
 * the other files. False after a printed fault. */
void coverage_read_facts(struct capture *capture);
void coverage_read_timers(struct capture *capture);
bool coverage_read_files(struct capture *capture);
void coverage_free(struct coverage *coverage);

#endif
