/* The best rates that `vklap peaks` measured, kept for each device and driver in
 * $XDG_CACHE_HOME/vklap/peaks.csv. It has a row for each peak, of which `spread` and `measured_utc`
 * may be left out:
 *
 *     peak,per_second,vendor_id,device_id,device,driver_id,driver_version,driver_info
 *     fp32_flops,20000000000000,4098,29631,AMD Radeon RX 6800 XT,3,109056006,Mesa 26.1.6
 */
#ifndef VKLAP_CLI_MODEL_CAPTURE_PEAKS_H
#define VKLAP_CLI_MODEL_CAPTURE_PEAKS_H

#include "cli/model/capture/capture.h"
#include "cli/support/records.h"

#define PEAKS_TEXT_BYTES 256

/* A peak with a wider spread is unsteady, and may be too low. */
#define PEAKS_WIDE_SPREAD 0.15

/* Operations are counted as docs/counting.md says. A copy's bytes are those read and those written.
 */
enum peak_kind {
    PEAK_FP32,
    PEAK_FP16,
    PEAK_FP64,
    PEAK_INTEGER,
    PEAK_SPECIAL,
    PEAK_READ,
    PEAK_WRITE,
    PEAK_COPY,
    PEAK_KIND_COUNT,
};

/* As in the file: "fp32_flops", "read_bytes" and so on. */
extern const char *const peak_names[PEAK_KIND_COUNT];

/* Both are NaN if it was not measured. */
struct peak {
    double per_second; /* in the best round */
    double spread;     /* the share by which the median round fell short of that */
};

/* As in capture.csv, where a driver that gives no id has a BLANK one. */
struct peaks_device {
    uint64_t vendor_id, device_id, driver_id, driver_version;
    char name[PEAKS_TEXT_BYTES], driver_info[PEAKS_TEXT_BYTES];
};

struct peaks {
    struct peaks_device device;
    char measured_utc[32]; /* as 2026-01-31T12:00:00Z, or "" */
    struct peak of[PEAK_KIND_COUNT];
};

/* With nothing measured. */
struct peaks peaks_blank(const struct peaks_device *device);

enum peaks_state {
    PEAKS_FOUND,
    PEAKS_ABSENT,
    PEAKS_DAMAGED, /* and the file, line and cause are printed */
};

/* Those of the very device and driver that made the capture. Unless they are found, all are NaN. */
enum peaks_state peaks_load(struct peaks *peaks, const struct capture *capture);

/* The peak, in bytes per second, for work that reads and writes in this proportion; or NaN. One
 * figure cannot serve for all work: Mesa 22's lavapipe writes seven times as fast as it reads. With
 * no bytes, it is the peak of reading. */
double peaks_memory_rate(const struct peaks *peaks, double read_bytes, double write_bytes);

/* Replaces this device's and driver's rows in one step. False after printing why not. */
bool peaks_store(const struct peaks *peaks);

/* The file's columns for one peak, as the fields of a row. */
void peaks_write_fields(struct records *records, const struct peaks *peaks, enum peak_kind kind);

#endif
