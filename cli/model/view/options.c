#include "cli/model/view/options.h"

#include "cli/support/memory.h"

#include <string.h>

const char *const view_by_names[] = {"tree", "name", "pipeline", "frame", "draw", NULL};

const struct unit duration_units[] = {
    {"ns", 1},
    {"us", 1000},
    {"\xc2\xb5s", 1000},
    {"\xce\xbcs", 1000},
    {"ms", 1000000},
    {"s", SECOND_NS},
    {"m", 60 * SECOND_NS},
    {"min", 60 * SECOND_NS},
    {"h", 3600 * SECOND_NS},
    {0},
};

static const struct unit seconds[] = {{"", SECOND_NS}, {0}};

static bool parse_time(const char *text, uint64_t *ns)
{
    return quantity_parse(text, duration_units, ns) || quantity_parse(text, seconds, ns);
}

bool clock_time_parse(const char *text, uint64_t *ns)
{
    const char *colon = strrchr(text, ':');
    if (!colon)
        return parse_time(text, ns);

    char *whole = must(strndup(text, (size_t)(colon - text))), *minutes_text = strchr(whole, ':');
    uint64_t hours = 0, minutes = 0;
    if (minutes_text)
        *minutes_text++ = '\0';
    bool valid = (!minutes_text || quantity_parse_whole(whole, &hours)) &&
                 quantity_parse_whole(minutes_text ? minutes_text : whole, &minutes) &&
                 quantity_parse(colon + 1, seconds, ns) && *ns < 60 * SECOND_NS &&
                 hours < 1000000 && minutes < (minutes_text ? 60 : 1000000);
    free(whole);
    if (valid)
        *ns += (hours * 60 + minutes) * 60 * SECOND_NS;
    return valid;
}

/* A:B, A-B or A..B, with either end left open; or, if `single`, one value. */
static bool parse_range(const char *text, bool (*parse)(const char *, uint64_t *), bool single,
                        struct range *range)
{
    const char *dots = strstr(text, "..");
    size_t length = dots ? (size_t)(dots - text) : strcspn(text, ":-");
    if (text[0] == '-' || (!text[length] && (!single || length == 0)))
        return false;
    char *first = must(strndup(text, length));
    const char *last = dots ? dots + 2 : text[length] ? text + length + 1 : text;
    struct range parsed = {true, 0, NUMBER_MAX};
    bool valid = (!*first || parse(first, &parsed.first)) &&
                 (!*last || parse(last, &parsed.last)) && parsed.first <= parsed.last;
    free(first);
    if (valid)
        *range = parsed;
    return valid;
}

char *view_set_filter(const struct option_use *use)
{
    struct view_options *options = use->field;
    char *problem = NULL;
    struct pattern *pattern = pattern_new(use->value, true, &problem);
    if (pattern)
        MUST_PUSH(options->filters, pattern);
    return problem;
}

char *view_set_group(const struct option_use *use)
{
    struct view_options *options = use->field;
    char *problem = NULL;
    struct pattern *pattern = pattern_new(use->value, false, &problem);
    if (pattern)
        MUST_PUSH(options->groups, pattern);
    return problem;
}

char *view_set_frames(const struct option_use *use)
{
    struct view_options *options = use->field;
    if (parse_range(use->value, quantity_parse_whole, true, &options->frames))
        return NULL;
    return must_format("'%s' is not a rising range of frames, such as 10:99, 10: or 42",
                       use->value);
}

char *view_set_time(const struct option_use *use)
{
    struct view_options *options = use->field;
    if (parse_range(use->value, parse_time, false, &options->time_ns))
        return NULL;
    return must_format("'%s' is not a rising range of time, such as 1.5s:4s or 500ms:", use->value);
}

char *view_set_mark(const struct option_use *use)
{
    struct view_options *options = use->field;
    free(options->mark);
    options->mark = must_strdup(use->value);
    return NULL;
}

char *view_set_last(const struct option_use *use)
{
    struct view_options *options = use->field;
    uint64_t ns = 0;
    if (!clock_time_parse(use->value, &ns) || ns == 0)
        return must_format("'%s' is not a time above 0, such as 5s", use->value);
    options->last_ns = ns;
    return NULL;
}

char *view_set_depth(const struct option_use *use)
{
    struct view_options *options = use->field;
    char *problem =
        option_set_whole(&(struct option_use){use->option, use->value, &options->depth.last});
    options->depth.is_set |= !problem;
    return problem;
}

void view_options_free(struct view_options *options)
{
    for (size_t i = 0; i < options->filters.count; i++)
        pattern_free(options->filters.items[i]);
    for (size_t i = 0; i < options->groups.count; i++)
        pattern_free(options->groups.items[i]);
    ARRAY_FREE(options->filters);
    ARRAY_FREE(options->groups);
    free(options->sort);
    free(options->mark);
    options->sort = options->mark = NULL;
}
