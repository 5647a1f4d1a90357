/* The chips that occupancy has a model for. config/gpus.ini holds the data and explains each limit.
 * Any thread may call these functions, and what they return is never freed. */
#ifndef VKLAP_CORE_SHADER_GPUS_H
#define VKLAP_CORE_SHADER_GPUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* PCI ids. */
enum gpu_vendor {
    GPU_VENDOR_AMD = 0x1002,
    GPU_VENDOR_NVIDIA = 0x10de,
};

struct id_range {
    uint32_t first, last;
};

struct gpu {
    const char *name;
    const char *title;
    const char *const *aliases;        /* ends with NULL */
    const struct id_range *device_ids; /* ends with zeros */
    enum gpu_vendor vendor;
    uint32_t graphics_ip;

    uint32_t simds, simd_subgroups;
    uint32_t subgroup_sizes[2]; /* the second may be 0 */
    uint32_t simd_registers, register_step, max_registers;
    uint32_t simd_scalar_registers, scalar_register_step, max_scalar_registers;
    uint32_t shared_bytes, shared_step_bytes, shared_reserved_bytes, max_workgroup_shared_bytes;
    uint32_t unit_workgroups;
    bool single_subgroup_exempt;
    bool pairs_units;
};

/* What a device says of itself. A limit that it does not give is 0. */
struct gpu_clues {
    uint32_t vendor_id, device_id;
    const char *device_name;
    uint32_t simds, simd_subgroups, simd_scalar_registers; /* AMD */
    uint32_t simd_lane_registers; /* AMD: RADV counts them in wave64, AMD's driver in wave32 */
    uint32_t unit_subgroups;      /* NVIDIA */
};

/* In the order of the file, then NULL. */
const struct gpu *gpu_at(size_t index);

/* By name or alias, whatever the case and punctuation, so "GeForce RTX 4070 Ti" will do.
 * Or NULL. */
const struct gpu *gpu_named(const char *name);

/* NULL if no model is known to fit. */
const struct gpu *gpu_identify(const struct gpu_clues *clues);

bool gpu_has_subgroup_size(const struct gpu *gpu, uint64_t size);

#endif
