/* Chooses what a timeline keeps of a long run. A unit is all the rows of one frame or, with no
 * frames, of one batch. It may be in several folders: the capture's own, and those of hitches. */
#ifndef VKLAP_CLI_COMMANDS_HTML_TIMELINE_UNITS_H
#define VKLAP_CLI_COMMANDS_HTML_TIMELINE_UNITS_H

#include "cli/support/range.h"
#include "core/base/array.h"

struct timeline_unit {
    uint64_t key;
    uint64_t bytes; /* once it is kept, what is left of its room */
    uint32_t folder;
    bool is_kept, is_cut;
};

/* Set `budget_bytes`. Weigh every row, settle, keep some units, forget the others, and then ask
 * about each row. */
struct timeline_units {
    uint64_t budget_bytes, all_bytes, kept_bytes;
    size_t kept_count;
    size_t ordered_count; /* how many at the list's start are in order, with no key twice */
    size_t latest;        /* the one that was weighed last */
    ARRAY(struct timeline_unit) list; /* once settled, one for each key, in order */
};

void units_weigh(struct timeline_units *units, uint64_t key, uint32_t folder, size_t bytes);

/* Before settling: forgets what the first folder has of this unit and the later ones. */
void units_forget_from(struct timeline_units *units, uint64_t key);

/* Takes each unit from the folder that has the most of it. */
void units_settle(struct timeline_units *units);

/* NULL if no row had that key. */
struct timeline_unit *units_find(const struct timeline_units *units, uint64_t key);

/* Keeps the unit, if there is one, unless that would fill more than `percent` of the budget. */
bool units_keep(struct timeline_units *units, struct timeline_unit *unit, unsigned percent);

void units_forget_unkept(struct timeline_units *units);

/* Whether a unit with one of those keys is kept. None is if the range is not set. */
bool units_keep_any(const struct timeline_units *units, struct range keys);

/* Whether a row is for the page. */
bool units_admit(struct timeline_units *units, uint64_t key, uint32_t folder, size_t bytes);

#endif
