/* Every device function in vk.xml and newer_vulkan.list, and the layer's hook for it if there is
 * one. */
#ifndef VKLAP_LAYER_HOOKS_FUNCTION_TABLE_H
#define VKLAP_LAYER_HOOKS_FUNCTION_TABLE_H

#include "layer/device/device.h"

/* A call that the settings do not need is not hooked at all. */
enum need {
    NEED_ALWAYS,
    NEED_RECORDING,   /* any detail but `submit` */
    NEED_STATISTICS,  /* that, with statistics on */
    NEED_EARLY_STATE, /* that, on a driver with the quirk */
};

struct device_function {
    const char *name;
    size_t offset; /* in struct device_functions */
    PFN_vkVoidFunction hook;
    enum need need;
};

/* Generated, and sorted by name. */
extern const struct device_function device_function_table[];
extern const size_t device_function_count;

/* Fills in the device's `next`. */
void function_table_fetch(struct device *device, const struct instance *instance,
                          PFN_vkGetDeviceProcAddr find);

/* What vkGetDeviceProcAddr answers. Any thread may call it. */
PFN_vkVoidFunction function_table_resolve(struct device *device, const char *name);

/* Debug utils is an instance extension, so a loader looks for its device functions there too. NULL
 * for any other name. */
PFN_vkVoidFunction function_table_instance_hook(const struct instance *instance, const char *name);

#endif
