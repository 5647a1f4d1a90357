/* utlist without its assertions, since the layer never aborts. */
#ifndef VKLAP_CORE_BASE_LINKED_LIST_H
#define VKLAP_CORE_BASE_LINKED_LIST_H

#undef NDEBUG
#define NDEBUG
#include <utlist.h>

#endif
