#include "core/overlay/parts.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void panel_say(struct panel *panel, uint32_t colour, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments); /* NOLINT(clang-analyzer-valist.*) */
    va_end(arguments);
    if (panel->row < panel->end_row)
        picture_text(panel->picture, 0, panel->row++, panel->columns, colour, line);
}

/* In whole numbers, since the decimal point of printf's %f follows the program's locale. */
struct figure_text figure_ms(uint64_t ns, int decimals)
{
    static const uint64_t powers[] = {1, 10, 100, 1000};
    struct figure_text figure = {"-"};
    for (; ns != BLANK && decimals >= 0; decimals--) {
        uint64_t one = powers[decimals], steps = divide_rounded(ns, MILLISECOND_NS / one);
        int length = snprintf(figure.text, sizeof figure.text, "%" PRIu64 "%s%.*" PRIu64,
                              steps / one, decimals ? "." : "", decimals, steps % one);
        if (length <= FIGURE_COLUMNS - 2)
            break;
    }
    return figure;
}

void panel_label_scale(const struct panel *panel, uint64_t top_ns)
{
    char label[32];
    int decimals = top_ns < 10 * MILLISECOND_NS ? 2 : top_ns < 100 * MILLISECOND_NS;
    snprintf(label, sizeof label, "%s ms", figure_ms(top_ns, decimals).text);
    picture_text_before(panel->picture, panel->columns, panel->row, INK_DIM, label);
}
