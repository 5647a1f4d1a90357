#include "core/writer/summaries.h"

#include "core/base/os/clock.h"
#include "core/base/quantity.h"
#include "core/base/spelling.h"
#include "core/format/run_link.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TAG_BYTES 4096

static void put_text(struct csv_writer *csv, const char *key, const char *value)
{
    csv_text(csv, key);
    csv_text(csv, value);
    csv_end_row(csv);
}

static void put_number_if(struct csv_writer *csv, const char *key, bool known, uint64_t value)
{
    csv_cells(csv, key);
    csv_number_if(csv, known, value);
    csv_end_row(csv);
}

static void put_number(struct csv_writer *csv, const char *key, uint64_t value)
{
    put_number_if(csv, key, true, value);
}

static void put_version(struct csv_writer *csv, const char *key, uint32_t version)
{
    char text[32];
    snprintf(text, sizeof text, "%u.%u.%u", version >> 22 & 0x7f, version >> 12 & 0x3ff,
             version & 0xfff);
    put_text(csv, key, text);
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
            put_text(csv, item, equals + 1);
        }
        tags += length + (tags[length] == '\n');
    }
}

static void put_run(struct csv_writer *csv, const struct capture_facts *facts, uint64_t now_ns)
{
    put_text(csv, "run_id", facts->run_id);
    put_tags(csv, facts->tags);
    put_text(csv, "vklap_version", VKLAP_VERSION);
    put_version(csv, "vulkan_headers", facts->header_version);

    const struct tm *utc = &facts->started_utc;
    char text[96];
    snprintf(text, sizeof text, "%04d-%02d-%02dT%02d:%02d:%02d.%03uZ", utc->tm_year + 1900,
             utc->tm_mon + 1, utc->tm_mday, utc->tm_hour, utc->tm_min, utc->tm_sec,
             facts->started_ms);
    put_text(csv, "started_utc", text);
    put_number(csv, "monotonic_origin_ns", facts->monotonic_origin_ns);
    put_number(csv, "duration_ns", now_ns);
    put_text(csv, "program", facts->program);
    put_number(csv, "pid", (uint64_t)getpid());
    put_text(csv, "application", facts->application);
    put_text(csv, "engine", facts->engine);
}

static void put_device(struct csv_writer *csv, const struct capture_facts *facts)
{
    put_text(csv, "device", facts->device);
    put_text(csv, "device_type", facts->device_type);
    put_number(csv, "vendor_id", facts->vendor_id);
    put_number(csv, "device_id", facts->device_id);
    put_text(csv, "driver", facts->driver);
    put_number_if(csv, "driver_id", facts->driver_id, facts->driver_id);
    put_text(csv, "driver_info", facts->driver_info);
    put_number(csv, "driver_version", facts->driver_version);
    put_version(csv, "api_version", facts->api_version);

    char period[QUANTITY_TEXT_BYTES] = "";
    if (facts->period_ns > 0)
        quantity_format((uint64_t)(facts->period_ns * 1e9 + 0.5), 1000000000, period);
    put_text(csv, "timestamp_period_ns", period);
    put_text(csv, "quirks", facts->quirks);
    for (unsigned i = 0; i < facts->heap_count; i++) {
        char key[FACT_BYTES];
        snprintf(key, sizeof key, "heap%u_size_bytes", i);
        put_number(csv, key, facts->heaps[i].size_bytes);
        snprintf(key, sizeof key, "heap%u_place", i);
        put_text(csv, key, facts->heaps[i].on_device ? "device" : "host");
    }
}

static void put_settings(struct csv_writer *csv, const struct settings *settings)
{
    for (size_t i = 0; i < settings_count(); i++) {
        /* The path could name the user, and captures get shared. */
        if (strcmp(settings_key(i), "output") == 0)
            continue;
        char key[FACT_BYTES], value[SETTINGS_VALUE_BYTES];
        snprintf(key, sizeof key, "setting_%s", settings_key(i));
        settings_format(settings, i, value);
        put_text(csv, key, value);
    }
}

