#include "cli/commands/report/counters.h"

#include "cli/support/memory.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

typedef ARRAY(const struct counter *) counter_choice;

static counter_choice choose(const struct capture *capture, const struct view_options *options)
{
    counter_choice chosen = {0};
    const counter_list *all = &capture->imported->counters;
    uint64_t kernels = 0;
    bool is_wanted = false;
    for (size_t i = 0; i < all->count; i++) {
        if (i == 0 || all->items[i].timer_id != all->items[i - 1].timer_id) {
            char *owner = counter_owner(capture, &all->items[i]);
            is_wanted = view_filter_accepts(options, owner) &&
                        (options->top == 0 || kernels++ < options->top);
            free(owner);
        }
        if (is_wanted)
            MUST_PUSH(chosen, &all->items[i]);
    }
    return chosen;
}

void counters_print(const struct capture *capture, const struct view_options *options)
{
    if (!capture->imported)
        return;
    static const struct table_column columns[] = {{"kernel", .left = true, .shrinks = true},
                                                  {"counter", .left = true},
                                                  {"calls", .drop = 2},
                                                  {"mean", .left = false},
                                                  {"min", .drop = 3},
                                                  {"max", .drop = 3},
                                                  {"total", .drop = 1},
                                                  {0}};
    counter_choice chosen = choose(capture, options);
    struct table table = table_new(columns);
    for (size_t i = 0; i < chosen.count; i++) {
        const struct counter *counter = chosen.items[i];
        char *owner = counter_owner(capture, counter);
        table_add(&table, i > 0 && chosen.items[i - 1]->timer_id == counter->timer_id ? "" : owner);
        table_add(&table, counter->name);
        table_add(&table, show_count(counter->count).text);
        table_add(&table, show_amount(counter_mean(counter)).text);
        table_add(&table, show_amount(counter->min).text);
        table_add(&table, show_amount(counter->max).text);
        table_add(&table, show_amount((double)counter->total).text);
        free(owner);
    }
    if (chosen.count > 0) {
        putchar('\n');
        table_print(&table, stdout);
    }
    table_free(&table);
    ARRAY_FREE(chosen);
}

static void write_counter(struct records *records, const struct timer *timer,
                          const struct counter *counter)
{
    records_number(records, "timer_id", timer->id);
    records_text(records, "name", timer->name);
    records_text(records, "path", timer->path);
    records_text(records, "counter", counter->name);
    records_number(records, "count", counter->count);
    records_real(records, "total", (double)counter->total);
    records_real(records, "mean", counter_mean(counter));
    records_real(records, "min", counter->min);
    records_real(records, "max", counter->max);
    records_end_row(records);
}

void counters_write_json(struct records *object, const struct capture *capture,
                         const struct view_options *options)
{
    if (!capture->imported)
        return;
    counter_choice chosen = choose(capture, options);
    struct records records = records_begin_list(object, "counters");
    for (size_t i = 0; i < chosen.count; i++)
        write_counter(&records, capture_timer(capture, chosen.items[i]->timer_id), chosen.items[i]);
    records_end(&records);
    ARRAY_FREE(chosen);
}
