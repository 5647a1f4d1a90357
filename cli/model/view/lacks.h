/* What a view's figures miss of the work that they stand for. The capture's coverage says which
 * parts of the run it holds; this says what follows for each row, and is what gates go by. */
#ifndef VKLAP_CLI_MODEL_VIEW_LACKS_H
#define VKLAP_CLI_MODEL_VIEW_LACKS_H

#include "cli/model/capture/timer.h"

struct view;

/* What a figure is made from. */
enum ingredient {
    FROM_CALLS, /* that the timer was opened, and its CPU time */
    FROM_TIME,
    FROM_SELF_TIME, /* which takes in the time of children that were not timed */
    FROM_STATISTICS,
    FROM_COMMANDS, /* draws and dispatches */
    FROM_SHADERS,  /* counts inside them; see count_groups.h */
    INGREDIENT_COUNT,
};

/* All zeros is whole. */
struct lacks {
    const char *why[INGREDIENT_COUNT]; /* a constant phrase, or NULL */
};

void lacks_add(struct lacks *lacks, const struct lacks *more);

/* Why a timer that the view lacks may have run all the same, or NULL. */
const char *lacks_of_absent(const struct view *view, bool is_queue);

/* Why sums over the whole run are short, though each call is right, or NULL. */
const char *lacks_of_sums(const struct view *view);

/* Whether the notes say that such work cannot be timed at all, and not that something was lost. */
bool notes_are_by_design(note_set notes);

/* Fills in each source's `lacks`. Only the view calls it. */
void sources_find_lacks(struct view *view);

#endif
