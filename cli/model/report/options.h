/* What a report is asked, and the defaults for that in the settings file's [report] section. */
#ifndef VKLAP_CLI_MODEL_REPORT_OPTIONS_H
#define VKLAP_CLI_MODEL_REPORT_OPTIONS_H

#include "cli/model/report/budget.h"
#include "cli/model/report/layout.h"
#include "cli/model/report/result.h"
#include "cli/support/records.h"

struct report_options {
    const char *input; /* NULL for the output folder */
    struct view_options view;
    char *range_origin; /* FILE:LINE of a range that was not typed, or NULL */
    struct moment at;
    enum format format;
    budget_list budgets;
    struct named_views layout; /* only the page uses it */
};

/* Each but the last is also a key of the section. */
extern const struct command_option report_option_table[];

/* `given` says for each row of that table whether the command line has it. */
bool report_option_is_given(const bool *given, const char *name);

/* Sets what was not given from the section. A mistake costs only its own line, and the result is
 * false if a budget may have been lost that way. With `is_said_later`, a file that cannot be read
 * is not reported here. */
bool report_options_read_defaults(struct report_options *options, const bool *given,
                                  bool is_said_later);

/* NULL if that view can be sorted by the key, or else the mistake, which the caller frees. */
char *report_sort_problem(enum view_by by, const char *sort);

/* The section alone, for another command. Mistakes are printed. */
void report_options_from_file(struct report_options *options, bool has_input);

void report_options_free(struct report_options *options);

#endif
