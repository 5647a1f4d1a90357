/* The files that are replaced as the run goes on.
 *
 * Each is made in two steps, so that the disk never holds up the collector. A `format_` function
 * runs on the collector's thread, and puts what is still changing into a snapshot. A `write_`
 * function runs on the writer's thread, and returns false if the last version had to stay. */
#ifndef VKLAP_CORE_WRITER_SUMMARIES_H
#define VKLAP_CORE_WRITER_SUMMARIES_H

#include "core/format/run_link.h"
#include "core/measure/live.h"
#include "core/measure/measurements.h"
#include "core/measure/window.h"
#include "core/shader/counting/count_table.h"
#include "core/writer/growing_files.h"
#include "core/writer/marks.h"
#include "core/writer/timer_names.h"

#define FACT_BYTES 256

struct streams;

/* What is known when the device is created. */
struct capture_facts {
    struct tm started_utc, started_local;
    unsigned started_ms;
    uint64_t monotonic_origin_ns;
    char run_id[FACT_BYTES];
    char *tags; /* as `vklap run` gives them, or NULL */
    char program[FACT_BYTES], application[FACT_BYTES], engine[FACT_BYTES];
    char device[FACT_BYTES], driver[FACT_BYTES], driver_info[FACT_BYTES], quirks[FACT_BYTES];
    const char *device_type;
    char pci_address[PCI_ADDRESS_BYTES]; /* for `vklap run` alone; "" if it is not known */
    uint32_t vendor_id, device_id, driver_id, driver_version;
    uint32_t api_version, header_version;
    double period_ns; /* 0 if the driver's is unusable */
    unsigned heap_count;
    struct {
        uint64_t size_bytes;
        bool on_device;
    } heaps[MAX_HEAPS];
};

struct own_costs {
    uint64_t thread_cpu_ns, submit_ns;
    uint64_t heap_bytes; /* 0 if it is not known */
    uint64_t device_bytes;
    uint64_t timestamps, statistics_queries, command_buffers, submits;
};

/* What the layer knows and the measurements do not. */
struct capture_status {
    struct own_costs costs;
    bool is_last;      /* nothing more will be measured */
    bool needs_timers; /* however large the tree is; see timers_pace.h */
    uint64_t now_ns;
    enum window_state window;
    const char *frame_source;
    const char *present_mode; /* or NULL */
    const char *counts_state; /* NULL unless shaders are counted */
};

/* The newest frame comes first, since that is where the choice of frames begins. */
struct recent_rows {
    struct csv_writer csv;          /* with no header */
    size_t ends[RECENT_FRAMES + 1]; /* by the number of frames: how many bytes they take */
    size_t frame_count;
};

struct extent {
    uint64_t submits, frames, shed_frames;
};

/* The measurements at one moment. All zeros is an empty one. */
struct snapshot {
    struct capture_status status;
    struct extent extent;
    uint64_t unmeasured[NOTE_COUNT];
    enum stream_state stream_states[STREAM_COUNT];
    struct csv_writer totals; /* rows of capture.csv */
    struct csv_writer stalls;
    uint64_t stall_rows;
    uint64_t timers_ns; /* of the latest snapshot with the timers' figures; see timers_pace.h */
    bool has_timers;    /* this one does. Else the next two are empty */
    struct csv_writer attachments;
    struct timer_rows timers;
    struct recent_rows recent;
    struct csv_writer recent_frames;
    struct live_hitch last_hitch;
    struct mark *mark; /* borrowed, or NULL */
    struct launch_list launches;
    struct hitch_list hitches;
    struct count_list counts; /* the layer fills this in */
};

/* On the collector's thread. Taking fills an empty one, and returns false if memory ran out for
 * some file, which then cannot be written from it. Releasing empties it. */
bool snapshot_take(struct snapshot *snapshot, struct measurements *measurements,
                   struct streams *streams, const struct capture_status *status);
void snapshot_release(struct snapshot *snapshot, struct streams *streams);

void format_totals(struct csv_writer *csv, const struct measurements *measurements,
                   const struct capture_status *status);
void format_timers(struct timer_rows *rows, const struct measurements *measurements);
void format_recent(struct recent_rows *rows, const struct frames *frames, bool is_last);
void format_recent_frames(struct csv_writer *csv, const struct measurements *measurements);
void format_attachments(struct csv_writer *csv, const struct measurements *measurements);
/* Returns how many rows there are. */
uint64_t format_stalls(struct csv_writer *csv, const struct measurements *measurements);

/* How many rows are on disk, so that a reader can tell a file that was cut. */
struct summary_rows {
    uint64_t pipelines, stalls, occupancy, shader_counts;
};

/* What capture.csv says of the other files. */
struct files_status {
    bool complete;
    const struct growing_files *growing;
    const char *stale_names;     /* of the summaries that are older than the snapshot */
    uint64_t stale_ns;           /* when the oldest of them was last up to date */
    struct extent timers_extent; /* what timers.csv covers */
    struct summary_rows rows;
};

bool write_capture_csv(struct capture_folder *folder, const struct capture_facts *facts,
                       const struct settings *settings, const struct snapshot *snapshot,
                       const struct files_status *files);
bool write_timers_csv(struct capture_folder *folder, const struct timer_rows *rows,
                      struct pipeline_table *pipelines);
bool write_recent_csv(struct capture_folder *folder, const struct recent_rows *rows);
bool write_shader_counts_csv(struct capture_folder *folder, const struct count_list *counts,
                             uint64_t *rows);
bool write_pipeline_states_csv(struct capture_folder *folder, struct pipeline_table *pipelines);
bool write_pipelines_csv(struct capture_folder *folder, struct pipeline_table *pipelines,
                         uint64_t *rows);

#endif
