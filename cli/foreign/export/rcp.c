/* A session of AMD's Radeon Compute Profiler: its counter CSV, and the .occupancy file that goes
 * with it, whose rows RCP finds by thread and by their place in that thread. */
#include "cli/foreign/export/formats.h"
#include "cli/foreign/export/row_text.h"
#include "cli/foreign/import/readers.h"
#include "cli/support/digits.h"
#include "cli/support/memory.h"
#include "cli/support/progress.h"

#include <string.h>
#include <sys/stat.h>

#define NS_PER_MS 1000000
#define ROWS_BETWEEN_PROGRESS 4096

/* Besides its name, a row has fewer than 16 numbers and the counters. */
#define NUMBERS_MAX_BYTES ((16 + SOURCE_COUNTER_COUNT) * (DECIMAL_MAX_DIGITS + sizeof ", {.}"))

struct launch {
    uint32_t timer_index, thread_index;
    uint64_t workgroups;
};

struct thread {
    uint64_t id;
    uint64_t launches; /* and then where its next one goes */
};

/* What is the same in all rows of a timer. Each is made when it is first needed. */
struct timer_texts {
    struct piece name;
    struct piece before_size, after_size; /* the .occupancy row, less its thread and global size */
    uint64_t workgroup_size;
};

struct writer {
    struct source *source;
    struct row_text rows;
    struct timer_texts *timers;
    uint64_t count;
    struct disk_array *launches;
    ARRAY(struct thread) threads;
    struct names *thread_places;
    size_t latest_thread;
};

static void write_head(const struct source *source, FILE *out)
{
    char program[RCP_NAME_BYTES], device[RCP_NAME_BYTES];
    rcp_escape(program, capture_text(source->capture, FACT_PROGRAM));
    rcp_escape(device, source->device.name);
    const char *chip = source->device.gpu ? source->device.gpu->name : device;
    fprintf(out,
            "#ProfileFileVersion=5.6\n#ProfilerVersion=5.6.0\n#API=" EXPORTED_API "\n"
            "#Application=%s\n#ApplicationArgs=\n#WorkingDirectory=\n"
            "#Device %s Platform Vendor=\n#Device %s Board Name=%s\n"
            "#OS Version=Linux\n#DisplayName=vklap " VKLAP_VERSION "\n#ListSeparator=,\n"
            "Method, ExecutionOrder, ThreadID, CallIndex, GlobalWorkSize, WorkGroupSize, Time, "
            "LocalMemSize, VGPRs, SGPRs, ScratchRegs",
            program, chip, chip, device);
    for (size_t i = 0; i < SOURCE_COUNTER_COUNT; i++)
        if (source->counters >> i & 1)
            fprintf(out, ", %s", source_counter_name(i));
    fputc('\n', out);
}

static inline char *put_number(char *out, uint64_t number)
{
    return known(number) ? format_decimal(PUT_TEXT(out, ", "), number) : PUT_TEXT(out, ", NA");
}

/* As printf's %*u, for a width of at most 8. */
static char *put_padded(char *out, uint64_t number, size_t width)
{
    memset(out, ' ', 8);
    return format_decimal(out + known_less(width, count_digits(number)), number);
}

static char *put_sizes(char *out, const uint64_t sizes[3], size_t width)
{
    if (!known(size_product(sizes)))
        return PUT_TEXT(out, ", NULL");
    out = PUT_TEXT(out, ", {");
    for (int axis = 0; axis < 3; axis++) {
        out = put_padded(out, sizes[axis], width);
        *out++ = axis < 2 ? ' ' : '}';
    }
    return out;
}

/* One more decimal than RCP's own, which keeps every nanosecond. */
static char *put_milliseconds(char *out, uint64_t ns)
{
    if (!known(ns))
        return put_number(out, BLANK);
    char *point = put_padded(PUT_TEXT(out, ", "), ns / NS_PER_MS, 8);
    out = format_decimal(point, NS_PER_MS + ns % NS_PER_MS);
    *point = '.'; /* in place of the 1 that kept the zeros */
    return out;
}

