#include "core/capture/summaries.h"

#include "core/capture/streams.h"
#include "core/quantity.h"
#include "core/run_link.h"
#include "core/spelling.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TAG_BYTES 4096

static void put_text(struct summary *summary, const char *key, const char *value)
{
    csv_text(&summary->csv, key);
    csv_text(&summary->csv, value);
    summary_end_row(summary);
}

static void put_number_if(struct summary *summary, const char *key, bool known, uint64_t value)
{
    csv_cells(&summary->csv, key);
    csv_number_if(&summary->csv, known, value);
    summary_end_row(summary);
}

static void put_number(struct summary *summary, const char *key, uint64_t value)
{
    put_number_if(summary, key, true, value);
}

static void put_version(struct summary *summary, const char *key, uint32_t version)
{
    char text[32];
    snprintf(text, sizeof text, "%u.%u.%u", version >> 22 & 0x7f, version >> 12 & 0x3ff,
             version & 0xfff);
    put_text(summary, key, text);
}

/* Readers match keys in any letter case. */
static bool is_replaced_later(const char *tag)
{
    for (const char *later = strchr(tag, '\n'); later; later = strchr(later + 1, '\n'))
        if (spelling_equal_but_case_up_to(later + 1, tag, '='))
            return true;
    return false;
}

static void put_tags(struct summary *summary, const char *tags)
{
    while (tags && *tags) {
        size_t length = strcspn(tags, "\n");
        char item[TAG_BYTES];
        snprintf(item, sizeof item, "tag_%.*s", (int)(length < TAG_BYTES ? length : TAG_BYTES),
                 tags);
        char *equals = strchr(item, '=');
        if (equals && !is_replaced_later(tags)) {
            *equals = '\0';
            put_text(summary, item, equals + 1);
        }
        tags += length + (tags[length] == '\n');
    }
}

static void put_run(struct summary *summary, const struct capture_facts *facts, uint64_t now_ns)
{
    put_text(summary, "capture_id", summary->folder->name);
    put_text(summary, "run_id", facts->run_id);
    put_tags(summary, facts->tags);
    put_text(summary, "vklap_version", VKLAP_VERSION);
    put_version(summary, "vulkan_headers", facts->header_version);

    const struct tm *utc = &facts->started_utc;
    char text[96];
    snprintf(text, sizeof text, "%04d-%02d-%02dT%02d:%02d:%02d.%03uZ", utc->tm_year + 1900,
             utc->tm_mon + 1, utc->tm_mday, utc->tm_hour, utc->tm_min, utc->tm_sec,
             facts->started_ms);
    put_text(summary, "started_utc", text);
    put_number(summary, "monotonic_origin_ns", facts->monotonic_origin_ns);
    put_number(summary, "duration_ns", now_ns);
    put_text(summary, "program", facts->program);
    put_number(summary, "pid", (uint64_t)getpid());
    put_text(summary, "application", facts->application);
    put_text(summary, "engine", facts->engine);
}

static void put_device(struct summary *summary, const struct capture_facts *facts, double period_ns)
{
    put_text(summary, "device", facts->device);
    put_text(summary, "device_type", facts->device_type);
    put_number(summary, "vendor_id", facts->vendor_id);
    put_number(summary, "device_id", facts->device_id);
    put_text(summary, "driver", facts->driver);
    put_number_if(summary, "driver_id", facts->driver_id, facts->driver_id);
    put_text(summary, "driver_info", facts->driver_info);
    put_number(summary, "driver_version", facts->driver_version);
    put_version(summary, "api_version", facts->api_version);

    char period[QUANTITY_TEXT_BYTES] = "";
    if (period_ns > 0)
        quantity_format((uint64_t)(period_ns * 1e9 + 0.5), 1000000000, period);
    put_text(summary, "timestamp_period_ns", period);
    put_text(summary, "quirks", facts->quirks);
    for (unsigned i = 0; i < facts->heap_count; i++) {
        char key[FACT_BYTES];
        snprintf(key, sizeof key, "heap%u_size_bytes", i);
        put_number(summary, key, facts->heaps[i].size_bytes);
        snprintf(key, sizeof key, "heap%u_place", i);
        put_text(summary, key, facts->heaps[i].on_device ? "device" : "host");
    }
}

static void put_settings(struct summary *summary, const struct settings *settings)
{
    for (size_t i = 0; i < settings_count(); i++) {
        /* The path could name the user, and captures get shared. */
        if (strcmp(settings_key(i), "output") == 0)
            continue;
        char key[FACT_BYTES], value[SETTINGS_VALUE_BYTES];
        snprintf(key, sizeof key, "setting_%s", settings_key(i));
        settings_format(settings, i, value);
        put_text(summary, key, value);
    }
}

