#include "tests/sim/driver/config.h"

#include "tests/sim/driver/profiles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sim_config sim_config = {
#define X(name, default_value) .name = (default_value),
    SIM_NUMBERS(X)
#undef X
        .period = 1,
    .families =
        {{VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 4, 64, {1, 1, 1}}},
    .family_count = 1,
    .without = "",
    .refuse = "",
    .drains = "",
    .driver_name = "simulated",
    .driver_info = "scripted time",
};

bool sim_listed(const char *list, const char *name)
{
    while (*list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

static VkQueueFlags family_flag(char letter)
{
    static const VkQueueFlags flags[128] = {
        ['g'] = VK_QUEUE_GRAPHICS_BIT,        ['c'] = VK_QUEUE_COMPUTE_BIT,
        ['t'] = VK_QUEUE_TRANSFER_BIT,        ['s'] = VK_QUEUE_SPARSE_BINDING_BIT,
        ['p'] = VK_QUEUE_PROTECTED_BIT,       ['v'] = VK_QUEUE_VIDEO_DECODE_BIT_KHR,
        ['o'] = VK_QUEUE_OPTICAL_FLOW_BIT_NV,
    };
    return flags[letter & 127];
}

static bool parse_families(char *text)
{
    sim_config.family_count = 0;
    for (char *item; (item = strsep(&text, ","));) {
        const char *letters = strsep(&item, ":");
        const char *queues = strsep(&item, ":");
        if (!item || sim_config.family_count == SIM_MAX_FAMILIES)
            return false;
        VkQueueFamilyProperties family = {
            0, strtoul(queues, NULL, 10), strtoul(item, NULL, 10), {1, 1, 1}};
        for (; *letters; letters++)
            family.queueFlags |= family_flag(*letters);
        sim_config.families[sim_config.family_count++] = family;
    }
    return true;
}

static bool parse_mesa(char *text)
{
    static char info[VK_MAX_DRIVER_INFO_SIZE];
    snprintf(info, sizeof info, "Mesa %s", text);
    sim_config.driver_info = info;
    uint32_t parts[3] = {0};
    for (size_t i = 0; i < 3 && text; i++)
        parts[i] = strtoul(strsep(&text, "."), NULL, 10);
    sim_config.mesa = VK_MAKE_API_VERSION(0, parts[0], parts[1], parts[2]);
    return sim_config.mesa != 0;
}

static bool parse_word(const char *key, char *value)
{
#define X(name, default_value)                                                                     \
    if (strcmp(key, #name) == 0) {                                                                 \
        sim_config.name = strtoull(value, &value, 0);                                              \
        return !*value;                                                                            \
    }
    SIM_NUMBERS(X)
#undef X
#define TEXT(name)                                                                                 \
    if (strcmp(key, #name) == 0) {                                                                 \
        sim_config.name = value;                                                                   \
        return true;                                                                               \
    }
    TEXT(without)
    TEXT(refuse)
    TEXT(drains)
    TEXT(driver_name)
    TEXT(driver_info)
    TEXT(chip)
    TEXT(executables)
#undef TEXT
    if (strcmp(key, "period") == 0) {
        sim_config.period = strtof(value, NULL);
        return true;
    }
    if (strcmp(key, "mesa") == 0)
        return parse_mesa(value);
    return strcmp(key, "families") == 0 && parse_families(value);
}

static void parse_words(char *words)
{
    for (char *word; (word = strsep(&words, " "));) {
        const char *key = strsep(&word, "=");
        char *profile = word && strcmp(key, "profile") == 0 ? sim_profile_words(word) : NULL;
        if (profile) {
            parse_words(profile);
        } else if (*key && !(word && parse_word(key, word))) {
            fprintf(stderr, "simulated GPU: bad setting '%s' in SIM_GPU\n", key);
            exit(2);
        }
    }
}

__attribute__((constructor)) static void read_config(void)
{
    static char words[4096];
    const char *given = getenv("SIM_GPU");
    snprintf(words, sizeof words, "%s", given ? given : "");
    parse_words(words);
    for (uint32_t i = 0; i < sim_config.family_count && sim_hides_video_stamps(); i++) {
        if (sim_config.families[i].queueFlags & VK_QUEUE_VIDEO_DECODE_BIT_KHR)
            sim_config.families[i].timestampValidBits = 0;
    }
}
