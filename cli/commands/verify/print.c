#include "cli/commands/verify/print.h"

#include "cli/jobs/trial.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static const struct {
    const char *name;
    enum style style;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_OK] = {"ok", STYLE_GOOD},        [VERDICT_WRONG] = {"wrong", STYLE_BAD},
    [VERDICT_OPEN] = {"open", STYLE_WARNING}, [VERDICT_HIGH] = {"high", STYLE_WARNING},
    [VERDICT_SPARE] = {"spare", STYLE_DIM},   [VERDICT_SKIPPED] = {"skipped", STYLE_DIM},
};

static struct shown show_figure(enum figure_form form, double value)
{
    struct shown shown;
    if (form == FORM_RATIO)
        snprintf(shown.text, sizeof shown.text, "%.3g", value);
    else
        snprintf(shown.text, sizeof shown.text, fabs(value) < 1 ? "%+.1f%%" : "%+.0f%%",
                 100 * value);
    return shown;
}

/* The caller frees each of these three. */
static char *measured_text(const struct line *line)
{
    if (line->found || line->form == FORM_NONE)
        return must_strdup(line->found ? line->found : "");
    return must_format(line->form == FORM_RATIO ? "1:%s:1" : "%s",
                       show_figure(line->form, line->figure.median).text);
}

static char *spread_text(const struct line *line)
{
    if (line->found || line->form == FORM_NONE)
        return must_strdup("");
    if (line->figure.count == 1)
        return must_strdup("one round");
    return must_format("%s to %s", show_figure(line->form, line->figure.low).text,
                       show_figure(line->form, line->figure.high).text);
}

static char *driver_text(const struct job *device)
{
    if (!device->driver.driverName[0])
        return must_format("driver version %#x", device->device.driverVersion);
    return must_format("%s%s%s", device->driver.driverName, device->driver.driverInfo[0] ? " " : "",
                       device->driver.driverInfo);
}

/* Takes over the text. */
static void print_text(bool is_markdown, const char *heading, char *text)
{
    if (is_markdown) {
        char *printable = text_printable(text);
        printf("%s%s", heading, *heading ? " " : "");
        print_as_markdown(stdout, printable);
        putchar('\n');
        free(printable);
    } else {
        print_paragraph(stdout, STYLE_PLAIN, heading, *heading ? strlen(heading) + 1 : 0, "%s",
                        text);
    }
    free(text);
}

static void print_heading(const struct device_lines *result, bool is_markdown)
{
    const struct job *device = &result->device;
    print_text(is_markdown, is_markdown ? "###" : "",
               must_format("Device %u: %s", device->device_index, device->device.deviceName));
    if (is_markdown)
        putchar('\n');
    struct utsname system = {0};
    uname(&system);
    char *driver = driver_text(device);
    print_text(is_markdown, "",
               must_format("%s; Vulkan %u.%u; ids %04x:%04x; timestamp period %g ns; %s; vklap %s",
                           driver, VK_API_VERSION_MAJOR(device->device.apiVersion),
                           VK_API_VERSION_MINOR(device->device.apiVersion), device->device.vendorID,
                           device->device.deviceID, device->device.limits.timestampPeriod,
                           system.machine, VKLAP_VERSION));
    free(driver);
    putchar('\n');
}

/* Lines that have the same note share its number, which is from 1. Markdown is for publishing, so
 * it leaves out what a failed job printed, which may name the user's folders. */
static size_t number_note(text_list *notes, const char *note, bool is_markdown)
{
    char *text = must_strdup(note), *said = strstr(text, TRIAL_SAID);
    if (said && is_markdown)
        *said = '\0';
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i], text) == 0) {
            free(text);
            return i + 1;
        }
    MUST_PUSH(*notes, text);
    return notes->count;
}