static void put_totals(struct csv_writer *csv, const struct measurements *measurements)
{
    const struct frames *frames = &measurements->frames;
    const struct distribution *durations = &frames->durations;
    bool ranked = distribution_has_percentiles(durations);
    put_number(csv, "frames", frames->count);
    put_number(csv, "submits", measurements->submits);
    put_number(csv, "timers", measurements->tree.count);
    put_number_if(csv, "frame_mean_ns", durations->count, distribution_mean_ns(durations));
    put_number_if(csv, "frame_p50_ns", ranked, distribution_percentile_ns(durations, 50));
    put_number_if(csv, "frame_p95_ns", ranked, distribution_percentile_ns(durations, 95));
    put_number_if(csv, "frame_p99_ns", ranked, distribution_percentile_ns(durations, 99));
    put_number_if(csv, "frame_max_ns", durations->count, durations->max_ns);
    put_number_if(csv, "frames_duration_ns", frames->busy_frames, frames->busy_frames_duration_ns);
    put_number_if(csv, "frames_gpu_busy_ns", frames->busy_frames, frames->busy_ns);
    put_number_if(csv, "frames_gpu_active_ns", frames->busy_frames, frames->active_ns);
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
        char key[FACT_BYTES];
        snprintf(key, sizeof key, "frames_bound_%s", bound_name(bound));
        put_number(csv, key, frames->bound_by[bound]);
    }

    const struct busy_time *busy = &measurements->busy;
    bool known = busy->first_queue_id && !busy->notes;
    put_number_if(csv, "gpu_busy_ns", known, busy->busy_ns);
    put_number_if(csv, "gpu_span_ns", known, busy->span.end_ns - busy->span.start_ns);
}

void format_totals(struct csv_writer *csv, const struct measurements *measurements,
                   const struct capture_status *status)
{
    static const char *const windows[] = {"waiting", "open", "closed"};
    const struct gpu_clock *clock = &measurements->clock;
    put_text(csv, "clock", clock->calibrated ? "calibrated" : "rough");
    put_number_if(csv, "clock_error_ns", measurements->busy.first_queue_id || clock->error_ns,
                  clock->error_ns);
    put_text(csv, "frame_source", status->frame_source);
    put_text(csv, "present_mode", status->present_mode ? status->present_mode : "");
    put_text(csv, "window", windows[status->window]);
    put_totals(csv, measurements);
    put_number_if(csv, "layer_gpu_ns", measurements->busy.first_queue_id,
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
    put_text(csv, "trace_state", state_of(snapshot, files, STREAM_TRACE));
    put_text(csv, "submits_state", state_of(snapshot, files, STREAM_SUBMITS));
    put_text(csv, "frames_state", state_of(snapshot, files, STREAM_FRAMES));
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        put_number(csv, stream_rows_key(id), files->growing->rows[id]);
    put_text(csv, "stale_files", files->stale_names);
    put_number_if(csv, "stale_since_ns", *files->stale_names, files->stale_ns);
    put_number(csv, "timers_submits", files->timers_extent.submits);
    put_number(csv, "timers_frames", files->timers_extent.frames);
    put_number(csv, "timers_shed_frames", files->timers_extent.shed_frames);
    for (enum note note = 0; note < NOTE_COUNT; note++) {
        char key[FACT_BYTES];
        snprintf(key, sizeof key, "unmeasured_%s", note_name(note));
        put_number(csv, key,
                   snapshot->unmeasured[note] +
                       (note == NOTE_TRACE_SHED ? files->growing->shed_batches : 0));
    }
}

static void put_costs(struct csv_writer *csv, const struct own_costs *costs)
{
    put_number(csv, "layer_thread_cpu_ns",
               costs->thread_cpu_ns + clock_ns(CLOCK_THREAD_CPUTIME_ID));
    put_number(csv, "layer_submit_ns", costs->submit_ns);
    put_number_if(csv, "layer_heap_bytes", costs->heap_bytes, costs->heap_bytes);
    put_number(csv, "layer_device_bytes", costs->device_bytes);
    put_number(csv, "added_timestamps", costs->timestamps);
    put_number(csv, "added_statistics_queries", costs->statistics_queries);
    put_number(csv, "added_command_buffers", costs->command_buffers);
    put_number(csv, "added_submits", costs->submits);
}

bool write_capture_csv(struct capture_folder *folder, const struct capture_facts *facts,
                       const struct settings *settings, const struct snapshot *snapshot,
                       const struct files_status *files)
{
    static const char name[] = "capture.csv";
    struct csv_writer csv = {.failed = snapshot->totals.failed};
    put_text(&csv, "key", "value");
    put_number(&csv, "format_version", CAPTURE_FORMAT_VERSION);
    put_text(&csv, "state", files->complete ? "complete" : "running");
    put_text(&csv, "capture_id", folder->name);
    put_run(&csv, facts, snapshot->status.now_ns);
    put_device(&csv, facts);
    put_settings(&csv, settings);
    csv_append(&csv, snapshot->totals.text.items, snapshot->totals.text.count);
    put_costs(&csv, &snapshot->status.costs);
    put_gaps(&csv, snapshot, files);

    /* On a full disk this is the file that says which others are stale. */
    bool written =
        summary_write(folder, name, &csv) ||
        (!csv.failed && capture_folder_overwrite(folder, name, csv.text.items, csv.text.count));
    csv_writer_free(&csv);
    return written;
}
