#include "cli/model/capture/peaks.h"

#include "cli/support/csv_table.h"
#include "cli/support/output.h"
#include "core/base/log.h"
#include "core/base/os/file_io.h"
#include "core/base/os/user_paths.h"

#include <string.h>

#define MAX_DEVICES 1000

const char *const peak_names[PEAK_KIND_COUNT] = {
    "fp32_flops",  "fp16_flops", "fp64_flops",  "integer_ops",
    "special_ops", "read_bytes", "write_bytes", "copy_bytes",
};

typedef ARRAY(struct peaks) peaks_list;

struct peaks peaks_blank(const struct peaks_device *device)
{
    struct peaks peaks = {.device = *device};
    for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        peaks.of[kind] = (struct peak){NAN, NAN};
    return peaks;
}

static double seconds_for(const struct peaks *peaks, enum peak_kind kind, double bytes)
{
    return bytes > 0 ? bytes / peaks->of[kind].per_second : 0;
}

/* Reads and writes go one after the other, or in pairs as a copy, whichever is faster. */
double peaks_memory_rate(const struct peaks *peaks, double read_bytes, double write_bytes)
{
    if (!(read_bytes + write_bytes > 0))
        return peaks->of[PEAK_READ].per_second;
    double paired = fmin(read_bytes, write_bytes);
    double apart_s =
        seconds_for(peaks, PEAK_READ, read_bytes) + seconds_for(peaks, PEAK_WRITE, write_bytes);
    double paired_s = seconds_for(peaks, PEAK_COPY, 2 * paired) +
                      seconds_for(peaks, PEAK_READ, read_bytes - paired) +
                      seconds_for(peaks, PEAK_WRITE, write_bytes - paired);
    return (read_bytes + write_bytes) / fmin(apart_s, paired_s);
}

static bool find_path(char path[PATH_MAX], const char *name)
{
    return user_xdg_path(path, "XDG_CACHE_HOME", "~/.cache", name);
}

static struct peaks *find_device(const peaks_list *list, const struct peaks_device *wanted)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct peaks_device *device = &list->items[i].device;
        if (device->vendor_id == wanted->vendor_id && device->device_id == wanted->device_id &&
            device->driver_id == wanted->driver_id &&
            device->driver_version == wanted->driver_version &&
            strcmp(device->name, wanted->name) == 0 &&
            strcmp(device->driver_info, wanted->driver_info) == 0)
            return &list->items[i];
    }
    return NULL;
}

static struct peaks *find_or_add_device(peaks_list *list, const struct peaks_device *device)
{
    struct peaks *found = find_device(list, device);
    if (found)
        return found;
    MUST_PUSH(*list, peaks_blank(device));
    return &list->items[list->count - 1];
}

static void read_text(struct csv_table *table, const char *column, char *text, size_t bytes)
{
    snprintf(text, bytes, "%s", csv_table_text(table, csv_table_column(table, column)));
}

static struct peaks_device read_device(struct csv_table *table)
{
    struct peaks_device device = {
        .vendor_id = csv_table_id(table, csv_table_column(table, "vendor_id")),
        .device_id = csv_table_id(table, csv_table_column(table, "device_id")),
        .driver_id = csv_table_number(table, csv_table_column(table, "driver_id")),
        .driver_version = csv_table_id(table, csv_table_column(table, "driver_version")),
    };
    read_text(table, "device", device.name, sizeof device.name);
    read_text(table, "driver_info", device.driver_info, sizeof device.driver_info);
    return device;
}

/* A peak that a later version has added is passed over. */
static void read_row(struct csv_table *table, peaks_list *list)
{
    const char *name = csv_table_text(table, csv_table_column(table, "peak"));
    enum peak_kind kind = 0;
    while (kind < PEAK_KIND_COUNT && strcmp(name, peak_names[kind]) != 0)
        kind++;
    if (kind == PEAK_KIND_COUNT)
        return;
    struct peaks_device device = read_device(table);
    struct peaks *peaks = find_or_add_device(list, &device);
    struct peak peak = {csv_table_real(table, csv_table_column(table, "per_second")),
                        csv_table_real(table, csv_table_column(table, "spread"))};
    if (peak.per_second < 1)
        csv_table_fail(table, "per_second must be 1 or more");
    else if (!isnan(peaks->of[kind].per_second))
        csv_table_fail(table, "this device and driver have %s twice", name);
    else if (list->count > MAX_DEVICES)
        csv_table_fail(table, "there are more than %d devices and drivers", MAX_DEVICES);
    peaks->of[kind] = peak;
    read_text(table, "measured_utc", peaks->measured_utc, sizeof peaks->measured_utc);
}

