#include "cli/commands/show/subject.h"

#include "cli/model/capture/titles.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "cli/support/short_formats.h"
#include "cli/support/table.h"
#include "cli/support/units.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <string.h>

#define MAX_LISTED 20

typedef ARRAY(struct subject) subject_list;

enum match {
    MATCH_NONE,
    MATCH_PART,
    MATCH_WHOLE,
};

static struct subject *find_or_add(subject_list *all, struct names **index, struct subject added)
{
    char *key = must_format("%s\n%s\n%s", added.pipeline ? added.pipeline->hash : "pass",
                            added.name, added.title);
    size_t at = names_add(index, key, all->count);
    free(key);
    if (at == all->count)
        MUST_PUSH(*all, added);
    return &all->items[at];
}

static struct subject subject_of(const struct pipeline *pipeline)
{
    return (struct subject){pipeline, .name = pipeline->name, .title = pipeline_title(pipeline)};
}

static subject_list list_subjects(const struct capture *capture)
{
    subject_list all = {0};
    struct names *index = NULL;
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        const struct pipeline *pipeline =
            timer_is(timer, TIMER_PIPELINE) ? capture_pipeline(capture, timer->pipeline_id) : NULL;
        if (!pipeline && !timer_is(timer, TIMER_PASS))
            continue;
        struct subject *subject = find_or_add(
            &all, &index,
            pipeline ? subject_of(pipeline)
                     : (struct subject){.name = timer->name, .title = timer_title(timer)});
        MUST_PUSH(subject->places, timer);
    }
    for (size_t i = 0; i < capture->pipelines.count; i++)
        find_or_add(&all, &index, subject_of(&capture->pipelines.items[i]));
    names_free(&index);
    return all;
}

static enum match match_of(const struct subject *subject, const char *wanted)
{
    for (size_t i = 0; i < subject->places.count; i++)
        if (strcmp(subject->places.items[i]->path, wanted) == 0)
            return MATCH_WHOLE;
    char *shown = with_short_formats(subject->name);
    bool is_whole = strcmp(subject->name, wanted) == 0 || strcmp(shown, wanted) == 0 ||
                    title_is(subject->title, wanted);
    bool is_part = strcasestr(subject->name, wanted) || strcasestr(shown, wanted) ||
                   strcasestr(subject->title, wanted) ||
                   (subject->pipeline && pipeline_is_partly_called(subject->pipeline, wanted));
    free(shown);
    return is_whole ? MATCH_WHOLE : is_part ? MATCH_PART : MATCH_NONE;
}

static uint64_t total_ns(const struct subject *subject)
{
    uint64_t sum_ns = BLANK;
    for (size_t i = 0; i < subject->places.count; i++)
        sum_ns = known_sum(sum_ns, subject->places.items[i]->gpu.total_ns);
    return sum_ns;
}

static int compare_costs(const void *first, const void *second)
{
    const struct subject *a = first, *b = second;
    int order = compare_numbers(or_zero(total_ns(b)), or_zero(total_ns(a)));
    return order ? order : strcmp(a->title, b->title);
}

static int compare_places(const void *first, const void *second)
{
    const struct timer *a = *(const struct timer *const *)first,
                       *b = *(const struct timer *const *)second;
    int order = compare_numbers(or_zero(b->gpu.total_ns), or_zero(a->gpu.total_ns));
    return order ? order : compare_numbers(a->id, b->id);
}

static void list_candidates(subject_list found, const char *wanted)
{
    static const struct table_column columns[] = {{"candidate", .left = true, .shrinks = true},
                                                  {"kind", .left = true},
                                                  {.title = "GPU total"},
                                                  {"hash or path", .left = true},
                                                  {0}};
    log_line("--name: '%s' fits %zu rows; give more of the name, or the hash or path", wanted,
             found.count);
    qsort(found.items, found.count, sizeof *found.items, compare_costs);
    struct table table = table_new(columns);
    for (size_t i = 0; i < found.count && i < MAX_LISTED; i++) {
        const struct subject *subject = &found.items[i];
        char *title = with_short_formats(subject->title);
        table_add(&table, title);
        table_add(&table, subject->pipeline ? subject->pipeline->kind : "pass");
        table_add(&table, show_duration(total_ns(subject)).text);
        table_add(&table,
                  subject->pipeline ? subject->pipeline->hash : subject->places.items[0]->path);
        free(title);
    }
    table_print(&table, stderr);
    table_free(&table);
    if (found.count > MAX_LISTED)
        fprintf(stderr, "and %zu more\n", found.count - MAX_LISTED);
}

static void explain_none(const subject_list *all, const char *wanted)
{
    struct spelling spelling = {.typed = wanted};
    for (size_t i = 0; i < all->count; i++)
        spelling_offer(&spelling, all->items[i].title);
    if (spelling.nearest && spelling_is_close(&spelling))
        log_line("--name: no pipeline or pass is called '%s'; did you mean '%s'?", wanted,
                 spelling.nearest);
    else
        log_line("--name: no pipeline or pass is called '%s'; 'vklap report' lists them", wanted);
}

bool subject_find(struct subject *subject, const struct capture *capture, const char *wanted)
{
    subject_list all = list_subjects(capture), found = {0};
    for (enum match match = MATCH_WHOLE; match > MATCH_NONE && found.count == 0; match--)
        for (size_t i = 0; i < all.count; i++)
            if (match_of(&all.items[i], wanted) == match)
                MUST_PUSH(found, all.items[i]);

    bool is_one = found.count == 1;
    if (is_one)
        *subject = found.items[0];
    else if (found.count > 1)
        list_candidates(found, wanted);
    else
        explain_none(&all, wanted);
    for (size_t i = 0; i < all.count; i++)
        if (!is_one || all.items[i].places.items != subject->places.items)
            ARRAY_FREE(all.items[i].places);
    if (is_one && subject->places.count > 0)
        qsort(subject->places.items, subject->places.count, sizeof(struct timer *), compare_places);
    ARRAY_FREE(all);
    ARRAY_FREE(found);
    return is_one;
}
