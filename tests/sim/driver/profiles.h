/* Real drivers, as far as their sources say what a query costs and what goes wrong. */
#ifndef VKLAP_TESTS_SIM_DRIVER_PROFILES_H
#define VKLAP_TESTS_SIM_DRIVER_PROFILES_H

#include <stdbool.h>

/* The words of SIM_GPU that `profile=NAME` stands for, which the caller may cut up; or NULL. */
char *sim_profile_words(const char *name);

/* The bugs of the chosen driver, chip and Mesa version. */
bool sim_latches_stamps_early(void);
bool sim_crashes_on_video_stamps(void);

/* Whether video families have no timestamp bits, whatever `families` says. */
bool sim_hides_video_stamps(void);

#endif
