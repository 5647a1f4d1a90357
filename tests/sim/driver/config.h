/* What kind of GPU is simulated: SIM_GPU holds `key=value` words, separated by spaces. It is read
 * once, when the driver is loaded. `profile=NAME` stands for the words of a real driver (see
 * profiles.c), which later words override. */
#ifndef VKLAP_TESTS_SIM_DRIVER_CONFIG_H
#define VKLAP_TESTS_SIM_DRIVER_CONFIG_H

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#define SIM_MAX_FAMILIES 8
#define SIM_MAX_GPUS 2

#define SIM_NUMBERS(X)                                                                             \
    X(minor_version, 3) /* of Vulkan 1.x */                                                        \
    X(driver_id, VK_DRIVER_ID_AMD_OPEN_SOURCE)                                                     \
    X(vendor_id, 0x10fff)                                                                          \
    X(driver_major, 1)                                                                             \
    X(device_id, 1)                                                                                \
    X(pci_bus, 0)             /* offers VK_EXT_pci_bus_info, with this bus */                      \
    X(gpus, 1)                /* in the one device group */                                        \
    X(first_tick, 1000000007) /* the counter when the first device is created */                   \
    X(drift_ppm, 0)           /* how much longer a tick really is than `period` says */            \
    X(deviation_ns, 0)        /* the error of every second calibration */                          \
    X(offset_ticks, 0)        /* what calibrations add to the counter; may be negative */          \
    X(load_ticks, 0)          /* beginning a pass */                                               \
    X(store_ticks, 0)         /* ending one */                                                     \
    X(barrier_ticks, 0)       /* a barrier whose source is just shader writes */                   \
    X(copy_ticks, 0)          /* copying query results */                                          \
    X(reset_ticks, 0)         /* resetting queries */                                              \
    X(drain_ticks, 0)         /* a drain; see drains.h */                                          \
    X(overlap_ticks, 0)       /* how early work starts if no barrier holds it back */              \
    X(rewind_ticks, 0)        /* work of this length turns its batch's counter back as far */      \
    X(leap_ticks, 0)          /* work of this length turns its queue's counter far ahead */        \
    X(tiler, 0)               /* timestamps in a pass read as its start */                         \
    X(tiles, 1)               /* how often a pass's drains and vertices are repeated */            \
    X(shared_handles, 0)      /* objects that are made alike get one handle */                     \
    X(reused_handles, 0)      /* a destroyed object's handle is given out again */                 \
    X(no_host_memory, 0)      /* there is no memory type that a buffer can map */                  \
    X(query_pools, 0)         /* how many can be made, or 0 for any number */                      \
    X(largest_allocation, 0)  /* in bytes, or 0 for any size */                                    \
    X(maps_nowhere, 0)        /* mapping succeeds, and gives MAP_FAILED for the address */         \
    X(fail_submit, 0)         /* the program's Nth submit call fails */                            \
    X(lose_at_submit, 0)      /* the device is lost on reaching the Nth one's work */              \
    X(lost_fences_signal, 0)  /* from then on, fences report success */                            \
    X(fail_added, 0)          /* the Nth fallible call that a layer adds fails */                  \
    X(fail_own_thread, 0)     /* counting on its own threads, not on the program's */              \
    X(keep_failing, 0)        /* all later ones fail too */                                        \
    X(units, 0)               /* CUs or SMs; see executables.h for these */                        \
    X(unit_subgroups, 0)      /* offers NVIDIA's properties */                                     \
    X(unit_simds, 0)          /* offers AMD's, with the next three */                              \
    X(simd_subgroups, 0)                                                                           \
    X(simd_registers, 0)                                                                           \
    X(simd_scalar_registers, 0)                                                                    \
    X(max_subgroup_size, 32)                                                                       \
    X(image_ticks, 0)   /* how long after an acquire its semaphore is signalled */                 \
    X(refresh_ticks, 0) /* the display's period, in which FIFO shows one present */                \
    X(compositor, 0)    /* each present is shown one refresh later */                              \
    X(compile_ms, 0)    /* the host's time for a compute pipeline */                               \
    X(allocate_ms, 0)   /* for memory of the device's own */                                       \
    X(present_ms, 0)    /* for a present */                                                        \
    X(budget_ms, 0)     /* for the memory budget */                                                \
    X(present_modes, 0) /* a bit for each that is offered besides FIFO */                          \
    X(budget_bytes,                                                                                \
      0)             /* of the first heap; the second has twice that, and half of each is used */  \
    X(log_stream, 0) /* log each command as it runs, and each query's counter bits */

struct sim_config {
#define X(name, default_value) uint64_t name;
    SIM_NUMBERS(X)
#undef X
    /* Nanoseconds in a tick. */
    float period;
    /* `families=gct:2:64,t:1:36`: flags, queues and timestamp bits of each. The flags are graphics,
     * compute, transfer, sparse, protected, video decode and optical flow. */
    VkQueueFamilyProperties families[SIM_MAX_FAMILIES];
    uint32_t family_count;
    /* Extensions and features, separated by commas: those that are not offered, and those that are
     * offered but make device creation fail. */
    const char *without;
    const char *refuse;
    /* The commands that drain the GPU, separated by commas; see drains.h. */
    const char *drains;
    /* `mesa=26.1.6`, as a Vulkan version, or 0. It replaces `driver_info` and `driver_major`. */
    uint32_t mesa;
    const char *driver_name, *driver_info;
    /* RADV's name for the chip, which goes in the device's name; or NULL. */
    const char *chip;
    /* A file of compiler statistics, or NULL. */
    const char *executables;
};

extern struct sim_config sim_config;

/* Whether a list such as `without` has the name. */
bool sim_listed(const char *list, const char *name);

#endif
