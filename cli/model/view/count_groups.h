/* Gives shader counts to the rows of a view.
 *
 * Counts are kept for each shader, not for each place in the tree. The shaders that the same
 * pipelines use make a *group*, which is the smallest part of the run whose counts are known. For
 * most pipelines that is all of their stages. A row has a group's counts if it holds every place
 * where the group ran. If it holds only some, its figure is blank: nothing is split by a guess. */
#ifndef VKLAP_CLI_MODEL_VIEW_COUNT_GROUPS_H
#define VKLAP_CLI_MODEL_VIEW_COUNT_GROUPS_H

#include "cli/model/view/view.h"

/* The one lack of shader counts that loses nothing, as the group's own row has them. Compare it by
 * address. */
extern const char counts_are_split[];

struct count_group {
    struct view_row row; /* of the kind "shaders". Its path is the same in every run */
    ARRAY(const struct pipeline *) users;
    ARRAY(size_t) places; /* the indices of their timers */
    bool is_placed;       /* it ran nowhere else */
    bool has_own_row;     /* one of the view's rows has its counts exactly */
};

struct count_groups {
    ARRAY(struct count_group) list;
    const char *why_none; /* why no figure is known at all, or NULL */
    bool are_least;       /* what was read cannot be too high */
};

/* For view_build, once the rows are summed. False after a printed fault. */
bool count_groups_add_to(struct view *view);
void count_groups_free(struct count_groups *groups);

/* Some of the run's work, as a budget or a filter picks it. */
struct count_choice {
    const bool *timers;    /* by the capture's index; each stands for all that is under it */
    const bool *pipelines; /* likewise; each stands for all of its work, wherever that ran */
};

/* Sets the counts of `row` to those of the choice. `is_inside`, unless it is NULL, gets for each
 * group whether all of it is among them. */
void count_groups_sum(const struct view *view, struct count_choice choice, struct view_row *row,
                      bool *is_inside);

#endif
