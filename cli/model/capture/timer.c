#include "cli/model/capture/timer.h"

#include "cli/support/memory.h"

#include <string.h>

#define AT(member) offsetof(struct timer, member)

/* clang-format off */
#define SPREAD(side)                                                                               \
    {#side "_min_ns", AT(side) + offsetof(struct timing, min_ns)},                                 \
    {#side "_mean_ns", AT(side) + offsetof(struct timing, mean_ns)},                               \
    {#side "_stddev_ns", AT(side) + offsetof(struct timing, stddev_ns)},                           \
    {#side "_p50_ns", AT(side) + offsetof(struct timing, p50_ns)},                                 \
    {#side "_p95_ns", AT(side) + offsetof(struct timing, p95_ns)},                                 \
    {#side "_p99_ns", AT(side) + offsetof(struct timing, p99_ns)},                                 \
    {#side "_max_ns", AT(side) + offsetof(struct timing, max_ns)},                                 \
    {#side "_last_ns", AT(side) + offsetof(struct timing, last_ns)}

const struct number_column timer_columns[] = {
    {"pipeline_id", AT(pipeline_id)},
    {"count", AT(count)},
    {"gpu_total_ns", AT(gpu.total_ns)},
    {"gpu_self_ns", AT(gpu_self_ns)},
    SPREAD(gpu),
    {"gpu_first_ns", AT(gpu_first_ns)},
    {"timed_count", AT(gpu.count)},
    {"frames", AT(frames)},
    {"gpu_per_frame_ns", AT(gpu.per_frame_ns)},
    {"gpu_frame_p50_ns", AT(gpu_frame_p50_ns)},
    {"gpu_frame_p95_ns", AT(gpu_frame_p95_ns)},
    {"gpu_frame_p99_ns", AT(gpu_frame_p99_ns)},
    {"gpu_frame_max_ns", AT(gpu_frame_max_ns)},
    {"cpu_count", AT(cpu.count)},
    {"cpu_total_ns", AT(cpu.total_ns)},
    SPREAD(cpu),
    {"cpu_per_frame_ns", AT(cpu.per_frame_ns)},
    {"gpu_overlap_ns", AT(gpu_overlap_ns)},
    {"area_pixels", AT(area_pixels)},
    {"draws", AT(draws)},
    {"dispatches", AT(dispatches)},
#define X(id, name) {#name, AT(statistics[STATISTIC_##id])},
    STATISTICS(X)
#undef X
    {0},
};
/* clang-format on */

struct timer timer_blank(void)
{
    struct timer timer = {.parent = NO_PARENT, .id = BLANK, .parent_id = BLANK};
    for (const struct number_column *column = timer_columns; column->name; column++)
        column_set(column, &timer, BLANK);
    return timer;
}

bool timer_is(const struct timer *timer, const char *kind)
{
    return strcasecmp(timer->kind, kind) == 0;
}

char *timer_path_join(const char *path, const char *name)
{
    char *joined = must(malloc((path ? strlen(path) : 0) + 2 * strlen(name) + 2));
    char *end = path ? stpcpy(stpcpy(joined, path), "/") : joined;
    for (; *name; name++) {
        if (*name == '/' || *name == '\\')
            *end++ = '\\';
        *end++ = *name;
    }
    *end = '\0';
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
