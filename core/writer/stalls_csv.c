#include "core/writer/summaries.h"

uint64_t format_stalls(struct csv_writer *csv, const struct measurements *measurements)
{
    uint64_t rows = 0;
    csv_header(csv, &stalls_schema);
    csv_end_row(csv);

    for (const struct measured_queue *queue = measurements->queues; queue; queue = queue->next) {
        for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++) {
            const struct idle_total *total = &queue->stalls.totals[cause];
            if (!total->idle_ns)
                continue;
            struct stall_row row = {
                .queue = queue->name,
                .cause = idle_cause_name(cause),
                .idle_ns = total->idle_ns,
                .gaps = total->gaps,
                .longest_ns = total->longest_ns,
            };
            csv_row(csv, &stalls_schema, &row);
            csv_end_row(csv);
            rows++;
        }
    }
    return rows;
}
