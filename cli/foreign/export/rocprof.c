/* rocprofv3's traces, from trace.csv and host.csv. */
#include "cli/foreign/export/rocprof_files.h"
#include "cli/foreign/import/ledger.h"
#include "cli/model/view/timing.h"
#include "cli/support/memory.h"
#include "core/shader/rounding.h"

#include <string.h>

#define LDS_BLOCK_BYTES 512

struct timer_state {
    char *quoted_name;
    uint64_t marker_id; /* of its latest call, or 0 */
};

struct writer {
    struct rocprof_files files;
    /* Each is kept for the next row of its kind, which has the same cells filled. */
    struct rocprof_row call_rows[ROLE_MARKER + 1], host_row;
    struct timer_state *timers;
    struct distribution *kernel_times; /* by name */
    struct names *has_scratch_row;
    text_list functions; /* quoted, for each name in host.csv */
    struct names *function_places;
    uint64_t dispatches, markers;
    counter_set collected;
};

static void begin_row(const struct writer *writer, struct rocprof_row *row, uint64_t thread,
                      uint64_t start_ns, uint64_t duration_ns)
{
    const struct source *source = writer->files.source;
    row->numbers[FIELD_Process_Id] = source->pid;
    row->numbers[FIELD_Thread_Id] = thread;
    row->numbers[FIELD_Start_Timestamp] =
        known(duration_ns) ? whole_sum(source->origin_ns, start_ns) : BLANK;
    row->numbers[FIELD_End_Timestamp] = whole_sum(row->numbers[FIELD_Start_Timestamp], duration_ns);
}

static void describe_kernel(struct rocprof_row *row, const struct source_call *call)
{
    const struct source_timer *kernel = call->of;
    uint64_t *numbers = row->numbers;
    numbers[FIELD_Kernel_Id] = kernel->kernel_id;
    for (int axis = 0; axis < 3; axis++) {
        numbers[FIELD_Workgroup_Size_X + axis] = kernel->workgroup[axis];
        numbers[FIELD_Grid_Size_X + axis] = source_grid_size(call, axis);
    }
    numbers[FIELD_Workgroup_Size] = size_product(kernel->workgroup);
    numbers[FIELD_Grid_Size] = size_product(&numbers[FIELD_Grid_Size_X]);
    numbers[FIELD_Group_Segment_Size] = kernel->shared_bytes;
    numbers[FIELD_LDS_Block_Size] =
        known(kernel->shared_bytes) ? round_up(kernel->shared_bytes, LDS_BLOCK_BYTES) : BLANK;
    numbers[FIELD_Scratch_Size] = numbers[FIELD_Private_Segment_Size] = kernel->scratch_bytes;
    numbers[FIELD_VGPR_Count] = kernel->registers;
    numbers[FIELD_Accum_VGPR_Count] = 0; /* no chip that runs Vulkan has any */
    numbers[FIELD_SGPR_Count] = kernel->scalar_registers;
}

/* Vulkan does not show the allocation itself: only that it was there by the kernel's first call. */
static void write_scratch(struct writer *writer, struct rocprof_row *row,
                          const struct source_timer *kernel)
{
    char key[2 * DECIMAL_MAX_DIGITS + 2];
    *format_decimal(stpcpy(format_decimal(key, kernel->queue), " "), kernel->kernel_id) = '\0';
    if (names_have(writer->has_scratch_row, key))
        return;
    names_add(&writer->has_scratch_row, key, 0);
    row->texts[FIELD_Kind] = "\"SCRATCH_MEMORY\"";
    row->texts[FIELD_Operation] = "\"SCRATCH_MEMORY_ALLOC\"";
    row->numbers[FIELD_Alloc_Flags] = 0;
    row->numbers[FIELD_End_Timestamp] = row->numbers[FIELD_Start_Timestamp];
    rocprof_write(&writer->files, ROCPROF_SCRATCH, row);
}

static void write_kernel(struct writer *writer, struct rocprof_row *row,
                         const struct source_call *call)
{
    describe_kernel(row, call);
    row->texts[FIELD_Kind] = "\"KERNEL_DISPATCH\"";
    row->texts[FIELD_Kernel_Name] = writer->timers[call->timer_index].quoted_name;
    row->numbers[FIELD_Dispatch_Id] = ++writer->dispatches;
    uint64_t counters[SOURCE_COUNTER_COUNT];
    source_take_counters(call, counters);
    writer->collected |= rocprof_write_counters(&writer->files, row, counters);
    rocprof_write(&writer->files, ROCPROF_KERNEL_TRACE, row);
    if (!call->is_timed)
        return;
    timing_add_call(&writer->kernel_times[call->of->name_index], call->row.duration_ns);
    if (or_zero(call->of->scratch_bytes) > 0)
        write_scratch(writer, row, call->of);
}

static void write_marker(struct writer *writer, struct rocprof_row *row,
                         const struct source_call *call)
{
    struct timer_state *state = &writer->timers[call->timer_index];
    if (call->row.continued != 1 || state->marker_id == 0)
        state->marker_id = writer->files.source->host_calls + ++writer->markers;
    row->texts[FIELD_Domain] = "\"MARKER_CORE_API\"";
    row->texts[FIELD_Function] = state->quoted_name;
    row->numbers[FIELD_Correlation_Id] = state->marker_id;
    rocprof_write(&writer->files, ROCPROF_MARKERS, row);
}

