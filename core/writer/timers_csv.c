/* timers.csv, recent.csv and recent_frames.csv. */
#include "core/writer/summaries.h"

#define RECENT_LEAST_BYTES ((size_t)128 << 10)   /* written even if the folder has no room */
#define RECENT_RUNNING_BYTES ((size_t)512 << 10) /* which are rewritten every second */

/* The columns before this hold what never changes, or names, which the writer's thread adds. */
#define FIRST_FIGURE_COLUMN 7
#define PACKED_ROW_MAX_BYTES ((size_t)TIMERS_COLUMN_COUNT * PACKED_NUMBER_MAX_BYTES)

/* All but its total and its time per frame. */
static struct timing timing_from(const struct distribution *values)
{
    struct percentiles percentiles = distribution_percentiles(values);
    return (struct timing){
        .count = values->count,
        .min_ns = number_if(values->count, values->min_ns),
        .mean_ns = number_if(values->count, distribution_mean_ns(values)),
        .stddev_ns = number_if(values->count > 1, distribution_stddev_ns(values)),
        .p50_ns = percentiles.p50_ns,
        .p95_ns = percentiles.p95_ns,
        .p99_ns = percentiles.p99_ns,
        .max_ns = number_if(values->count, values->max_ns),
        .last_ns = number_if(values->count, values->last_ns),
    };
}

static uint32_t pipeline_id_of(const struct measured_timer *timer)
{
    if (timer->key.kind == TIMER_PIPELINE)
        return timer->key.number;
    return timer->parent->key.kind == TIMER_PIPELINE ? timer->parent->key.number : 0;
}

static void fill_times(struct timer_row *row, const struct measured_timer *timer, uint64_t frames,
                       bool timed)
{
    row->gpu = timing_from(&timer->gpu);
    row->gpu.total_ns = number_if(timed, timer->gpu_total_ns);
    row->gpu.per_frame_ns =
        number_if(timed && frames, divide_rounded(timer->frames_gpu_ns, frames));
    row->gpu_self_ns = number_if(timed, timer->gpu_self_ns);
    row->gpu_first_ns = number_if(timer->gpu.count, timer->gpu.first_ns);

    static const struct distribution no_times;
    struct distribution in_frame = follower_view(&timer->gpu_in_frame, &timer->gpu);
    struct percentiles percentiles = distribution_percentiles(&in_frame);
    row->frames = timer->frames;
    row->gpu_frame_p50_ns = percentiles.p50_ns;
    row->gpu_frame_p95_ns = percentiles.p95_ns;
    row->gpu_frame_p99_ns = percentiles.p99_ns;
    row->gpu_frame_max_ns = number_if(in_frame.count, in_frame.max_ns);

    const struct distribution *cpu = timer->cpu ? timer->cpu : &no_times;
    row->cpu = timing_from(cpu);
    row->cpu.total_ns = number_if(cpu->count, cpu->total_ns);
    row->cpu.per_frame_ns =
        number_if(cpu->count && frames, divide_rounded(timer->frames_cpu_ns, frames));
}

static void fill_overlap(struct timer_row *row, const struct measured_timer *timer, bool known)
{
    row->gpu_overlap_ns = number_if(known, timer->gpu_overlap_ns);
    row->overlap_tenths = BLANK;
    if (known && timer->gpu_total_ns)
        row->overlap_tenths =
            (uint64_t)((double)timer->gpu_overlap_ns / (double)timer->gpu_total_ns * 1000 + 0.5);
}

static void fill_counts(struct timer_row *row, const struct measured_timer *timer,
                        enum detail detail)
{
    row->area_pixels = timer->pass && timer->pass->area_pixels
                           ? divide_rounded(timer->pass->area_pixels, timer->count)
                           : BLANK;
    bool counted = detail != DETAIL_SUBMIT;
    row->draws = number_if(counted && (timer->draws || !timer->counts_partial), timer->draws);
    row->dispatches =
        number_if(counted && (timer->dispatches || !timer->counts_partial), timer->dispatches);
    for (int i = 0; i < STATISTIC_COUNT; i++)
        row->statistics[i] = number_if(timer->statistics_valid >> i & 1, timer->statistics[i]);
}

