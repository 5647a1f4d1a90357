#include "cli/model/capture/shader_words.h"

#include "cli/support/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct shown show_basis_points(const char *prefix, uint64_t basis_points)
{
    char digits[OCCUPANCY_TEXT_BYTES];
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%s%.16s%%", prefix,
             format_basis_points(digits, (uint32_t)basis_points));
    return shown;
}

struct shown show_occupancy(const struct shader_row *row)
{
    uint64_t basis_points = known_min(row->occupancy_bp, row->at_most_bp);
    bool is_exact = known(row->occupancy_bp) && !(row->shader.notes & SHADER_NOTE(UPPER_BOUND));
    if (!known(basis_points))
        return (struct shown){SHOWN_BLANK};
    return show_basis_points(is_exact ? "" : "<=", basis_points);
}

char *in_words(const char *name)
{
    char *words = must_strdup(name);
    for (char *at = words; (at = strchr(at, '_'));)
        *at = ' ';
    return words;
}

char *limiters_text(const struct shader_row *row)
{
    char *names = NULL;
    for (enum limiter limiter = 0; limiter < LIMITER_COUNT; limiter++)
        if (row->limiters >> limiter & 1)
            must_append(&names, ", ", "%s", limiter_name(limiter));
    char *text = in_words(names ? names : known(row->occupancy_bp) ? "none" : SHOWN_BLANK);
    free(names);
    return text;
}
