/* The two files that settings come from. Any thread may call these functions. */
#ifndef VKLAP_CORE_SETTINGS_FILES_H
#define VKLAP_CORE_SETTINGS_FILES_H

#include "core/settings/loader.h"

/* vklap.ini, which is ours alone. */
void settings_read_ini(const struct settings_loader *loader);

/* vk_layer_settings.txt, which all Vulkan layers share. */
void settings_read_shared(const struct settings_loader *loader);

#endif
