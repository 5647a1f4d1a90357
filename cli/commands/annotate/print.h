/* An annotation for people, on stdout. */
#ifndef VKLAP_CLI_COMMANDS_ANNOTATE_PRINT_H
#define VKLAP_CLI_COMMANDS_ANNOTATE_PRINT_H

#include "cli/model/annotation/listing.h"
#include "cli/support/sheet.h"

/* `input` is as the user gave it, or NULL. */
void print_ranking(const struct annotation *annotation, const char *input, bool shows_all);

void print_listed_pipeline(const struct listed_pipeline *listed, bool shows_all);

/* The listing of one of its stages. */
void print_listing(const struct listed_pipeline *listed, size_t stage, bool shows_all);

#endif
