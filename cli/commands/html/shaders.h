/* A page's shaders, with their occupancy curves. */
#ifndef VKLAP_CLI_COMMANDS_HTML_SHADERS_H
#define VKLAP_CLI_COMMANDS_HTML_SHADERS_H

#include "cli/commands/html/page.h"
#include "cli/model/capture/shader_rows.h"

/* Adds the field "shaders", the one with the most GPU time first. */
void page_shaders_write(struct page *page, const shader_rows *rows, struct records *object);

#endif
