/* The titles by which pipelines and passes with no debug name are shown. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_TITLES_H
#define VKLAP_CLI_MODEL_CAPTURE_TITLES_H

#include "cli/model/capture/capture.h"

/* A copy of a `title` cell, which the caller frees. NULL if it says no more than the name. */
char *title_copy(const char *title, const char *name);

/* Where passes of different names have one title, as the levels of one image do, puts each one's
 * name after its title. */
void titles_tell_apart(struct capture *capture);

/* Such as "shadows > depth", from timers that are each inside the next. The caller frees it. */
char *titles_join(const struct timer *const *timers, size_t count);

/* Whether `text` is the title, with or without the hash or name that follows it. `title` may be
 * NULL. */
bool title_is(const char *title, const char *text);

/* Whether a user's text is a part of its name or title, or four or more digits from its hash's
 * start. */
bool pipeline_is_partly_called(const struct pipeline *pipeline, const char *wanted);

#endif
