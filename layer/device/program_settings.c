#include "layer/device/program_settings.h"

#include "core/base/quantity.h"
#include "core/format/run_link.h"
#include "layer/support/chain.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define CREATE_INFO VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT
#define NUMBER_BYTES (1 + QUANTITY_TEXT_BYTES)
#define MILLION 1000000
#define LARGEST_REAL 1e12

static const struct setting_place place = {.name = VK_EXT_LAYER_SETTINGS_EXTENSION_NAME};

/* To the nearest millionth, which hides a float's noise; but only zero is zero, as that means no
 * limit. printf would follow the program's locale. */
static const char *real_text(double real, char text[NUMBER_BYTES])
{
    double size = real < 0 ? -real : real;
    if (!(size <= LARGEST_REAL))
        return "(out of range)";
    uint64_t millionths = (uint64_t)(size * MILLION + 0.5);
    text[0] = '-';
    quantity_format(millionths ? millionths : size > 0, MILLION, text + (real < 0));
    return text;
}

/* The first value as a user would type it, or NULL if its type is unknown. */
static const char *value_text(const VkLayerSettingEXT *given, char number[NUMBER_BYTES])
{
    const void *value = given->pValues;
    switch (given->type) {
    case VK_LAYER_SETTING_TYPE_BOOL32_EXT:
        return *(const VkBool32 *)value ? "true" : "false";
    case VK_LAYER_SETTING_TYPE_INT32_EXT:
        snprintf(number, NUMBER_BYTES, "%" PRId32, *(const int32_t *)value);
        return number;
    case VK_LAYER_SETTING_TYPE_INT64_EXT:
        snprintf(number, NUMBER_BYTES, "%" PRId64, *(const int64_t *)value);
        return number;
    case VK_LAYER_SETTING_TYPE_UINT32_EXT:
        snprintf(number, NUMBER_BYTES, "%" PRIu32, *(const uint32_t *)value);
        return number;
    case VK_LAYER_SETTING_TYPE_UINT64_EXT:
        snprintf(number, NUMBER_BYTES, "%" PRIu64, *(const uint64_t *)value);
        return number;
    case VK_LAYER_SETTING_TYPE_FLOAT32_EXT:
        return real_text(*(const float *)value, number);
    case VK_LAYER_SETTING_TYPE_FLOAT64_EXT:
        return real_text(*(const double *)value, number);
    case VK_LAYER_SETTING_TYPE_STRING_EXT:
        return *(const char *const *)value;
    default:
        return NULL;
    }
}

/* Returns whether it set the value. An empty list or string counts as none. */
static bool read_setting(const struct settings_loader *loader, const struct setting *setting,
                         const VkLayerSettingEXT *given)
{
    if (given->valueCount == 0 || !given->pValues)
        return false;
    char number[NUMBER_BYTES];
    const char *text = value_text(given, number);
    if (given->valueCount > 1)
        settings_mistake(loader, place, "%s takes one value, not %" PRIu32, setting->key,
                         given->valueCount);
    else if (!text ||
             (setting->type == SETTING_FOLDER && given->type != VK_LAYER_SETTING_TYPE_STRING_EXT))
        settings_mistake(loader, place, "%s cannot take this type of value; give a string",
                         setting->key);
    else if (*text)
        return settings_set(loader, place, setting, text);
    return false;
}

/* Of two with one name, the first counts, as in Khronos's layers. */
void program_settings_read(const struct settings_loader *loader, const VkInstanceCreateInfo *info)
{
    bool is_set[SETTINGS_MAX_COUNT] = {0};
    for (const VkLayerSettingsCreateInfoEXT *node = chain_find(info->pNext, CREATE_INFO); node;
         node = chain_find(node->pNext, CREATE_INFO)) {
        for (uint32_t i = 0; i < node->settingCount; i++) {
            const VkLayerSettingEXT *given = &node->pSettings[i];
            if (!given->pLayerName || !given->pSettingName ||
                strcmp(given->pLayerName, LAYER_NAME) != 0)
                continue;
            const struct setting *setting = settings_look_up(loader, place, given->pSettingName);
            if (setting && !is_set[setting_index(setting)])
                is_set[setting_index(setting)] = read_setting(loader, setting, given);
        }
    }
}
