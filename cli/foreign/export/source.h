/* A capture as the exports see it: what each timer stands for, and its streams joined and cut to a
 * range. Faults are printed. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_SOURCE_H
#define VKLAP_CLI_FOREIGN_EXPORT_SOURCE_H

#include "cli/foreign/export/disk_array.h"
#include "cli/model/capture/shader_counts.h"
#include "cli/model/capture/shader_rows.h"
#include "cli/model/capture/streams.h"
#include "cli/model/view/scope.h"
#include "cli/support/output.h"
#include "core/shader/rcp_occupancy.h"

/* The pipeline statistics, and then the shader counts. */
#define SOURCE_COUNTER_COUNT (STATISTIC_COUNT + SHADER_FIGURE_COUNT)
typedef uint32_t counter_set;
const char *source_counter_name(size_t counter);

enum timer_role {
    ROLE_NONE,
    ROLE_KERNEL, /* a pipeline, or other work that is no transfer and has no pipeline */
    ROLE_COPY,
    ROLE_MARKER,
};

/* Shaders are counted for a whole pipeline, and these formats have counters for each kernel. So a
 * pipeline's totals are spread evenly over its kernels, which then add up to them exactly. That is
 * done only if they are all of one size. */
struct spread_counts {
    struct count_totals totals;
    uint64_t calls, calls_given;
};

/* One for each of the capture's timers. */
struct source_timer {
    const struct timer *timer;
    enum timer_role role;
    uint64_t queue;   /* from 1 */
    const char *name; /* a pipeline's latest */

    /* Of a kernel. */
    uint64_t kernel_id;
    size_t name_index;               /* shared by kernels with one name */
    const struct shader_row *shader; /* the one with the lowest occupancy, or NULL */
    struct spread_counts *counts;    /* its pipeline's, or NULL */
    bool is_compute;
    uint64_t workgroup[3], shared_bytes, scratch_bytes, registers, scalar_registers;
};

/* How a batch was submitted. */
struct source_batch {
    uint64_t thread;
    uint64_t host_call; /* its row of host.csv, from 1; BLANK if that is not exported */
    uint64_t call_start_ns;
};

struct source_call {
    struct trace_row row;
    const struct source_timer *of;
    size_t timer_index;
    struct source_batch batch;
    bool is_timed;
};

struct source {
    const struct capture *capture;
    struct outputs *outputs;
    struct scope scope;
    struct range time_ns; /* as asked for, where that picks batches and not frames */
    char *stem;           /* for the names of files */
    uint64_t pid, origin_ns;

    struct occupancy_device device;
    shader_rows shaders;
    struct source_timer *timers;
    size_t kernel_names;
    counter_set counters;         /* those that any kernel has */
    struct spread_counts *counts; /* by pipeline, after source_add_shader_counts */

    struct disk_array *batches;
    uint64_t host_calls; /* in host.csv when it was first read */
    uint64_t untimed;    /* calls with no time, which an export counts here */
};

/* Close the source either way. Closing warns of what is missing, if `succeeded`. */
bool source_open(struct source *source, const struct capture *capture,
                 const struct view_options *range, struct outputs *outputs);
bool source_close(struct source *source, bool succeeded);

/* For a format with single calls, before it reads any: finds how each batch was submitted. */
bool source_index_batches(struct source *source);

/* For a format with counters. Says on stderr what they are, or why some are left out. */
bool source_add_shader_counts(struct source *source);

/* These read one file, and stop early when the outputs fail. */
bool source_each_call(struct source *source, void (*use)(void *, const struct source_call *),
                      void *context);
bool source_each_host_call(struct source *source,
                           void (*use)(void *, const struct host_row *, uint64_t number),
                           void *context);

/* As size_product. */
static inline uint64_t whole_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    bool is_known = known(a) && known(b) && !__builtin_mul_overflow(a, b, &product);
    return is_known && product <= NUMBER_MAX ? product : BLANK;
}

/* Gets a kernel's counters, with BLANK where it has none, and returns which it has. Ask once for
 * each kernel, as that gives it its share of the shader counts. */
counter_set source_take_counters(const struct source_call *call,
                                 uint64_t counters[SOURCE_COUNTER_COUNT]);

/* A dispatch's size in invocations along each axis. Blank for other work. */
static inline void source_grid_sizes(const struct source_call *call, uint64_t sizes[3])
{
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = whole_product(call->row.launch[axis], call->of->workgroup[axis]);
}

bool source_has_trace(const struct source *source);

/* Says why there is no `what` to export. Returns false. */
bool source_explain_lack(const struct source *source, const char *what);

#endif