static size_t thread_index(struct writer *writer, uint64_t id)
{
    size_t *latest = &writer->latest_thread;
    if (writer->threads.count > 0 && writer->threads.items[*latest].id == id)
        return *latest;
    char key[DECIMAL_MAX_DIGITS + 1];
    *format_decimal(key, id) = '\0';
    *latest = names_add(&writer->thread_places, key, writer->threads.count);
    if (*latest == writer->threads.count)
        MUST_PUSH(writer->threads, (struct thread){.id = id});
    return *latest;
}

static void keep_launch(struct writer *writer, const struct source_call *call)
{
    size_t thread = thread_index(writer, call->batch.thread);
    writer->threads.items[thread].launches++;
    uint64_t workgroups = call->of->is_compute ? or_zero(size_product(call->row.launch)) : 0;
    disk_array_set(writer->launches, writer->count,
                   &(struct launch){(uint32_t)call->timer_index, (uint32_t)thread, workgroups});
}

static void take_call(void *context, const struct source_call *call)
{
    struct writer *writer = context;
    const struct source_timer *kernel = call->of;
    if (kernel->role != ROLE_KERNEL)
        return;
    struct piece *name = &writer->timers[call->timer_index].name;
    if (!name->text) {
        char escaped[RCP_NAME_BYTES];
        rcp_escape(escaped, kernel->name);
        *name = piece_of(must_strdup(escaped));
    }
    if (writer->source->shaders.count > 0)
        keep_launch(writer, call);
    writer->source->untimed += !call->is_timed;

    char *out = put_piece(row_text_begin(&writer->rows, name->bytes + NUMBERS_MAX_BYTES), *name);
    out = put_number(out, ++writer->count);
    out = put_number(out, call->batch.thread);
    out = put_number(out, call->batch.host_call);
    uint64_t grid[3];
    source_grid_sizes(call, grid);
    out = put_sizes(out, grid, 7);
    out = put_sizes(out, kernel->workgroup, 5);
    out = put_milliseconds(out, call->row.duration_ns);
    out = put_number(out, kernel->shared_bytes);
    out = put_number(out, kernel->registers);
    out = put_number(out, kernel->scalar_registers);
    out = put_number(out, known(kernel->scratch_bytes) ? (kernel->scratch_bytes + 3) / 4 : BLANK);
    uint64_t counters[SOURCE_COUNTER_COUNT];
    source_take_counters(call, counters);
    for (counter_set left = writer->source->counters; left; left &= left - 1)
        out = put_number(out, counters[__builtin_ctz(left)]);
    *out++ = '\n';
    row_text_end(&writer->rows, out);
}

/* A counting sort. The caller frees the result. */
static struct disk_array *order_by_thread(struct writer *writer)
{
    uint64_t place = 0;
    for (size_t i = 0; i < writer->threads.count; i++) {
        uint64_t launches = writer->threads.items[i].launches;
        writer->threads.items[i].launches = place;
        place += launches;
    }
    struct disk_array *ordered = disk_array_new(sizeof(struct launch));
    for (uint64_t i = 0; i < writer->count; i++) {
        struct launch launch;
        disk_array_get(writer->launches, i, &launch);
        disk_array_set(ordered, writer->threads.items[launch.thread_index].launches++, &launch);
    }
    return ordered;
}

/* No cell has a comma in it, as names are escaped. */
static void describe_launches(struct writer *writer, size_t timer_index)
{
    const struct source_timer *kernel = &writer->source->timers[timer_index];
    const struct shader unknown = shader_blank(SHADER_BIT(COMPUTE));
    struct csv_writer row = {0};
    rcp_write_launch(
        &row, &writer->source->device,
        &(struct rcp_launch){.name = kernel->name,
                             .shader = kernel->shader ? &kernel->shader->shader : &unknown,
                             .workgroups = 1});
    csv_end_row(&row);
    if (row.failed)
        out_of_memory();
    char *text = must(strndup(row.text.items, row.text.count)), *size = text;
    for (enum rcp_column column = 0; column < RCP_GLOBAL_SIZE; column++)
        size = strchr(size, ',') + 1;

    struct timer_texts *texts = &writer->timers[timer_index];
    const char *after_thread = strchr(text, ',');
    texts->before_size = piece_of(must(strndup(after_thread, (size_t)(size - after_thread))));
    texts->workgroup_size = strtoull(size, &size, 10);
    texts->after_size = piece_of(must_strdup(size));
    free(text);
    csv_writer_free(&row);
}

