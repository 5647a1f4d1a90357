#include "layer/collection/capture.h"

#include "core/base/os/process.h"
#include "core/base/os/user_paths.h"
#include "core/format/run_link.h"
#include "layer/collection/own_costs.h"

#include <inttypes.h>
#include <stdio.h>

#define SUMMARY_INTERVAL_NS SECOND_NS
#define LOOK_INTERVAL_NS (200 * MILLISECOND_NS)
#define LIVE_INTERVAL_NS (200 * MILLISECOND_NS)

/* Process ids are reused, so the run's id also has the time of the process's first device. */
static void name_own_run(char run_id[FACT_BYTES], uint64_t now_ns)
{
    static _Atomic uint64_t first_ns;
    uint64_t unset = 0;
    atomic_compare_exchange_strong(&first_ns, &unset, now_ns);
    snprintf(run_id, FACT_BYTES, "p%d-%" PRIx64, (int)os_process_id(), (uint64_t)first_ns);
}

void capture_note_start(struct capture_facts *facts, const struct instance *instance,
                        uint64_t origin_ns)
{
    uint64_t now_ns = calendar_ns();
    calendar_dates(now_ns, &facts->started_utc, &facts->started_local);
    facts->started_ms = (unsigned)(now_ns % SECOND_NS / MILLISECOND_NS);
    facts->monotonic_origin_ns = origin_ns;
    memcpy(facts->program, instance->program, FACT_BYTES);
    memcpy(facts->application, instance->application, FACT_BYTES);
    memcpy(facts->engine, instance->engine, FACT_BYTES);

    const char *run_id = user_variable(RUN_ID_VARIABLE), *tags = user_variable(RUN_TAGS_VARIABLE);
    if (run_id)
        snprintf(facts->run_id, FACT_BYTES, "%s", run_id);
    else
        name_own_run(facts->run_id, now_ns);
    facts->tags = tags ? strdup(tags) : NULL;
}

static uint64_t table_changes(struct device *device)
{
    return pipeline_table_changes(&device->pipelines) +
           shader_table_changes(&device->occupancy.shaders);
}

static bool take_snapshot(struct device *device, struct snapshot *snapshot, bool is_last)
{
    static const char *const frame_sources[] = {"none", "present", "frame_boundary", "submit",
                                                "label"};
    struct collector *collector = &device->collector;
    collector->has_news = false;
    collector->snapshot_ns = device_now_ns(device);
    collector->snapshot_table_changes = table_changes(device);
    own_costs_update(&collector->costs, device);
    struct capture_status status = {
        .costs = collector->costs,
        .is_last = is_last,
        /* Shaders are saved and counted by timer. A stale file may be timers.csv. */
        .needs_timers =
            device->settings.shaders != SHADERS_OFF || collector->writer.has_stale_files,
        .now_ns = collector->snapshot_ns,
        .window = collector->mail.window.state,
        .present_mode = device->present_mode,
        .frame_source = frame_sources[collector->mail.frames_by],
    };
    snapshot_release(snapshot, &collector->streams);
    if (device->settings.shaders & SHADERS_COUNT) {
        count_table_list(&device->counting.table, &snapshot->counts);
        status.counts_state =
            snapshot->counts.met_loop_limit ? "loop_limit" : gate_counts_state(device);
    }
    return snapshot_take(snapshot, &collector->measurements, &collector->streams, &status);
}

void capture_open(struct device *device)
{
    struct collector *collector = &device->collector;
    const struct capture_facts *facts = &collector->facts;
    streams_open(&collector->streams, &collector->writer, &collector->measurements,
                 &device->settings, facts->heap_count);
    writer_start(&collector->writer);
    collector->writing = true;
    if (device->settings.log >= LOG_DEBUG)
        log_line("%s, %s %s; %s clock; quirks: %s", facts->device, facts->driver,
                 facts->driver_info, device->read_clocks ? "calibrated" : "rough",
                 facts->quirks[0] ? facts->quirks : "none");
}

