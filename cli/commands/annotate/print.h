/* An annotation for people, on stdout. */
#ifndef VKLAP_CLI_COMMANDS_ANNOTATE_PRINT_H
#define VKLAP_CLI_COMMANDS_ANNOTATE_PRINT_H

#include "cli/model/annotation/listing.h"
#include "cli/support/sheet.h"

/* `input` and `source` are as the user gave them, or NULL. They go into the next command. */
void print_ranking(const struct annotation *annotation, const char *input, const char *source,
                   bool shows_all);

void print_listed_pipeline(const struct listed_pipeline *listed, bool shows_all);

/* The listing of one of its stages. */
void print_listing(const struct listed_pipeline *listed, size_t stage, bool shows_all);

#endif
