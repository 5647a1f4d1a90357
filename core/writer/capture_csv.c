/* capture.csv. Its totals are formatted on the collector's thread, and the rest on the writer's. */
#include "core/writer/summaries.h"

#include "core/base/os/clock.h"
#include "core/base/os/process.h"
#include "core/base/quantity.h"
#include "core/base/spelling.h"

#include <stdio.h>
#include <string.h>

#define TAG_BYTES 4096

/* These two are for the families of keys, such as tag_KEY. */
static void put_keyed_text(struct csv_writer *csv, const char *key, const char *value)
{
    csv_text(csv, key);
    csv_text(csv, value);
    csv_end_row(csv);
}

static void put_keyed_number(struct csv_writer *csv, const char *key, uint64_t value)
{
    csv_cells(csv, key);
    csv_number_if(csv, value != BLANK, value);
    csv_end_row(csv);
}

/* For a key of our own, which needs no quotes. */
static void put_own_text(struct csv_writer *csv, const char *key, const char *value)
{
    csv_cells(csv, key);
    csv_text(csv, value);
    csv_end_row(csv);
}

static void put_text(struct csv_writer *csv, enum text_fact fact, const char *value)
{
    put_own_text(csv, text_fact_keys[fact], value);
}

static void put_number(struct csv_writer *csv, enum number_fact fact, uint64_t value)
{
    put_keyed_number(csv, number_fact_keys[fact], value);
}

static void put_number_if(struct csv_writer *csv, enum number_fact fact, bool known, uint64_t value)
{
    put_number(csv, fact, number_if(known, value));
}

static void put_version(struct csv_writer *csv, enum text_fact fact, uint32_t version)
{
    char text[32];
    snprintf(text, sizeof text, "%u.%u.%u", version >> 22 & 0x7f, version >> 12 & 0x3ff,
             version & 0xfff);
    put_text(csv, fact, text);
}

/* Readers match keys in any letter case. */
static bool is_replaced_later(const char *tag)
{
    for (const char *later = strchr(tag, '\n'); later; later = strchr(later + 1, '\n'))
        if (spelling_equal_but_case_up_to(later + 1, tag, '='))
            return true;
    return false;
}

static void put_tags(struct csv_writer *csv, const char *tags)
{
    while (tags && *tags) {
        size_t length = strcspn(tags, "\n");
        char item[TAG_BYTES];
        snprintf(item, sizeof item, "tag_%.*s", (int)(length < TAG_BYTES ? length : TAG_BYTES),
                 tags);
        char *equals = strchr(item, '=');
        if (equals && !is_replaced_later(tags)) {
            *equals = '\0';
            put_keyed_text(csv, item, equals + 1);
        }
        tags += length + (tags[length] == '\n');
    }
}

static void put_run(struct csv_writer *csv, const struct capture_facts *facts, uint64_t now_ns)
{
    put_text(csv, FACT_RUN_ID, facts->run_id);
    put_tags(csv, facts->tags);
    put_text(csv, FACT_VKLAP_VERSION, VKLAP_VERSION);
    put_version(csv, FACT_VULKAN_HEADERS, facts->header_version);

    const struct tm *utc = &facts->started_utc;
    char text[96];
    snprintf(text, sizeof text, "%04d-%02d-%02dT%02d:%02d:%02d.%03uZ", utc->tm_year + 1900,
             utc->tm_mon + 1, utc->tm_mday, utc->tm_hour, utc->tm_min, utc->tm_sec,
             facts->started_ms);
    put_text(csv, FACT_STARTED_UTC, text);
    put_number(csv, FACT_MONOTONIC_ORIGIN_NS, facts->monotonic_origin_ns);
    put_number(csv, FACT_DURATION_NS, now_ns);
    put_text(csv, FACT_PROGRAM, facts->program);
    put_number(csv, FACT_PID, os_process_id());
    put_text(csv, FACT_APPLICATION, facts->application);
    put_text(csv, FACT_ENGINE, facts->engine);
}

static void put_device(struct csv_writer *csv, const struct capture_facts *facts)
{
    put_text(csv, FACT_DEVICE, facts->device);
    put_text(csv, FACT_DEVICE_TYPE, facts->device_type);
    put_number(csv, FACT_VENDOR_ID, facts->vendor_id);
    put_number(csv, FACT_DEVICE_ID, facts->device_id);
    put_text(csv, FACT_DRIVER, facts->driver);
    put_number_if(csv, FACT_DRIVER_ID, facts->driver_id, facts->driver_id);
    put_text(csv, FACT_DRIVER_INFO, facts->driver_info);
    put_number(csv, FACT_DRIVER_VERSION, facts->driver_version);
    put_version(csv, FACT_API_VERSION, facts->api_version);

    char period[QUANTITY_TEXT_BYTES] = "";
    if (facts->period_ns > 0)
        quantity_format((uint64_t)(facts->period_ns * 1e9 + 0.5), 1000000000, period);
    put_text(csv, FACT_TIMESTAMP_PERIOD_NS, period);
    put_text(csv, FACT_QUIRKS, facts->quirks);
    for (unsigned i = 0; i < facts->heap_count; i++) {
        char key[FACT_BYTES];
        snprintf(key, sizeof key, "heap%u_size_bytes", i);
        put_keyed_number(csv, key, facts->heaps[i].size_bytes);
        snprintf(key, sizeof key, "heap%u_place", i);
        put_keyed_text(csv, key, facts->heaps[i].on_device ? "device" : "host");
    }
}

