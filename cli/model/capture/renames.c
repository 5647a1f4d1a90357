#include "cli/model/capture/renames.h"

#include <string.h>

#define NAME_DIGITS 8 /* of the hash, in an unnamed pipeline's name */

char *find_hash_digits(const char *text, const char *hash)
{
    return strlen(hash) > NAME_DIGITS ? memmem(text, strlen(text), hash + 1, NAME_DIGITS) : NULL;
}

/* Overwrites as much of the old hash as `text` has, if any, with the new one. `text` may be the old
 * hash itself. */
static void replace_digits(char *text, const char *old, const char *new)
{
    for (char *digits = find_hash_digits(text, old);
         digits && old[1] && new[1] && *digits == old[1]; old++)
        *digits++ = *++new;
}

static const char *new_hash_of(const struct renames *renames, const struct pipeline *pipeline)
{
    size_t index = pipeline ? names_find(renames->by_old_hash, pipeline->hash) : NOT_NAMED;
    return index == NOT_NAMED ? NULL : renames->new_hashes.items[index];
}

void renames_apply(const struct renames *renames, struct capture *capture)
{
    for (size_t i = 0; renames && !renames->keeps_names && i < capture->timers.count; i++) {
        struct timer *timer = &capture->timers.items[i];
        const struct pipeline *pipeline = capture_pipeline(capture, timer->pipeline_id);
        const char *new = new_hash_of(renames, pipeline);
        if (new) {
            replace_digits(timer->name, pipeline->hash, new);
            replace_digits(timer->path, pipeline->hash, new);
            if (timer->title)
                replace_digits(timer->title, pipeline->hash, new);
        }
    }
    for (size_t i = 0; renames && i < capture->pipelines.count; i++) {
        struct pipeline *pipeline = &capture->pipelines.items[i];
        const char *new = new_hash_of(renames, pipeline);
        if (new && !renames->keeps_names)
            replace_digits(pipeline->name, pipeline->hash, new);
        if (new && !renames->keeps_names && pipeline->title)
            replace_digits(pipeline->title, pipeline->hash, new);
        if (new)
            replace_digits(pipeline->hash, pipeline->hash, new);
    }
}
