#include "layer/hooks/function_table.h"

#include "layer/recording/newer_commands.h"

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

static PFN_vkVoidFunction watch_newer(struct device *device, const char *name, bool is_known,
                                      PFN_vkVoidFunction next)
{
    unsigned effects = newer_command_effects(name, is_known);
    if (!effects || !is_needed(NEED_RECORDING, &device->settings, device->quirks))
        return next;
    if (device->settings.log >= LOG_DEBUG)
        log_line("%s is newer than vklap", name);
    PFN_vkVoidFunction thunk = thunk_for(device->thunk_targets, next, effects);
    if (!thunk)
        device->out_of_thunks = true;
    return thunk ? thunk : next;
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
    if (!function || !function->hook)
        return watch_newer(device, name, function != NULL, next);
    return is_needed(function->need, &device->settings, device->quirks) ? function->hook : next;
}

PFN_vkVoidFunction function_table_instance_hook(const struct instance *instance, const char *name)
{
    const struct device_function *function = is_debug_utils(name) ? find_function(name) : NULL;
    return function && is_needed(function->need, &instance->settings, 0) ? function->hook : NULL;
}