static void print_lines(const struct device_lines *result, bool is_markdown)
{
    static const struct table_column columns[] = {
        {.title = "line", .left = true},         {.title = "verdict", .left = true},
        {.title = "measured", .optional = true}, {.title = "middle half", .optional = true},
        {.title = "note", .optional = true},     {0},
    };
    struct table table = table_new(columns);
    text_list notes = {0};
    for (size_t i = 0; i < result->lines.count; i++) {
        const struct line *line = &result->lines.items[i];
        char *measured = measured_text(line), *spread = spread_text(line);
        table_add(&table, line->name);
        table_add_styled(&table, verdicts[line->verdict].style, verdicts[line->verdict].name);
        table_add(&table, measured);
        table_add(&table, spread);
        table_add(&table,
                  line->note ? show_count(number_note(&notes, line->note, is_markdown)).text : "");
        free(measured);
        free(spread);
    }
    table_print_part(&table, stdout, is_markdown, true);
    table_free(&table);
    if (notes.count > 0)
        putchar('\n');
    for (size_t i = 0; i < notes.count; i++) {
        char *number = must_format("%zu.", i + 1);
        print_text(is_markdown, number, must_format("%s.", notes.items[i]));
        free(number);
    }
    text_list_free(&notes);
}

static void print_conclusion(const struct device_lines *result, bool is_markdown)
{
    char *wrong = NULL, *unsettled = NULL;
    size_t counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < result->lines.count; i++) {
        const struct line *line = &result->lines.items[i];
        if (line->verdict == VERDICT_WRONG)
            must_append(&wrong, "; ", "%s", line->name);
        else if (line->verdict == VERDICT_OPEN && check_facts[line->check].must_settle)
            must_append(&unsettled, "; ", "%s", line->name);
        counts[line->verdict]++;
    }
    char *tally = NULL;
    for (enum line_verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict] > 0)
            must_append(&tally, ", ", "%zu %s", counts[verdict], verdicts[verdict].name);
    char *text = wrong       ? must_format("Wrong: %s.", wrong)
                 : unsettled ? must_format("Not settled: %s.", unsettled)
                             : must_format("Passed: %s.", tally ? tally : "no line applies");
    free(tally);
    if (result->device.device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        must_append(&text, " ", "This device runs on the CPU, so its costs say nothing of a GPU.");
    putchar('\n');
    print_text(is_markdown, "", text);
    free(wrong);
    free(unsettled);
}

static void write_line(struct records *records, const struct job *device, const struct line *line)
{
    bool has_figure = line->form != FORM_NONE;
    records_number(records, "device_index", device->device_index);
    records_text(records, "device", device->device.deviceName);
    records_own_text(records, "driver", driver_text(device));
    records_text(records, "check", check_facts[line->check].name);
    records_text(records, "line", line->name);
    records_text(records, "verdict", verdicts[line->verdict].name);
    records_real(records, "median", has_figure ? line->figure.median : NAN);
    records_real(records, "low", has_figure ? line->figure.low : NAN);
    records_real(records, "high", has_figure ? line->figure.high : NAN);
    records_number(records, "samples", has_figure ? line->figure.count : BLANK);
    records_text(records, "found", line->found ? line->found : "");
    records_text(records, "note", line->note ? line->note : "");
    records_end_row(records);
}

static void write_lines(const verification *devices, enum format format)
{
    struct records records = records_begin(stdout, format);
    write_line(&records, &(struct job){0}, &(struct line){.name = ""});
    for (size_t i = 0; i < devices->count; i++)
        for (size_t j = 0; j < devices->items[i].lines.count; j++)
            write_line(&records, &devices->items[i].device, &devices->items[i].lines.items[j]);
    records_end_output(&records);
}

void verify_print(const verification *devices, enum format format)
{
    if (!format_is_sheet(format))
        write_lines(devices, format);
    for (size_t i = 0; format_is_sheet(format) && i < devices->count; i++) {
        if (i > 0)
            putchar('\n');
        print_heading(&devices->items[i], format == FORMAT_MARKDOWN);
        print_lines(&devices->items[i], format == FORMAT_MARKDOWN);
        print_conclusion(&devices->items[i], format == FORMAT_MARKDOWN);
    }
}
