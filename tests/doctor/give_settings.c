/* Gives its arguments to the layers through VK_EXT_layer_settings, and runs one dispatch.
 *
 *     [LAYER/]KEY:TYPE:VALUE   one setting, for vklap unless it names a layer
 *     +                        starts another structure in the chain
 *
 * The types "none" and "two" give no string and two strings. */
#include "core/format/run_link.h"
#include "layer/support/vulkan.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <string.h>

#define MAX_ARGUMENTS 32

union value {
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    const char *texts[2];
};

static VkLayerSettingEXT parse(char *text, union value *value)
{
    /* In the order of VkLayerSettingTypeEXT. */
    static const char *const types[] = {"bool", "i32", "i64", "u32", "u64", "f32", "f64"};
    VkLayerSettingEXT setting = {LAYER_NAME, .valueCount = 1, .pValues = value};
    char *name = strsep(&text, ":");
    const char *type = strsep(&text, ":");
    REQUIRE(text);
    if (strchr(name, '/'))
        setting.pLayerName = strsep(&name, "/");
    setting.pSettingName = name;
    while (setting.type < COUNT_OF(types) && strcmp(types[setting.type], type) != 0)
        setting.type++;

    if (setting.type == VK_LAYER_SETTING_TYPE_STRING_EXT)
        value->texts[0] = value->texts[1] = text;
    else if (setting.type == VK_LAYER_SETTING_TYPE_FLOAT32_EXT)
        value->f32 = strtof(text, NULL);
    else if (setting.type == VK_LAYER_SETTING_TYPE_FLOAT64_EXT)
        value->f64 = strtod(text, NULL);
    else if (strstr(type, "64"))
        value->u64 = strtoull(text, NULL, 10);
    else
        value->u32 = (uint32_t)strtoull(text, NULL, 10);
    if (strcmp(type, "none") == 0 || strcmp(type, "two") == 0)
        setting.valueCount = type[0] == 't' ? 2 : 0;
    return setting;
}

static bool loader_knows_extension(void)
{
    uint32_t version = 0;
    VK_CHECK(vkEnumerateInstanceVersion(&version));
    return version >= VK_MAKE_API_VERSION(0, 1, 3, 272);
}

/* Another scenario: enables every instance extension, and prints their names. */
static void enable_all(void)
{
    VkExtensionProperties list[128];
    const char *names[COUNT_OF(list)];
    uint32_t count = 0;
    VK_CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, NULL));
    REQUIRE(count > 0 && count <= COUNT_OF(list));
    uint32_t fewer = count - 1, filled = count;
    REQUIRE(vkEnumerateInstanceExtensionProperties(NULL, &fewer, list) == VK_INCOMPLETE);
    VK_CHECK(vkEnumerateInstanceExtensionProperties(NULL, &filled, list));
    REQUIRE(fewer == count - 1 && filled == count);
    printf("%s\n", loader_knows_extension() ? "new" : "old");
    for (uint32_t i = 0; i < count; i++)
        puts(names[i] = list[i].extensionName);

    VkInstance instance;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .enabledExtensionCount = count,
                                 .ppEnabledExtensionNames = names};
    VK_CHECK(vkCreateInstance(&info, NULL, &instance));
    vkDestroyInstance(instance, NULL);
}

static void give(void)
{
    union value values[MAX_ARGUMENTS];
    VkLayerSettingEXT settings[MAX_ARGUMENTS];
    VkLayerSettingsCreateInfoEXT nodes[MAX_ARGUMENTS + 1], *node = nodes;
    const VkStructureType type = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT;
    *node = (VkLayerSettingsCreateInfoEXT){.sType = type, .pSettings = settings};
    for (int i = 0; i < MAX_ARGUMENTS && scenario_text(i, NULL); i++) {
        char *text = (char *)scenario_text(i, NULL);
        if (strcmp(text, "+") == 0) {
            node->pNext = node + 1;
            *++node = (VkLayerSettingsCreateInfoEXT){.sType = type, .pSettings = &settings[i + 1]};
        } else {
            settings[i] = parse(text, &values[i]);
            node->settingCount++;
        }
    }

    const char *extension = loader_knows_extension() ? VK_EXT_LAYER_SETTINGS_EXTENSION_NAME : NULL;
    struct gpu gpu;
    gpu_open(&gpu, &(struct gpu_options){
                       .layer = getenv("VKLAP") ? NULL : LAYER_NAME,
                       .instance_extensions = {extension},
                       .instance_next = nodes,
                   });
    struct kernel kernel = kernel_create(&gpu, &(struct kernel_options){.name = "kernel"});
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    kernel_dispatch(commands, &kernel, 1, 1);
    commands_run(&gpu, commands);
    gpu_close(&gpu);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"give", give}, {"enable_all", enable_all}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
