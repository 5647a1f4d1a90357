#include "core/writer/summaries.h"

void format_stalls(struct csv_writer *csv, const struct measurements *measurements)
{
    csv_cells(csv, "queue,cause,idle_ns,gaps,longest_ns");
    csv_end_row(csv);

    for (const struct measured_queue *queue = measurements->queues; queue; queue = queue->next) {
        for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++) {
            const struct idle_total *total = &queue->stalls.totals[cause];
            if (!total->idle_ns)
                continue;
            csv_text(csv, queue->name);
            csv_cells(csv, idle_cause_name(cause));
            csv_number(csv, total->idle_ns);
            csv_number(csv, total->gaps);
            csv_number(csv, total->longest_ns);
            csv_end_row(csv);
        }
    }
}
