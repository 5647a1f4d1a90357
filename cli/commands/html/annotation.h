/* The data of a page's shader view: the JSON of `annotate`, for the costliest pipelines. */
#ifndef VKLAP_CLI_COMMANDS_HTML_ANNOTATION_H
#define VKLAP_CLI_COMMANDS_HTML_ANNOTATION_H

#include "cli/commands/html/page.h"
#include "cli/model/annotation/source_folder.h"
#include "cli/model/capture/capture.h"

/* Pages get shared, so one holds text of the shaders only on request. */
struct source_request {
    bool is_made;
    const struct source_folder *folder; /* or NULL */
};

/* Writes nothing for a run that counted nothing. False after a printed fault. */
bool page_annotation_write(struct page *page, const struct capture *capture,
                           const struct source_request *source);

#endif
