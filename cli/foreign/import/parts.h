/* Cuts a ledger into parts of a few thousand kernels each. A capture and its view take about 3 kB
 * for a name, several times what the ledger does, so a comparison takes one part at a time.
 *
 * All that a view may gather into one row is in one part. Only the roots are in several, each time
 * with that part's share of their figures. The first part has all that is not a kernel. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_PARTS_H
#define VKLAP_CLI_FOREIGN_IMPORT_PARTS_H

#include "cli/foreign/import/ledger.h"

struct parts {
    ARRAY(struct part_member) members; /* the ledger's entries, part after part */
    size_t taken;
};

/* Of a finished ledger, for views with those options. */
struct parts parts_plan(const struct ledger *ledger, const struct view_options *options);

static inline bool parts_remain(const struct parts *parts)
{
    return parts->taken < parts->members.count;
}

/* As ledger_to_capture, for the next part, whose entries it uses up. */
struct capture *parts_take(struct parts *parts, struct ledger *ledger, const char *name,
                           const char *source);
void parts_free(struct parts *parts);

#endif
