/* A session of AMD's Radeon Compute Profiler: its counter CSV, and the .occupancy file that goes
 * with it, whose rows RCP finds by thread and by their place in that thread. */
#include "cli/foreign/export/formats.h"
#include "cli/foreign/import/readers.h"
#include "cli/support/memory.h"
#include "cli/support/progress.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define NS_PER_MS 1000000
#define ROWS_BETWEEN_PROGRESS 4096

struct launch {
    uint32_t timer_index, thread_index;
    uint64_t workgroups;
};

struct thread {
    uint64_t id;
    uint64_t launches; /* and then where its next one goes */
};

struct writer {
    struct source *source;
    FILE *out;
    char **names; /* escaped, for each timer that was called */
    uint64_t count;
    struct disk_array *launches;
    ARRAY(struct thread) threads;
    struct names *thread_places;
};

static void write_head(struct writer *writer)
{
    const struct source *source = writer->source;
    char program[RCP_NAME_BYTES], device[RCP_NAME_BYTES];
    rcp_escape(program, capture_text(source->capture, FACT_PROGRAM));
    rcp_escape(device, source->device.name);
    const char *chip = source->device.gpu ? source->device.gpu->name : device;
    fprintf(writer->out,
            "#ProfileFileVersion=5.6\n#ProfilerVersion=5.6.0\n#API=" EXPORTED_API "\n"
            "#Application=%s\n#ApplicationArgs=\n#WorkingDirectory=\n"
            "#Device %s Platform Vendor=\n#Device %s Board Name=%s\n"
            "#OS Version=Linux\n#DisplayName=vklap " VKLAP_VERSION "\n#ListSeparator=,\n"
            "Method, ExecutionOrder, ThreadID, CallIndex, GlobalWorkSize, WorkGroupSize, Time, "
            "LocalMemSize, VGPRs, SGPRs, ScratchRegs",
            program, chip, chip, device);
    for (size_t i = 0; i < SOURCE_COUNTER_COUNT; i++)
        if (source->counters >> i & 1)
            fprintf(writer->out, ", %s", source_counter_name(i));
    fputc('\n', writer->out);
}

static void put_number(FILE *out, uint64_t number)
{
    char cell[DECIMAL_MAX_DIGITS + sizeof ", "] = ", NA";
    if (known(number))
        *format_decimal(cell + strlen(", "), number) = '\0';
    fputs_unlocked(cell, out);
}

static void put_sizes(FILE *out, const uint64_t sizes[3], int width)
{
    if (known(size_product(sizes)))
        fprintf(out, ", {%*" PRIu64 " %*" PRIu64 " %*" PRIu64 "}", width, sizes[0], width, sizes[1],
                width, sizes[2]);
    else
        fputs_unlocked(", NULL", out);
}

static void keep_launch(struct writer *writer, const struct source_call *call)
{
    char key[DECIMAL_MAX_DIGITS + 1];
    *format_decimal(key, call->batch.thread) = '\0';
    size_t thread = names_add(&writer->thread_places, key, writer->threads.count);
    if (thread >= writer->threads.count) {
        thread = writer->threads.count;
        MUST_PUSH(writer->threads, (struct thread){.id = or_zero(call->batch.thread)});
    }
    writer->threads.items[thread].launches++;
    uint64_t workgroups = call->of->is_compute ? or_zero(size_product(call->row.launch)) : 0;
    disk_array_set(writer->launches, writer->count++,
                   &(struct launch){(uint32_t)call->timer_index, (uint32_t)thread, workgroups});
}

static void take_call(void *context, const struct source_call *call)
{
    struct writer *writer = context;
    const struct source_timer *kernel = call->of;
    if (kernel->role != ROLE_KERNEL)
        return;
    char **name = &writer->names[call->timer_index];
    if (!*name) {
        char escaped[RCP_NAME_BYTES];
        rcp_escape(escaped, kernel->name);
        *name = must_strdup(escaped);
    }
    keep_launch(writer, call);
    writer->source->untimed += !call->is_timed;

    FILE *out = writer->out;
    fputs_unlocked(*name, out);
    put_number(out, writer->count);
    put_number(out, call->batch.thread);
    put_number(out, call->batch.host_call);
    put_sizes(out,
              (uint64_t[]){source_grid_size(call, 0), source_grid_size(call, 1),
                           source_grid_size(call, 2)},
              7);
    put_sizes(out, kernel->workgroup, 5);
    /* One more decimal than RCP's own, which keeps every nanosecond. */
    uint64_t ns = call->row.duration_ns;
    if (known(ns))
        fprintf(out, ", %8" PRIu64 ".%06" PRIu64, ns / NS_PER_MS, ns % NS_PER_MS);
    else
        put_number(out, BLANK);
    put_number(out, kernel->shared_bytes);
    put_number(out, kernel->registers);
    put_number(out, kernel->scalar_registers);
    put_number(out, known(kernel->scratch_bytes) ? (kernel->scratch_bytes + 3) / 4 : BLANK);
    for (size_t i = 0; i < SOURCE_COUNTER_COUNT; i++)
        if (writer->source->counters >> i & 1)
            put_number(out, call->counters[i]);
    fputc_unlocked('\n', out);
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

static bool write_occupancy(struct writer *writer, const char *path)
{
    const struct source *source = writer->source;
    FILE *out = outputs_open(source->outputs, path);
    struct csv_writer line = {0};
    rcp_write_header(&line, capture_text(source->capture, FACT_PROGRAM), writer->count);
    outputs_write_row(out, &line);

    struct disk_array *ordered = order_by_thread(writer);
    const struct shader unknown = shader_blank(SHADER_BIT(COMPUTE));
    struct progress progress;
    progress_begin(&progress, basename(path), writer->count);
    for (uint64_t i = 0; i < writer->count && outputs_are_good(source->outputs); i++) {
        if (i % ROWS_BETWEEN_PROGRESS == 0)
            progress_show(&progress, i);
        struct launch launch;
        disk_array_get(ordered, i, &launch);
        const struct source_timer *kernel = &source->timers[launch.timer_index];
        rcp_write_launch(&line, &source->device,
                         &(struct rcp_launch){writer->threads.items[launch.thread_index].id,
                                              kernel->name,
                                              kernel->shader ? &kernel->shader->shader : &unknown,
                                              launch.workgroups});
        outputs_write_row(out, &line);
    }
    progress_end(&progress);
    csv_writer_free(&line);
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
    if (!source_add_shader_counts(source))
        return false;
    if (!(writer->out = outputs_open(source->outputs, counters)))
        return false;
    write_head(writer);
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
                            .names = must_calloc(timer_count, sizeof *writer.names),
                            .launches = disk_array_new(sizeof(struct launch))};
    char *stem = find_stem(source, path), *counters = must_format("%s.csv", stem);
    char *occupancy = must_format("%s.occupancy", stem);
    bool succeeded =
        write_session(&writer, strcasecmp(path, counters) == 0 ? path : counters, occupancy);
    succeeded &= disk_array_free(writer.launches);

    for (size_t i = 0; i < timer_count; i++)
        free(writer.names[i]);
    free(writer.names);
    ARRAY_FREE(writer.threads);
    names_free(&writer.thread_places);
    free(occupancy);
    free(counters);
    free(stem);
    return succeeded;
}
