#include "cli/commands/peaks/print.h"

#include "cli/support/table.h"
#include "cli/support/units.h"

static const struct {
    const char *title, *unit;
} labels[PEAK_KIND_COUNT] = {
    [PEAK_FP32] = {"32-bit floats", "GFLOP/s"},      [PEAK_FP16] = {"16-bit floats", "GFLOP/s"},
    [PEAK_FP64] = {"64-bit floats", "GFLOP/s"},      [PEAK_INTEGER] = {"32-bit integers", "Gop/s"},
    [PEAK_SPECIAL] = {"special functions", "Gop/s"}, [PEAK_READ] = {"memory read", "GB/s"},
    [PEAK_WRITE] = {"memory write", "GB/s"},         [PEAK_COPY] = {"memory copy", "GB/s"},
};

static const struct term gaps[] = {
    [PEAK_MEASURED] = {"", ""},
    [PEAK_NOT_OFFERED] = {"not_offered", "the device does not offer it"},
    [PEAK_WRONG_RESULT] = {"wrong_result", "a kernel gave a wrong result"},
    [PEAK_WRONG_CLOCK] = {"wrong_clock", "the device's timestamps disagree with the host's clock"},
};

const char *peak_gap_explanation(enum peak_gap gap)
{
    return gaps[gap].text;
}

static struct shown show_billions(double per_second)
{
    double billions = per_second / 1e9;
    if (isnan(billions) || billions >= 99.95)
        return show_count(known_round(billions));
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%#.3g", billions);
    return shown;
}

/* Returns whether any spread is wide. */
static bool print_table(const struct peaks_measurement *measurement)
{
    static const struct table_column columns[] = {
        {.title = "peak", .left = true},
        {.title = "rate"},
        {.title = "unit", .left = true},
        {.title = "spread"},
        {.title = "note", .left = true, .shrinks = true, .optional = true},
        {0},
    };
    struct table table = table_new(columns);
    bool any_is_wide = false;
    for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++) {
        const struct peak *peak = &measurement->peaks.of[kind];
        bool is_wide = peak->spread > PEAKS_WIDE_SPREAD;
        any_is_wide |= is_wide;
        table_add(&table, labels[kind].title);
        table_add(&table, show_billions(peak->per_second).text);
        table_add(&table, labels[kind].unit);
        table_add_styled(&table, is_wide ? STYLE_WARNING : STYLE_PLAIN,
                         show_percent(peak->spread).text);
        table_add(&table, peak_gap_explanation(measurement->gaps[kind]));
    }
    table_print(&table, stdout);
    table_free(&table);
    return any_is_wide;
}

static void print_device(const struct device_result *result)
{
    const struct peaks_measurement *measurement = &result->measurement;
    const struct peaks *peaks = &measurement->peaks;
    print_paragraph(stdout, STYLE_PLAIN, "", 0, "Device %u: %s%s%s", result->index,
                    peaks->device.name, *peaks->device.driver_info ? ", " : "",
                    peaks->device.driver_info);
    putchar('\n');
    bool is_unsteady = print_table(measurement);
    putchar('\n');
    print_paragraph(stdout, STYLE_PLAIN, "", 0,
                    "Each rate is the best round's. Memory is a buffer of %s, and a copy counts "
                    "the bytes both ways.",
                    show_bytes(measurement->buffer_bytes).text);
    if (is_unsteady)
        print_paragraph(stdout, STYLE_WARNING, "Unsteady:", sizeof "Unsteady:",
                        "a spread is above %.0f%%, so that peak may be too low. Close other "
                        "programs and measure again, or raise --rounds.",
                        100 * PEAKS_WIDE_SPREAD);
    if (result->is_cpu)
        print_paragraph(stdout, STYLE_PLAIN, "", 0,
                        "This device runs on the CPU, so its peaks say nothing of a GPU.");
}

static void write_peak(struct records *records, const struct device_result *result,
                       enum peak_kind kind)
{
    peaks_write_fields(records, &result->measurement.peaks, kind);
    records_number(records, "device_index", result->index);
    records_text(records, "note", gaps[result->measurement.gaps[kind]].name);
    records_end_row(records);
}

static void write_peaks(const device_results *results, enum format format)
{
    struct records records = records_begin(stdout, format);
    write_peak(&records, &(struct device_result){0}, 0);
    for (size_t i = 0; i < results->count; i++)
        for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
            write_peak(&records, &results->items[i], kind);
    records_end_output(&records);
}

void peaks_print(const device_results *results, enum format format)
{
    if (format != FORMAT_TABLE)
        write_peaks(results, format);
    for (size_t i = 0; format == FORMAT_TABLE && i < results->count; i++) {
        if (i > 0)
            putchar('\n');
        print_device(&results->items[i]);
    }
}
