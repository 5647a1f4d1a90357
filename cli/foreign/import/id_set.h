/* The ids that have been seen, at about two bits each where they lie close together. NULL is an
 * empty set. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_ID_SET_H
#define VKLAP_CLI_FOREIGN_IMPORT_ID_SET_H

#include <stdbool.h>
#include <stdint.h>

struct id_set;

/* Ids in different spaces are different. False if it was there already. */
bool id_set_add(struct id_set **set, uint64_t space, uint64_t id);

void id_set_free(struct id_set **set);

#endif
