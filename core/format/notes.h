/* The reasons why a cell is blank or covers only part of the work. A `note` cell holds their names,
 * separated by spaces, and capture.csv counts each as unmeasured_<name>. */
#ifndef VKLAP_CORE_FORMAT_NOTES_H
#define VKLAP_CORE_FORMAT_NOTES_H

#include "core/base/csv_writer.h"

#include <stdint.h>

/* What a reason costs. */
enum note_cost {
    COSTS_TIME,       /* GPU times, and with them statistics */
    COSTS_STATISTICS, /* statistics only */
    COSTS_NAMES,      /* the time is all there, in a coarser timer */
    COSTS_LAUNCH,     /* launch sizes; the only kind that ancestors do not inherit */
    COSTS_ROWS,       /* rows or cells of the other files */
};

#define NOTES(X)                                                                                   \
    X(SIMULTANEOUS_USE, simultaneous_use, COSTS_TIME,                                              \
      "a simultaneous-use command buffer can be timed only from outside")                          \
    X(TILER, tiler, COSTS_TIME, "a tiling GPU interleaves draws, so only whole passes are timed")  \
    X(NO_LEGAL_TIMESTAMP, no_legal_timestamp, COSTS_TIME,                                          \
      "Vulkan allows no timestamp where this timer starts or ends")                                \
    X(NO_TIMESTAMPS, no_timestamps, COSTS_TIME,                                                    \
      "this queue family gives no usable timestamps, or lacks the hostQueryReset that they need")  \
    X(PROTECTED, protected, COSTS_TIME, "protected work may not be queried")                       \
    X(DEVICE_GROUP, device_group, COSTS_TIME, "the device is a group of several GPUs")             \
    X(PERFORMANCE_QUERY, performance_query, COSTS_TIME,                                            \
      "the program uses performance queries, so command buffers are timed only from outside")      \
    X(RECORDED_EARLY, recorded_early, COSTS_TIME,                                                  \
      "the command buffer was recorded well before the measuring window opened")                   \
    X(QUEUE_RACE, queue_race, COSTS_TIME,                                                          \
      "a command buffer ran again before its last results were copied")                            \
    X(BAD_TIMESTAMP, bad_timestamp, COSTS_TIME,                                                    \
      "the driver gave no timestamp, or one that cannot be right")                                 \
    X(DEVICE_LOST, device_lost, COSTS_TIME, "the device was lost")                                 \
    X(UNFINISHED, unfinished, COSTS_TIME, "the work had not finished when the capture ended")      \
    X(OUT_OF_RESOURCES, out_of_resources, COSTS_TIME,                                              \
      "the layer ran out of memory, queries or room for work in flight")                           \
    X(TIMERS_SHED, timers_shed, COSTS_TIME,                                                        \
      "the layer fell behind, so it timed these batches as a whole, and the timers in them miss "  \
      "those calls; a lower detail costs less")                                                    \
    X(NEWER_VULKAN, newer_vulkan, COSTS_STATISTICS,                                                \
      "the program recorded a command that is newer than vklap, whose work it cannot count")       \
    X(NO_STATISTICS, no_statistics, COSTS_STATISTICS,                                              \
      "the device or queue family gives no pipeline statistics for this work")                     \
    X(PROGRAM_QUERY, program_query, COSTS_STATISTICS,                                              \
      "the program's own statistics query was active")                                             \
    X(GENERATED_COMMANDS, generated_commands, COSTS_STATISTICS,                                    \
      "device-generated commands may mix kinds of work that no one query can count")               \
    X(DRIVER_QUIRK, driver_quirk, COSTS_STATISTICS,                                                \
      "a statistics query here would crash this driver")                                           \
    X(QUERY_WOULD_STALL, query_would_stall, COSTS_STATISTICS,                                      \
      "a query here would stall this GPU and distort its times; statistics = on takes it anyway")  \
    X(FOLDED, folded, COSTS_NAMES, "among too many siblings, new names share a timer")             \
    X(TOO_DEEP, too_deep, COSTS_NAMES, "labels nested more than 64 deep count for their parent")   \
    X(TREE_FULL, tree_full, COSTS_NAMES, "the tree is full, so new timers count for their parent") \
    X(UNKNOWN_PIPELINE, unknown_pipeline, COSTS_NAMES,                                             \
      "the layer could not tell which pipeline was bound")                                         \
    X(INDIRECT, indirect, COSTS_LAUNCH, "the launch size is in a buffer on the device")            \
    X(CONDITIONAL, conditional, COSTS_LAUNCH, "conditional rendering may have skipped the work")   \
    X(ROUGH_CLOCK, rough_clock, COSTS_ROWS,                                                        \
      "without calibrated timestamps, times on different queues cannot be compared")               \
    X(TRACE_SHED, trace_shed, COSTS_ROWS,                                                          \
      "the layer or the disk fell behind, so these batches have no rows in the trace")             \
    X(HOST_CALLS_DROPPED, host_calls_dropped, COSTS_ROWS,                                          \
      "host calls came faster than they could be written")

enum note {
#define X(id, name, cost, text) NOTE_##id,
    NOTES(X)
#undef X
    NOTE_COUNT,
    NOTE_NONE = NOTE_COUNT,
};

typedef uint32_t note_set;
_Static_assert(NOTE_COUNT < 32, "a note_set has one bit for each note");

static inline note_set note_bit(enum note note)
{
    return note == NOTE_NONE ? 0 : (note_set)1 << note;
}

const char *note_name(enum note note);
const char *note_explanation(enum note note);
enum note_cost note_cost(enum note note);

/* Every note with that cost. */
note_set notes_costing(enum note_cost cost);

/* Appends the set as one cell. */
void csv_notes(struct csv_writer *csv, note_set notes);

#endif
