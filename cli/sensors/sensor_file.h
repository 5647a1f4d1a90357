/* Adds rows to the sensors.csv of a capture that the layer is writing. What the layer has
 * measured so far, and within which limits, is taken from its capture.csv. */
#ifndef VKLAP_CLI_SENSORS_SENSOR_FILE_H
#define VKLAP_CLI_SENSORS_SENSOR_FILE_H

#include "core/base/os/folder.h"
#include "core/format/schema.h"
#include "core/writer/ledger.h"

struct sensor_file {
    struct os_folder folder;
    struct usage_ledger ledger;
    uint64_t bytes;
    bool is_over; /* it takes no more rows */

    uint64_t vendor_id, origin_ns, limit_bytes, output_limit_bytes;
    uint64_t submits, submits_grew_ns;
};

/* For free(). */
struct sensor_file *sensor_file_new(const char *folder);

/* Reads capture.csv again. True if the window is open and the program is giving the GPU work. */
bool sensor_file_wants_row(struct sensor_file *file);

/* The row's time is on the monotonic clock. */
void sensor_file_add(struct sensor_file *file, const struct sensor_row *row);

#endif
