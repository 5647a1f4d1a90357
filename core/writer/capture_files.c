#include "core/writer/capture_files.h"

#include "core/base/os/clock.h"
#include "core/writer/shader_files.h"

#include <string.h>

/* A game's occupancy files can take long to write, and so can its shaders. Each get at most this
 * fraction of the time. */
#define REST_PER_WRITING_TIME 20
#define NEGLIGIBLE_NS (100 * MILLISECOND_NS)
#define MANY_TIMERS 1000
#define LAST_ROWS_NS (600 * MILLISECOND_NS) /* at the end, before the summaries get their turn */

static const char *const names[SUMMARY_COUNT] = {"pipelines.csv",
                                                 "timers.csv",
                                                 "stalls.csv",
                                                 "occupancy.csv",
                                                 "compiler_statistics.csv",
                                                 "kernels.occupancy",
                                                 "hitches.csv",
                                                 "shaders.csv",
                                                 "shader_counts.csv",
                                                 "pipeline_states.csv",
                                                 "attachments.csv",
                                                 "recent_frames.csv",
                                                 "recent.csv"};

/* One pass over the summaries. */
struct round {
    struct capture_files *files;
    struct snapshot *snapshot;
    uint64_t versions[SUMMARY_COUNT]; /* each grows when its file changes, and is 0 if it is not
                                         wanted */
};

static struct round begin_round(struct capture_files *files, struct snapshot *snapshot)
{
    uint64_t pipelines = 1 + pipeline_table_changes(files->sources.pipelines);
    uint64_t shaders = pipelines + shader_table_changes(files->sources.shaders);
    uint64_t moment = 1 + snapshot->status.now_ns, timers_moment = 1 + snapshot->timers_ns;
    bool saves = files->sources.settings->shaders & SHADERS_SAVE;
    uint64_t ran = saves ? count_pipeline_timers(&snapshot->timers) : 0;
    struct round round = {
        files, snapshot,
        .versions = {
            [SUMMARY_PIPELINES] = pipelines,
            [SUMMARY_TIMERS] = timers_moment,
            [SUMMARY_STALLS] = moment,
            [SUMMARY_OCCUPANCY] = shaders + snapshot->launches.range_changes,
            [SUMMARY_COMPILER_STATISTICS] = shaders,
            [SUMMARY_KERNELS] =
                snapshot->launches.failed ? UINT64_MAX : shaders + snapshot->launches.keys.count,
            [SUMMARY_HITCHES] = 1 + snapshot->hitches.version,
            [SUMMARY_SHADERS] = saves && snapshot->timers.failed ? UINT64_MAX : pipelines + ran,
            [SUMMARY_SHADER_COUNTS] = snapshot->status.counts_state ? moment : 0,
            [SUMMARY_PIPELINE_STATES] = pipelines,
            [SUMMARY_ATTACHMENTS] = timers_moment,
            [SUMMARY_RECENT_FRAMES] = moment,
            [SUMMARY_RECENT] = moment,
        }};
    for (enum summary_id id = 0; id < SUMMARY_COUNT; id++)
        if (files->summaries[id].version == round.versions[id] &&
            (snapshot->has_timers || (id != SUMMARY_TIMERS && id != SUMMARY_ATTACHMENTS)))
            files->summaries[id].current_ns = snapshot->status.now_ns;
    return round;
}

static bool is_stale(const struct round *round, enum summary_id id)
{
    return round->files->summaries[id].version != round->versions[id];
}

static bool write_summary(struct capture_files *files, struct snapshot *snapshot,
                          enum summary_id id, uint64_t *rows)
{
    const struct capture_sources *sources = &files->sources;
    struct capture_folder *folder = &files->folder;
    struct occupancy_sources occupancy = {sources->facts->program, sources->chip,
                                          sources->pipelines, sources->shaders,
                                          &snapshot->launches};
    switch (id) {
    case SUMMARY_PIPELINES:
        return write_pipelines_csv(folder, sources->pipelines, rows);
    case SUMMARY_TIMERS:
        return write_timers_csv(folder, &snapshot->timers, sources->pipelines);
    case SUMMARY_STALLS:
        *rows = snapshot->stall_rows;
        return summary_write(folder, names[id], &snapshot->stalls);
    case SUMMARY_OCCUPANCY:
        return write_occupancy_csv(folder, &occupancy, rows);
    case SUMMARY_COMPILER_STATISTICS:
        return write_compiler_statistics_csv(folder, &occupancy);
    case SUMMARY_KERNELS:
        return write_kernels_occupancy(folder, &occupancy);
    case SUMMARY_HITCHES:
        return hitch_files_write(&files->hitches, folder, &snapshot->hitches, sources->headers);
    case SUMMARY_SHADERS:
        return write_shader_files(folder, sources->pipelines, &snapshot->timers,
                                  sources->settings->shaders);
    case SUMMARY_SHADER_COUNTS:
        return write_shader_counts_csv(folder, &snapshot->counts, rows);
    case SUMMARY_PIPELINE_STATES:
        return write_pipeline_states_csv(folder, sources->pipelines);
    case SUMMARY_ATTACHMENTS:
        return summary_write(folder, names[id], &snapshot->attachments);
    case SUMMARY_RECENT_FRAMES:
        return summary_write(folder, names[id], &snapshot->recent_frames);
    default:
        return write_recent_csv(folder, &snapshot->recent);
    }
}

