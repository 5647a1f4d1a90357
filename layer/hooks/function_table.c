#include "layer/hooks/function_table.h"

static int compare_name(const void *name, const void *function)
{
    return strcmp(name, ((const struct device_function *)function)->name);
}

static const struct device_function *find_function(const char *name)
{
    return bsearch(name, device_function_table, device_function_count,
                   sizeof *device_function_table, compare_name);
}

static bool is_debug_utils(const char *name)
{
    return strstr(name, "DebugUtils") != NULL;
}

void function_table_fetch(struct device *device, const struct instance *instance,
                          PFN_vkGetDeviceProcAddr find)
{
    for (size_t i = 0; i < device_function_count; i++) {
        const char *name = device_function_table[i].name;
        PFN_vkVoidFunction function = find(device->handle, name);
        if (!function && is_debug_utils(name))
            function = instance->next.GetInstanceProcAddr(instance->handle, name);
        memcpy((char *)&device->next + device_function_table[i].offset, &function, sizeof function);
    }
    device->next.GetDeviceProcAddr = find;
}

static bool is_needed(enum need need, const struct settings *settings, unsigned quirks)
{
    if (need == NEED_EARLY_STATE && !(quirks & QUIRK_EARLY_STATE))
        return false;
    return need == NEED_ALWAYS ||
           (settings->detail != DETAIL_SUBMIT && (need == NEED_RECORDING || settings->statistics));
}

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

/* Vulkan names its commands by strict rules, so a name tells what one can do. */
static unsigned judge_unknown(const char *name)
{
    if (!starts_with(name, "vkCmd") || starts_with(name, "vkCmdPush"))
        return 0;
    if (starts_with(name, "vkCmdSet"))
        return starts_with(name, "vkCmdSetEvent") ? NEWER_WORK | NEWER_SCOPES : 0;
    if (starts_with(name, "vkCmdBind"))
        return starts_with(name, "vkCmdBindPipeline") || starts_with(name, "vkCmdBindShader")
                   ? NEWER_WORK | NEWER_BINDS
                   : 0;
    bool scope = starts_with(name, "vkCmdBegin") || starts_with(name, "vkCmdEnd") ||
                 starts_with(name, "vkCmdNext");
    return scope ? NEWER_WORK | NEWER_SCOPES : NEWER_WORK;
}

PFN_vkVoidFunction function_table_resolve(struct device *device, const char *name)
{
    for (size_t i = 0; i < REQUEST_MAX_HIDDEN && device->hidden[i]; i++)
        if (strcmp(name, device->hidden[i]) == 0)
            return NULL;
    PFN_vkVoidFunction next = device->next.GetDeviceProcAddr(device->handle, name);
    if (!next || !device->active)
        return next;

    const struct device_function *function = find_function(name);
    if (function && function->hook && is_needed(function->need, &device->settings, device->quirks))
        return function->hook;
    unsigned newer = function ? 0 : judge_unknown(name);
    if (newer && device->settings.log >= LOG_DEBUG)
        log_line("%s is newer than this build's Vulkan headers", name);
    device->newer_commands |= newer;
    return next;
}

PFN_vkVoidFunction function_table_instance_hook(const struct instance *instance, const char *name)
{
    const struct device_function *function = is_debug_utils(name) ? find_function(name) : NULL;
    return function && is_needed(function->need, &instance->settings, 0) ? function->hook : NULL;
}
