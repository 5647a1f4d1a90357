#include "cli/commands/top/head.h"

#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/quantity.h"

#include <inttypes.h>
#include <string.h>

#define LEVELS 8

static char *describe_pace(const struct live_head *head)
{
    char *text = known(head->fps_tenths) ? must_format("%" PRIu64 ".%" PRIu64 " fps",
                                                       head->fps_tenths / 10, head->fps_tenths % 10)
                                         : must_strdup(SHOWN_BLANK " fps");
    must_append(&text, ", ", "%s a frame", show_duration(head->frame_mean_ns).text);
    if (known(head->gpu_busy_pct))
        must_append(&text, "; ", "GPU busy %" PRIu64 "%%", head->gpu_busy_pct);
    else
        must_append(&text, "; ", "GPU busy unknown");
    if (known(head->gpu_busy_pct) && head->untimed_frames)
        must_append(&text, " ", "in %zu of %zu frames", head->frame_count - head->untimed_frames,
                    head->frame_count);
    must_append(&text, "; ", "%s", bound_phrase(head->bound));
    return text;
}

static bool terminal_takes_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);
        if (locale && *locale)
            return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
    }
    return false;
}

/* A cell is as tall as the slowest of its frames, so that no stutter is averaged away. */
static char *draw_sparkline(const struct live_head *head, size_t width)
{
    static const char *const blocks[LEVELS] = {"\u2581", "\u2582", "\u2583", "\u2584",
                                               "\u2585", "\u2586", "\u2587", "\u2588"};
    static const char *const plain[LEVELS] = {"_", ".", ",", "-", "=", "+", "*", "#"};
    const char *const *levels = terminal_takes_utf8() ? blocks : plain;
    char *scale = must_format("max %s", show_duration(head->frame_max_ns).text);
    size_t room =
        greater(known_less(lesser(width, (size_t)2 * RECENT_FRAMES), strlen(scale) + 2), 1);
    size_t step = (RECENT_FRAMES + room - 1) / room;
    char *text = must_strdup("");
    for (size_t first = 0; first < head->frame_count; first += step) {
        uint64_t ns = BLANK;
        for (size_t i = first; i < lesser(first + step, head->frame_count); i++)
            ns = known_max(ns, head->frame_ns[i]);
        double share = known_ratio(ns, head->frame_max_ns);
        must_append(&text, "", "%s",
                    isnan(share) ? " " : levels[lesser((uint64_t)(share * LEVELS), LEVELS - 1)]);
    }
    must_append(&text, "  ", "%s", scale);
    free(scale);
    return text;
}

static char *describe_hitch(const struct live_head *head)
{
    const struct live_hitch *hitch = &head->hitch;
    if (!known(hitch->frame))
        return must_strdup("No hitch so far");
    char *text = must_format("Last hitch %s", show_duration(hitch->slow_ns).text);
    if (known(head->end_ns) && known(hitch->end_ns))
        must_append(&text, ", ", "%" PRIu64 " s ago",
                    known_less(head->end_ns, hitch->end_ns) / SECOND_NS);
    if (known(hitch->cause_ns))
        must_append(&text, ": ", "+%s %s", show_duration(hitch->cause_ns).text, hitch->cause);
    else
        must_append(&text, ": ", "%s", hitch->cause);
    return text;
}

char *head_line(const struct live_head *head, size_t line, size_t width)
{
    return line == 0   ? describe_pace(head)
           : line == 1 ? draw_sparkline(head, width)
                       : describe_hitch(head);
}
