#include "cli/commands/top/filter.h"

#include "cli/commands/top/screen.h"
#include "cli/support/memory.h"

#include <string.h>

#define KEY_DELETE 0x7f

static void apply(struct typed_filter *filter, struct view_options *options)
{
    char *problem = NULL;
    struct pattern *pattern = *filter->text ? pattern_new(filter->text, true, &problem) : NULL;
    filter->is_bad = problem != NULL;
    free(problem);
    while (!filter->is_bad && options->filters.count > 0)
        pattern_free(options->filters.items[--options->filters.count]);
    if (pattern)
        MUST_PUSH(options->filters, pattern);
}

bool filter_press(struct typed_filter *filter, struct view_options *options, int key)
{
    size_t length = strlen(filter->text);
    if (!filter->is_typing) {
        filter->is_typing = key == '/';
        if (key != KEY_ESCAPE || length == 0)
            return filter->is_typing;
    }
    if (key == '\n') {
        filter->is_typing = filter->is_bad;
        return true;
    }
    if (key == KEY_ESCAPE) {
        *filter = (struct typed_filter){0};
    } else if (key == KEY_DELETE || key == '\b') {
        while (length > 0 && (filter->text[--length] & 0xc0) == 0x80) /* a whole character */
            continue;
        filter->text[length] = '\0';
    } else if (key >= KEY_NONE) {
        return false;
    } else if (key >= ' ' && length + 1 < sizeof filter->text) {
        filter->text[length] = (char)key;
        filter->text[length + 1] = '\0';
    }
    apply(filter, options);
    return true;
}
