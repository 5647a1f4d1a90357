#include "cli/commands/html/sensor_series.h"

#define MAX_ROWS 500

/* A row stands for the samples from `first` up to `end`. It shows the one with the lowest clock
 * among those that were throttled, so that a short spell is not lost; or else `shown`, which may be
 * NULL. */
static void write_row(struct records *list, const struct sensor_sample *shown,
                      const struct sensor_sample *first, const struct sensor_sample *end)
{
    for (const struct sensor_sample *at = first; at < end; at++)
        if (!shown || (or_zero(at->throttles) &&
                       (!or_zero(shown->throttles) || at->clock_mhz < shown->clock_mhz)))
            shown = at;
    if (!shown) {
        records_number_row(list, &(uint64_t){BLANK}, 1);
        return;
    }
    const uint64_t cells[] = {shown->time_ns,
                              or_zero(shown->throttles) != 0,
                              number_if(shown->clock_mhz > 0, shown->clock_mhz),
                              shown->temperature_c,
                              shown->power_mw,
                              shown->busy_pct};
    records_number_row(list, cells, COUNT_OF(cells));
}

static uint64_t time_apart_ns(const struct sensor_sample *sample, uint64_t ns)
{
    return greater(sample->time_ns, ns) - lesser(sample->time_ns, ns);
}

static void write_by_frame(struct records *list, const struct sensors *sensors,
                           const frame_samples *frames)
{
    const struct sensor_sample *next = sensors->samples.items, *nearest = next;
    const struct sensor_sample *end = next + sensors->samples.count;
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame_sample *frame = &frames->items[i];
        uint64_t ns = frame->start_ns;
        uint64_t until_ns = i + 1 < frames->count ? frame[1].start_ns : ns + frame->duration_ns;
        while (nearest + 1 < end && time_apart_ns(nearest + 1, ns) <= time_apart_ns(nearest, ns))
            nearest++;
        const struct sensor_sample *first = next;
        while (next < end && next->time_ns < until_ns)
            next++;
        write_row(list, time_apart_ns(nearest, ns) <= SENSOR_REACH_NS ? nearest : NULL, first,
                  next);
    }
}

void sensor_series_write(const struct sensors *sensors, const struct overview *overview,
                         struct records *object)
{
    size_t count = sensors->samples.count, stride = count / MAX_ROWS + 1;
    if (count == 0)
        return;
    struct records list = records_begin_list(object, "sensor_rows");
    const struct sensor_sample *samples = sensors->samples.items;
    if (overview->slowest.count > 1)
        write_by_frame(&list, sensors, &overview->slowest);
    else
        for (size_t i = 0; i < count; i += stride)
            write_row(&list, NULL, samples + i, samples + lesser(i + stride, count));
    records_end(&list);
}
