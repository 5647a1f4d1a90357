#include "cli/model/view/sensors.h"

#include "cli/model/capture/streams.h"
#include "cli/model/capture/throttles.h"

/* Below this load a low clock is the GPU resting, and no flag is believed. */
#define LOADED_PCT 20
/* Drivers raise the flags for power and current in short bursts of a light load too. */
#define HEAVY_PCT 80

/* AMD's clock swings from one sample to the next, so a move has to last. */
#define MOVE_SHARE 0.05
#define MOVE_SAMPLES 3

/* Samples that are further apart than this have a gap between them. */
#define GAP_NS (5 * SECOND_NS)

typedef ARRAY(struct sensor_sample) sample_list;

/* Intel's clock reads 0 whenever the GPU rests between two batches. */
static bool has_clock(const struct sensor_sample *sample)
{
    return or_zero(sample->clock_mhz) > 0;
}

static bool is_loaded(const struct sensor_sample *sample)
{
    return or_zero(sample->busy_pct) >= LOADED_PCT;
}

static uint64_t believed_throttles(const struct sensor_row *row)
{
    uint64_t throttles = throttles_parse(row->throttle);
    if (!known(throttles) || or_zero(row->busy_pct) < LOADED_PCT)
        return BLANK;
    return row->busy_pct >= HEAVY_PCT ? throttles : throttles & THROTTLE_HEAT;
}

static int compare_times(const void *a, const void *b)
{
    return compare_numbers(((const struct sensor_sample *)a)->time_ns,
                           ((const struct sensor_sample *)b)->time_ns);
}

static bool read_samples(sample_list *samples, const struct capture *capture)
{
    struct sensor_row row;
    struct stream *stream = stream_sensors(capture, &row);
    while (stream_next(stream))
        if (known(row.time_ns) && (known(row.clock_mhz) || known(row.temperature_c) ||
                                   known(row.power_mw) || *row.throttle))
            MUST_PUSH(*samples,
                      (struct sensor_sample){row.time_ns, row.clock_mhz, row.memory_clock_mhz,
                                             row.temperature_c, row.power_mw, row.power_limit_mw,
                                             row.busy_pct, believed_throttles(&row)});
    if (samples->count > 0)
        qsort(samples->items, samples->count, sizeof *samples->items, compare_times);
    return stream_close(stream);
}

static bool find_span(struct range *span_ns, const struct scope *scope,
                      const struct view_options *options)
{
    *span_ns = scope->submits.is_set ? options->time_ns : (struct range){0};
    if (!scope->frames.is_set)
        return true;
    struct frame_row row;
    struct stream *stream = stream_frames(scope->trace, &row);
    while (stream_next(stream)) {
        if (range_holds(scope->frames, row.frame) && known(row.start_ns)) {
            range_add(span_ns, row.start_ns);
            range_add(span_ns, known_sum(row.start_ns, row.duration_ns));
        }
    }
    return stream_close(stream);
}

/* A range that falls between two samples takes the ones that are within reach. */
static struct range widen_if_empty(struct range span_ns, const sample_list *all)
{
    for (size_t i = 0; i < all->count; i++)
        if (range_holds(span_ns, all->items[i].time_ns))
            return span_ns;
    span_ns.first = known_less(span_ns.first, SENSOR_REACH_NS);
    span_ns.last = known_sum(span_ns.last, SENSOR_REACH_NS);
    return span_ns;
}

