#include "layer/device/quirks.h"

#include "core/shader/gpus.h"

#include <string.h>

#define MESA(major, minor, patch) ((major)*1000000U + (minor)*1000U + (patch))

static bool is_rdna_1_or_2(const struct capture_facts *facts)
{
    const struct gpu *gpu = gpu_identify(&(struct gpu_clues){.vendor_id = facts->vendor_id,
                                                             .device_id = facts->device_id,
                                                             .device_name = facts->device});
    return gpu && gpu->graphics_ip == 10;
}

/* Lunar, Panther, Wildcat and Nova Lake, and Battlemage, by the high byte of their PCI ids. */
static bool is_xe2_or_xe3(const struct capture_facts *facts)
{
    uint32_t series = facts->device_id >> 8;
    return series == 0x64 || series == 0xb0 || series == 0xfd || series == 0xd7 || series == 0xe2;
}

/* The numbers are VkDriverId values, some of which are newer than the oldest headers. */
static const struct {
    uint32_t driver_id; /* or 0, for any driver of the vendor's */
    uint32_t vendor_id;
    unsigned before_mesa; /* the first version without it, or 0 */
    unsigned quirks;
    bool (*is_on_chip)(const struct capture_facts *facts); /* or NULL, for any chip */
} table[] = {
    {.driver_id = 13, .quirks = QUIRK_LATE_STAMPS | QUIRK_READ_BLOCKS}, /* lavapipe */
    {.driver_id = 13, .quirks = QUIRK_STALE_VIEWS | QUIRK_EARLY_STATE},
    {.driver_id = 13, .quirks = QUIRK_LOOP_BUDGET, .before_mesa = MESA(26, 0, 0)},
    /* RADV */
    {.driver_id = 3, .quirks = QUIRK_STALLING_GEOMETRY, .is_on_chip = is_rdna_1_or_2},
    {.driver_id = 3, .quirks = QUIRK_VIDEO_STAMPS, .before_mesa = MESA(24, 1, 0)},
    /* ANV */
    {.driver_id = 6, .quirks = QUIRK_STALLING_QUERIES},
    {.driver_id = 6, .quirks = QUIRK_VIDEO_STAMPS, .before_mesa = MESA(25, 1, 0)},
    {.driver_id = 6, .quirks = QUIRK_DRAWN_COPIES, .before_mesa = MESA(26, 0, 0)},
    {.driver_id = 6,
     .quirks = QUIRK_EARLY_STAMPS,
     .before_mesa = MESA(26, 1, 6),
     .is_on_chip = is_xe2_or_xe3},

    {.driver_id = 4, .quirks = QUIRK_EAGER_WORK},                      /* NVIDIA */
    {.driver_id = 7, .quirks = QUIRK_TILER},                           /* Imagination */
    {.driver_id = 8, .quirks = QUIRK_TILER},                           /* Qualcomm */
    {.driver_id = 9, .quirks = QUIRK_TILER},                           /* Arm */
    {.driver_id = 12, .quirks = QUIRK_TILER},                          /* Broadcom */
    {.driver_id = 14, .quirks = QUIRK_TILER},                          /* MoltenVK */
    {.driver_id = 18, .quirks = QUIRK_TILER | QUIRK_STALLING_QUERIES}, /* Turnip */
    {.driver_id = 19, .quirks = QUIRK_TILER},                          /* V3DV */
    {.driver_id = 20, .quirks = QUIRK_TILER},                          /* PanVK */
    {.driver_id = 25, .quirks = QUIRK_TILER},                          /* Mesa's PowerVR */
    {.driver_id = 26, .quirks = QUIRK_TILER},                          /* Honeykrisp */
    {.driver_id = 28, .quirks = QUIRK_TILER},                          /* KosmicKrisp */
    /* The same chips under a driver that gives no id, or a virtual one. */
    {.vendor_id = 0x1010, .quirks = QUIRK_TILER}, /* Imagination */
    {.vendor_id = 0x106b, .quirks = QUIRK_TILER}, /* Apple */
    {.vendor_id = 0x13b5, .quirks = QUIRK_TILER}, /* Arm */
    {.vendor_id = 0x14e4, .quirks = QUIRK_TILER}, /* Broadcom */
    {.vendor_id = 0x5143, .quirks = QUIRK_TILER}, /* Qualcomm */
};

static const char *const names[] = {
#define X(id, name) #name,
    QUIRKS(X)
#undef X
};

/* Lavapipe's driverVersion is 0.0.1, so the description is read. 0 if it gives no version. */
static unsigned mesa_version(const char *driver_info)
{
    const char *mesa = strstr(driver_info, "Mesa ");
    unsigned parts[3] = {0};
    char *end = mesa ? (char *)mesa + strlen("Mesa") : NULL;
    for (size_t i = 0; end && i < COUNT_OF(parts) && (i == 0 || *end == '.'); i++)
        parts[i] = (unsigned)strtoul(end + 1, &end, 10);
    return MESA(parts[0], parts[1], parts[2]);
}

unsigned quirks_find(struct capture_facts *facts)
{
    unsigned quirks = 0;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        bool matches = table[i].driver_id ? table[i].driver_id == facts->driver_id
                                          : table[i].vendor_id == facts->vendor_id;
        if (matches &&
            (!table[i].before_mesa || mesa_version(facts->driver_info) < table[i].before_mesa) &&
            (!table[i].is_on_chip || table[i].is_on_chip(facts)))
            quirks |= table[i].quirks;
    }
    char *out = facts->quirks;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (quirks >> i & 1)
            out = stpcpy(stpcpy(out, out == facts->quirks ? "" : " "), names[i]);
    return quirks;
}
