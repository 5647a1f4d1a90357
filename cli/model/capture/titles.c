#include "cli/model/capture/titles.h"

#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "cli/support/short_formats.h"
#include "core/format/name_forms.h"

#include <string.h>

#define LEAST_HASH_DIGITS 4

#define HASH_DIGITS 8
#define LEVEL_SEPARATOR " > "

char *title_copy(const char *title, const char *name)
{
    return *title && strcmp(title, name) != 0 ? must_copy_as_utf8(title) : NULL;
}

static bool is_titled_pass(const struct timer *timer)
{
    return timer->title && timer_is(timer, TIMER_PASS);
}

void titles_tell_apart(struct capture *capture)
{
    struct timer *timers = capture->timers.items;
    size_t count = capture->timers.count;
    size_t *first = must_calloc(count, sizeof *first);
    bool *is_shared = must_calloc(count, sizeof *is_shared);
    struct names *titles = NULL;
    for (size_t i = 0; i < count; i++) {
        first[i] = is_titled_pass(&timers[i]) ? names_add(&titles, timers[i].title, i) : i;
        is_shared[first[i]] |= strcmp(timers[first[i]].name, timers[i].name) != 0;
    }
    names_free(&titles);
    for (size_t i = 0; i < count; i++) {
        if (!is_shared[first[i]])
            continue;
        char *name = with_short_formats(timers[i].name);
        must_append(&timers[i].title, " ", "(%s)", name);
        free(name);
    }
    free(is_shared);
    free(first);
}

char *titles_join(const struct timer *const *timers, size_t count)
{
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(timer_title(timers[i])) + strlen(LEVEL_SEPARATOR);
    char *joined = must_calloc(bytes, 1), *end = joined;
    for (size_t i = count; i-- > 0;) {
        name_shorten_formats(end, timer_title(timers[i]));
        end = stpcpy(end + strlen(end), i > 0 ? LEVEL_SEPARATOR : "");
    }
    return joined;
}

bool title_is(const char *title, const char *text)
{
    size_t length = strlen(text);
    if (!title || strncmp(title, text, length) != 0)
        return false;
    const char *rest = title + length;
    return !*rest || strncmp(rest, " (pass ", strlen(" (pass ")) == 0 ||
           (*rest == ' ' && strspn(rest + 1, "0123456789abcdef") == HASH_DIGITS &&
            !rest[1 + HASH_DIGITS]);
}

bool pipeline_is_partly_called(const struct pipeline *pipeline, const char *wanted)
{
    const char *digits = wanted + (*wanted == 'h');
    return strcasestr(pipeline->name, wanted) || strcasestr(pipeline_title(pipeline), wanted) ||
           (*pipeline->hash && strlen(digits) >= LEAST_HASH_DIGITS &&
            strncasecmp(pipeline->hash + 1, digits, strlen(digits)) == 0);
}
