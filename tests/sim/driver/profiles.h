/* Real drivers, as far as their sources say what a query costs and what goes wrong. */
#ifndef VKLAP_TESTS_SIM_DRIVER_PROFILES_H
#define VKLAP_TESTS_SIM_DRIVER_PROFILES_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* The words of SIM_GPU that `profile=NAME` stands for, which the caller may cut up; or NULL. */
char *sim_profile_words(const char *name);

/* The rest depend on the chosen driver, chip and Mesa version. */

/* Whether a timestamp is read before the last dispatch ends, if no stall came between. */
bool sim_latches_stamps_early(void);

/* Whether a timestamp drains a queue with those flags, though `drains` does not list `stamp`. */
bool sim_stalls_at_stamp(VkQueueFlags family, bool after_dispatch);

/* Whether every barrier is such a stall. If not, only one that guards indirect commands is known to
 * be, and the others are taken to hold no timestamp back. */
bool sim_stalls_at_any_barrier(void);

bool sim_crashes_on_video_stamps(void);

/* Whether video families have no timestamp bits, whatever `families` says. */
bool sim_hides_video_stamps(void);

#endif
