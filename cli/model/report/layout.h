/* The page's named views of the timers, as the [report] section sets them. KEY sets every view, and
 * NAME.KEY makes a view and sets that one. */
#ifndef VKLAP_CLI_MODEL_REPORT_LAYOUT_H
#define VKLAP_CLI_MODEL_REPORT_LAYOUT_H

#include "cli/support/records.h"
#include "core/base/array.h"
#include "core/base/spelling.h"

#define LAYOUT_KEY_COUNT 13

struct named_view {
    char *name;
    bool is_set[LAYOUT_KEY_COUNT];
    uint64_t values[LAYOUT_KEY_COUNT];
};

/* All zeros is the default. */
struct layout {
    struct named_view common;
    ARRAY(struct named_view) views;
};

/* The KEY of NAME.KEY. */
const char *layout_key_of(const char *name);

bool layout_has_key(const char *name);
void layout_offer_keys(struct spelling *spelling);

/* For a name that it has. Returns NULL, or the mistake, which the caller frees. */
char *layout_set(struct layout *layout, const char *name, const char *value);

/* Adds the field "views" to a JSON object. */
void layout_write_json(const struct layout *layout, struct records *object);

void layout_free(struct layout *layout);

#endif
