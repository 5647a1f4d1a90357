#include "cli/foreign/export/source.h"

#include "cli/foreign/import/ledger.h"
#include "cli/model/capture/pipeline_work.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "cli/support/units.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <string.h>

#define STEM_MAX_BYTES 200

/* A count that no call reaches, so that one bad cell cannot fill the disk. */
#define MAX_BATCHES_IN_CALL 4096

/* Each is one more than in struct source_batch, so that zeros are blanks. */
struct stored_batch {
    uint64_t thread, host_call, call_start_ns;
};

static enum timer_role role_of(const struct capture *capture, const struct timer *timer)
{
    if (timer_is(timer, TIMER_LABEL))
        return ROLE_MARKER;
    if (timer->parent == NO_PARENT || timer_is(timer, TIMER_PASS) ||
        timer_is(timer, TIMER_BARRIER) ||
        timer_is(&capture->timers.items[timer->parent], TIMER_PIPELINE))
        return ROLE_NONE;
    return timer_is(timer, TIMER_TRANSFER) ? ROLE_COPY : ROLE_KERNEL;
}

/* A pipeline with several shaders needs the most that any of them does. */
static void take_figures(struct source_timer *kernel, const shader_rows *shaders,
                         const struct pipeline *pipeline)
{
    kernel->shader = shader_rows_lowest(shaders, pipeline);
    for (size_t i = shader_rows_first(shaders, pipeline->id);
         i < shaders->count && shaders->items[i].pipeline_id == pipeline->id; i++) {
        const struct shader_row *row = &shaders->items[i];
        kernel->shader = kernel->shader ? kernel->shader : row;
        kernel->is_compute = row->shader.stages == SHADER_BIT(COMPUTE);
        for (int axis = 0; axis < 3 && kernel->is_compute; axis++)
            kernel->workgroup[axis] = shader_row_figure(row, FIGURE_WORKGROUP_X + axis);
        uint64_t by_driver = shader_row_figure(row, FIGURE_DRIVER_SHARED_BYTES);
        kernel->shared_bytes =
            known_max(kernel->shared_bytes,
                      known(by_driver) ? by_driver : shader_row_figure(row, FIGURE_SHARED_BYTES));
        kernel->scratch_bytes =
            known_max(kernel->scratch_bytes, shader_row_figure(row, FIGURE_SCRATCH_BYTES));
        kernel->registers = known_max(kernel->registers, shader_row_figure(row, FIGURE_REGISTERS));
        kernel->scalar_registers =
            known_max(kernel->scalar_registers, shader_row_figure(row, FIGURE_SCALAR_REGISTERS));
    }
}

static void describe_kernel(struct source *source, struct source_timer *kernel,
                            struct names **names)
{
    const struct capture *capture = source->capture;
    const struct pipeline *pipeline = capture_pipeline(capture, kernel->timer->pipeline_id);
    if (pipeline && *pipeline->name)
        kernel->name = pipeline->name;
    if (pipeline)
        take_figures(kernel, &source->shaders, pipeline);
    kernel->name_index = names_add(names, kernel->name, source->kernel_names);
    source->kernel_names += kernel->name_index == source->kernel_names;

    size_t count = capture->pipelines.count;
    uint64_t last_id = count ? capture->pipelines.items[count - 1].id : 0;
    kernel->kernel_id = pipeline ? pipeline->id : known_sum(last_id, kernel->name_index + 1);
    for (int i = 0; i < STATISTIC_COUNT; i++)
        source->counters |= known(kernel->timer->statistics[i]) << i;
}

static void describe_timers(struct source *source)
{
    const struct capture *capture = source->capture;
    struct names *names = NULL;
    uint64_t queue = 0;
    source->timers = must_calloc(capture->timers.count, sizeof *source->timers);
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        queue += timer->parent == NO_PARENT;
        source->timers[i] = (struct source_timer){.timer = timer,
                                                  .role = role_of(capture, timer),
                                                  .queue = queue,
                                                  .name = *timer->name ? timer->name : "(unnamed)",
                                                  .workgroup = {BLANK, BLANK, BLANK},
                                                  .shared_bytes = BLANK,
                                                  .scratch_bytes = BLANK,
                                                  .registers = BLANK,
                                                  .scalar_registers = BLANK};
        if (source->timers[i].role == ROLE_KERNEL)
            describe_kernel(source, &source->timers[i], &names);
    }
    names_free(&names);
}

