/* Writes the .occupancy format of AMD's Radeon Compute Profiler. It is not RFC 4180: nothing is
 * quoted, an unknown number is 0, and an unknown occupancy is negative. */
#ifndef VKLAP_CORE_SHADER_RCP_OCCUPANCY_H
#define VKLAP_CORE_SHADER_RCP_OCCUPANCY_H

#include "core/base/csv_writer.h"
#include "core/shader/shader.h"

#define RCP_COLUMNS(X)                                                                             \
    X(THREAD, "Thread ID")                                                                         \
    X(KERNEL_NAME, "Kernel Name")                                                                  \
    X(DEVICE_NAME, "Device Name")                                                                  \
    X(UNITS, "Number of compute units")                                                            \
    X(UNIT_WAVES, "Max. number of wavefronts per CU")                                              \
    X(UNIT_WORKGROUPS, "Max. number of work-group per CU")                                         \
    X(MAX_VGPRS, "Max. number of VGPR")                                                            \
    X(MAX_SGPRS, "Max. number of SGPR")                                                            \
    X(UNIT_LDS_BYTES, "Max. amount of LDS")                                                        \
    X(VGPRS, "Number of VGPR used")                                                                \
    X(SGPRS, "Number of SGPR used")                                                                \
    X(LDS_BYTES, "Amount of LDS used")                                                             \
    X(WAVE_SIZE, "Size of wavefront")                                                              \
    X(WORKGROUP_SIZE, "Work-group size")                                                           \
    X(WORKGROUP_WAVES, "Wavefronts per work-group")                                                \
    X(MAX_WORKGROUP_SIZE, "Max work-group size")                                                   \
    X(MAX_WORKGROUP_WAVES, "Max wavefronts per work-group")                                        \
    X(GLOBAL_SIZE, "Global work size")                                                             \
    X(MAX_GLOBAL_SIZE, "Maximum global work size")                                                 \
    X(VGPR_WAVES, "Nbr VGPR-limited waves")                                                        \
    X(SGPR_WAVES, "Nbr SGPR-limited waves")                                                        \
    X(LDS_WAVES, "Nbr LDS-limited waves")                                                          \
    X(WORKGROUP_LIMITED_WAVES, "Nbr of WG-limited waves")                                          \
    X(OCCUPANCY, "Kernel occupancy")                                                               \
    X(GRAPHICS_IP, "Graphics IP Version")                                                          \
    X(SIMDS, "Number of SIMDs per CU")

enum rcp_column {
#define X(id, name) RCP_##id,
    RCP_COLUMNS(X)
#undef X
    RCP_COLUMN_COUNT,
};

/* The columns from RCP_VGPR_WAVES on are in the order of the limiters. */
_Static_assert(RCP_WORKGROUP_LIMITED_WAVES - RCP_VGPR_WAVES == LIMITER_WORKGROUP_SIZE, "");

struct occupancy_device {
    const char *name;
    const struct gpu *gpu; /* or NULL */
    uint32_t units;        /* CUs or SMs; 0 if unknown */
    uint32_t max_workgroup_size;
    uint32_t max_workgroups; /* along x */
};

struct rcp_launch {
    uint64_t thread;
    const char *name;
    const struct shader *shader;
    uint64_t workgroups; /* 0 if unknown */
};

const char *rcp_column_name(enum rcp_column column);

/* RCP reads lines of up to 2047 bytes, and a row has two names. */
#define RCP_NAME_BYTES 700

/* A name as RCP's files hold it, cut if it is too long. */
void rcp_escape(char out[RCP_NAME_BYTES], const char *name);

/* Both leave the caller to end the last row. */
void rcp_write_header(struct csv_writer *out, const char *program, size_t launch_count);

/* The launches of one thread must be written together. */
void rcp_write_launch(struct csv_writer *out, const struct occupancy_device *device,
                      const struct rcp_launch *launch);

#endif
