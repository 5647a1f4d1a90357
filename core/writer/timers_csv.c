/* timers.csv and recent.csv. */
#include "core/writer/summaries.h"

#include <stdio.h>

#define RECENT_LEAST_BYTES ((size_t)128 << 10)

static const char header[] =
    "capture_id,id,parent_id,queue,kind,name,path,scope,pipeline_id,count,gpu_total_ns,gpu_self_ns,"
    "gpu_min_ns,gpu_mean_ns,gpu_stddev_ns,gpu_p50_ns,gpu_p95_ns,gpu_p99_ns,gpu_max_ns,gpu_last_ns,"
    "gpu_first_ns,timed_count,frames,gpu_per_frame_ns,gpu_frame_p50_ns,gpu_frame_p95_ns,"
    "gpu_frame_p99_ns,gpu_frame_max_ns,cpu_count,cpu_total_ns,cpu_min_ns,cpu_mean_ns,cpu_stddev_ns,"
    "cpu_p50_ns,cpu_p95_ns,cpu_p99_ns,cpu_max_ns,cpu_last_ns,cpu_per_frame_ns,gpu_overlap_ns,"
    "overlap_pct,area_pixels,draws,"
    "dispatches";

static const char *const kind_names[] = {
#define X(id, name) #name,
    TIMER_KINDS(X)
#undef X
};

/* p50, p95, p99 and max. */
static void put_upper_range(struct csv_writer *csv, const struct distribution *values)
{
    static const unsigned percents[] = {50, 95, 99};
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        csv_number_if(csv, distribution_has_percentiles(values),
                      distribution_percentile_ns(values, percents[i]));
    csv_number_if(csv, values->count, values->max_ns);
}

/* From min to last. */
static void put_distribution(struct csv_writer *csv, const struct distribution *values)
{
    csv_number_if(csv, values->count, values->min_ns);
    csv_number_if(csv, values->count, distribution_mean_ns(values));
    csv_number_if(csv, values->count > 1, distribution_stddev_ns(values));
    put_upper_range(csv, values);
    csv_number_if(csv, values->count, values->last_ns);
}

static uint32_t pipeline_id_of(const struct measured_timer *timer)
{
    if (timer->key.kind == TIMER_PIPELINE)
        return timer->key.number;
    return timer->parent->key.kind == TIMER_PIPELINE ? timer->parent->key.number : 0;
}

static void put_times(struct csv_writer *csv, const struct measured_timer *timer, uint64_t frames,
                      bool timed)
{
    csv_number_if(csv, timed, timer->gpu_total_ns);
    csv_number_if(csv, timed, timer->gpu_self_ns);
    put_distribution(csv, &timer->gpu);
    csv_number_if(csv, timer->gpu.count, timer->gpu.first_ns);
    csv_number(csv, timer->gpu.count);

    csv_number(csv, timer->frames);
    csv_number_if(csv, timed && frames, divide_rounded(timer->frames_gpu_ns, frames));
    put_upper_range(csv, &timer->gpu_in_frame);

    csv_number(csv, timer->cpu.count);
    csv_number_if(csv, timer->cpu.count, timer->cpu.total_ns);
    put_distribution(csv, &timer->cpu);
    csv_number_if(csv, timer->cpu.count && frames, divide_rounded(timer->frames_cpu_ns, frames));
}

static void put_overlap(struct csv_writer *csv, const struct measured_timer *timer, bool known)
{
    csv_number_if(csv, known, timer->gpu_overlap_ns);
    char percent[32] = "";
    if (known && timer->gpu_total_ns) {
        double share = (double)timer->gpu_overlap_ns / (double)timer->gpu_total_ns;
        uint64_t tenths = (uint64_t)(share * 1000 + 0.5);
        snprintf(percent, sizeof percent, "%u.%u", (unsigned)(tenths / 10),
                 (unsigned)(tenths % 10));
    }
    csv_cells(csv, percent);
}

static void put_counts(struct csv_writer *csv, const struct measured_timer *timer,
                       enum detail detail)
{
    csv_number_if(csv, timer->key.kind == TIMER_PASS && timer->area_pixels,
                  divide_rounded(timer->area_pixels, timer->count));
    bool counted = detail != DETAIL_SUBMIT;
    csv_number_if(csv, counted && (timer->draws || !timer->counts_partial), timer->draws);
    csv_number_if(csv, counted && (timer->dispatches || !timer->counts_partial), timer->dispatches);
    for (int i = 0; i < STATISTIC_COUNT; i++)
        csv_number_if(csv, timer->statistics_valid >> i & 1, timer->statistics[i]);
}

static note_set notes_of(const struct measured_timer *timer, const struct measured_timer *queue)
{
    bool short_of_memory = timer->gpu.percentiles_lost || timer->cpu.percentiles_lost ||
                           timer->gpu_in_frame.percentiles_lost;
    return timer->notes | queue->short_notes |
           (short_of_memory ? note_bit(NOTE_OUT_OF_RESOURCES) : 0);
}