static bool holds_host_call(const struct source *source, const struct host_row *row)
{
    return range_holds(source->scope.frames, row->frame) &&
           range_holds(source->time_ns, row->start_ns);
}

bool source_index_batches(struct source *source)
{
    source->batches = disk_array_new(sizeof(struct stored_batch));
    struct submit_row submit;
    struct stream *stream = stream_submits(source->scope.trace, &submit);
    while (stream_next(stream))
        disk_array_set(source->batches, submit.submit,
                       &(struct stored_batch){.thread = submit.thread + 1});
    if (!stream_close(stream))
        return false;

    struct host_row call;
    stream = stream_host(source->scope.trace, &call);
    while (stream_next(stream)) {
        source->host_calls++;
        if (!known(call.submit) || !known(call.start_ns) || !known(call.duration_ns) ||
            !holds_host_call(source, &call))
            continue;
        struct stored_batch batch = {call.thread + 1, source->host_calls + 1, call.start_ns + 1};
        uint64_t count = known(call.count) ? known_min(call.count, MAX_BATCHES_IN_CALL) : 1;
        for (uint64_t i = 0; i < count; i++)
            disk_array_set(source->batches, call.submit + i, &batch);
    }
    return stream_close(stream);
}

static char *stem_of(const struct capture *capture)
{
    const char *id = capture_text(capture, FACT_CAPTURE_ID);
    id += strspn(id, ".");
    char *stem = must(strndup(*id ? id : "capture", STEM_MAX_BYTES));
    for (char *at = stem; *at; at++)
        if (*at == '/' || (unsigned char)*at < ' ')
            *at = '_';
    return stem;
}

/* Only kernels.occupancy has the device's limits on a launch. */
static bool describe_device(struct source *source)
{
    struct occupancy_device *device = &source->device;
    device->name = capture_text(source->capture, FACT_DEVICE);
    for (size_t i = 0; i < source->shaders.count; i++) {
        const struct shader_row *row = &source->shaders.items[i];
        device->gpu = device->gpu ? device->gpu : row->gpu;
        if (device->units == 0 && row->units <= UINT16_MAX)
            device->units = (uint32_t)row->units * (row->shader.paired_units ? 2 : 1);
    }

    char *path = capture_file(source->capture, "kernels.occupancy");
    if (!path)
        return true;
    const char *const names[] = {rcp_column_name(RCP_MAX_WORKGROUP_SIZE),
                                 rcp_column_name(RCP_MAX_GLOBAL_SIZE), NULL};
    struct csv_table *table = csv_table_open(path, names, CSV_ROW_SEPARATORS);
    if (csv_table_next(table)) {
        uint64_t workgroup = or_zero(csv_table_number(table, csv_table_column(table, names[0])));
        uint64_t grid = csv_table_number(table, csv_table_column(table, names[1]));
        device->max_workgroup_size = (uint32_t)workgroup;
        device->max_workgroups = (uint32_t)or_zero(known_quotient(grid, workgroup));
    }
    free(path);
    return csv_table_close(table);
}

bool source_open(struct source *source, const struct capture *capture,
                 const struct view_options *range, struct outputs *outputs)
{
    *source =
        (struct source){.capture = capture,
                        .outputs = outputs,
                        .stem = stem_of(capture),
                        .pid = capture_number(capture, FACT_PID),
                        .origin_ns = or_zero(capture_number(capture, FACT_MONOTONIC_ORIGIN_NS))};
    if (!scope_find(&source->scope, capture, range) ||
        !shader_rows_from_capture(&source->shaders, capture))
        return false;
    if (source->scope.submits.is_set)
        source->time_ns = range->time_ns;
    describe_timers(source);
    return describe_device(source);
}

const char *source_counter_name(size_t counter)
{
    return counter < STATISTIC_COUNT ? statistic_name((enum statistic)counter)
                                     : shader_figure_name(counter - STATISTIC_COUNT);
}

/* What the trace shows of the sizes of one pipeline's kernels. */
struct kernel_sizes {
    struct trace_row first;
    uint64_t like_first; /* how many have its size */
};

static bool has_size(const struct trace_row *row)
{
    bool is_known = known(row->launch[0]);
    for (enum statistic i = 0; i < STATISTIC_COUNT; i++)
        is_known |= or_zero(row->statistics[i]) > 0;
    return is_known;
}

