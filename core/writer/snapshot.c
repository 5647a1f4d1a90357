#include "core/writer/streams.h"
#include "core/writer/summaries.h"

bool snapshot_take(struct snapshot *snapshot, struct measurements *measurements,
                   struct streams *streams, const struct capture_status *status)
{
    streams_flush(streams);
    snapshot->status = *status;
    snapshot->extent = (struct extent){measurements->submits, measurements->frames.count,
                                       measurements->frames.shed_count};
    for (enum note note = 0; note < NOTE_COUNT; note++) {
        bool blanks_busy_time = measurements->busy.notes & note_bit(note);
        snapshot->unmeasured[note] = measurements->unmeasured[note] + blanks_busy_time;
    }
    snapshot->unmeasured[NOTE_TRACE_SHED] += streams->shed_batches;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        snapshot->stream_states[id] = streams->files[id].state;

    snapshot->last_hitch =
        last_hitch_get(&streams->last_hitch, measurements, &streams->hitches.finder, true);
    if (status->counts_state) /* counting slows the shaders, so no frame says anything */
        snapshot->last_hitch = NO_LIVE_HITCH;
    snapshot->mark = streams->marks.stage == MARK_CUT ? &streams->marks.mark : NULL;

    bool needs_timers = status->needs_timers || status->is_last || snapshot->mark;
    snapshot->has_timers =
        timers_pace_step(&streams->timers_pace, measurements, status->now_ns, needs_timers);
    snapshot->timers_ns = streams->timers_pace.taken_ns;
    if (snapshot->has_timers) {
        format_timers(&snapshot->timers, measurements);
        format_attachments(&snapshot->attachments, measurements);
    }
    format_totals(&snapshot->totals, measurements, status);
    snapshot->stall_rows = format_stalls(&snapshot->stalls, measurements);
    format_recent(&snapshot->recent, &measurements->frames, status->is_last);
    format_recent_frames(&snapshot->recent_frames, measurements);
    launches_list(&measurements->launches, &snapshot->launches);
    hitches_lend(&streams->hitches, &snapshot->hitches);
    return !(snapshot->totals.failed || snapshot->stalls.failed || snapshot->attachments.failed ||
             snapshot->timers.failed || snapshot->recent.csv.failed ||
             snapshot->recent_frames.failed || snapshot->launches.failed ||
             snapshot->hitches.failed || snapshot->counts.failed);
}

void snapshot_release(struct snapshot *snapshot, struct streams *streams)
{
    csv_writer_free(&snapshot->totals);
    csv_writer_free(&snapshot->stalls);
    csv_writer_free(&snapshot->attachments);
    ARRAY_FREE(snapshot->timers.figures);
    ARRAY_FREE(snapshot->timers.all);
    csv_writer_free(&snapshot->recent.csv);
    csv_writer_free(&snapshot->recent_frames);
    launch_list_free(&snapshot->launches);
    count_list_free(&snapshot->counts);
    hitches_take_back(&streams->hitches, &snapshot->hitches);
    *snapshot = (struct snapshot){0};
}
