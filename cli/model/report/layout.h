/* The page's named views of the timers, as JSON. */
#ifndef VKLAP_CLI_MODEL_REPORT_LAYOUT_H
#define VKLAP_CLI_MODEL_REPORT_LAYOUT_H

#include "cli/support/records.h"
#include "core/settings/views.h"

/* Adds the field "views" to a JSON object. */
void layout_write_json(const struct named_views *views, struct records *object);

#endif