static void add_kernel_size(struct kernel_sizes *sizes, const struct trace_row *row)
{
    if (sizes->like_first == 0)
        sizes->first = *row;
    sizes->like_first +=
        has_size(row) && memcmp(row->launch, sizes->first.launch, sizeof row->launch) == 0 &&
        memcmp(row->statistics, sizes->first.statistics, sizeof row->statistics) == 0;
}

/* `sizes` has one for each of the capture's pipelines. */
static bool read_kernel_sizes(const struct source *source, struct kernel_sizes *sizes)
{
    const struct capture *capture = source->capture;
    struct trace_row row;
    struct stream *stream = stream_trace(source->scope.trace, &row);
    while (stream_next(stream)) {
        size_t timer = stream_timer_index(stream, row.timer_id);
        size_t pipeline = timer == SIZE_MAX
                              ? NO_PIPELINE
                              : pipeline_at_place(capture, &capture->timers.items[timer]);
        if (pipeline == NO_PIPELINE)
            continue;
        /* A kernel in several rows has the size of none of them. */
        if (row.continued == 1)
            sizes[pipeline].like_first = 0;
        else
            add_kernel_size(&sizes[pipeline], &row);
    }
    return stream_close(stream);
}

static void warn_of_left_out(size_t pipelines, const char *why)
{
    if (pipelines > 0)
        log_line("warning: %zu pipeline%s no shader counts in the export%s", pipelines,
                 pipelines == 1 ? " has" : "s have", why);
}

static void spread_shader_counts(struct source *source, const struct shader_counts *counts,
                                 const struct kernel_sizes *sizes)
{
    const struct capture *capture = source->capture;
    size_t unknown = 0, uneven = 0;
    source->counts = must_calloc(capture->pipelines.count, sizeof *source->counts);
    for (size_t i = 0; i < counts->pipelines.count; i++) {
        const struct counted_pipeline *counted = &counts->pipelines.items[i];
        size_t pipeline = pipeline_index(capture, counted->pipeline->id);
        uint64_t calls = or_zero(counted->counted_calls);
        bool is_same_work = capture_is_counted(capture) || !counted->why_no_rates;
        if (!is_same_work || !known(counted->totals.executions) || calls == 0) {
            unknown++;
        } else if (calls > 1 && sizes[pipeline].like_first != calls) {
            uneven++;
        } else {
            source->counts[pipeline] = (struct spread_counts){counted->totals, calls, 0};
            source->counters |= ((1U << SHADER_FIGURE_COUNT) - 1) << STATISTIC_COUNT;
        }
    }
    for (size_t i = 0; i < capture->timers.count; i++) {
        size_t pipeline = pipeline_at_place(capture, &capture->timers.items[i]);
        if (pipeline != NO_PIPELINE && source->counts[pipeline].calls > 0)
            source->timers[i].counts = &source->counts[pipeline];
    }
    if (source->counters >> STATISTIC_COUNT)
        log_line("a kernel's shader counts, such as flops, are the mean of its pipeline's kernels");
    warn_of_left_out(unknown, "; 'vklap annotate' says why");
    warn_of_left_out(uneven, ", as the kernels are not known to be of one size; 'vklap annotate' "
                             "has the totals");
}

bool source_add_shader_counts(struct source *source)
{
    if (!source->capture->counted)
        return true;
    if (scope_is_range(&source->scope)) {
        log_line("warning: the export has no shader counts, as " COUNTS_HAVE_NO_RANGE);
        return true;
    }
    struct shader_counts counts;
    bool succeeded = shader_counts_load(&counts, source->capture, COUNTS_TOTALS);
    if (succeeded && counts.why_not_whole) {
        log_line("warning: the export has no shader counts, as %s", counts.why_not_whole);
    } else if (succeeded) {
        struct kernel_sizes *sizes = must_calloc(source->capture->pipelines.count, sizeof *sizes);
        succeeded = read_kernel_sizes(source, sizes);
        if (succeeded)
            spread_shader_counts(source, &counts, sizes);
        free(sizes);
    }
    shader_counts_free(&counts);
    return succeeded;
}

