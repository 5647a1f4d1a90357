#include "cli/commands/report/print.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

void counters_print(struct sheet *sheet, const struct report *report)
{
    static const struct table_column columns[] = {{"kernel", .left = true, .shrinks = true},
                                                  {"counter", .left = true},
                                                  {"calls", .drop = 2},
                                                  {"mean", .left = false},
                                                  {"min", .drop = 3},
                                                  {"max", .drop = 3},
                                                  {"total", .drop = 1},
                                                  {0}};
    struct table table = table_new(columns);
    for (size_t i = 0; i < report->counters.count; i++) {
        const struct listed_counter *listed = &report->counters.items[i];
        const struct counter *counter = listed->counter;
        char *owner = counted_timer_title(report->capture, listed->timer);
        table_add(&table, i > 0 && listed[-1].timer == listed->timer ? "" : owner);
        table_add(&table, counter->name);
        table_add(&table, show_count(counter->calls).text);
        table_add(&table, show_amount(counter_mean(counter)).text);
        table_add(&table, show_amount(counter->min).text);
        table_add(&table, show_amount(counter->max).text);
        table_add(&table, show_amount((double)counter->total).text);
        free(owner);
    }
    sheet_table(sheet, &table);
    table_free(&table);
}
