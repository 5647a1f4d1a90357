#include "cli/foreign/export/duration_texts.h"

#include "core/base/array.h"

struct shown duration_text(struct duration_texts *memory, uint64_t ns)
{
    uint64_t step_ns = 1;
    size_t dropped = 0;
    for (; dropped < COUNT_OF(memory->texts) && ns >= 1000 * step_ns; dropped++)
        step_ns *= 10;
    /* The longest durations show more digits, and half a step may round either way. */
    if (dropped == COUNT_OF(memory->texts) || 2 * (ns % step_ns) == step_ns)
        return show_duration(ns);
    struct shown *shown = &memory->texts[dropped][(ns + step_ns / 2) / step_ns];
    if (!shown->text[0])
        *shown = show_duration(ns);
    return *shown;
}