void format_timers(struct timer_rows *rows, const struct measurements *measurements)
{
    struct csv_writer *csv = &rows->cells;
    csv->failed = !ARRAY_RESERVE(rows->all, measurements->tree.count);
    const struct frames *frames = &measurements->frames;
    note_set time_notes = notes_costing(COSTS_TIME);
    const struct measured_timer *queue = &measurements->tree.root;
    bool overlap_known = false;
    for (const struct measured_timer *timer = queue; !csv->failed && (timer = timer_next(timer));) {
        if (timer->key.kind == TIMER_QUEUE) {
            queue = timer;
            overlap_known = measurements_know_overlap(measurements, timer->key.number);
        }
        csv_cells(csv, timer->frames > 1 || (timer->frames == 1 && frames->count == 1) ? "frame"
                                                                                       : "once");
        csv_number_if(csv, pipeline_id_of(timer), pipeline_id_of(timer));
        csv_number(csv, timer->count);
        bool timed = timer->gpu_total_ns > 0 || !(timer->notes & time_notes);
        put_times(csv, timer, frames->count - (timer == queue ? 0 : frames->shed_count), timed);
        put_overlap(csv, timer, timed && overlap_known);
        put_counts(csv, timer, measurements->detail);
        csv_notes(csv, notes_of(timer, queue));
        rows->all.items[rows->all.count++] = (struct timer_row){timer, csv->text.count};
    }
}

bool write_timers_csv(struct capture_folder *folder, const struct timer_rows *rows,
                      struct pipeline_table *pipelines)
{
    struct summary summary;
    summary_begin(&summary, folder, "timers.csv");
    struct csv_writer *csv = &summary.csv;
    csv_cells(csv, header);
    for (int i = 0; i < STATISTIC_COUNT; i++)
        csv_cells(csv, statistic_name(i));
    csv_cells(csv, "note");
    summary_end_row(&summary);

    struct timer_names names;
    bool whole = timer_names_take(&names, rows, pipelines) && !rows->cells.failed;
    const char *queue_name = "";
    for (size_t i = 0, start = 0; whole && !summary.error && i < rows->all.count; i++) {
        const struct measured_timer *timer = rows->all.items[i].timer;
        const char *path = timer_names_path(&names, timer);
        if (!(whole = path != NULL))
            break;
        if (timer->key.kind == TIMER_QUEUE)
            queue_name = timer->name;
        csv_text(csv, folder->name);
        csv_number(csv, timer->id);
        csv_number_if(csv, timer->key.parent_id, timer->key.parent_id);
        csv_text(csv, queue_name);
        csv_cells(csv, kind_names[timer->key.kind]);
        csv_text(csv, timer_names_name(&names, timer));
        csv_quoted_text(csv, path);
        csv_append(csv, rows->cells.text.items + start, rows->all.items[i].cells_end - start);
        start = rows->all.items[i].cells_end;
        summary_end_row(&summary);
    }
    timer_names_free(&names);
    csv->failed |= !whole;
    return summary_end(&summary);
}

static void format_frame(struct csv_writer *csv, const struct frame *frame)
{
    for (size_t i = 0; i < frame->entries.count; i++) {
        const struct frame_entry *entry = &frame->entries.items[i];
        if (!entry->ran || (frame->shed_notes && entry->timer->key.kind != TIMER_QUEUE))
            continue;
        csv_number(csv, frame->number);
        csv_number(csv, entry->timer->id);
        csv_number(csv, entry->count);
        csv_number_if(csv, entry->cpu_ns, entry->cpu_ns);
        csv_number_if(csv, !entry->gpu_partial, entry->gpu_ns);
        csv_end_row(csv);
    }
}

void format_recent(struct recent_rows *rows, const struct frames *frames)
{
    size_t starts[RECENT_FRAMES];
    for (size_t i = 0; i < RECENT_FRAMES; i++) {
        const struct frame *frame = frames->recent[(frames->count + i) % RECENT_FRAMES];
        starts[i] = rows->csv.text.count;
        if (frame)
            format_frame(&rows->csv, frame);
    }
    size_t first = 0;
    while (first + 1 < RECENT_FRAMES && rows->csv.text.count - starts[first] > RECENT_LEAST_BYTES)
        first++;
    rows->least_start = starts[first];
}

bool write_recent_csv(struct capture_folder *folder, const struct recent_rows *rows)
{
    static const char name[] = "recent.csv";
    size_t start = 0, bytes = rows->csv.text.count;
    uint64_t old_bytes = rows->least_start ? capture_folder_file_bytes(folder, name) : bytes;
    if (bytes > old_bytes && !capture_folder_take_room(folder, ROOM_FOR_DETAIL, bytes - old_bytes))
        start = rows->least_start;

    struct summary summary;
    summary_begin(&summary, folder, name);
    csv_cells(&summary.csv, "frame,timer_id,count,cpu_ns,gpu_ns");
    summary_end_row(&summary);
    summary.csv.failed |= rows->csv.failed;
    if (bytes > 0)
        summary_add_rows(&summary, rows->csv.text.items + start, bytes - start);
    return summary_end(&summary);
}