static void post_live(struct device *device, bool is_last)
{
    struct collector *collector = &device->collector;
    uint64_t now_ns = device_now_ns(device);
    uint64_t version = 1 + collector->measurements.frames.count + collector->mail.window.state +
                       collector->last_mark.answers;
    bool is_due = !collector->live_version || (version != collector->live_version &&
                                               now_ns >= collector->live_ns + LIVE_INTERVAL_NS);
    struct live *live = is_due || is_last ? live_make(&collector->measurements) : NULL;
    if (!live)
        return;
    struct streams *streams = &collector->streams;
    live->head.hitch = last_hitch_get(&streams->last_hitch, &collector->measurements,
                                      &streams->hitches.finder, is_last);
    live->mark = collector->last_mark;
    live->window = is_last ? WINDOW_CLOSED : collector->mail.window.state;
    live->withholds_times = device->settings.shaders & SHADERS_COUNT;
    live_board_post(&collector->live_board, live);
    collector->live_ns = now_ns;
    collector->live_version = version;
}

/* One mark is made at a time, and other requests wait where they are. */
static void take_mark_request(struct collector *collector, uint64_t now_ns)
{
    struct marks *marks = &collector->streams.marks;
    uint64_t end_frame = collector->measurements.frames.ended_before;
    if (marks->stage != MARK_NONE)
        return;
    if (collector->writer.has_request) {
        marks_ask(marks, &collector->writer.request, end_frame, now_ns);
        collector->writer.has_request = false;
    } else if (collector->wants_mark) {
        collector->wants_mark = false;
        marks_ask(marks, &(struct mark_request){.last_ns = BLANK}, end_frame, now_ns);
    }
}

static void tend_marks(struct collector *collector, uint64_t now_ns)
{
    struct marks *marks = &collector->streams.marks;
    if (marks->stage == MARK_CUT && marks->mark.is_answered && !collector->writer.is_busy) {
        collector->last_mark.answers++;
        snprintf(collector->last_mark.text, LIVE_TEXT_BYTES, "%s", marks->mark.answer.text);
        marks_take_back(marks);
    }
    take_mark_request(collector, now_ns);
    marks_cut_if_ready(marks, now_ns);
    if (now_ns >= collector->looked_ns + LOOK_INTERVAL_NS) {
        collector->looked_ns = now_ns;
        writer_look_for_request(&collector->writer);
    }
}

void capture_update(struct device *device)
{
    struct collector *collector = &device->collector;
    struct writer *writer = &collector->writer;
    log_queued(&writer->log);
    tend_marks(collector, device_now_ns(device));
    if (device->settings.overlay)
        post_live(device, false);
    if (writer->is_busy)
        return;
    /* The snapshot is released at once, since it holds memory and the rows of hitches. */
    if (collector->running_snapshot.status.now_ns)
        snapshot_release(&collector->running_snapshot, &collector->streams);

    bool has_mark =
        collector->streams.marks.stage == MARK_CUT && !collector->streams.marks.mark.is_answered;
    bool is_due = !collector->snapshot_ns || has_mark ||
                  (device_now_ns(device) >= collector->snapshot_ns + SUMMARY_INTERVAL_NS &&
                   (collector->has_news || writer->has_stale_files ||
                    collector->streams.timers_pace.is_behind ||
                    table_changes(device) != collector->snapshot_table_changes));
    if (is_due && writer_start(writer)) {
        take_snapshot(device, &collector->running_snapshot, false);
        writer_post_snapshot(writer, &collector->running_snapshot);
    }
}

void capture_complete(struct device *device)
{
    struct collector *collector = &device->collector;
    collector->writing = false;
    take_mark_request(collector, 0);
    marks_cut_if_ready(&collector->streams.marks, UINT64_MAX);
    if (device->settings.overlay)
        post_live(device, true);
    /* There will be no later chance, and a shortage may have passed. */
    if (!take_snapshot(device, &collector->last_snapshot, true))
        take_snapshot(device, &collector->last_snapshot, true);
    writer_post_snapshot(&collector->writer, &collector->last_snapshot);
    writer_start(&collector->writer);
}