static void put_settings(struct csv_writer *csv, const struct settings *settings)
{
    for (size_t i = 0; i < settings_count(); i++) {
        /* The path could name the user, and captures get shared. */
        if (strcmp(settings_key(i), "output") == 0)
            continue;
        char key[FACT_BYTES], value[SETTINGS_VALUE_BYTES];
        stpcpy(stpcpy(key, "setting_"), settings_key(i));
        settings_format(settings, i, value);
        put_own_text(csv, key, value);
    }
}

static void put_totals(struct csv_writer *csv, const struct measurements *measurements)
{
    const struct frames *frames = &measurements->frames;
    const struct distribution *durations = &frames->durations;
    struct percentiles percentiles = distribution_percentiles(durations);
    put_number(csv, FACT_FRAMES, frames->count);
    put_number(csv, FACT_SUBMITS, measurements->submits);
    put_number(csv, FACT_TIMERS, measurements->tree.count);
    put_number(csv, FACT_BATCHES_UNSEEN, measurements->batches_unseen);
    put_number_if(csv, FACT_FRAME_MEAN_NS, durations->count, distribution_mean_ns(durations));
    put_number(csv, FACT_FRAME_P50_NS, percentiles.p50_ns);
    put_number(csv, FACT_FRAME_P95_NS, percentiles.p95_ns);
    put_number(csv, FACT_FRAME_P99_NS, percentiles.p99_ns);
    put_number_if(csv, FACT_FRAME_MAX_NS, durations->count, durations->max_ns);
    put_number_if(csv, FACT_FRAMES_DURATION_NS, frames->busy_frames,
                  frames->busy_frames_duration_ns);
    put_number_if(csv, FACT_FRAMES_GPU_BUSY_NS, frames->busy_frames, frames->busy_ns);
    put_number_if(csv, FACT_FRAMES_GPU_ACTIVE_NS, frames->busy_frames, frames->active_ns);
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
        char key[FACT_BYTES];
        stpcpy(stpcpy(key, "frames_bound_"), bound_name(bound));
        put_keyed_number(csv, key, frames->bound_by[bound]);
    }

    const struct busy_time *busy = &measurements->busy;
    bool known = busy->first_queue_id && !busy->notes;
    put_number_if(csv, FACT_GPU_BUSY_NS, known, busy->busy_ns);
    put_number_if(csv, FACT_GPU_SPAN_NS, known, busy->span.end_ns - busy->span.start_ns);
}

void format_totals(struct csv_writer *csv, const struct measurements *measurements,
                   const struct capture_status *status)
{
    static const char *const windows[] = {"waiting", "open", "closed"};
    const struct gpu_clock *clock = &measurements->clock;
    put_text(csv, FACT_CLOCK, clock->calibrated ? "calibrated" : "rough");
    put_number_if(csv, FACT_CLOCK_ERROR_NS, measurements->busy.first_queue_id || clock->error_ns,
                  clock->error_ns);
    put_text(csv, FACT_FRAME_SOURCE, status->frame_source);
    put_text(csv, FACT_PRESENT_MODE, status->present_mode ? status->present_mode : "");
    put_text(csv, FACT_WINDOW, windows[status->window]);
    put_totals(csv, measurements);
    put_number_if(csv, FACT_LAYER_GPU_NS, measurements->busy.first_queue_id,
                  measurements->layer_gpu_ns);
}

/* The writer is behind the collector, so where both have stopped a file, the writer's cut is the
 * first. */
static const char *state_of(const struct snapshot *snapshot, const struct files_status *files,
                            enum stream_id id)
{
    enum stream_state state = files->growing->states[id];
    /* Equal states would tell a reader that the trace reaches as far as submits.csv. */
    if (id == STREAM_TRACE && files->growing->owed_trace_bytes &&
        (state == STREAM_WHOLE || state == files->growing->states[STREAM_SUBMITS]))
        state = STREAM_SHED;
    return stream_state_name(state == STREAM_WHOLE ? snapshot->stream_states[id] : state);
}

