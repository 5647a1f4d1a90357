#include "tests/sim/driver/profiles.h"

#include "core/base/array.h"
#include "tests/sim/driver/config.h"

#include <string.h>

/* A tick stays one nanosecond, and the cost of a drain is made up, so that times are easy to add.
 */
static struct {
    const char *name;
    char words[256];
} profiles[] = {
    /* A Radeon RX 6800. RADV counts geometry primitives in a shader there, and flushes to read the
     * count. A copy is a dispatch, and so is a large reset (radv_query.c). */
    {"radv_rdna2",
     "driver_id=3 driver_name=radv vendor_id=0x1002 device_id=0x73bf chip=NAVI21 "
     "mesa=26.1.6 families=gcts:1:64,cts:4:64,v:1:64,s:1:64 without=meshShaderQueries "
     "max_subgroup_size=64 drains=geometry_query,buffer_end,reset,copy drain_ticks=1000"},
    /* An Arc A770. ANV stalls the command streamer to read any counter (genX_query.c). */
    {"anv", "driver_id=6 driver_name=Intel vendor_id=0x8086 device_id=0x56a0 mesa=26.1.6 "
            "families=gcts:1:36,cts:1:36,v:1:36,t:1:36 drains=query,reset,copy drain_ticks=1000"},
    /* An Adreno 740. Turnip waits for idle to read a counter or the clock (tu_query_pool.cc). */
    {"turnip", "driver_id=18 driver_name=turnip vendor_id=0x5143 device_id=0x43050a01 mesa=26.1.6 "
               "families=gct:1:48 tiler=1 tiles=12 drains=query,stamp drain_ticks=1000"},
    /* A GeForce RTX 4090. There is no source, only NVIDIA's word on timestamps. */
    {"nvidia", "driver_id=4 driver_name=NVIDIA vendor_id=0x10de device_id=0x2684 driver_major=580 "
               "driver_info=580.82.09 families=gcts:16:64,ts:2:64,cts:8:64,tsv:1:32 "
               "drains=after_stamp drain_ticks=1000"},
};

char *sim_profile_words(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        if (strcmp(profiles[i].name, name) == 0)
            return profiles[i].words;
    }
    return NULL;
}

#define RADV VK_DRIVER_ID_MESA_RADV
#define ANV VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA

static bool is_since(VkDriverId driver, uint32_t major, uint32_t minor, uint32_t patch)
{
    return sim_config.driver_id == driver &&
           sim_config.mesa >= VK_MAKE_API_VERSION(0, major, minor, patch);
}

static bool is_before(VkDriverId driver, uint32_t major, uint32_t minor, uint32_t patch)
{
    return is_since(driver, 1, 0, 0) && !is_since(driver, major, minor, patch);
}

/* Mesa's Wa_18040903259 lists Battlemage, and Lunar, Panther, Wildcat and Nova Lake U. */
static bool chip_latches_early(void)
{
    uint64_t series = sim_config.device_id >> 8;
    return series == 0xe2 || series == 0x64 || series == 0xb0 || series == 0xfd ||
           sim_config.device_id >> 4 == 0xd74;
}

bool sim_latches_stamps_early(void)
{
    return is_before(ANV, 26, 1, 6) && chip_latches_early();
}

bool sim_stalls_at_stamp(VkQueueFlags family, bool after_dispatch)
{
    if (family & VK_QUEUE_GRAPHICS_BIT)
        return after_dispatch && is_since(ANV, 26, 1, 6) && chip_latches_early();
    return family & VK_QUEUE_COMPUTE_BIT && is_since(ANV, 25, 2, 5);
}

bool sim_stalls_at_any_barrier(void)
{
    return is_since(ANV, 25, 0, 4) && is_before(ANV, 26, 0, 0);
}

bool sim_crashes_on_video_stamps(void)
{
    return is_before(RADV, 24, 1, 0) || is_before(ANV, 25, 0, 3);
}

bool sim_hides_video_stamps(void)
{
    return is_since(RADV, 24, 1, 0);
}
