/* Brings a capture's summaries up to a snapshot, the most valuable first, and keeps track of those
 * that stay behind. It belongs to the writer's thread. */
#ifndef VKLAP_CORE_WRITER_CAPTURE_FILES_H
#define VKLAP_CORE_WRITER_CAPTURE_FILES_H

#include "core/writer/hitch_files.h"
#include "core/writer/mark_files.h"
#include "core/writer/occupancy_files.h"
#include "core/writer/summaries.h"

/* In the order of writing. A capture is complete once those before hitches.csv are up to date. */
enum summary_id {
    SUMMARY_PIPELINES,
    SUMMARY_TIMERS,
    SUMMARY_STALLS,
    SUMMARY_OCCUPANCY,
    SUMMARY_COMPILER_STATISTICS,
    SUMMARY_KERNELS,
    SUMMARY_HITCHES,
    SUMMARY_SHADERS,
    SUMMARY_SHADER_COUNTS,
    SUMMARY_PIPELINE_STATES,
    SUMMARY_ATTACHMENTS,
    SUMMARY_RECENT_FRAMES,
    SUMMARY_RECENT,
    SUMMARY_COUNT,
};

/* All borrowed, until the writer is done. The tables have locks; the rest does not change. */
struct capture_sources {
    const struct settings *settings;
    const struct capture_facts *facts;
    const struct occupancy_device *chip;
    const struct csv_writer *headers; /* by stream */
    struct pipeline_table *pipelines;
    struct shader_table *shaders;
};

/* Set `sources` and create the folder; the rest starts as zeros. */
struct capture_files {
    struct capture_sources sources;
    struct capture_folder folder;
    struct growing_files growing;
    struct hitch_files hitches;
    struct mark_files marks;

    struct {
        uint64_t version;    /* of what is on disk; 0 if nothing is */
        uint64_t current_ns; /* the latest snapshot that it is up to date with */
        uint64_t rows;       /* on disk, for those that capture.csv counts */
    } summaries[SUMMARY_COUNT];
    struct extent timers_extent;
    uint64_t occupancy_rest_until_ns, shaders_rest_until_ns; /* on the monotonic clock */
};

/* For a running capture, after its parcels. It gives up once the folder is late. False if a file
 * stays behind. */
bool capture_files_update(struct capture_files *files, struct snapshot *snapshot);

/* For the last snapshot, and the parcels that are left. Once the monotonic clock passes
 * `*give_up_ns`, it writes only what a complete capture needs. */
void capture_files_complete(struct capture_files *files, struct snapshot *snapshot,
                            struct parcel *parcels, const _Atomic uint64_t *give_up_ns);

#endif
