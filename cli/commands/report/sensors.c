/* The summary's lines on the GPU's clock and throttling. */
#include "cli/commands/report/print.h"
#include "cli/model/capture/throttles.h"
#include "cli/support/units.h"

#define STRETCHES_SHOWN 3

static char *describe_clock(const struct sensors *sensors)
{
    char *text = NULL;
    if (known(sensors->clock_mhz))
        must_append(&text, "", "%s MHz", show_count(sensors->clock_mhz).text);
    if (known(sensors->memory_clock_mhz))
        must_append(&text, ", ", "memory %s MHz", show_count(sensors->memory_clock_mhz).text);
    if (!text)
        text = must_strdup("unknown");
    if (known(sensors->max_temperature_c))
        must_append(&text, "; ", "up to %s C", show_count(sensors->max_temperature_c).text);
    if (known(sensors->power_mw))
        must_append(&text, "; ", "%.0f W", known_ratio(sensors->power_mw, 1000));
    if (known(sensors->power_mw) && known(sensors->power_limit_mw))
        must_append(&text, " of ", "%.0f W", known_ratio(sensors->power_limit_mw, 1000));
    must_append(&text, " ", "(%s sample%s)", show_count(sensors->samples.count).text,
                plural(sensors->samples.count));
    return text;
}

static struct shown show_when(uint64_t first_ns, uint64_t last_ns)
{
    struct shown shown;
    if (first_ns == last_ns)
        snprintf(shown.text, sizeof shown.text, "at %.16s", show_clock_time(first_ns).text);
    else
        snprintf(shown.text, sizeof shown.text, "from %.16s to %.16s",
                 show_clock_time(first_ns).text, show_clock_time(last_ns).text);
    return shown;
}

static void print_stretches(struct sheet *sheet, const struct stretches *stretches)
{
    for (size_t i = 0; i < stretches->longest.count && i < STRETCHES_SHOWN; i++) {
        const struct stretch *stretch = &stretches->longest.items[i];
        char *text = must_strdup(show_when(stretch->first_ns, stretch->last_ns).text);
        if (known(stretch->clock_mhz))
            must_append(&text, ": ", "%s MHz", show_count(stretch->clock_mhz).text);
        sheet_line(sheet, STYLE_PLAIN, "", "%s", text);
        free(text);
    }
    if (stretches->count > STRETCHES_SHOWN)
        sheet_line(sheet, STYLE_PLAIN, "", "and %s more, none of them longer",
                   show_count(stretches->count - STRETCHES_SHOWN).text);
}

static void print_throttling(struct sheet *sheet, const struct sensors *sensors)
{
    char *reasons = NULL, word[THROTTLES_TEXT_BYTES];
    for (uint64_t throttle = 1; throttle <= THROTTLE_OTHER; throttle *= 2)
        if (sensors->throttles & throttle)
            must_append(&reasons, " and ", "%s",
                        throttle == THROTTLE_OTHER ? "an unnamed limit"
                                                   : throttles_format(word, throttle));
    sheet_line(sheet, STYLE_WARNING, "Throttled", "by %s, in %s of the samples under load", reasons,
               show_percent(sensors->throttled_share).text);
    free(reasons);
    print_stretches(sheet, &sensors->throttled);
}

void sensors_print(struct sheet *sheet, const struct sensors *sensors)
{
    if (!sensors->is_present)
        return;
    if (sensors->samples.count == 0) {
        sheet_line(sheet, STYLE_BOLD, "GPU clock", "not sampled in this range");
        return;
    }
    char *clock = describe_clock(sensors);
    sheet_line(sheet, STYLE_BOLD, "GPU clock", "%s", clock);
    free(clock);
    if (sensors->is_partial)
        sheet_line(sheet, STYLE_PLAIN, "", "the samples, %s, cover under half of the time",
                   show_when(sensors->samples.items[0].time_ns,
                             sensors->samples.items[sensors->samples.count - 1].time_ns)
                       .text);
    if (!sensors->is_loaded)
        sheet_line(sheet, STYLE_PLAIN, "", "%s",
                   known(sensors->busy_pct)
                       ? "the load was light, so the GPU may have run below its full clock"
                       : "the load is unknown, so the clock and throttling are not judged");
    else if (!known(sensors->throttles))
        sheet_line(sheet, STYLE_PLAIN, "", "the driver does not say whether it was throttled");
    if (sensors->moves.count > 0) {
        sheet_line(sheet, STYLE_WARNING, "Clock moved", "from the run's usual %s MHz, under load",
                   show_count(sensors->usual_clock_mhz).text);
        print_stretches(sheet, &sensors->moves);
    }
    if (or_zero(sensors->throttles))
        print_throttling(sheet, sensors);
}
