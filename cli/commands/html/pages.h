/* The kinds of page. Each writes its data, and returns false after a printed fault. */
#ifndef VKLAP_CLI_COMMANDS_HTML_PAGES_H
#define VKLAP_CLI_COMMANDS_HTML_PAGES_H

#include "cli/commands/html/annotation.h"
#include "cli/commands/html/page.h"
#include "cli/model/compare/options.h"
#include "cli/model/report/layout.h"

bool page_of_capture(struct page *page, const struct capture *capture,
                     const struct view_options *options, const struct named_views *layout,
                     const struct source_request *source);

bool page_of_diff(struct page *page, char *const inputs[SIDE_COUNT],
                  const struct view_options *options);

bool page_of_kanata(struct page *page, const char *path);

#endif