static void take_call(void *context, const struct source_call *call)
{
    struct writer *writer = context;
    if (call->of->role == ROLE_NONE)
        return;
    writer->files.source->untimed += !call->is_timed;
    struct rocprof_row *row = &writer->call_rows[call->of->role];
    begin_row(writer, row, call->batch.thread, call->row.start_ns, call->row.duration_ns);
    row->numbers[FIELD_Queue_Id] = row->numbers[FIELD_Stream_Id] = call->of->queue;
    row->numbers[FIELD_Correlation_Id] = call->batch.host_call;
    if (call->of->role == ROLE_KERNEL) {
        write_kernel(writer, row, call);
    } else if (call->of->role == ROLE_MARKER) {
        write_marker(writer, row, call);
    } else {
        row->texts[FIELD_Kind] = "\"MEMORY_COPY\"";
        row->texts[FIELD_Direction] = "\"MEMORY_COPY_DEVICE_TO_DEVICE\"";
        rocprof_write(&writer->files, ROCPROF_COPIES, row);
    }
}

static void take_host_call(void *context, const struct host_row *call, uint64_t number)
{
    struct writer *writer = context;
    struct rocprof_row *row = &writer->host_row;
    begin_row(writer, row, call->thread, call->start_ns, call->duration_ns);
    size_t place = names_add(&writer->function_places, call->call, writer->functions.count);
    if (place == writer->functions.count)
        MUST_PUSH(writer->functions, rocprof_quoted(call->call));
    row->texts[FIELD_Domain] = "\"VULKAN_API\"";
    row->texts[FIELD_Function] = writer->functions.items[place];
    row->numbers[FIELD_Correlation_Id] = number;
    rocprof_write(&writer->files, ROCPROF_CALLS, row);
}

/* From the kernel trace, so that the two agree. With no trace, from timers.csv. */
static void write_statistics(struct writer *writer)
{
    const struct source *source = writer->files.source;
    bool from_timers = !source_has_trace(source);
    struct rocprof_statistic *rows = must_calloc(source->kernel_names, sizeof *rows);
    struct timing *timings = must_calloc(source->kernel_names, sizeof *timings);
    for (size_t i = 0; i < source->capture->timers.count; i++) {
        const struct source_timer *kernel = &source->timers[i];
        if (kernel->role != ROLE_KERNEL)
            continue;
        const struct distribution *times = &writer->kernel_times[kernel->name_index];
        struct timing *timing = &timings[kernel->name_index];
        if (from_timers)
            timing_merge(timing, &kernel->timer->gpu);
        else
            *timing = timing_of(times);
        double deviation_ns =
            from_timers
                ? known_real(timing->stddev_ns)
                : sqrt(times->squared_deviations / ((double)known_max(times->count, 2) - 1));
        rows[kernel->name_index] = (struct rocprof_statistic){writer->timers[i].quoted_name,
                                                              or_zero(timing->count),
                                                              or_zero(timing->total_ns),
                                                              timing->min_ns,
                                                              timing->max_ns,
                                                              timing->count > 1 ? deviation_ns : 0};
    }
    rocprof_write_statistics(&writer->files, rows, source->kernel_names);
    free(timings);
    free(rows);
}

static bool write_files(struct writer *writer)
{
    struct rocprof_files *files = &writer->files;
    if (!source_index_batches(files->source) || !source_add_shader_counts(files->source) ||
        !source_each_host_call(files->source, take_host_call, writer) ||
        !source_each_call(files->source, take_call, writer))
        return false;
    write_statistics(writer);
    if (files->source->outputs->files.count == 0)
        return source_explain_lack(files->source, "kernels, copies, labels or calls");
    rocprof_write_metrics(files, writer->collected);
    rocprof_write_agent(files);
    return true;
}

bool rocprof_export(struct source *source, const struct export_request *request)
{
    size_t timer_count = source->capture->timers.count;
    struct writer writer = {
        .files = {.source = source, .folder = request->path, .era = request->era},
        .timers = must_calloc(timer_count, sizeof *writer.timers),
        .kernel_times = must_calloc(source->kernel_names, sizeof *writer.kernel_times),
    };
    for (size_t i = 0; i < timer_count; i++)
        writer.timers[i].quoted_name = rocprof_quoted(source->timers[i].name);
    for (size_t i = 0; i < COUNT_OF(writer.call_rows); i++)
        rocprof_row_begin(&writer.call_rows[i], request->era);
    rocprof_row_begin(&writer.host_row, request->era);
    outputs_make_folder(source->outputs, request->path);
    bool succeeded = write_files(&writer);
    rocprof_files_end(&writer.files);

    for (size_t i = 0; i < timer_count; i++)
        free(writer.timers[i].quoted_name);
    for (size_t i = 0; i < source->kernel_names; i++)
        distribution_free(&writer.kernel_times[i]);
    free(writer.timers);
    free(writer.kernel_times);
    names_free(&writer.has_scratch_row);
    text_list_free(&writer.functions);
    names_free(&writer.function_places);
    return succeeded;
}