static void put_gaps(struct csv_writer *csv, const struct snapshot *snapshot,
                     const struct files_status *files)
{
    put_text(csv, FACT_TRACE_STATE, state_of(snapshot, files, STREAM_TRACE));
    put_text(csv, FACT_SUBMITS_STATE, state_of(snapshot, files, STREAM_SUBMITS));
    put_text(csv, FACT_FRAMES_STATE, state_of(snapshot, files, STREAM_FRAMES));
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        put_number(csv, stream_rows_fact(id), files->growing->rows[id]);
    put_number(csv, FACT_PIPELINES_ROWS, files->rows.pipelines);
    put_number(csv, FACT_STALLS_ROWS, files->rows.stalls);
    put_number(csv, FACT_OCCUPANCY_ROWS, files->rows.occupancy);
    const char *counts_state = snapshot->status.counts_state;
    put_number_if(csv, FACT_SHADER_COUNTS_ROWS, counts_state, files->rows.shader_counts);
    put_text(csv, FACT_COUNTS_STATE, counts_state ? counts_state : "");
    put_text(csv, FACT_STALE_FILES, files->stale_names);
    put_number_if(csv, FACT_STALE_SINCE_NS, *files->stale_names, files->stale_ns);
    put_number(csv, FACT_TIMERS_SUBMITS, files->timers_extent.submits);
    put_number(csv, FACT_TIMERS_FRAMES, files->timers_extent.frames);
    put_number(csv, FACT_TIMERS_SHED_FRAMES, files->timers_extent.shed_frames);
    for (enum note note = 0; note < NOTE_COUNT; note++) {
        char key[FACT_BYTES];
        stpcpy(stpcpy(key, "unmeasured_"), note_name(note));
        put_keyed_number(csv, key,
                         snapshot->unmeasured[note] +
                             (note == NOTE_TRACE_SHED ? files->growing->shed_batches : 0));
    }
}

static void put_last_hitch(struct csv_writer *csv, const struct live_hitch *hitch)
{
    put_number(csv, FACT_LAST_HITCH_FRAME, hitch->frame);
    put_number(csv, FACT_LAST_HITCH_NS, hitch->slow_ns);
    put_number(csv, FACT_LAST_HITCH_TYPICAL_NS, hitch->typical_ns);
    put_number(csv, FACT_LAST_HITCH_END_NS, hitch->end_ns);
    put_number(csv, FACT_LAST_HITCH_CAUSE_NS, hitch->cause_ns);
    put_text(csv, FACT_LAST_HITCH_CAUSE, hitch->cause);
}

static void put_costs(struct csv_writer *csv, const struct own_costs *costs)
{
    put_number(csv, FACT_LAYER_THREAD_CPU_NS, costs->thread_cpu_ns + thread_cpu_ns());
    put_number(csv, FACT_LAYER_SUBMIT_NS, costs->submit_ns);
    put_number_if(csv, FACT_LAYER_HEAP_BYTES, costs->heap_bytes, costs->heap_bytes);
    put_number(csv, FACT_LAYER_DEVICE_BYTES, costs->device_bytes);
    put_number(csv, FACT_ADDED_TIMESTAMPS, costs->timestamps);
    put_number(csv, FACT_ADDED_STATISTICS_QUERIES, costs->statistics_queries);
    put_number(csv, FACT_ADDED_COMMAND_BUFFERS, costs->command_buffers);
    put_number(csv, FACT_ADDED_SUBMITS, costs->submits);
}

bool write_capture_csv(struct capture_folder *folder, const struct capture_facts *facts,
                       const struct settings *settings, const struct snapshot *snapshot,
                       const struct files_status *files)
{
    static const char name[] = "capture.csv";
    struct csv_writer csv = {.failed = snapshot->totals.failed};
    put_keyed_text(&csv, "key", "value");
    put_number(&csv, FACT_FORMAT_VERSION, CAPTURE_FORMAT_VERSION);
    put_text(&csv, FACT_STATE, files->complete ? "complete" : "running");
    put_text(&csv, FACT_CAPTURE_ID, folder->name);
    put_run(&csv, facts, snapshot->status.now_ns);
    put_device(&csv, facts);
    put_settings(&csv, settings);
    csv_append(&csv, snapshot->totals.text.items, snapshot->totals.text.count);
    put_number(&csv, FACT_HITCHES, snapshot->hitches.found);
    put_last_hitch(&csv, &snapshot->last_hitch);
    put_costs(&csv, &snapshot->status.costs);
    put_gaps(&csv, snapshot, files);

    /* On a full disk this is the file that says which others are stale. */
    bool written =
        summary_write(folder, name, &csv) ||
        (!csv.failed && os_folder_overwrite(&folder->place, name, csv.text.items, csv.text.count));
    csv_writer_free(&csv);
    return written;
}
