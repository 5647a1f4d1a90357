/* The layer's settings: defaults, then vk_layer_settings.txt, then one INI file, then variables.
 *
 * A struct settings owns no memory and may be copied. Any thread may call these functions. They
 * do not depend on the locale. */
#ifndef VKLAP_CORE_SETTINGS_SETTINGS_H
#define VKLAP_CORE_SETTINGS_SETTINGS_H

#include "core/base/log.h"
#include "core/settings/key_chord.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In rising order: each level cuts wherever the one before it does. */
enum detail {
    DETAIL_SUBMIT,
    DETAIL_PASS,
    DETAIL_PIPELINE,
    DETAIL_DRAW,
};

enum statistics_mode {
    STATISTICS_OFF,
    STATISTICS_AUTO,
    STATISTICS_ON,
};

enum occupancy_mode {
    OCCUPANCY_OFF,
    OCCUPANCY_AUTO,
    OCCUPANCY_ON,
};

/* Bits. */
enum shaders_mode {
    SHADERS_OFF,
    SHADERS_SAVE,
    SHADERS_COUNT,
    SHADERS_BOTH,
};

enum vsync {
    VSYNC_APP,
    VSYNC_ON,
    VSYNC_OFF,
};

enum frame_source {
    FRAME_AUTO,
    FRAME_SUBMIT,
    FRAME_LABEL,
};

enum overlay_position {
    OVERLAY_TOP_LEFT,
    OVERLAY_TOP_RIGHT,
    OVERLAY_BOTTOM_LEFT,
    OVERLAY_BOTTOM_RIGHT,
};

/* A time, or a multiple of one that is typical. One of the two is 0. */
struct time_limit {
    uint64_t ns;
    uint64_t thousandths;
};

#define SETTINGS_LABEL_BYTES 256
#define SETTINGS_VALUE_BYTES PATH_MAX

/* Absolute, so that a later chdir does not move it. */
typedef char settings_path[PATH_MAX];

struct settings {
#define SETTING(key, type, c_type, field, ...) c_type field;
#include "core/settings/settings.list"
#undef SETTING
    bool output_is_default; /* nobody named it, so it may fall back to the state folder */
    char frame_label[SETTINGS_LABEL_BYTES]; /* a trailing * matches any ending */
};

/* Always fills `settings`. Each mistake costs one line on stderr, once in a process, and only the
 * setting that it is in. Either name may be NULL. */
void settings_load(struct settings *settings, const char *executable_name,
                   const char *application_name);

/* The keys in the order of the table, and the value of each as it would be typed. */
size_t settings_count(void);
const char *settings_key(size_t index);
void settings_format(const struct settings *settings, size_t index,
                     char value[SETTINGS_VALUE_BYTES]);

/* $XDG_STATE_HOME/vklap, else ~/.local/state/vklap: where captures go when the default output
 * cannot be written. It may not exist yet. False if there is no home to put it in. */
bool settings_state_folder(char path[PATH_MAX]);

/* The INI file that settings_load reads. False if there is none, and none was named. */
bool settings_find_file(char path[PATH_MAX]);

/* The vk_layer_settings.txt that it reads. False if there is none. */
bool settings_find_shared_file(char path[PATH_MAX]);

#define SETTINGS_CONFIG_VARIABLE "VKLAP_CONFIG"
#define SETTINGS_SHARED_VARIABLE "VK_LAYER_SETTINGS_PATH"

#endif
