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
    struct rocprof_form form, counters_form; /* each is made by its first row */
    uint64_t marker_id;                      /* of its latest call, or 0 */
    bool was_timed;
};

/* Of the kernels with one name. A `struct distribution` would also keep percentiles, which cost
 * more than all of this. */
struct kernel_times {
    uint64_t count, total_ns, min_ns, max_ns;
    double mean_ns, squared_deviations;
};

struct writer {
    struct rocprof_files files;
    struct timer_state *timers;
    struct kernel_times *kernel_times; /* by name */
    struct names *has_scratch_row;
    ARRAY(struct rocprof_form) host_forms; /* for each name in host.csv */
    struct names *host_form_places;
    uint64_t dispatches, markers;
    counter_set collected;
};

/* The cells that change from call to call. */
struct call_cells {
    uint64_t numbers[CHANGING_FIELD_COUNT];
};

static inline void begin_cells(struct call_cells *cells, const struct source *source,
                               uint64_t thread, uint64_t start_ns, uint64_t duration_ns)
{
    uint64_t *numbers = cells->numbers;
    memset(cells, 0xff, sizeof *cells);
    numbers[FIELD_Thread_Id] = thread;
    numbers[FIELD_Start_Timestamp] =
        known(duration_ns) ? whole_sum(source->origin_ns, start_ns) : BLANK;
    numbers[FIELD_End_Timestamp] = whole_sum(numbers[FIELD_Start_Timestamp], duration_ns);
}

static void describe_kernel(struct rocprof_row *row, const struct source_timer *kernel)
{
    uint64_t *numbers = row->numbers;
    numbers[FIELD_Kernel_Id] = kernel->kernel_id;
    for (int axis = 0; axis < 3; axis++)
        numbers[FIELD_Workgroup_Size_X + axis] = kernel->workgroup[axis];
    numbers[FIELD_Workgroup_Size] = size_product(kernel->workgroup);
    numbers[FIELD_Group_Segment_Size] = kernel->shared_bytes;
    if (known(kernel->shared_bytes))
        numbers[FIELD_LDS_Block_Size] = round_up(kernel->shared_bytes, LDS_BLOCK_BYTES);
    numbers[FIELD_Scratch_Size] = numbers[FIELD_Private_Segment_Size] = kernel->scratch_bytes;
    numbers[FIELD_VGPR_Count] = kernel->registers;
    numbers[FIELD_Accum_VGPR_Count] = 0; /* no chip that runs Vulkan has any */
    numbers[FIELD_SGPR_Count] = kernel->scalar_registers;
}

/* What all of a timer's rows in that file have. */
static struct rocprof_form make_form(struct writer *writer, enum rocprof_kind kind,
                                     size_t timer_index)
{
    const struct source_timer *timer = &writer->files.source->timers[timer_index];
    struct rocprof_row row;
    rocprof_row_begin(&row, writer->files.era);
    row.numbers[FIELD_Process_Id] = writer->files.source->pid;
    row.numbers[FIELD_Queue_Id] = row.numbers[FIELD_Stream_Id] = timer->queue;
    if (kind == ROCPROF_MARKERS) {
        row.texts[FIELD_Domain] = "\"MARKER_CORE_API\"";
        row.texts[FIELD_Function] = writer->timers[timer_index].quoted_name;
    } else if (kind == ROCPROF_COPIES) {
        row.texts[FIELD_Kind] = "\"MEMORY_COPY\"";
        row.texts[FIELD_Direction] = "\"MEMORY_COPY_DEVICE_TO_DEVICE\"";
    } else if (kind == ROCPROF_SCRATCH) {
        row.texts[FIELD_Kind] = "\"SCRATCH_MEMORY\"";
        row.texts[FIELD_Operation] = "\"SCRATCH_MEMORY_ALLOC\"";
        row.numbers[FIELD_Alloc_Flags] = 0;
    } else {
        row.texts[FIELD_Kind] = "\"KERNEL_DISPATCH\"";
        row.texts[FIELD_Kernel_Name] = writer->timers[timer_index].quoted_name;
        describe_kernel(&row, timer);
    }
    return rocprof_form_make(&writer->files, kind, &row);
}

static void write_call(struct writer *writer, enum rocprof_kind kind,
                       const struct source_call *call, const struct call_cells *cells)
{
    struct rocprof_form *form = &writer->timers[call->timer_index].form;
    if (!form->text)
        *form = make_form(writer, kind, call->timer_index);
    rocprof_form_write(&writer->files, form, cells->numbers);
}

static void write_counters(struct writer *writer, const struct source_call *call,
                           const struct call_cells *cells)
{
    uint64_t values[SOURCE_COUNTER_COUNT];
    counter_set counters = source_take_counters(call, values);
    if (!counters)
        return;
    struct rocprof_form *form = &writer->timers[call->timer_index].counters_form;
    if (!form->text)
        *form = make_form(writer, ROCPROF_COUNTERS, call->timer_index);
    rocprof_form_write_counters(&writer->files, form, cells->numbers, counters, values);
    writer->collected |= counters;
}

