#include "cli/sensors/sensor_file.h"

#include "cli/model/capture/capture.h"
#include "cli/support/memory.h"
#include "core/base/os/clock.h"
#include "core/base/spelling.h"
#include "core/format/row_text.h"
#include "core/settings/table.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#define TRACE_LIMIT_PER_SENSOR_BYTE 16

/* A reading puts off the GPU's sleep, so readings end this long after the program's work. The layer
 * says each second whether there has been more. */
#define LINGER_NS (3 * SECOND_NS)

struct sensor_file *sensor_file_new(const char *folder)
{
    struct sensor_file *file = must_calloc(1, sizeof *file);
    file->folder.fd = AT_FDCWD;
    snprintf(file->folder.path, sizeof file->folder.path, "%s", folder);
    snprintf(file->ledger.output, sizeof file->ledger.output, "%.*s",
             (int)(basename(folder) - folder), folder);
    return file;
}

/* The program's section of a settings file may have set them, so ours would not do. */
static void take_limits(struct sensor_file *file, const struct capture *capture)
{
    struct settings settings = {0};
    char problem[SETTING_PROBLEM_BYTES];
    setting_parse(setting_named("trace_limit_mb"),
                  capture_keyed_text(capture, "setting_trace_limit_mb"), &settings, problem);
    setting_parse(setting_named("output_limit_mb"),
                  capture_keyed_text(capture, "setting_output_limit_mb"), &settings, problem);
    file->limit_bytes = settings.trace_limit_bytes / TRACE_LIMIT_PER_SENSOR_BYTE;
    file->output_limit_bytes = settings.output_limit_bytes;
}

bool sensor_file_wants_row(struct sensor_file *file)
{
    const char *folder = file->folder.path;
    const struct capture *capture =
        !file->is_over && is_capture(folder) ? capture_load_facts(folder) : NULL;
    if (!capture)
        return false;
    take_limits(file, capture);
    file->vendor_id = capture_number(capture, FACT_VENDOR_ID);
    file->origin_ns = capture_number(capture, FACT_MONOTONIC_ORIGIN_NS);
    uint64_t now_ns = monotonic_ns(), submits = or_zero(capture_number(capture, FACT_SUBMITS));
    if (submits != file->submits)
        file->submits_grew_ns = now_ns;
    file->submits = submits;

    const char *window = capture_text(capture, FACT_WINDOW);
    bool is_open = spelling_equal(window, "open");
    file->is_over = spelling_equal(capture_text(capture, FACT_STATE), "complete") ||
                    spelling_equal(window, "closed") || capture_is_counted(capture) ||
                    spelling_equal(capture_text(capture, FACT_FRAMES_STATE), "output_limit") ||
                    file->limit_bytes == 0 || file->origin_ns > now_ns;
    capture_free(capture);
    return is_open && !file->is_over && submits > 0 && now_ns < file->submits_grew_ns + LINGER_NS;
}

void sensor_file_add(struct sensor_file *file, const struct sensor_row *row)
{
    struct csv_writer csv = {0};
    if (file->bytes == 0) {
        csv_header(&csv, &sensors_schema);
        csv_end_row(&csv);
    }
    struct sensor_row own = *row;
    own.time_ns -= file->origin_ns;
    csv_row(&csv, &sensors_schema, &own);
    csv_end_row(&csv);

    size_t bytes = csv.text.count;
    bool is_spoilt = false;
    file->is_over = csv.failed || file->bytes + bytes > file->limit_bytes ||
                    !ledger_add(&file->ledger, 0, bytes, file->output_limit_bytes) ||
                    os_folder_append(&file->folder, sensors_schema.name, file->bytes,
                                     csv.text.items, bytes, &is_spoilt) != 0;
    if (is_spoilt)
        os_folder_remove(&file->folder, sensors_schema.name);
    file->bytes += bytes;
    csv_writer_free(&csv);
}