static note_set notes_of(const struct measured_timer *timer, const struct measured_timer *queue)
{
    bool short_of_memory = timer->gpu.percentiles_lost ||
                           (timer->cpu && timer->cpu->percentiles_lost) ||
                           follower_view(&timer->gpu_in_frame, &timer->gpu).percentiles_lost;
    return timer->notes | queue->short_notes |
           (short_of_memory ? note_bit(NOTE_OUT_OF_RESOURCES) : 0);
}

/* NULL if that column holds no number. */
static uint64_t *number_in(struct timer_row *row, size_t column)
{
    enum cell_type type = timers_schema.columns[column].type;
    if (type == CELL_WORD || type == CELL_TEXT || type == CELL_QUOTED || type == CELL_NOTES)
        return NULL;
    return (void *)((char *)row + timers_schema.columns[column].offset);
}

/* One is added to each number, which makes BLANK the shortest. */
static void pack_row(struct timer_rows *rows, struct timer_row *row, bool recurs)
{
    uint8_t *out = rows->figures.items + rows->figures.count;
    out = pack_number(pack_number(out, recurs), row->notes);
    for (size_t column = FIRST_FIGURE_COLUMN; column < TIMERS_COLUMN_COUNT; column++) {
        const uint64_t *number = number_in(row, column);
        out = number ? pack_number(out, *number + 1) : out;
    }
    rows->figures.count = (size_t)(out - rows->figures.items);
}

static void unpack_row(const uint8_t **next, struct timer_row *row)
{
    row->scope = unpack_number(next) ? "frame" : "once";
    row->notes = (note_set)unpack_number(next);
    for (size_t column = FIRST_FIGURE_COLUMN; column < TIMERS_COLUMN_COUNT; column++) {
        uint64_t *number = number_in(row, column);
        if (number)
            *number = unpack_number(next) - 1;
    }
}

/* Doubling could waste a megabyte, so the rows that are to come are guessed from those so far. */
static bool make_room_for_row(struct timer_rows *rows, size_t timer_count)
{
    size_t bytes = rows->figures.count, done = rows->all.count;
    size_t likely_bytes = done > 0 ? (timer_count - done) * (bytes / done + 1) : 0;
    return rows->figures.capacity - bytes >= PACKED_ROW_MAX_BYTES ||
           ARRAY_FIT(rows->figures, bytes + likely_bytes + 16 * PACKED_ROW_MAX_BYTES);
}

void format_timers(struct timer_rows *rows, const struct measurements *measurements)
{
    rows->failed = !ARRAY_FIT(rows->all, (size_t)measurements->tree.count + 1);
    const struct frames *frames = &measurements->frames;
    note_set time_notes = notes_costing(COSTS_TIME);
    const struct measured_timer *queue = &measurements->tree.root;
    bool overlap_known = false;
    for (const struct measured_timer *timer = queue; (timer = timer_next(timer));) {
        if ((rows->failed = rows->failed || !make_room_for_row(rows, measurements->tree.count)))
            return;
        if (timer->key.kind == TIMER_QUEUE) {
            queue = timer;
            overlap_known = measurements_know_overlap(measurements, timer->key.number);
        }
        struct timer_row row = {
            .pipeline_id = number_if(pipeline_id_of(timer), pipeline_id_of(timer)),
            .count = timer->count,
            .notes = notes_of(timer, queue),
        };
        bool timed = timer->gpu_total_ns > 0 || !(timer->notes & time_notes);
        fill_times(&row, timer, frames->count - (timer == queue ? 0 : frames->shed_count), timed);
        fill_overlap(&row, timer, timed && overlap_known);
        fill_counts(&row, timer, measurements->detail);
        pack_row(rows, &row, timer->frames > 1 || (timer->frames == 1 && frames->count == 1));
        rows->all.items[rows->all.count++] = (struct listed_timer){timer, timer_pass_title(timer)};
    }
}

