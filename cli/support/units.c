#include "cli/support/units.h"

#include "core/base/csv_writer.h"

#include <math.h>
#include <stdio.h>

static const struct shown blank = {SHOWN_BLANK};

/* `units` ends with NULL. A whole number of the unit `exact` has no decimals. */
static struct shown scaled(double value, double step, const char *const *units, size_t exact)
{
    if (!isfinite(value))
        return blank;
    size_t unit = 0;
    for (; fabs(value) >= 999.5 && units[unit + 1]; unit++)
        value /= step;
    double size = fabs(value);
    int decimals = size >= 99.95 || (unit == exact && size == floor(size)) ? 0
                   : size >= 9.995                                         ? 1
                                                                           : 2;
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%.*f%s", decimals, value, units[unit]);
    return shown;
}

struct shown show_duration(uint64_t ns)
{
    return show_real_duration(known_real(ns));
}

struct shown show_real_duration(double ns)
{
    static const char *const units[] = {" ps", " ns", " us", " ms", " s", NULL};
    return ns == 0 ? (struct shown){"0"} : scaled(ns * 1000, 1000, units, 1);
}

struct shown show_count(uint64_t count)
{
    if (!known(count))
        return blank;
    char digits[DECIMAL_MAX_DIGITS];
    size_t length = (size_t)(format_decimal(digits, count) - digits);
    struct shown shown = {0};
    char *out = shown.text;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return shown;
}

struct shown show_amount(double amount)
{
    if (amount > 0 && amount < 0.005)
        return (struct shown){"<0.01"};
    return scaled(amount, 1000, (const char *[]){"", "k", "M", "G", "T", NULL}, 0);
}

struct shown show_bytes(uint64_t bytes)
{
    return scaled(known_real(bytes), 1024,
                  (const char *[]){" B", " KiB", " MiB", " GiB", " TiB", NULL}, 0);
}

struct shown show_percent(double share)
{
    if (!isfinite(share))
        return blank;
    if (share > 0 && share < 0.0005)
        return (struct shown){"<0.1%"};
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%.1f%%", 100 * share);
    return shown;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
