#include "layer/device/quirks.h"

#include <string.h>

/* The numbers are VkDriverId values, some of which are newer than the oldest headers. */
static const struct {
    uint32_t driver_id; /* or 0, for any driver of the vendor's */
    uint32_t vendor_id;
    unsigned before_mesa; /* the first major version without it, or 0 */
    unsigned quirks;
} table[] = {
    {.driver_id = 13, .quirks = QUIRK_LATE_STAMPS | QUIRK_READ_BLOCKS}, /* lavapipe */
    {.driver_id = 13, .quirks = QUIRK_STALE_VIEWS | QUIRK_EARLY_STATE},
    {.driver_id = 4, .quirks = QUIRK_EAGER_WORK},                      /* NVIDIA */
    {.driver_id = 6, .before_mesa = 26, .quirks = QUIRK_DRAWN_COPIES}, /* ANV */
    {.driver_id = 7, .quirks = QUIRK_TILER},                           /* Imagination */
    {.driver_id = 8, .quirks = QUIRK_TILER},                           /* Qualcomm */
    {.driver_id = 9, .quirks = QUIRK_TILER},                           /* Arm */
    {.driver_id = 12, .quirks = QUIRK_TILER},                          /* Broadcom */
    {.driver_id = 14, .quirks = QUIRK_TILER},                          /* MoltenVK */
    {.driver_id = 18, .quirks = QUIRK_TILER},                          /* Turnip */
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
static unsigned long mesa_major(const char *driver_info)
{
    const char *mesa = strstr(driver_info, "Mesa ");
    return mesa ? strtoul(mesa + strlen("Mesa "), NULL, 10) : 0;
}

unsigned quirks_find(struct capture_facts *facts)
{
    unsigned quirks = 0;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        bool matches = table[i].driver_id ? table[i].driver_id == facts->driver_id
                                          : table[i].vendor_id == facts->vendor_id;
        if (matches &&
            (!table[i].before_mesa || mesa_major(facts->driver_info) < table[i].before_mesa))
            quirks |= table[i].quirks;
    }
    char *out = facts->quirks;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (quirks >> i & 1)
            out = stpcpy(stpcpy(out, out == facts->quirks ? "" : " "), names[i]);
    return quirks;
}
