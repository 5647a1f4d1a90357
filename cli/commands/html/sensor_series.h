/* The sensors' lines on a page, in a size that does not grow with the run. */
#ifndef VKLAP_CLI_COMMANDS_HTML_SENSOR_SERIES_H
#define VKLAP_CLI_COMMANDS_HTML_SENSOR_SERIES_H

#include "cli/commands/html/frames.h"
#include "cli/model/view/sensors.h"

/* Adds the field "sensor_rows", if there are samples: a row for each of the overview's frames or,
 * where it has no strip, for samples at even steps. */
void sensor_series_write(const struct sensors *sensors, const struct overview *overview,
                         struct records *object);

#endif