counter_set source_take_counters(const struct source_call *call,
                                 uint64_t counters[SOURCE_COUNTER_COUNT])
{
    counter_set found = 0;
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        counters[i] = call->row.statistics[i];
        found |= (counter_set)known(counters[i]) << i;
    }
    memset(counters + STATISTIC_COUNT, 0xff, SHADER_FIGURE_COUNT * sizeof *counters);
    struct spread_counts *counts = call->row.continued == 1 ? NULL : call->of->counts;
    if (!counts)
        return found;
    for (size_t i = 0; i < SHADER_FIGURE_COUNT; i++) {
        uint64_t total = count_totals_figure(&counts->totals, i);
        if (!known(total))
            continue;
        counters[STATISTIC_COUNT + i] =
            total / counts->calls + (counts->calls_given < total % counts->calls);
        found |= 1U << (STATISTIC_COUNT + i);
    }
    counts->calls_given++;
    return found;
}

bool source_has_trace(const struct source *source)
{
    return source->scope.trace->has_file[STREAM_TRACE];
}

static void warn_of_gaps(const struct source *source)
{
    const struct capture *capture = source->capture;
    const char *state = capture_text(capture, FACT_TRACE_STATE);
    if (!source_has_trace(source))
        log_line("warning: the capture has no trace.csv, so single calls are not in the export");
    else if (!scope_is_traced(&source->scope))
        log_line(
            "warning: the trace stopped early (%s), so the export has only the start of the run",
            *state && !spelling_equal(state, "whole") ? state : "a file is short");
    if (!capture->coverage.is_complete)
        log_line("warning: the program is still running, or was killed");
    if (capture_is_counted(capture))
        log_line("warning: " TIMES_ARE_WITHHELD);
    else if (source->untimed > 0)
        log_line("warning: %s call%s could not be timed; 'vklap report' says why",
                 show_count(source->untimed).text, plural(source->untimed));
}

bool source_close(struct source *source, bool succeeded)
{
    succeeded &= disk_array_free(source->batches);
    if (succeeded)
        warn_of_gaps(source);
    shader_rows_free(&source->shaders);
    free(source->counts);
    free(source->timers);
    free(source->stem);
    return succeeded;
}

bool source_each_call(struct source *source, void (*use)(void *, const struct source_call *),
                      void *context)
{
    struct source_call call = {.batch = {BLANK, BLANK, BLANK}};
    uint64_t batch_submit = BLANK;
    const struct trace_row *row = &call.row;
    struct stream *trace = stream_trace(source->scope.trace, &call.row);
    while (outputs_are_good(source->outputs) && stream_next(trace)) {
        call.timer_index = stream_timer_index(trace, row->timer_id);
        if (call.timer_index == SIZE_MAX || !scope_holds(&source->scope, row->frame, row->submit))
            continue;
        if (row->submit != batch_submit) {
            struct stored_batch stored;
            disk_array_get(source->batches, row->submit, &stored);
            call.batch = (struct source_batch){stored.thread - 1, stored.host_call - 1,
                                               stored.call_start_ns - 1};
            batch_submit = row->submit;
        }
        call.of = &source->timers[call.timer_index];
        call.is_timed = known(row->start_ns) && known(row->duration_ns);
        use(context, &call);
    }
    return stream_close(trace) && !source->outputs->failed;
}

bool source_each_host_call(struct source *source,
                           void (*use)(void *, const struct host_row *, uint64_t number),
                           void *context)
{
    struct host_row row;
    struct stream *stream = stream_host(source->scope.trace, &row);
    for (uint64_t number = 1;
         number <= source->host_calls && outputs_are_good(source->outputs) && stream_next(stream);
         number++)
        if (known(row.start_ns) && known(row.duration_ns) && holds_host_call(source, &row))
            use(context, &row, number);
    return stream_close(stream) && !source->outputs->failed;
}

bool source_explain_lack(const struct source *source, const char *what)
{
    const struct capture *capture = source->capture;
    const char *detail = capture_keyed_text(capture, "setting_detail");
    const char *cause = "";
    if (!source_has_trace(source))
        cause = ": it has no trace.csv; see trace_limit_mb and output_limit_mb";
    else if (spelling_equal(detail, "submit") || spelling_equal(detail, "pass"))
        cause = ": pipelines are timed only at detail = pipeline or draw";
    else if (scope_is_range(&source->scope))
        cause = " in that range";
    log_line("%s has no %s to export%s", capture->folder, what, cause);
    return false;
}