static void update_summary(struct round *round, enum summary_id id)
{
    struct capture_files *files = round->files;
    uint64_t rows = 0;
    if (!is_stale(round, id) || !write_summary(files, round->snapshot, id, &rows))
        return;
    files->summaries[id].rows = rows;
    files->summaries[id].version = round->versions[id];
    files->summaries[id].current_ns = round->snapshot->status.now_ns;
    if (id == SUMMARY_TIMERS)
        files->timers_extent = round->snapshot->extent;
}

/* Writes capture.csv, even past the deadline. False if that or any other summary is left stale. */
static bool write_facts(struct round *round, bool complete)
{
    struct capture_files *files = round->files;
    char stale_names[SUMMARY_COUNT * 32] = "", *end = stale_names;
    struct files_status status = {
        .complete = complete,
        .growing = &files->growing,
        .stale_names = stale_names,
        .stale_ns = UINT64_MAX,
        .timers_extent = files->timers_extent,
        .rows = {files->summaries[SUMMARY_PIPELINES].rows, files->summaries[SUMMARY_STALLS].rows,
                 files->summaries[SUMMARY_OCCUPANCY].rows,
                 files->summaries[SUMMARY_SHADER_COUNTS].rows},
    };
    for (enum summary_id id = 0; id < SUMMARY_COUNT; id++) {
        if (!is_stale(round, id))
            continue;
        end = stpcpy(stpcpy(end, end > stale_names ? " " : ""), names[id]);
        status.complete &= id >= SUMMARY_HITCHES;
        if (files->summaries[id].current_ns < status.stale_ns)
            status.stale_ns = files->summaries[id].current_ns;
    }

    const _Atomic uint64_t *give_up_ns = files->folder.give_up_ns;
    files->folder.give_up_ns = NULL;
    bool written = write_capture_csv(&files->folder, files->sources.facts, files->sources.settings,
                                     round->snapshot, &status);
    files->folder.give_up_ns = give_up_ns;
    capture_folder_settle(&files->folder);
    return written && end == stale_names;
}

static void update_and_rest(struct round *round, enum summary_id first, enum summary_id last,
                            uint64_t *rest_until_ns)
{
    uint64_t start_ns = monotonic_ns();
    if (start_ns < *rest_until_ns)
        return;
    for (enum summary_id id = first; id <= last; id++)
        update_summary(round, id);
    uint64_t spent_ns = monotonic_ns() - start_ns;
    if (spent_ns > NEGLIGIBLE_NS)
        *rest_until_ns = start_ns + REST_PER_WRITING_TIME * spent_ns;
}

static void write_mark(struct capture_files *files, struct snapshot *snapshot)
{
    mark_files_write(&files->marks, &files->folder, snapshot->mark, files->sources.headers,
                     files->sources.settings);
}

/* capture.csv goes last, so that it never says more than the other files hold. */
bool capture_files_update(struct capture_files *files, struct snapshot *snapshot)
{
    struct round round = begin_round(files, snapshot);
    for (enum summary_id id = 0; id < SUMMARY_COUNT; id++) {
        if (capture_folder_is_late(&files->folder))
            break;
        if (id == SUMMARY_RECENT && files->growing.owed_trace_bytes &&
            files->growing.states[STREAM_TRACE] == STREAM_WHOLE)
            break; /* the trace is worth more */
        if (id == SUMMARY_OCCUPANCY)
            update_and_rest(&round, id, SUMMARY_KERNELS, &files->occupancy_rest_until_ns);
        else if (id == SUMMARY_SHADERS)
            update_and_rest(&round, id, SUMMARY_PIPELINE_STATES, &files->shaders_rest_until_ns);
        else if (id < SUMMARY_OCCUPANCY || id == SUMMARY_HITCHES || id > SUMMARY_PIPELINE_STATES)
            update_summary(&round, id);
    }
    if (!capture_folder_is_late(&files->folder)) {
        bool is_current = write_facts(&round, false);
        write_mark(files, snapshot); /* whoever gets its answer may read the summaries at once */
        return is_current;
    }
    files->summaries[SUMMARY_HITCHES].version = 0; /* some of its folders may have been given up */
    return false;
}

/* The process may end at any moment from here on. So wherever the work is slow, capture.csv is
 * written in between, and says what is missing so far. */
void capture_files_complete(struct capture_files *files, struct snapshot *snapshot,
                            struct parcel *parcels, const _Atomic uint64_t *give_up_ns)
{
    struct round round = begin_round(files, snapshot);
    uint64_t told_ns = snapshot->timers.all.count < MANY_TIMERS ? monotonic_ns() : 0;
    const _Atomic uint64_t rows_give_up_ns = monotonic_ns() + LAST_ROWS_NS;
    files->folder.give_up_ns = &rows_give_up_ns;
    growing_files_write_ahead(&files->growing, &files->folder, parcels, NULL);
    files->folder.give_up_ns = NULL;
    for (enum summary_id id = 0; id <= SUMMARY_HITCHES; id++) {
        if (monotonic_ns() > told_ns + NEGLIGIBLE_NS) {
            write_facts(&round, false);
            told_ns = monotonic_ns();
        }
        if (id == SUMMARY_HITCHES)
            files->folder.give_up_ns = give_up_ns;
        /* Twice, as there will be no later chance, and a shortage may have passed. */
        update_summary(&round, id);
        update_summary(&round, id);
    }
    write_mark(files, snapshot);
    for (const struct parcel *parcel = parcels; parcel; parcel = parcel->next)
        growing_files_write(&files->growing, &files->folder, parcel);
    for (enum summary_id id = SUMMARY_SHADERS; id <= SUMMARY_RECENT; id++)
        update_summary(&round, id);
    if (!write_facts(&round, true))
        write_facts(&round, true);
}
