#include "cli/model/capture/pairs.h"

#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "core/format/run_link.h"

#include <string.h>

bool capture_may_be_paired(const struct capture *capture)
{
    return strstr(capture_text(capture, FACT_RUN_ID), RUN_ANNOTATE_MARK) != NULL;
}

/* The same for the captures that could be partners. The caller frees it. */
static char *kin_key(const struct capture *capture)
{
    static const enum text_fact facts[] = {FACT_RUN_ID, FACT_PROGRAM, FACT_APPLICATION, FACT_DEVICE,
                                           FACT_DRIVER};
    char *key = NULL;
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const char *text = capture_text(capture, facts[i]);
        must_append(&key, "", "%zu:%s", strlen(text), text);
    }
    return key;
}

/* The indices of the captures with one key. */
struct kin {
    ARRAY(size_t) timed;
    ARRAY(size_t) counted;
};

const struct capture **pairs_find_partners(const struct capture *const *captures, size_t count)
{
    struct kin *kins = must_calloc(count, sizeof *kins); /* each at its first member's index */
    struct names *by_key = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!capture_may_be_paired(captures[i]))
            continue;
        char *key = kin_key(captures[i]);
        struct kin *kin = &kins[names_add(&by_key, key, i)];
        free(key);
        if (capture_is_counted(captures[i]))
            MUST_PUSH(kin->counted, i);
        else
            MUST_PUSH(kin->timed, i);
    }
    names_free(&by_key);

    const struct capture **partners = must_calloc(count, sizeof *partners);
    for (struct kin *kin = kins; kin < kins + count; kin++) {
        for (size_t i = 0; kin->timed.count == kin->counted.count && i < kin->timed.count; i++) {
            partners[kin->timed.items[i]] = captures[kin->counted.items[i]];
            partners[kin->counted.items[i]] = captures[kin->timed.items[i]];
        }
        ARRAY_FREE(kin->timed);
        ARRAY_FREE(kin->counted);
    }
    free(kins);
    return partners;
}
