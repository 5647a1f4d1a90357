/* Steers the Vulkan loader to the layer that was built or installed with this command. */
#ifndef VKLAP_CLI_JOBS_LAYER_SEARCH_H
#define VKLAP_CLI_JOBS_LAYER_SEARCH_H

#include <stdbool.h>

/* Changes the environment so that the loader takes that layer over any other copy, and still finds
 * every other layer and driver as before. If it cannot, it says why and returns false. */
bool layer_search_prefer_own(void);

#endif
