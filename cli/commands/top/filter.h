/* The filter that is typed in vklap top. It takes the place of the options' filters with each key,
 * whenever it is a pattern. */
#ifndef VKLAP_CLI_COMMANDS_TOP_FILTER_H
#define VKLAP_CLI_COMMANDS_TOP_FILTER_H

#include "cli/model/view/options.h"

/* All zeros is none. */
struct typed_filter {
    char text[128];
    bool is_typing;
    bool is_bad; /* it is no pattern, so the last that was one is still in force */
};

/* False if the key is not for the filter. */
bool filter_press(struct typed_filter *filter, struct view_options *options, int key);

#endif
