#include "cli/model/capture/timer.h"

#include "cli/model/capture/titles.h"
#include "cli/support/memory.h"
#include "core/base/spelling.h"

#include <string.h>

#define ESCAPED_IN_PATHS "/\\"

const struct number_column timer_columns[] = {
#define X(name, member) {#name, offsetof(struct timer, member)},
    TIMER_FIGURES(X)
#undef X
        {0},
};

struct timer timer_blank(void)
{
    struct timer timer = {.parent = NO_PARENT, .id = BLANK, .parent_id = BLANK};
#define X(name, member) timer.member = BLANK;
    TIMER_FIGURES(X)
#undef X
    return timer;
}

struct timer timer_from_row(const struct timer_row *row)
{
    struct timer timer = {
        .parent = NO_PARENT,
        .queue = must_copy_as_utf8(row->queue),
        .kind = must_copy_as_utf8(row->kind),
        .name = must_copy_as_utf8(row->name),
        .path = must_copy_as_utf8(row->path),
        .title = title_copy(row->title, row->name),
        .id = row->id,
        .parent_id = row->parent_id,
        .once = spelling_equal(row->scope, "once"),
        .notes = row->notes,
    };
#define X(name, member) timer.member = row->member;
    TIMER_FIGURES(X)
#undef X
    return timer;
}

void timer_free(struct timer *timer)
{
    free(timer->queue);
    free(timer->kind);
    free(timer->name);
    free(timer->path);
    free(timer->title);
    counters_free(&timer->counters);
}

struct timer_row timer_to_row(const struct timer *timer, const char *capture_id)
{
    struct timer_row row = {
        .capture_id = capture_id,
        .id = timer->id,
        .parent_id = timer->parent_id,
        .queue = timer->queue,
        .kind = timer->kind,
        .name = timer->name,
        .path = timer->path,
        .title = timer_title(timer),
        .scope = timer->once ? "once" : "frame",
        .overlap_tenths =
            known_round(1000 * known_ratio(timer->gpu_overlap_ns, timer->gpu.total_ns)),
        .notes = timer->notes,
    };
#define X(name, member) row.member = timer->member;
    TIMER_FIGURES(X)
#undef X
    return row;
}

bool timer_is(const struct timer *timer, enum timer_kind kind)
{
    return strcasecmp(timer->kind, timer_kind_name(kind)) == 0;
}

bool timer_is_counted_in_full(const struct timer *timer)
{
    return !timer->notes ||
           !(timer->notes & (notes_costing(COSTS_TIME) | notes_costing(COSTS_STATISTICS)));
}

static void add_column(counter_list *counters, const struct timer *timer, const char *name,
                       uint64_t total)
{
    if (known(total) && known(timer->count))
        MUST_PUSH(*counters, (struct counter){(char *)name, timer->count, (long double)total, NAN,
                                              NAN, .includes_children = true});
}

counter_list timer_counters(const struct timer *timer)
{
    counter_list counters = {0};
    for (enum statistic i = 0; i < STATISTIC_COUNT && timer_is_counted_in_full(timer); i++)
        add_column(&counters, timer, statistic_name(i), timer->statistics[i]);
    add_column(&counters, timer, "draws", timer->draws);
    add_column(&counters, timer, "dispatches", timer->dispatches);
    for (size_t i = 0; i < timer->counters.count; i++)
        MUST_PUSH(counters, timer->counters.items[i]);
    return counters;
}

char *timer_path_join(const char *path, const char *name)
{
    size_t escapes = 0;
    for (const char *at = name; (at = strpbrk(at, ESCAPED_IN_PATHS)); at++)
        escapes++;
    char *joined = must(malloc((path ? strlen(path) + 1 : 0) + strlen(name) + escapes + 1));
    char *end = path ? stpcpy(stpcpy(joined, path), "/") : joined;
    for (; escapes > 0; escapes--) {
        size_t plain = strcspn(name, ESCAPED_IN_PATHS);
        end = mempcpy(end, name, plain);
        *end++ = '\\';
        *end++ = name[plain];
        name += plain + 1;
    }
    stpcpy(end, name);
    return joined;
}

note_set notes_parse(const char *text)
{
    note_set notes = 0;
    while (*(text += strspn(text, " "))) {
        size_t length = strcspn(text, " ");
        for (enum note note = 0; note < NOTE_COUNT; note++)
            if (strncasecmp(note_name(note), text, length) == 0 && !note_name(note)[length])
                notes |= note_bit(note);
        text += length;
    }
    return notes;
}