static int compare_clocks(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

static uint64_t usual_clock_mhz(const sample_list *all)
{
    ARRAY(uint64_t) clocks = {0};
    for (size_t i = 0; i < all->count; i++)
        if (is_loaded(&all->items[i]) && has_clock(&all->items[i]))
            MUST_PUSH(clocks, all->items[i].clock_mhz);
    uint64_t median = BLANK;
    if (clocks.count > 0) {
        qsort(clocks.items, clocks.count, sizeof *clocks.items, compare_clocks);
        median = clocks.items[clocks.count / 2];
    }
    ARRAY_FREE(clocks);
    return median;
}

struct weighted_mean {
    double sum, weight;
};

static void mean_add(struct weighted_mean *mean, uint64_t value, double weight)
{
    if (known(value))
        *mean = (struct weighted_mean){mean->sum + weight * (double)value, mean->weight + weight};
}

static uint64_t mean_of(struct weighted_mean mean)
{
    return mean.weight > 0 ? known_round(mean.sum / mean.weight) : BLANK;
}

/* Finds the stretches of the whole run, and keeps the part of each that is in the span. */
struct stretch_finder {
    struct stretches *found;
    struct range span_ns;
    uint64_t least_samples;

    int kind; /* of the open stretch; 0 if there is none */
    uint64_t samples, last_ns;
    struct stretch inside;
    struct weighted_mean clock;
};

static void end_stretch(struct stretch_finder *finder)
{
    finder->inside.clock_mhz = mean_of(finder->clock);
    if (finder->kind && finder->samples >= finder->least_samples && finder->inside.samples > 0)
        MUST_PUSH(finder->found->longest, finder->inside);
    *finder = (struct stretch_finder){
        .found = finder->found, .span_ns = finder->span_ns, .least_samples = finder->least_samples};
}

static void follow(struct stretch_finder *finder, const struct sensor_sample *sample, int kind)
{
    if (kind != finder->kind || sample->time_ns - finder->last_ns > GAP_NS)
        end_stretch(finder);
    finder->kind = kind;
    finder->samples++;
    finder->last_ns = sample->time_ns;
    if (!range_holds(finder->span_ns, sample->time_ns))
        return;
    if (finder->inside.samples++ == 0)
        finder->inside.first_ns = sample->time_ns;
    finder->inside.last_ns = sample->time_ns;
    finder->inside.throttles |= or_zero(sample->throttles);
    mean_add(&finder->clock, number_if(has_clock(sample), sample->clock_mhz), 1);
}

static int compare_lengths(const void *a, const void *b)
{
    const struct stretch *left = a, *right = b;
    int order = compare_numbers(right->samples, left->samples);
    return order ? order : compare_numbers(left->first_ns, right->first_ns);
}

static void keep_longest(struct stretch_finder *finder)
{
    end_stretch(finder);
    struct stretches *found = finder->found;
    found->count = found->longest.count;
    if (found->count > 0)
        qsort(found->longest.items, found->count, sizeof(struct stretch), compare_lengths);
    found->longest.count = lesser(found->count, MAX_STRETCHES);
}

static void find_stretches(struct sensors *sensors, const sample_list *all, struct range span_ns)
{
    struct stretch_finder moves = {&sensors->moves, span_ns, .least_samples = MOVE_SAMPLES};
    struct stretch_finder throttled = {&sensors->throttled, span_ns, .least_samples = 1};
    for (size_t i = 0; i < all->count; i++) {
        const struct sensor_sample *sample = &all->items[i];
        double change = known_ratio(sample->clock_mhz, sensors->usual_clock_mhz) - 1;
        if (is_loaded(sample) && has_clock(sample))
            follow(&moves, sample, (change > MOVE_SHARE) - (change < -MOVE_SHARE));
        follow(&throttled, sample, or_zero(sample->throttles) != 0);
    }
    keep_longest(&moves);
    keep_longest(&throttled);
}

static void find_means(struct sensors *sensors)
{
    struct weighted_mean clock = {0}, memory = {0}, busy = {0}, power = {0};
    for (size_t i = 0; i < sensors->samples.count; i++)
        sensors->is_loaded |= is_loaded(&sensors->samples.items[i]);
    for (size_t i = 0; i < sensors->samples.count; i++) {
        const struct sensor_sample *sample = &sensors->samples.items[i];
        if (sensors->is_loaded && !is_loaded(sample))
            continue;
        double weight = sensors->is_loaded ? (double)sample->busy_pct : 1;
        sensors->clock_samples += has_clock(sample);
        mean_add(&clock, number_if(has_clock(sample), sample->clock_mhz), weight);
        mean_add(&memory, sample->memory_clock_mhz, weight);
        mean_add(&power, sample->power_mw, weight);
        mean_add(&busy, sample->busy_pct, 1);
    }
    sensors->clock_mhz = mean_of(clock);
    sensors->memory_clock_mhz = mean_of(memory);
    sensors->power_mw = mean_of(power);
    sensors->busy_pct = mean_of(busy);
}

static void find_extremes(struct sensors *sensors)
{
    uint64_t judged = 0, throttled = 0;
    sensors->max_temperature_c = sensors->power_limit_mw = sensors->throttles = BLANK;
    for (size_t i = 0; i < sensors->samples.count; i++) {
        const struct sensor_sample *sample = &sensors->samples.items[i];
        sensors->max_temperature_c = known_max(sensors->max_temperature_c, sample->temperature_c);
        sensors->power_limit_mw = known_max(sensors->power_limit_mw, sample->power_limit_mw);
        if (!known(sample->throttles))
            continue;
        sensors->throttles = or_zero(sensors->throttles) | sample->throttles;
        judged++;
        throttled += sample->throttles != 0;
    }
    sensors->throttled_share = known_ratio(throttled, judged);
}

static bool is_partial(const struct sensors *sensors, const struct scope *scope,
                       struct range span_ns)
{
    uint64_t covered_ns = GAP_NS;
    for (size_t i = 1; i < sensors->samples.count; i++)
        covered_ns += lesser(
            sensors->samples.items[i].time_ns - sensors->samples.items[i - 1].time_ns, GAP_NS);
    uint64_t end_ns =
        known_min(span_ns.last, capture_number(scope->trace->capture, FACT_DURATION_NS));
    uint64_t length_ns = span_ns.is_set ? known_less(end_ns, span_ns.first)
                                        : known_max(scope->gpu_span_ns, scope->frames_duration_ns);
    return covered_ns < or_zero(length_ns) / 2;
}

bool sensors_find(struct sensors *sensors, const struct capture *capture, const struct scope *scope,
                  const struct view_options *options)
{
    *sensors = (struct sensors){0};
    sample_list all = {0};
    struct range span_ns = {0};
    bool succeeded =
        read_samples(&all, capture) && (all.count == 0 || find_span(&span_ns, scope, options));
    sensors->is_present = succeeded && all.count > 0;
    if (sensors->is_present) {
        span_ns = widen_if_empty(span_ns, &all);
        for (size_t i = 0; i < all.count; i++)
            if (range_holds(span_ns, all.items[i].time_ns))
                MUST_PUSH(sensors->samples, all.items[i]);
        sensors->is_partial = is_partial(sensors, scope, span_ns);
        sensors->usual_clock_mhz = usual_clock_mhz(&all);
        find_means(sensors);
        find_extremes(sensors);
        find_stretches(sensors, &all, span_ns);
    }
    ARRAY_FREE(all);
    return succeeded;
}

void sensors_free(struct sensors *sensors)
{
    ARRAY_FREE(sensors->samples);
    ARRAY_FREE(sensors->moves.longest);
    ARRAY_FREE(sensors->throttled.longest);
}

static void write_stretches(struct records *object, const char *name,
                            const struct stretches *stretches)
{
    struct records list = records_begin_list(object, name);
    for (size_t i = 0; i < stretches->longest.count; i++) {
        const struct stretch *stretch = &stretches->longest.items[i];
        char text[THROTTLES_TEXT_BYTES];
        records_number(&list, "first_ns", stretch->first_ns);
        records_number(&list, "last_ns", stretch->last_ns);
        records_number(&list, "samples", stretch->samples);
        records_number(&list, "clock_mhz", stretch->clock_mhz);
        records_text(&list, "throttle",
                     throttles_format(text, number_if(stretch->throttles, stretch->throttles)));
        records_end_row(&list);
    }
    records_end(&list);
}

void sensors_write(const struct sensors *sensors, struct records *object)
{
    if (!sensors->is_present)
        return;
    char text[THROTTLES_TEXT_BYTES];
    size_t count = sensors->samples.count;
    struct records fields = records_begin_member(object, "sensors");
    records_number(&fields, "samples", count);
    records_number(&fields, "first_ns", count ? sensors->samples.items[0].time_ns : BLANK);
    records_number(&fields, "last_ns", count ? sensors->samples.items[count - 1].time_ns : BLANK);
    records_flag(&fields, "is_partial", sensors->is_partial);
    records_flag(&fields, "is_loaded", sensors->is_loaded);
    records_number(&fields, "busy_pct", sensors->busy_pct);
    records_number(&fields, "clock_mhz", sensors->clock_mhz);
    records_number(&fields, "memory_clock_mhz", sensors->memory_clock_mhz);
    records_number(&fields, "max_temperature_c", sensors->max_temperature_c);
    records_number(&fields, "power_mw", sensors->power_mw);
    records_number(&fields, "power_limit_mw", sensors->power_limit_mw);
    records_number(&fields, "usual_clock_mhz", sensors->usual_clock_mhz);
    records_number(&fields, "clock_move_count", sensors->moves.count);
    write_stretches(&fields, "clock_moves", &sensors->moves);
    records_text(&fields, "throttle", throttles_format(text, sensors->throttles));
    records_real(&fields, "throttled_pct", 100 * sensors->throttled_share);
    records_number(&fields, "throttled_count", sensors->throttled.count);
    write_stretches(&fields, "throttled", &sensors->throttled);
    records_end(&fields);
}
