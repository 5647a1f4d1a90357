/* The options that choose and gather timers, shared by the commands that show them. */
#ifndef VKLAP_CLI_MODEL_VIEW_OPTIONS_H
#define VKLAP_CLI_MODEL_VIEW_OPTIONS_H

#include "cli/model/view/pattern.h"
#include "cli/support/names.h"
#include "cli/support/range.h"
#include "cli/support/values.h"
#include "core/base/array.h"
#include "core/base/quantity.h"

enum view_by {
    BY_TREE,
    BY_NAME,
    BY_PIPELINE,
    BY_FRAME,
    BY_DRAW,
};

/* In that order, then NULL. */
extern const char *const view_by_names[];

/* All zeros is the whole tree, costliest first. */
struct view_options {
    enum view_by by;
    ARRAY(struct pattern *) filters, groups;
    struct range frames, time_ns;
    char *mark; /* --mark and --last, or NULL and 0; marks.h turns them into those two */
    uint64_t last_ns;
    struct range depth; /* from 0, a queue */
    uint64_t top;       /* 0: all */
    char *sort;         /* NULL, or as typed: see view_sort_problem */
    bool reverse;
    bool keeps_numbers;               /* numbered labels stay apart, even if they do not recur */
    const struct names *fixed_labels; /* borrowed: those that recur in another run, or NULL */
    bool totals_only; /* for a caller with no use for gathered rows' percentiles, which are slow */
    bool with_shader_counts; /* the rows get them, which takes a reading of shader_counts.csv */
    const char *typed_input; /* borrowed: INPUT, for a hint to repeat; or NULL */
    bool percentiles_are_optional; /* so a short file blanks them, and is no fault */
};

/* Each sets a struct view_options. */
option_setter view_set_filter, view_set_group, view_set_frames, view_set_time, view_set_depth,
    view_set_mark, view_set_last;

/* Rows for a command's list of options. `at` is the offset of its struct view_options. */
/* clang-format off */
#define FILTER_OPTION(at, text) {"filter", "REGEX", text, view_set_filter, at, .repeats = true}
#define DEPTH_OPTION(at, text) {"depth", "N", text, view_set_depth, .offset = (at)}
#define TOP_OPTION(at, text)                                                                       \
    {"top", "N", text, option_set_whole, .offset = (at) + offsetof(struct view_options, top)}
#define GROUP_OPTION(at)                                                                           \
    {"group", "REGEX", "Gather the names that match into one, or into one for each text that the " \
     "(parentheses) match", view_set_group, at, .repeats = true}
#define KEEP_NUMBERS_OPTION(at)                                                                    \
    {"keep-numbers", NULL, "Do not gather labels such as 'Submit 7' that never recur",             \
     option_set_flag, .offset = (at) + offsetof(struct view_options, keeps_numbers)}
#define MARK_OPTION(at)                                                                            \
    {"mark", "NAME", "Only the frames of this mark, by its name or number", view_set_mark,         \
     .offset = (at)}
#define RANGE_OPTIONS(at)                                                                          \
    {"frames", "A:B", "Only these frames, from 0. Also 10: or :99 or 42", view_set_frames,         \
     .offset = (at)},                                                                              \
    {"time", "A:B", "Only this time, such as 500ms: or 1.5s:4s", view_set_time, .offset = (at)},\
    {"last", "TIME", "Only the end of the run or of the mark, such as 5s", view_set_last,          \
     .offset = (at)}
/* clang-format on */

static inline bool view_options_have_range(const struct view_options *options)
{
    return options->frames.is_set || options->time_ns.is_set || options->mark || options->last_ns;
}

/* Whether a frame is in both of their ranges. */
static inline bool view_options_choose(const struct view_options *options, uint64_t frame,
                                       uint64_t start_ns)
{
    return range_holds(options->frames, frame) && range_holds(options->time_ns, start_ns);
}

void view_options_free(struct view_options *options);

/* ns, us, ms, s and so on. A bare number is not among them. */
extern const struct unit duration_units[];

/* Reads 10:00, 1:02:03.5 or a duration such as 90s. */
bool clock_time_parse(const char *text, uint64_t *ns);

#endif
