/* Works timers' figures out anew from trace.csv, for a range or for several timers together. */
#ifndef VKLAP_CLI_MODEL_VIEW_TALLY_H
#define VKLAP_CLI_MODEL_VIEW_TALLY_H

#include "cli/model/view/scope.h"

struct tally;

/* Whether any row had no time, and whether any had no statistics. */
struct trace_blanks {
    bool has_untimed, has_uncounted;
};

struct tally *tally_new(void);

/* Accepts NULL. */
void tally_free(struct tally *tally);

/* Reads the trace once, or twice if it was sorted. Each of the `map_count` maps has an entry for
 * each of the capture's timers: the tally that receives its calls, or NULL. False after a printed
 * fault. `lost_rows` is as for scan_trace. */
bool tally_trace(const struct scope *scope, struct tally **const *maps, size_t map_count,
                 bool *lost_rows);

struct trace_blanks tally_blanks(const struct tally *tally);

/* Sets the figures that depend on single calls and frames: spreads, percentiles, `frames`. */
void tally_copy_spread(struct tally *tally, struct timer *timer);

/* Sets those, the counts and the totals, but not self time. What the trace lacks becomes blank. */
void tally_copy_all(struct tally *tally, const struct scope *scope, struct timer *timer);

#endif