/* Vulkan does not show the allocation itself: only that it was there by the kernel's first call. */
static void write_scratch(struct writer *writer, const struct source_call *call,
                          struct call_cells cells)
{
    char key[2 * DECIMAL_MAX_DIGITS + 2];
    *format_decimal(stpcpy(format_decimal(key, call->of->queue), " "), call->of->kernel_id) = '\0';
    if (names_have(writer->has_scratch_row, key))
        return;
    names_add(&writer->has_scratch_row, key, 0);
    struct rocprof_form form = make_form(writer, ROCPROF_SCRATCH, call->timer_index);
    cells.numbers[FIELD_End_Timestamp] = cells.numbers[FIELD_Start_Timestamp];
    rocprof_form_write(&writer->files, &form, cells.numbers);
    free(form.text);
}

/* The deviation is by Welford's update. */
static void add_time(struct kernel_times *times, uint64_t ns)
{
    times->min_ns = times->count++ > 0 ? lesser(times->min_ns, ns) : ns;
    times->max_ns = greater(times->max_ns, ns);
    times->total_ns = known_sum(times->total_ns, ns);
    double deviation = (double)ns - times->mean_ns;
    times->mean_ns += deviation / (double)times->count;
    times->squared_deviations += deviation * ((double)ns - times->mean_ns);
}

static void write_kernel(struct writer *writer, const struct source_call *call,
                         struct call_cells *cells)
{
    uint64_t *numbers = cells->numbers;
    numbers[FIELD_Dispatch_Id] = ++writer->dispatches;
    source_grid_sizes(call, &numbers[FIELD_Grid_Size_X]);
    numbers[FIELD_Grid_Size] = size_product(&numbers[FIELD_Grid_Size_X]);
    write_counters(writer, call, cells);
    write_call(writer, ROCPROF_KERNEL_TRACE, call, cells);
    if (!call->is_timed)
        return;
    add_time(&writer->kernel_times[call->of->name_index], call->row.duration_ns);
    struct timer_state *state = &writer->timers[call->timer_index];
    if (!state->was_timed && or_zero(call->of->scratch_bytes) > 0)
        write_scratch(writer, call, *cells);
    state->was_timed = true;
}

static void write_marker(struct writer *writer, const struct source_call *call,
                         struct call_cells *cells)
{
    struct timer_state *state = &writer->timers[call->timer_index];
    if (call->row.continued != 1 || state->marker_id == 0)
        state->marker_id = writer->files.source->host_calls + ++writer->markers;
    cells->numbers[FIELD_Correlation_Id] = state->marker_id;
    write_call(writer, ROCPROF_MARKERS, call, cells);
}

static void take_call(void *context, const struct source_call *call)
{
    struct writer *writer = context;
    if (call->of->role == ROLE_NONE)
        return;
    writer->files.source->untimed += !call->is_timed;
    struct call_cells cells;
    begin_cells(&cells, writer->files.source, call->batch.thread, call->row.start_ns,
                call->row.duration_ns);
    cells.numbers[FIELD_Correlation_Id] = call->batch.host_call;
    if (call->of->role == ROLE_KERNEL)
        write_kernel(writer, call, &cells);
    else if (call->of->role == ROLE_MARKER)
        write_marker(writer, call, &cells);
    else
        write_call(writer, ROCPROF_COPIES, call, &cells);
}

static const struct rocprof_form *host_form(struct writer *writer, const char *name)
{
    size_t place = names_add(&writer->host_form_places, name, writer->host_forms.count);
    if (place == writer->host_forms.count) {
        struct rocprof_row row;
        rocprof_row_begin(&row, writer->files.era);
        char *function = rocprof_quoted(name);
        row.texts[FIELD_Domain] = "\"VULKAN_API\"";
        row.texts[FIELD_Function] = function;
        row.numbers[FIELD_Process_Id] = writer->files.source->pid;
        MUST_PUSH(writer->host_forms, rocprof_form_make(&writer->files, ROCPROF_CALLS, &row));
        free(function);
    }
    return &writer->host_forms.items[place];
}

static void take_host_call(void *context, const struct host_row *call, uint64_t number)
{
    struct writer *writer = context;
    struct call_cells cells;
    begin_cells(&cells, writer->files.source, call->thread, call->start_ns, call->duration_ns);
    cells.numbers[FIELD_Correlation_Id] = number;
    rocprof_form_write(&writer->files, host_form(writer, call->call), cells.numbers);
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
        const struct kernel_times *times = &writer->kernel_times[kernel->name_index];
        struct timing *timing = &timings[kernel->name_index];
        if (from_timers)
            timing_merge(timing, &kernel->timer->gpu);
        else
            *timing = (struct timing){times->count, times->total_ns, times->min_ns,
                                      .max_ns = times->max_ns};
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
    outputs_make_folder(source->outputs, request->path);
    bool succeeded = write_files(&writer);
    rocprof_files_end(&writer.files);

    for (size_t i = 0; i < timer_count; i++) {
        free(writer.timers[i].quoted_name);
        free(writer.timers[i].form.text);
        free(writer.timers[i].counters_form.text);
    }
    for (size_t i = 0; i < writer.host_forms.count; i++)
        free(writer.host_forms.items[i].text);
    free(writer.timers);
    free(writer.kernel_times);
    names_free(&writer.has_scratch_row);
    ARRAY_FREE(writer.host_forms);
    names_free(&writer.host_form_places);
    return succeeded;
}
