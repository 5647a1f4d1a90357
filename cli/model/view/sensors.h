/* What sensors.csv says of a scope: the clock that the work ran at, when that moved, and when the
 * GPU was throttled. docs/sensors.md gives the rules. */
#ifndef VKLAP_CLI_MODEL_VIEW_SENSORS_H
#define VKLAP_CLI_MODEL_VIEW_SENSORS_H

#include "cli/model/view/scope.h"
#include "cli/support/records.h"

/* A sample stands for the time that is this near to it. */
#define SENSOR_REACH_NS (600 * MILLISECOND_NS)

#define MAX_STRETCHES 100

/* Any number but the time may be BLANK. */
struct sensor_sample {
    uint64_t time_ns, clock_mhz, memory_clock_mhz, temperature_c, power_mw, power_limit_mw;
    uint64_t busy_pct;
    uint64_t throttles; /* the driver's reasons, without those that the load belies */
};

/* Samples in a row that have something in common. */
struct stretch {
    uint64_t first_ns, last_ns, samples;
    uint64_t clock_mhz; /* their mean */
    uint64_t throttles; /* all of theirs */
};

struct stretches {
    uint64_t count;
    ARRAY(struct stretch) longest; /* the longest first, and at most MAX_STRETCHES */
};

struct sensors {
    bool is_present; /* if not, the capture has no samples, and nothing below is set */
    ARRAY(struct sensor_sample) samples; /* of the scope, in order */
    bool is_partial;                     /* they cover under half of it */

    /* Means over the samples under load, weighted by it; or over all, if none is under load. */
    bool is_loaded;
    uint64_t clock_samples;
    uint64_t clock_mhz, memory_clock_mhz, busy_pct, power_mw;
    uint64_t max_temperature_c, power_limit_mw;

    uint64_t usual_clock_mhz; /* the whole run's median under load */
    struct stretches moves;   /* away from that */

    uint64_t throttles;     /* BLANK if the driver does not say */
    double throttled_share; /* of the samples under load in which it does */
    struct stretches throttled;
};

/* False after a printed fault. Free them either way. */
bool sensors_find(struct sensors *sensors, const struct capture *capture, const struct scope *scope,
                  const struct view_options *options);
void sensors_free(struct sensors *sensors);

/* Adds the field "sensors", if they are present. */
void sensors_write(const struct sensors *sensors, struct records *object);

#endif
