/* The column `throttle` of sensors.csv: why the driver says that it holds the clock down. A set of
 * these reasons is BLANK where the driver does not say. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_THROTTLES_H
#define VKLAP_CLI_MODEL_CAPTURE_THROTTLES_H

#include <stdint.h>

enum throttle {
    THROTTLE_POWER = 1,
    THROTTLE_CURRENT = 2,
    THROTTLE_HEAT = 4,
    THROTTLE_OTHER = 8,
};

#define THROTTLES_TEXT_BYTES 32

/* Such as "power heat"; "none" for the empty set, and "" for BLANK. */
const char *throttles_format(char text[THROTTLES_TEXT_BYTES], uint64_t throttles);

/* A word that is newer than this vklap counts as THROTTLE_OTHER. */
uint64_t throttles_parse(const char *text);

#endif
