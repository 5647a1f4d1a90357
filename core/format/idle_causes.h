/* Why a queue was idle, as submits.csv and stalls.csv name it. */
#ifndef VKLAP_CORE_FORMAT_IDLE_CAUSES_H
#define VKLAP_CORE_FORMAT_IDLE_CAUSES_H

#define IDLE_CAUSES(X)                                                                             \
    X(NOT_SUBMITTED, not_submitted, "not yet submitted: the program was in its own code")          \
    X(HOST_COMPILING, host_compiling, "not yet submitted: the host was compiling")                 \
    X(HOST_ALLOCATING, host_allocating, "not yet submitted: the host was allocating memory")       \
    X(HOST_WAITING, host_waiting, "not yet submitted: the host was waiting")                       \
    X(HOST_PRESENTING, host_presenting, "not yet submitted: the host was presenting or acquiring") \
    X(HOST_SUBMITTING, host_submitting, "the host was still in the submit call")                   \
    X(HOST_SIGNAL, host_signal, "waiting for the host to signal a semaphore")                      \
    X(OTHER_QUEUE, other_queue, "waiting on another queue")                                        \
    X(SWAPCHAIN, swapchain, "waiting on the swapchain")                                            \
    X(LAYER, layer, "vklap was resetting and copying its own queries")                             \
    X(UNKNOWN, unknown, "unknown: the driver's delay, another process or an outside signal")

enum idle_cause {
#define X(id, name, text) IDLE_##id,
    IDLE_CAUSES(X)
#undef X
    IDLE_CAUSE_COUNT,
};

static inline const char *idle_cause_name(enum idle_cause cause)
{
    static const char *const names[] = {
#define X(id, name, text) #name,
        IDLE_CAUSES(X)
#undef X
    };
    return names[cause];
}

#endif