static void write_launch(struct writer *writer, const struct launch *launch)
{
    const struct timer_texts *texts = &writer->timers[launch->timer_index];
    if (texts->before_size.bytes == 0)
        describe_launches(writer, launch->timer_index);
    char *out = row_text_begin(&writer->rows, texts->before_size.bytes + texts->after_size.bytes +
                                                  NUMBERS_MAX_BYTES);
    out = format_decimal(out, or_zero(writer->threads.items[launch->thread_index].id));
    out = put_piece(out, texts->before_size);
    out = format_decimal(out, or_zero(whole_product(launch->workgroups, texts->workgroup_size)));
    row_text_end(&writer->rows, put_piece(out, texts->after_size));
}

static bool write_occupancy(struct writer *writer, const char *path)
{
    const struct source *source = writer->source;
    row_text_flush(&writer->rows);
    writer->rows.file = outputs_open(source->outputs, path);
    struct csv_writer line = {0};
    rcp_write_header(&line, capture_text(source->capture, FACT_PROGRAM), writer->count);
    outputs_write_row(writer->rows.file, &line);
    csv_writer_free(&line);

    struct disk_array *ordered = writer->threads.count > 1 ? order_by_thread(writer) : NULL;
    struct progress progress;
    progress_begin(&progress, basename(path), writer->count);
    for (uint64_t i = 0; i < writer->count && outputs_are_good(source->outputs); i++) {
        if (i % ROWS_BETWEEN_PROGRESS == 0)
            progress_show(&progress, i);
        struct launch launch;
        disk_array_get(ordered ? ordered : writer->launches, i, &launch);
        write_launch(writer, &launch);
    }
    progress_end(&progress);
    return disk_array_free(ordered);
}

/* The files' path without an ending, which the caller frees. */
static char *find_stem(const struct source *source, const char *path)
{
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const char *dot = strrchr(basename(path), '.');
    if (!is_folder && dot && (strcasecmp(dot, ".csv") == 0 || strcasecmp(dot, ".occupancy") == 0))
        return must(strndup(path, (size_t)(dot - path)));
    outputs_make_folder(source->outputs, path);
    return must_format("%s%s%s", path, *basename(path) ? "/" : "", source->stem);
}

static bool write_session(struct writer *writer, const char *counters, const char *occupancy)
{
    struct source *source = writer->source;
    if (!source_index_batches(source) || !source_add_shader_counts(source))
        return false;
    if (!(writer->rows.file = outputs_open(source->outputs, counters)))
        return false;
    write_head(source, writer->rows.file);
    if (!source_each_call(source, take_call, writer))
        return false;
    if (writer->count == 0)
        return source_explain_lack(source, "kernels");
    if (source->shaders.count > 0)
        return write_occupancy(writer, occupancy);
    outputs_leave_out(source->outputs, occupancy);
    return true;
}

bool rcp_export(struct source *source, const struct export_request *request)
{
    const char *path = request->path;
    size_t timer_count = source->capture->timers.count;
    struct writer writer = {.source = source,
                            .timers = must_calloc(timer_count, sizeof *writer.timers),
                            .launches = disk_array_new(sizeof(struct launch))};
    char *stem = find_stem(source, path), *counters = must_format("%s.csv", stem);
    char *occupancy = must_format("%s.occupancy", stem);
    bool succeeded =
        write_session(&writer, strcasecmp(path, counters) == 0 ? path : counters, occupancy);
    row_text_finish(&writer.rows);
    succeeded &= disk_array_free(writer.launches);

    for (size_t i = 0; i < timer_count; i++) {
        free(writer.timers[i].name.text);
        free(writer.timers[i].before_size.text);
        free(writer.timers[i].after_size.text);
    }
    free(writer.timers);
    ARRAY_FREE(writer.threads);
    names_free(&writer.thread_places);
    free(occupancy);
    free(counters);
    free(stem);
    return succeeded;
}