bool write_timers_csv(struct capture_folder *folder, const struct timer_rows *rows,
                      struct pipeline_table *pipelines)
{
    struct summary summary;
    summary_begin_table(&summary, folder, &timers_schema);
    struct timer_names names = {0};
    bool whole = !rows->failed && timer_names_take(&names, rows, pipelines);
    const char *queue_name = "";
    const uint8_t *figures = rows->figures.items;
    for (size_t i = 0; whole && !summary.error && i < rows->all.count; i++) {
        const struct measured_timer *timer = rows->all.items[i].timer;
        const char *path = timer_names_path(&names, timer);
        if (!(whole = path != NULL))
            break;
        if (timer->key.kind == TIMER_QUEUE)
            queue_name = timer->name;
        struct timer_row row = {
            .capture_id = folder->name,
            .id = timer->id,
            .parent_id = number_if(timer->key.parent_id, timer->key.parent_id),
            .queue = queue_name,
            .kind = timer_kind_name(timer->key.kind),
            .name = timer_names_name(&names, timer),
            .path = path,
            .title = timer_names_title(&names, &rows->all.items[i]),
        };
        unpack_row(&figures, &row);
        csv_row(&summary.csv, &timers_schema, &row);
        summary_end_row(&summary);
    }
    timer_names_free(&names);
    summary.csv.failed |= !whole;
    return summary_end(&summary);
}

static void format_frame(struct csv_writer *csv, const struct frame *frame)
{
    for (struct entry_reader entry = frame_read_entries(frame); entry_read(&entry);) {
        struct recent_row row = {
            .frame = frame->number,
            .timer_id = entry.timer_id,
            .count = entry.count,
            .cpu_ns = number_if(entry.cpu_ns, entry.cpu_ns),
            .gpu_ns = number_if(!entry.gpu_partial, entry.gpu_ns),
        };
        csv_row(csv, &recent_schema, &row);
        csv_end_row(csv);
    }
}

/* How many of the newest frames fit, which is at least one. */
static size_t frames_within(const struct recent_rows *rows, size_t bytes)
{
    size_t count = rows->frame_count;
    while (count > 1 && rows->ends[count] > bytes)
        count--;
    return count;
}

void format_recent(struct recent_rows *rows, const struct frames *frames, bool is_last)
{
    const struct frame *list[RECENT_FRAMES];
    size_t limit_bytes = is_last ? SIZE_MAX : RECENT_RUNNING_BYTES;
    for (size_t left = frames_list_recent(frames, list), bytes = 0; left > 0;) {
        /* The next frame is likely to take as much as this one did. */
        size_t start = rows->csv.text.count;
        if (start + bytes > limit_bytes)
            break;
        /* Doubling could waste megabytes at the end of a run, when the heap is at its peak. */
        if (start + bytes > rows->csv.text.capacity && start > RECENT_RUNNING_BYTES)
            (void)ARRAY_FIT(rows->csv.text, start + bytes + bytes / 4);
        format_frame(&rows->csv, list[--left]);
        rows->ends[++rows->frame_count] = rows->csv.text.count;
        bytes = rows->csv.text.count - start;
    }
    rows->frame_count = frames_within(rows, limit_bytes);
}

void format_recent_frames(struct csv_writer *csv, const struct measurements *measurements)
{
    struct recent_frame_row rows[RECENT_FRAMES];
    size_t count = live_list_frames(measurements, rows);
    csv_header(csv, &recent_frames_schema);
    csv_end_row(csv);
    for (size_t i = 0; i < count; i++) {
        csv_row(csv, &recent_frames_schema, &rows[i]);
        csv_end_row(csv);
    }
}

bool write_recent_csv(struct capture_folder *folder, const struct recent_rows *rows)
{
    size_t count = rows->frame_count, least = frames_within(rows, RECENT_LEAST_BYTES);
    size_t bytes = rows->ends[count];
    uint64_t old_bytes =
        least < count ? os_folder_file_bytes(&folder->place, recent_schema.name) : bytes;
    if (bytes > old_bytes && !capture_folder_take_room(folder, ROOM_FOR_DETAIL, bytes - old_bytes))
        count = least;

    struct summary summary;
    summary_begin_table(&summary, folder, &recent_schema);
    summary.csv.failed |= rows->csv.failed;
    for (; bytes > 0 && count > 0; count--) {
        csv_append(&summary.csv, rows->csv.text.items + rows->ends[count - 1],
                   rows->ends[count] - rows->ends[count - 1]);
        summary_end_row(&summary);
    }
    return summary_end(&summary);
}
