#include "cli/model/capture/imported.h"

#include "cli/support/memory.h"

shader_rows imported_shaders(const struct imported *imported)
{
    shader_rows rows = {0};
    for (size_t i = 0; i < imported->shaders.count; i++) {
        struct shader_row row = imported->shaders.items[i];
        row.name = must_strdup(row.name);
        row.stage = must_strdup(row.stage);
        row.executable = must_strdup(row.executable);
        row.next_step = must_strdup(row.next_step);
        MUST_PUSH(rows, row);
    }
    return rows;
}

char *counter_owner(const struct capture *capture, const struct counter *counter)
{
    const struct timer *timer = capture_timer(capture, counter->timer_id);
    if (timer->depth < 2)
        return must_strdup(timer->name);
    return must_format("%s > %s", capture->timers.items[timer->parent].name, timer->name);
}

void counters_free(counter_list *counters)
{
    for (size_t i = 0; i < counters->count; i++)
        free(counters->items[i].name);
    ARRAY_FREE(*counters);
}

void imported_free(struct imported *imported)
{
    if (!imported)
        return;
    counters_free(&imported->counters);
    shader_rows_free(&imported->shaders);
    free(imported);
}
