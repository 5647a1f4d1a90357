#include "cli/model/capture/pairs.h"

#include "core/format/run_link.h"

#include <string.h>

bool capture_may_be_paired(const struct capture *capture)
{
    return strstr(capture_text(capture, FACT_RUN_ID), RUN_ANNOTATE_MARK) != NULL;
}

static bool are_alike(const struct capture *a, const struct capture *b)
{
    static const enum text_fact facts[] = {FACT_RUN_ID, FACT_PROGRAM, FACT_APPLICATION, FACT_DEVICE,
                                           FACT_DRIVER};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (strcmp(capture_text(a, facts[i]), capture_text(b, facts[i])) != 0)
            return false;
    return true;
}

const struct capture *pairs_find_partner(const struct capture *capture,
                                         const struct capture *const *captures, size_t count)
{
    if (!capture_may_be_paired(capture))
        return NULL;
    size_t place = 0, own_count = 0, other_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (captures[i] == capture)
            place = own_count;
        own_count += capture_is_counted(captures[i]) == capture_is_counted(capture) &&
                     are_alike(captures[i], capture);
    }
    const struct capture *partner = NULL;
    for (size_t i = 0; i < count; i++)
        if (capture_is_counted(captures[i]) != capture_is_counted(capture) &&
            are_alike(captures[i], capture) && other_count++ == place)
            partner = captures[i];
    return own_count == other_count ? partner : NULL;
}
