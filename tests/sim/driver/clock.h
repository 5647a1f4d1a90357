/* The GPU's clock. It runs in step with the host's, which is the real one or scripted_time.c's. */
#ifndef VKLAP_TESTS_SIM_DRIVER_CLOCK_H
#define VKLAP_TESTS_SIM_DRIVER_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

struct sim_queue;

void sim_start_clock(void);
uint64_t sim_host_ns(void);

void sim_spend_host_ms(uint64_t duration_ms);

/* Ticks since the clock started. */
uint64_t sim_now_ticks(void);

/* How long from now until that tick; at least 1. */
uint64_t sim_ns_until(uint64_t ticks);

/* Whether this is the script's thread, and time moves only when it says so. */
bool sim_time_is_held(void);

/* What a timestamp on this queue reads at that time. */
uint64_t sim_read_counter(const struct sim_queue *queue, uint64_t ticks);

#endif