static void put_totals(struct summary *summary, const struct measurements *measurements)
{
    const struct frames *frames = &measurements->frames;
    const struct distribution *durations = &frames->durations;
    bool ranked = distribution_has_percentiles(durations);
    put_number(summary, "frames", frames->count);
    put_number(summary, "submits", measurements->submits);
    put_number(summary, "timers", measurements->tree.count);
    put_number_if(summary, "frame_mean_ns", durations->count, distribution_mean_ns(durations));
    put_number_if(summary, "frame_p50_ns", ranked, distribution_percentile_ns(durations, 50));
    put_number_if(summary, "frame_p95_ns", ranked, distribution_percentile_ns(durations, 95));
    put_number_if(summary, "frame_p99_ns", ranked, distribution_percentile_ns(durations, 99));
    put_number_if(summary, "frame_max_ns", durations->count, durations->max_ns);
    put_number_if(summary, "frames_duration_ns", frames->busy_frames,
                  frames->busy_frames_duration_ns);
    put_number_if(summary, "frames_gpu_busy_ns", frames->busy_frames, frames->busy_ns);
    put_number_if(summary, "frames_gpu_active_ns", frames->busy_frames, frames->active_ns);
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
        char key[FACT_BYTES];
        snprintf(key, sizeof key, "frames_bound_%s", bound_name(bound));
        put_number(summary, key, frames->bound_by[bound]);
    }

    const struct busy_time *busy = &measurements->busy;
    bool known = busy->first_queue_id && !busy->notes;
    put_number_if(summary, "gpu_busy_ns", known, busy->busy_ns);
    put_number_if(summary, "gpu_span_ns", known, busy->span.end_ns - busy->span.start_ns);
}

static void put_gaps(struct summary *summary, const struct measurements *measurements)
{
    const struct stream *files = measurements->streams->files;
    put_text(summary, "trace_state", stream_state_name(files[STREAM_TRACE].state));
    put_text(summary, "frames_state", stream_state_name(files[STREAM_FRAMES].state));
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        put_number(summary, stream_rows_key(id), files[id].written_rows);
    for (enum note note = 0; note < NOTE_COUNT; note++) {
        char key[FACT_BYTES];
        snprintf(key, sizeof key, "unmeasured_%s", note_name(note));
        bool blanks_busy_time = measurements->busy.notes & note_bit(note);
        put_number(summary, key, measurements->unmeasured[note] + blanks_busy_time);
    }
}

static void put_costs(struct summary *summary, const struct own_costs *costs)
{
    put_number(summary, "layer_thread_cpu_ns", costs->thread_cpu_ns);
    put_number(summary, "layer_submit_ns", costs->submit_ns);
    put_number_if(summary, "layer_heap_bytes", costs->heap_bytes, costs->heap_bytes);
    put_number(summary, "layer_device_bytes", costs->device_bytes);
    put_number(summary, "added_timestamps", costs->timestamps);
    put_number(summary, "added_statistics_queries", costs->statistics_queries);
    put_number(summary, "added_command_buffers", costs->command_buffers);
    put_number(summary, "added_submits", costs->submits);
}

bool write_capture_csv(struct capture_folder *folder, const struct capture_facts *facts,
                       const struct settings *settings, const struct capture_status *status,
                       const struct measurements *measurements)
{
    static const char *const windows[] = {"waiting", "open", "closed"};
    const struct gpu_clock *clock = &measurements->clock;

    struct summary summary;
    summary_begin(&summary, folder, "capture.csv");
    put_text(&summary, "key", "value");
    put_number(&summary, "format_version", CAPTURE_FORMAT_VERSION);
    put_text(&summary, "state", status->complete ? "complete" : "running");
    put_run(&summary, facts, status->now_ns);
    put_device(&summary, facts, clock->period_ns);
    put_settings(&summary, settings);
    put_text(&summary, "clock", clock->calibrated ? "calibrated" : "rough");
    put_number_if(&summary, "clock_error_ns", measurements->busy.first_queue_id || clock->error_ns,
                  clock->error_ns);
    put_text(&summary, "frame_source", status->frame_source);
    put_text(&summary, "present_mode", status->present_mode ? status->present_mode : "");
    put_text(&summary, "window", windows[status->window]);
    put_totals(&summary, measurements);
    put_costs(&summary, status->costs);
    put_gaps(&summary, measurements);
    return summary_end(&summary);
}