/* False, with an empty list, if the file is damaged. */
static bool read_file(const char *path, peaks_list *list)
{
    static const char *const required[] = {"peak",           "per_second",  "vendor_id",
                                           "device_id",      "device",      "driver_id",
                                           "driver_version", "driver_info", NULL};
    if (path_kind_of(path, NULL) == PATH_ABSENT)
        return true;
    struct csv_table *table = csv_table_open(path, required, CSV_GUARDED_TEXT);
    while (csv_table_next(table))
        read_row(table, list);
    bool is_sound = csv_table_close(table);
    if (!is_sound)
        list->count = 0;
    return is_sound;
}

enum peaks_state peaks_load(struct peaks *peaks, const struct capture *capture)
{
    struct peaks_device device = {
        .vendor_id = capture_number(capture, FACT_VENDOR_ID),
        .device_id = capture_number(capture, FACT_DEVICE_ID),
        .driver_id = capture_number(capture, FACT_DRIVER_ID),
        .driver_version = capture_number(capture, FACT_DRIVER_VERSION),
    };
    snprintf(device.name, sizeof device.name, "%s", capture_text(capture, FACT_DEVICE));
    snprintf(device.driver_info, sizeof device.driver_info, "%s",
             capture_text(capture, FACT_DRIVER_INFO));

    char path[PATH_MAX];
    peaks_list list = {0};
    bool is_sound = !find_path(path, "vklap/peaks.csv") || read_file(path, &list);
    const struct peaks *found = find_device(&list, &device);
    enum peaks_state state = found ? PEAKS_FOUND : is_sound ? PEAKS_ABSENT : PEAKS_DAMAGED;
    *peaks = found ? *found : peaks_blank(&device);
    ARRAY_FREE(list);
    return state;
}

/* The device comes last, so that a row that was cut short is no device's. */
void peaks_write_fields(struct records *records, const struct peaks *peaks, enum peak_kind kind)
{
    records_text(records, "peak", peak_names[kind]);
    records_number(records, "per_second", known_round(peaks->of[kind].per_second));
    records_real(records, "spread", peaks->of[kind].spread);
    records_text(records, "measured_utc", peaks->measured_utc);
    records_number(records, "vendor_id", peaks->device.vendor_id);
    records_number(records, "device_id", peaks->device.device_id);
    records_text(records, "device", peaks->device.name);
    records_number(records, "driver_id", peaks->device.driver_id);
    records_number(records, "driver_version", peaks->device.driver_version);
    records_text(records, "driver_info", peaks->device.driver_info);
}

static void write_file(FILE *file, const peaks_list *list)
{
    struct records records = records_begin(file, FORMAT_CSV);
    peaks_write_fields(&records, &(struct peaks){0}, 0);
    records_end_row(&records);
    for (size_t i = 0; i < list->count; i++)
        for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
            if (!isnan(list->items[i].of[kind].per_second)) {
                peaks_write_fields(&records, &list->items[i], kind);
                records_end_row(&records);
            }
    records_end(&records);
}

bool peaks_store(const struct peaks *peaks)
{
    char folder[PATH_MAX], path[PATH_MAX];
    if (!find_path(folder, "vklap") || !find_path(path, "vklap/peaks.csv")) {
        log_line("cannot keep the peaks: set HOME or XDG_CACHE_HOME to a folder's whole path");
        return false;
    }
    peaks_list list = {0};
    if (!read_file(path, &list))
        log_line("that file is damaged, so it is begun again");
    *find_or_add_device(&list, &peaks->device) = *peaks;

    struct outputs outputs = {.input_folder = ""};
    outputs_make_folder(&outputs, folder);
    FILE *file = outputs_open(&outputs, path);
    if (file)
        write_file(file, &list);
    ARRAY_FREE(list);
    return outputs_finish(&outputs, true);
}
