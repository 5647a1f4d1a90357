#include "cli/foreign/export/duration_texts.h"

#include "cli/support/units.h"

static const struct short_piece *show_in(struct short_piece *piece, uint64_t ns)
{
    piece->bytes =
        (uint8_t)snprintf(piece->text, sizeof piece->text, "%.30s", show_duration(ns).text);
    return piece;
}

const struct short_piece *duration_text(struct duration_texts *memory, uint64_t ns)
{
    uint64_t step_ns = 1;
    size_t dropped = 0;
    for (; dropped < COUNT_OF(memory->texts) && ns >= 1000 * step_ns; dropped++)
        step_ns *= 10;
    if (dropped == COUNT_OF(memory->texts))
        return show_in(&memory->other, ns);
    /* Exactly half a step may round either way, so it has a text of its own. */
    int rest_to_half = compare_numbers(2 * (ns % step_ns), step_ns);
    struct short_piece *text =
        &memory->texts[dropped][2 * (ns / step_ns) + (size_t)(rest_to_half + 1)];
    return text->bytes > 0 ? text : show_in(text, ns);
}
