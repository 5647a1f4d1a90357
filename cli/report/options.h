/* The command line of vklap report, over the defaults in the settings file's [report] section. */
#ifndef VKLAP_CLI_REPORT_OPTIONS_H
#define VKLAP_CLI_REPORT_OPTIONS_H

#include "cli/report/budget.h"
#include "cli/report/layout.h"
#include "cli/text/records.h"
#include "cli/view/options.h"

struct report_options {
    const char *input; /* NULL for the output folder */
    struct view_options view;
    char *range_origin; /* FILE:LINE of a range that was not typed, or NULL */
    uint64_t at_ns;     /* or BLANK */
    bool at_is_exact;   /* it has a fraction, as in the list of hitches */
    enum format format;
    budget_list budgets;
    struct layout layout; /* only the page uses it */
};

/* False if there is nothing more to do but exit with `status`. Free the options either way. */
bool report_options_parse(struct report_options *options, int argc, char **argv, int *status);

/* The section alone, for another command. Mistakes are printed. */
void report_options_from_file(struct report_options *options, bool has_input);

void report_options_free(struct report_options *options);

#endif
